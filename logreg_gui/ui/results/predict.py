"""The model's answer for a typed row, or for every row of a file."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from logreg_gui.app.session import Session
from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.data.words import words_in
from logreg_gui.core.evaluation.scoring import RowScore, score_row
from logreg_gui.core.messages import Action, Message, joined
from logreg_gui.core.model.model import Model
from logreg_gui.core.model.terms import Basis
from logreg_gui.core.problem.state import Status, describe_ending
from logreg_gui.core.training.run import Frame
from logreg_gui.ui.dialogs.boxes import Button, ask
from logreg_gui.ui.dialogs.scoring import score_a_file
from logreg_gui.ui.panels.class_table import short_names
from logreg_gui.ui.panels.panel import Tab
from logreg_gui.ui.panels.row_form import RowForm
from logreg_gui.ui.text import as_rich, shortened
from logreg_gui.ui.theme import appearance, faded
from logreg_gui.ui.widgets.controls import Label, LiveLabel, button
from logreg_gui.ui.widgets.grid import Grid, PlainCells
from logreg_gui.ui.widgets.layouts import card, column, row, set_role

_FILL_GAPS = Message("To score rows with gaps, tick Fill gaps on the Data page and train again.")
_MOST_REASONS = 3


class PredictTab(Tab):
    name, title, order = "predict", "Predict", 6
    tip = "Score a typed row or a file"

    def __init__(self, session: Session) -> None:
        editor, view_state = session.editor, session.view_state
        super().__init__(
            session,
            session.timeline.frameChanged,
            editor.preparedChanged,
            view_state.selectionChanged,
        )
        self._form = RowForm(self.refresh)
        self._answer, self._detail = LiveLabel(role="heading"), LiveLabel(role="muted")
        self._answer.setObjectName("prediction")
        self._detail.setObjectName("prediction_detail")
        self._why = Label(wrap=True)
        self._why.setObjectName("prediction_why")
        self._positions: tuple[Coding | None, dict[str, int]] = None, {}
        self._classes = Grid("class_probabilities", "The probability of each class")
        self._bars: list[tuple[QColor, float]] = []
        PlainCells(self._classes, lambda row, column: self._bars[row] if column else None)
        result = card(self._answer, self._detail, self._why, margin=8)
        set_role(result, "note")
        self._take = button(
            "use_selected",
            "Use the selected row",
            "Fill in the row that is selected on the canvas or on the Data page",
            self._use_selected,
        )
        self._score = button(
            "score_file",
            "Score a file…",
            "Save a copy of a table with a probability and a prediction for each row",
            self._score_file,
        )
        self._outcome = Label(role="muted", wrap=True)
        self._outcome.setObjectName("scored")
        self._outcome.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        commands = row(self._take, None, self._score)
        top = row((self._form, 3), (self._classes, 2))
        self.setLayout(column((top, 1), result, self._outcome, commands, margin=6))
        self._outcome.hide()
        editor.loaded.connect(self._start_afresh)

    def refresh(self) -> None:
        frame = self.session.timeline.frame
        data = frame.data if frame else self.session.editor.prepared.data
        self._form.show_features(data.coding.features)
        self._score.setEnabled(frame is not None)
        self._take.setEnabled(len(self.session.view_state.selection) == 1)
        model = self._narrowed(frame.model, self._form.texts) if frame else None
        score = score_row(model, self._form.texts) if model else RowScore()
        if data.coding.has_words and not any(self._form.texts.values()):
            score = RowScore()
        self._show_classes(data.coding, score)
        self._explain(model, score)
        answer, detail = "No model yet", "Press Train first."
        if frame:
            answer, detail = self._describe(frame, score)
        for label, text in ((self._answer, answer), (self._detail, detail)):
            label.setText(text)
            label.setToolTip(as_rich(text))

    def _narrowed(self, model: Model, texts: Mapping[str, str]) -> Model:
        """The model with only the typed words, so that a large vocabulary costs no time."""
        if not (coding := model.coding).has_words:
            return model
        if self._positions[0] is not coding:
            self._positions = coding, {name: i for i, name in enumerate(coding.input_names)}
        position, features = self._positions[1], list(coding.features)
        for i, feature in enumerate(features):
            if feature.words is not None:
                typed = words_in(texts.get(feature.name, ""))
                known = sorted(word for word in typed if f"{feature.name}~{word}" in position)
                features[i] = replace(feature, words=tuple(known))
        basis = Basis(replace(coding, features=tuple(features)))
        weights = model.weights[..., [position[name] for name in basis.names]]
        return replace(model, basis=basis, weights=weights)

    def _show_classes(self, coding: Coding, score: RowScore) -> None:
        self._classes.setVisible(bool(coding.classes))
        p, theme = score.by_class or [0.0] * coding.outputs, appearance().theme
        order = sorted(range(len(coding.classes)), key=lambda k: -p[k])
        self._bars = [(faded(theme.class_colour(coding.place(k)), 0.45), p[k]) for k in order]
        names = short_names(coding)
        texts = [(names[k], _rounded(p[k]) if score.by_class else "–") for k in order]
        if self._classes.fill(("Class", "Probability"), len(order), lambda r, c: texts[r][c]):
            self._classes.set_widths((0, 9), stretch=0)

    def _explain(self, model: Model | None, score: RowScore) -> None:
        """Tints the words by their pushes towards the predicted class, and names the strongest."""
        fields, label, theme = self._form.messages, score.label, appearance().theme
        self._why.setVisible(bool(fields) and label is not None)
        if model is None or label is None or not fields:
            for field in fields.values():
                field.tint(None, "", "")
            return
        coding, weights = model.coding, model.weights
        table = weights if coding.classes else np.array([0 * weights, weights])
        others = np.delete(table, label, axis=0).mean(axis=0)
        by_name = dict(zip(coding.input_names, (table[label] - others).tolist(), strict=True))
        against = theme.muted if coding.classes else theme.class_colour(coding.place(1 - label))
        ranked: list[tuple[float, str]] = []
        for feature in (feature for feature in coding.features if feature.name in fields):
            pushes = {word: by_name[f"{feature.name}~{word}"] for word in feature.words or ()}
            fields[feature.name].tint(pushes, theme.class_colour(coding.place(label)), against)
            ranked += [(push, word) for word, push in pushes.items()]
        self._why.setText(_reasons(sorted(ranked), shortened(score.prediction or "", 20)))

    def _describe(self, frame: Frame, score: RowScore) -> tuple[str, str]:
        texts, coding = self._form.texts, frame.data.coding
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
        return f"Probability {_probability_text(score.probability)} that {target}", detail

    def _use_selected(self) -> None:
        table, chosen = self.session.editor.prepared.table, self.session.view_state.selection[0]
        self._form.show_texts({column.name: column.text(chosen) for column in table.columns})
        self.refresh()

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
        self._form.show_texts({})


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


def _rounded(p: float) -> str:
    return "< 0.001" if p < 0.001 else "> 0.999" if p > 0.999 else f"{p:.3f}"


def _probability_text(p: float) -> str:
    """The probability as text, never rounded to a certainty."""
    if not 1e-6 <= p <= 1 - 1e-6:
        return "below 0.000001" if p < 0.5 else "above 0.999999"
    return f"{p:.3f}" if 0.001 <= p <= 0.999 else f"{p:.6f}"
