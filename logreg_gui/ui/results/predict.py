"""The model's answer for a typed row, or for every row of a file."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSpinBox

from logreg_gui.app.session import Session
from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.evaluation.scoring import RowScore
from logreg_gui.core.messages import Action, Message, joined
from logreg_gui.core.problem.state import Status, describe_ending
from logreg_gui.core.training.run import Frame
from logreg_gui.ui.dialogs.boxes import Button, ask
from logreg_gui.ui.dialogs.scoring import score_a_file
from logreg_gui.ui.panels.class_table import short_names
from logreg_gui.ui.panels.footnote import Footnote
from logreg_gui.ui.panels.panel import Tab
from logreg_gui.ui.panels.row_form import RowForm
from logreg_gui.ui.plots.waterfall_plot import WaterfallPlot
from logreg_gui.ui.text import as_rich, chance, shortened
from logreg_gui.ui.theme import appearance, faded
from logreg_gui.ui.widgets.controls import Label, LiveLabel, button, named
from logreg_gui.ui.widgets.grid import Grid, PlainCells
from logreg_gui.ui.widgets.layouts import card, column, holder, row, set_role

_FILL_GAPS = Message("To score rows with gaps, tick Fill gaps on the Data page and train again.")
_MOST_REASONS = 3


class PredictTab(Tab):
    name, title, order = "predict", "Predict", 5
    tip = "Score a typed row or a file, and see what pushes the probability"

    def __init__(self, session: Session) -> None:
        self._plot = WaterfallPlot(session)
        super().__init__(session, self._plot.changed, session.view_state.selectionChanged)
        self._form = RowForm(self._type)
        tip = Message("Fill in the row of the table that has this number.")
        self._number = named(QSpinBox(), "row_number", Message("Row"), tip)
        self._number.setSpecialValueText("–")
        self._number.setKeyboardTracking(False)
        self._number.valueChanged.connect(self._load)
        self._answer, self._detail = LiveLabel(role="heading"), LiveLabel(role="muted")
        self._answer.setObjectName("prediction")
        self._detail.setObjectName("prediction_detail")
        self._why = Label(wrap=True)
        self._why.setObjectName("prediction_why")
        self._classes = Grid("class_probabilities", "The probability of each class")
        self._bars: list[tuple[QColor, float]] = []
        PlainCells(self._classes, lambda row, column: self._bars[row] if column else None)
        result = card(self._answer, self._detail, self._why, margin=8)
        set_role(result, "note")
        self._take = button(
            "use_selected",
            "Selected row",
            "Fill in the row that is selected on the canvas or on the Data page",
            lambda: self._load(int(session.view_state.selection[0]) + 1),
        )
        tip = Message("Fill in each number's median and each category's commonest level.")
        typical = button("use_typical", Message("Typical row"), tip, partial(self._load, 0))
        self._score = button(
            "score_file",
            "Score a file…",
            "Save a copy of a table with a probability and a prediction for each row",
            self._score_file,
        )
        self._outcome = Label(role="muted", wrap=True)
        self._outcome.setObjectName("scored")
        self._outcome.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        sources = row(Label(Message("Row")), (self._number, 1), self._take, typical)
        inputs = holder(column(sources, (self._form, 1), self._outcome, row(self._score, None)))
        pictures = row((self._plot, 5), (self._classes, 2))
        answer = holder(column(result, (pictures, 1), Footnote(self._plot)))
        self.setLayout(row((inputs, 3), (answer, 7), spacing=14, margin=6))
        self._outcome.hide()
        session.editor.loaded.connect(self._start_afresh)

    def refresh(self) -> None:
        frame, plot = self.session.timeline.frame, self._plot
        prepared = self.session.editor.prepared
        coding = (frame or prepared).data.coding
        self._form.show_row(coding.features, plot.texts)
        self._score.setEnabled(frame is not None)
        self._take.setVisible(len(self.session.view_state.selection) == 1)
        with QSignalBlocker(self._number):
            if self._number.maximum() != len(prepared.table):
                self._number.setMaximum(len(prepared.table))
        self._show_classes(coding, plot.score)
        self._explain(coding, plot.score)
        answer, detail = "No model yet", "Press Train first."
        if frame:
            answer, detail = self._describe(frame, plot.score) if plot.is_ready else ("…", "")
        for label, text in ((self._answer, answer), (self._detail, detail)):
            label.setText(text)
            label.setToolTip(as_rich(text))

    def _show_classes(self, coding: Coding, score: RowScore) -> None:
        self._classes.setVisible(bool(coding.classes))
        p, theme = score.by_class or [0.0] * coding.outputs, appearance().theme
        order = sorted(range(len(coding.classes)), key=lambda k: -p[k])
        self._bars = [(faded(theme.class_colour(coding.place(k)), 0.45), p[k]) for k in order]
        names = short_names(coding)
        texts = [(names[k], chance(p[k]) if score.by_class else "–") for k in order]
        if self._classes.fill(("Class", "Probability"), len(order), lambda r, c: texts[r][c]):
            self._classes.set_widths((0, 9), stretch=0)

    def _explain(self, coding: Coding, score: RowScore) -> None:
        """Tints the words by their pushes towards the predicted class, and names the strongest."""
        fields, label, theme = self._form.messages, score.label, appearance().theme
        self._why.setVisible(bool(fields) and label is not None)
        if (told := self._plot.told) is None or label is None or not fields:
            for field in fields.values():
                field.tint(None, "", "")
            return
        sign = 1 if label == told.label else -1
        against = theme.muted if coding.classes else theme.class_colour(coding.place(1 - label))
        ranked: list[tuple[float, str]] = []
        for name, field in fields.items():
            own = (pair for pair in told.pushes.items() if pair[0].startswith(f"{name}~"))
            pushes = {term[len(name) + 1 :]: sign * push for term, push in own}
            field.tint(pushes, theme.class_colour(coding.place(label)), against)
            ranked += [(push, word) for word, push in pushes.items()]
        self._why.setText(_reasons(sorted(ranked), shortened(score.prediction or "", 20)))

    def _describe(self, frame: Frame, score: RowScore) -> tuple[str, str]:
        texts, coding = self._plot.texts, frame.data.coding
        if score.probability is None:
            if any(texts.values()):
                return "No prediction", f"{score.reason}."
            if coding.has_words:
                return "Type a message", "Each word is tinted by its push. Unknown words are grey."
            return "Type a row", "Give a value for each feature."
        name = (score.prediction or "") if coding.classes else coding.class_name(1)
        target = f"{shortened(coding.label, 20)} is {shortened(name, 20)}"
        detail = f"Predicts {shortened(score.prediction or '')}"
        detail += "" if coding.classes else f" at threshold {frame.threshold:g}"
        if frame.status is not Status.CONVERGED:
            detail += f" · step {frame.step:,}, not converged"
        if (told := self._plot.told) and told.low is not None and told.high is not None:
            low, high = map(_probability_text, (told.low, told.high))
            detail = Message("95% interval {low} to {high}", low=low, high=high) + f" · {detail}"
        return f"Probability {_probability_text(score.probability)} that {target}", detail

    def _type(self, name: str, text: str) -> None:
        self._show_number(0)
        view_state = self.session.view_state
        view_state.update(row=tuple((dict(view_state.view.row) | {name: text}).items()))

    def _load(self, number: int) -> None:
        """The table's row with this number, or for 0 a typical row."""
        self._show_number(number)
        table = self.session.editor.prepared.table
        columns = table.columns if 0 < number <= len(table) else ()
        # Columns that are not features too, for a model that gains one later.
        self.session.view_state.update(row=tuple((c.name, c.text(number - 1)) for c in columns))

    def _show_number(self, number: int) -> None:
        with QSignalBlocker(self._number):
            self._number.setValue(number)

    def _score_file(self) -> None:
        self.session.trainer.pause()
        if not (frame := self.session.timeline.frame):
            return

        def done(outcome: Message) -> None:
            if outcome.action is Action.FILL_GAPS:
                outcome = joined(outcome, _FILL_GAPS)
            if frame.status is not Status.CONVERGED:
                ending = describe_ending(frame.status or Status.STOPPED, frame.step)
                outcome = joined(outcome, Message("The model: {ending}.", ending=ending))
            self._say(outcome)

        go = partial(score_a_file, self.window(), self.session, frame.model, done)
        if frame.step < frame.run.last_step:
            where = f"The timeline is at step {frame.step:,} of {frame.run.last_step:,}."
            ask(self.window(), "Score with an earlier model?", where, {Button.Yes: go})
        else:
            go()

    def _say(self, text: str) -> None:
        self._outcome.setText(text)
        self._outcome.setVisible(bool(text))

    def _start_afresh(self) -> None:
        self._say("")
        self._show_number(0)


def _reasons(ranked: list[tuple[float, str]], name: str) -> Message:
    """From the words with their pushes, ascending."""
    if not ranked:
        return Message("The model knows none of these words, so they make no difference.")
    parts = []
    for sign, text in ((1, "Towards {name}: {words:list}."), (-1, "Against: {words:list}.")):
        words = [
            f"“{shortened(word, 20)}” {push:+.2f}".replace("-", "−")
            for push, word in ranked[::-sign][:_MOST_REASONS]
            if sign * push >= 0.005
        ]
        parts.append(Message(text, name=name, words=words) if words else None)
    return joined(*parts, separator="\n") or Message("None of these words pushes either way.")


def _probability_text(p: float) -> str:
    """The probability as text, never rounded to a certainty."""
    if not 1e-6 <= p <= 1 - 1e-6:
        return "below 0.000001" if p < 0.5 else "above 0.999999"
    return f"{p:.3f}" if 0.001 <= p <= 0.999 else f"{p:.6f}"
