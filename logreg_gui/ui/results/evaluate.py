"""How well the model in sight sorts the training rows or the test rows."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from logreg_gui.app.session import Session
from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.evaluation.metrics import Confusion
from logreg_gui.core.messages import Action, Message
from logreg_gui.core.model.model import class_keys
from logreg_gui.core.model.settings import check_threshold
from logreg_gui.ui.panels.class_table import ClassTable, rate_text, short_names
from logreg_gui.ui.panels.confusion_matrix import ConfusionMatrix
from logreg_gui.ui.panels.misread import Misread
from logreg_gui.ui.panels.panel import Panel, Tab
from logreg_gui.ui.panels.worst_rows import WorstRows
from logreg_gui.ui.plots.roc_plot import EVALUATION_PLOTS
from logreg_gui.ui.text import as_rich
from logreg_gui.ui.widgets.controls import Choice, Label, LiveLabel, Slider, button, chip
from logreg_gui.ui.widgets.fields import NumberField
from logreg_gui.ui.widgets.layouts import column, holder, row

_RATES = {
    "accuracy": ("Accuracy", "of all calls are right"),
    "baseline": ("Baseline", "are in the larger class"),
    "recall": ("Recall", "of “{yes}” are called “{yes}”"),
    "specificity": ("Specificity", "of “{no}” are called “{no}”"),
    "precision": ("Precision", "of “{yes}” calls are right"),
    "f1": ("F1", "from recall and precision"),
}
_TIP = "A case is called positive when its probability is at least this"


class EvaluateTab(Tab):
    name, title, order = "evaluate", "Evaluate", 3
    tip = "Right and wrong calls, the threshold, the ROC curve, calibration and the worst rows"

    def __init__(self, session: Session) -> None:
        state = session.view_state
        follows = session.analysis.scoredChanged, session.editor.preparedChanged
        super().__init__(session, *follows, state.viewChanged)
        self._coding: Coding | None = None
        self._training = chip(
            "evaluate_training", "Training", "The rows it learns from", lambda _: self._look(False)
        )
        self._test = chip(
            "evaluate_test", "Test", "The rows it has not seen", lambda _: self._look(True)
        )
        tip = "Hold out a share of the rows, or test on another file"
        hold_out = button(
            "hold_out", "Test rows…", tip, lambda: state.point_to(Action.CHOOSE_TEST_ROWS), "link"
        )
        self._summary = LiveLabel(role="muted")
        self._summary.setObjectName("evaluate_summary")
        commands = row(self._training, self._test, (self._summary, 1), hold_out)
        self._misread = Misread(session)
        parts = (self._build_for_two(), 7), (self._build_for_several(), 7), (self._misread, 3)
        pictures = QGridLayout()
        pictures.setSpacing(8)
        for index, kind in enumerate(EVALUATION_PLOTS):
            heading, plot = LiveLabel(Message(kind.title), "heading"), kind(session)
            for part in (heading, plot):
                part.setToolTip(as_rich(Message(kind.explanation)))
            pictures.addLayout(column(heading, (plot, 1), spacing=0), *divmod(index, 2))
        pictures.addWidget(WorstRows(session), 1, 1)
        for index in (0, 1):
            pictures.setRowStretch(index, 1)
            pictures.setColumnStretch(index, 1)
        self._sides = row((column(commands, *parts), 5), (pictures, 9), spacing=16, margin=6)
        # Not in a layout, or each new figure would make the tab widget paint the whole page again.
        self._body = holder(self._sides)
        self._body.setParent(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._body.resize(event.size())

    def refresh(self) -> None:
        scored, view = self.session.analysis.scored, self.session.view_state.view
        data = scored.frame.data if scored else self.session.editor.prepared.data
        on_test = view.on_test_rows and bool(data.test)
        self._training.setChecked(not on_test)
        self._test.setChecked(on_test)
        counts = (scored.test_confusion if on_test else scored.confusion) if scored else None
        text = "{cases:# case|# cases}"
        self._summary.setText(Message(text, cases=counts.rows) if counts else "")
        if data.coding is not self._coding:
            self._name_classes(data.coding)
        self._misread.show_rows(scored, on_test)
        if data.coding.classes:
            self._table.show_counts(counts, data.coding)
            self._class.show_value(view.class_to_evaluate(data.coding.outputs))
            self._summarise(counts)
            return
        self._matrix.show_counts(counts, data.coding)
        for name, (value, _) in self._rates.items():
            value.setText(rate_text(counts, name))

    def _build_for_two(self) -> QWidget:
        self._matrix = ConfusionMatrix()
        self._rates = {
            name: (LiveLabel(role="heading"), LiveLabel(role="muted")) for name in _RATES
        }
        rates = QGridLayout()
        rates.setVerticalSpacing(2)
        for line, (name, (value, meaning)) in enumerate(self._rates.items()):
            value.setObjectName(name)
            value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            meaning.setObjectName(f"{name}_meaning")
            for place, label in enumerate((Label(Message(_RATES[name][0])), value, meaning)):
                rates.addWidget(label, line, place)
        rates.setColumnStretch(1, 1)
        rates.setColumnStretch(2, 4)
        layout = column((self._matrix, 1), rates, Threshold(self.session), spacing=10)
        self._for_two = holder(layout)
        return self._for_two

    def _build_for_several(self) -> QWidget:
        self._table, self._accuracy = ClassTable(), LiveLabel(role="muted")
        self._accuracy.setObjectName("class_summary")
        self._accuracy.setToolTip("The baseline is the accuracy of always naming the largest class")
        self._class = Choice(
            "evaluated_class",
            "Class in the plots",
            "The plots set this class against all the others",
            lambda label: self.session.view_state.update(evaluated_class=label),
        )
        choice = row(Label(Message("Class in the plots")), (self._class, 1))
        self._for_several = holder(column(self._accuracy, (self._table, 1), choice, spacing=2))
        return self._for_several

    def _name_classes(self, coding: Coding) -> None:
        self._coding = coding
        self._for_two.setVisible(not coding.classes)
        self._for_several.setVisible(bool(coding.classes))
        self._sides.setStretch(0, 7 if coding.classes else 5)
        self._class.offer(enumerate(class_keys(coding)))
        no, yes = short_names(coding)[:2]
        for name, (_, meaning) in self._rates.items():
            meaning.setText(Message(_RATES[name][1], no=no, yes=yes))
            meaning.setToolTip(as_rich(meaning.text()))

    def _summarise(self, counts: Confusion | None) -> None:
        text = "Accuracy {accuracy} · baseline {baseline} · rows are true, columns predicted"
        rates = {name: rate_text(counts, name) for name in ("accuracy", "baseline")}
        self._accuracy.setText(Message(text, **rates))

    def _look(self, at_test: bool) -> None:
        has_test = bool(self.session.editor.prepared.data.test)
        self.session.view_state.update(on_test_rows=at_test or not has_test)
        self.refresh()
        if at_test and not has_test:
            self.session.view_state.point_to(Action.CHOOSE_TEST_ROWS)


class Threshold(Panel):
    """The probability from which a case is called positive, and a suggestion for it."""

    def __init__(self, session: Session) -> None:
        follows = session.analysis.scoredChanged, session.analysis.evaluated
        super().__init__(session, session.editor.documentChanged, *follows)
        self._suggested: float | None = None
        self._slider = Slider("threshold", "Threshold", _TIP, lambda n: self._set(n / 100))
        with QSignalBlocker(self._slider):
            self._slider.setRange(1, 99)
        self._drag: object = None
        self._slider.sliderPressed.connect(self._begin_drag)
        self._field = NumberField("threshold_value", "Threshold", _TIP, self._set)
        self._field.setMaximumWidth(self.fontMetrics().horizontalAdvance("0") * 9)
        self._field.refused.connect(session.notices.post)
        text = "The suggestion has the highest recall plus specificity on the training rows."
        rule = Label(Message(text), "muted", wrap=True)
        tip = "This is Youden's rule. Choose another threshold if one kind of error costs more."
        self._use = button("use_suggested", "", Message(tip), lambda: self._set(self._suggested))
        self._use.setAccessibleName(Message("Use the suggested threshold"))
        self._use.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * 14)
        setting = row(Label("Threshold"), (self._slider, 1), self._field, spacing=8)
        self.setLayout(column(setting, row((rule, 1), self._use), spacing=4))

    def refresh(self) -> None:
        threshold = self.session.editor.document.threshold
        self._slider.show_value(round(100 * threshold))
        self._field.show_value(threshold)
        is_for_two = not self.session.shown_data.coding.classes
        found = self.session.analysis.evaluation(1).get("training") if is_for_two else None
        self._suggested = p = found.curves.suggested_threshold if found and found.curves else None
        self._use.setText(Message("Use {p}", p=p) if p else Message("No suggestion"))
        self._use.setEnabled(p not in (None, threshold))

    def _set(self, value: float | None) -> None:
        editor = self.session.editor
        threshold = 0.5 if value is None else check_threshold(value)
        drag = self._drag if self._slider.isSliderDown() else None
        editor.change("Threshold", replace(editor.document, threshold=threshold), drag)

    def _begin_drag(self) -> None:
        self._drag = object()
