"""How well the model in sight sorts the training rows or the test rows."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout

from logreg_gui.app.session import Session
from logreg_gui.core.evaluation.metrics import Confusion
from logreg_gui.core.messages import Action, Message
from logreg_gui.core.model.settings import check_threshold
from logreg_gui.ui.panels.class_table import ClassTable, rate_text
from logreg_gui.ui.panels.confusion_matrix import ConfusionMatrix
from logreg_gui.ui.panels.misread import Misread
from logreg_gui.ui.panels.panel import Panel, Tab
from logreg_gui.ui.plots.pixels import pixel_grid
from logreg_gui.ui.plots.roc_plot import RocPlot
from logreg_gui.ui.widgets.controls import Label, LiveLabel, Slider, button, chip
from logreg_gui.ui.widgets.fields import NumberField
from logreg_gui.ui.widgets.layouts import column, holder, row

_RATES = {
    "accuracy": ("Accuracy", "The share of rows that are called right"),
    "baseline": ("Majority baseline", "The accuracy of always naming the larger class"),
    "precision": ("Precision", "Of the rows called positive, the share that are"),
    "recall": ("Recall", "Of the positive rows, the share that are found"),
    "f1": ("F1", "The harmonic mean of precision and recall"),
}
_CLASSES_UNDER_THE_COST = 8
_TIP = "A row is called positive when its probability is at least this"


class EvaluateTab(Tab):
    name, title, order = "evaluate", "Evaluate", 5
    tip = "Accuracy, the ROC curve, the threshold and the coefficients"

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.analysis.scoredChanged, session.editor.preparedChanged)
        self._prefers_test = True
        self._training = chip(
            "evaluate_training", "Training", "The rows it learns from", lambda _: self._look(False)
        )
        self._test = chip(
            "evaluate_test", "Test", "The rows it has not seen", lambda _: self._look(True)
        )
        commands = row(
            self._training,
            self._test,
            None,
            button(
                "hold_out",
                "Test rows…",
                "Hold out a share of the rows, or test on another file",
                lambda: session.view_state.point_to(Action.CHOOSE_TEST_ROWS),
            ),
            spacing=4,
        )
        self._matrix = ConfusionMatrix()
        self._rates = {name: LiveLabel() for name in _RATES}
        rates = QGridLayout()
        rates.setVerticalSpacing(1)
        for line, (name, (title, tip)) in enumerate(_RATES.items()):
            caption, value = Label(title, "muted"), self._rates[name]
            value.setObjectName(name)
            value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            for place, label in enumerate((caption, value)):
                label.setToolTip(tip)
                rates.addWidget(label, line, place)
        rates.setColumnStretch(1, 1)
        self.plot = RocPlot(session)
        body = row((column((self._matrix, 1), rates), 10), (self.plot, 11), spacing=8)
        self._for_two = holder(column((body, 1), Threshold(session), spacing=4))
        self._table, self._summary = ClassTable(), LiveLabel(role="muted")
        self._summary.setObjectName("class_summary")
        self._for_several = holder(column(self._summary, (self._table, 1), spacing=0))
        self._misread = Misread(session)
        parts = (self._for_two, 7), (self._for_several, 7), (self._misread, 4)
        self.setLayout(column(commands, *parts, spacing=4, margin=4))

    @property
    def hides_cost(self) -> bool:
        if (run := self.session.timeline.run) is None:
            return False
        data, table = run.segment.problem.data, self.session.editor.prepared.table
        return data.coding.outputs > _CLASSES_UNDER_THE_COST or pixel_grid(data, table) is not None

    def refresh(self) -> None:
        scored = self.session.analysis.scored
        data = scored.frame.data if scored else self.session.editor.prepared.data
        on_test = self._prefers_test and bool(data.test)
        self._training.setChecked(not on_test)
        self._test.setChecked(on_test)
        counts = (scored.test_confusion if on_test else scored.confusion) if scored else None
        self._for_two.setVisible(not data.coding.classes)
        self._for_several.setVisible(bool(data.coding.classes))
        self._misread.show_rows(scored, on_test)
        if data.coding.classes:
            self._table.show_counts(counts, data.coding)
            self._summarise(counts)
            return
        self._matrix.show_counts(counts, data.coding)
        for name, label in self._rates.items():
            label.setText(rate_text(counts, name))
        if counts and counts.rows:
            self._rates["accuracy"].setToolTip(
                f"{counts.wrong:,} of {counts.rows:,} rows are wrong"
            )

    def _summarise(self, counts: Confusion | None) -> None:
        text = "Accuracy {accuracy} · baseline {baseline} · rows are true, columns predicted"
        rates = {name: rate_text(counts, name) for name in ("accuracy", "baseline")}
        self._summary.setText(Message(text, **rates))
        self._summary.setToolTip("The baseline is the accuracy of always naming the largest class")

    def _look(self, at_test: bool) -> None:
        has_test = bool(self.session.editor.prepared.data.test)
        self._prefers_test = at_test or not has_test
        self.refresh()
        if at_test and not has_test:
            self.session.view_state.point_to(Action.CHOOSE_TEST_ROWS)


class Threshold(Panel):
    """The slider and the field for the probability from which a row is called positive."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.editor.documentChanged)
        self._slider = Slider("threshold", "Threshold", _TIP, lambda n: self._set(n / 100))
        with QSignalBlocker(self._slider):
            self._slider.setRange(1, 99)
        self._drag: object = None
        self._slider.sliderPressed.connect(self._begin_drag)
        self._field = NumberField("threshold_value", "Threshold", _TIP, self._set)
        self._field.setMaximumWidth(self.fontMetrics().horizontalAdvance("0") * 9)
        self._field.refused.connect(session.notices.post)
        self.setLayout(row(Label("Threshold"), (self._slider, 1), self._field, spacing=8))

    def refresh(self) -> None:
        threshold = self.session.editor.document.threshold
        self._slider.show_value(round(100 * threshold))
        self._field.show_value(threshold)

    def _set(self, value: float | None) -> None:
        editor = self.session.editor
        threshold = 0.5 if value is None else check_threshold(value)
        drag = self._drag if self._slider.isSliderDown() else None
        editor.change("Threshold", replace(editor.document, threshold=threshold), drag)

    def _begin_drag(self) -> None:
        self._drag = object()
