"""The weights as numbers that can be typed over, and as curves."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from logreg_gui.app.session import Session
from logreg_gui.core.data.table import number_text
from logreg_gui.core.limits import MAX_TERMS
from logreg_gui.core.messages import InputError, Message
from logreg_gui.core.model.model import Model
from logreg_gui.core.model.terms import INTERCEPT, Basis, centred, count_terms, standardisation
from logreg_gui.core.training.presets import TEXTBOOK, preset_for
from logreg_gui.ui.panels.class_table import short_names
from logreg_gui.ui.panels.panel import Tab
from logreg_gui.ui.plots.weights_plot import WeightsPlot
from logreg_gui.ui.text import aligned, as_rich, precise
from logreg_gui.ui.theme import faded
from logreg_gui.ui.widgets.controls import Label, button, chip
from logreg_gui.ui.widgets.fields import typed_number
from logreg_gui.ui.widgets.grid import Grid
from logreg_gui.ui.widgets.layouts import column, holder, row

_SHORT = 220
"""A tab of this height has no room for a note."""
_MOST_ROWS, _CLASSES_IN_SIGHT, _LEAST_PLOT_HEIGHT = 5, 3, 140
_CRAMPED = 230
"""Below this height, the notes about many weights give way to the weights."""
_TABLE_WIDTH = 320
"""Of the table where it stands beside the plot, which it does in a tab 2.5 times as wide."""
_ANY_SIZE = (1 << 24) - 1
_ACROSS, _DOWN = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom


class WeightsTab(Tab):
    name, title, order = "weights", "Weights", 1
    tip = "The weights, and their paths"

    def __init__(self, session: Session) -> None:
        view_state, signals = session.view_state, [session.timeline.frameChanged]
        signals += session.editor.preparedChanged, view_state.viewChanged
        super().__init__(session, *signals, session.trainer.stateChanged)
        self._grid = Grid("weights", "Weights")
        self._grid.setToolTip("Double-click a weight to type your own. Select rows to plot them")
        self._grid.cells.editable = lambda column: column > 0
        self._grid.cells.edit = self._type_weight
        self._grid.cells.extras[Qt.ItemDataRole.DecorationRole] = self._swatch
        self._grid.cells.extras[Qt.ItemDataRole.EditRole] = self._exact
        self._grid.cells.extras[Qt.ItemDataRole.BackgroundRole] = self._tint
        self._grid.cells.in_full = self._in_full
        self._grid.rowsPicked.connect(self._plot_picked)
        self._note = Label(role="muted", wrap=True)
        self._note.setObjectName("weights_note")
        self._note.setContentsMargins(4, 0, 0, 0)
        self.plot = WeightsPlot(session, legend=False)
        self._drawn: list[int] = []
        self._wide = self._cramped = False
        self._untrained: Model | None = None
        tip = "Show the weights as a table, with their paths"
        self._paths = chip("weight_numbers", "Numbers", tip, self._prefer_paths)
        self._stack = chip(
            "stacked",
            "Stacked",
            "Give each weight an axis of its own",
            partial(view_state.switch, "stacked"),
        )
        export = button("export", "Export…", "Save these weights to a file", self._export)
        self._buttons = column(export, None, self._stack, self._paths, spacing=2, margin=4)
        self._commands = holder(self._buttons)
        self._table = row((self._grid, 1), self._commands, spacing=2)
        self._numbers = holder(column((self._table, 1), self._note, spacing=2))
        self._parts = column(self._numbers, (self.plot, 1), spacing=2)
        self.setLayout(self._parts)

    def refresh(self) -> None:
        model, frame = self._model(), self.session.timeline.frame
        coding, names, table = model.coding, model.basis.names, model.table
        is_book = frame and preset_for(frame.problem.settings, frame.segment.settings) in TEXTBOOK
        digits = precise if is_book else aligned

        def cell(row: int, column: int) -> str:
            if column == 0:
                return names[row - 1] if row else INTERCEPT
            return digits(table[column - 1, row]) if frame else "–"

        classes, terms = len(coding.classes), table.shape[1]
        headers = short_names(coding) if classes else ["Weight"]
        is_low = self.height() < _CRAMPED * self.plot.theme.scale
        cramped = is_low and (classes > 0 or self.plot.has_charts)
        if is_new := self._grid.fill(("Term", *headers), terms, cell):
            self.plot.choose(())
        if is_new or cramped != self._cramped:
            self._cramped, fits = cramped, classes <= (0 if cramped else _CLASSES_IN_SIGHT)
            widths = (12, *[9] * classes) if classes else (20, 14)
            self._grid.set_widths(widths, stretch=0 if fits else None)
        self._drawn, charts = self.plot.terms(), self.plot.shows_charts
        exact = _scaling_note(model, number_text)
        notes = [_scaling_note(model, aligned), self._choice_note(terms)]
        notes = [self.plot.remark()] if charts else [*filter(None, notes)]
        self._note.setVisible(bool(notes) and not cramped and self.height() > _SHORT)
        self._note.setText("\n".join(notes))
        self._note.setToolTip(exact and as_rich(exact))
        spare = self.height() - _LEAST_PLOT_HEIGHT * self.plot.theme.scale
        fitting = min(int(spare / self._grid.verticalHeader().defaultSectionSize()) - 1, _MOST_ROWS)
        rows = min(terms, max(fitting - len(notes), 2))
        height = self._grid.height_for(
            rows + 0.5 * (classes > _CLASSES_IN_SIGHT)
        )  # with a scroll bar
        self._grid.setMinimumHeight(height)
        self._grid.setMaximumHeight(_ANY_SIZE if self._wide else height)
        self._commands.setVisible(frame is not None)
        self._stack.setChecked(self.plot.stacked)
        self._stack.setVisible(not (classes or charts or cramped))
        self._paths.setVisible(self.plot.has_charts)
        self._paths.setChecked(not charts)
        self._arrange(charts)
        # The table's colours serve as the legend, unless some of its rows are out of sight.
        if self.plot.with_legend != (
            legend := classes > _CLASSES_IN_SIGHT if classes else rows < terms
        ):
            self.plot.with_legend = legend
            self.plot.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._wide = self.width() > 2.5 * _TABLE_WIDTH * self.plot.theme.scale
        self.refresh_if_visible()

    def _arrange(self, charts: bool) -> None:
        wide, columns = self._wide and not charts, len(self._grid.cells.headers)
        width = round(_TABLE_WIDTH * self.plot.theme.scale * (1.4 if columns > 2 else 1))
        self._grid.setVisible(not charts)
        self._numbers.setMinimumWidth(width if wide else 0)
        self._numbers.setMaximumWidth(width if wide else _ANY_SIZE)
        self._parts.setDirection(_ACROSS if wide else _DOWN)
        self._table.setDirection(QBoxLayout.Direction.BottomToTop if wide else _ACROSS)
        self._buttons.setDirection(_ACROSS if wide or charts else _DOWN)

    def _prefer_paths(self, on: bool) -> None:
        self.plot.prefers_paths = on
        self._grid.clearSelection()
        self._plot_picked()

    def _choice_note(self, terms: int) -> str:
        drawn, picked = len(self._drawn), len(self._grid.picked_rows())
        frame = self.session.timeline.frame
        if frame and frame.problem.outputs > 1:
            if frame.problem.settings.penalised:
                return ""
            return Message("The table compares each class with the first. The plot does not.")
        if drawn in (0, terms, picked):
            return ""
        if picked:
            return Message("The plot shows the first {drawn} selected rows.", drawn=drawn)
        text = "The plot shows the intercept and the {drawn} strongest of {weights:,} weights."
        return Message(text, drawn=drawn - 1, weights=terms - 1)

    def _export(self) -> None:
        if command := self.window().findChild(QAction, "export_weights"):
            command.trigger()

    def _model(self) -> Model:
        if frame := self.session.timeline.frame:
            return frame.model
        coding = self.session.editor.prepared.data.coding
        if not (self._untrained and self._untrained.coding is coding):
            # A formula with too many terms is refused only when training starts.
            fits = not coding.terms or count_terms(coding, 1) <= MAX_TERMS
            basis = Basis(coding if fits else replace(coding, terms=()))
            zeros = np.zeros((coding.outputs, 1 + len(basis.names)))
            self._untrained = Model.of_table(basis, zeros)
        return self._untrained

    def _tint(self, row: int, column: int) -> QColor | None:
        if not 0 < column <= len((coding := self._model().coding).classes):
            return None
        return faded(self.plot.theme.class_colour(coding.place(column - 1)), 0.16)

    def _swatch(self, row: int, column: int) -> QColor | None:
        if column != 0 or not self._drawn or self._model().coding.classes:
            return None
        drawn = row in self._drawn
        return QColor(
            self.plot.theme.series_colour(self._drawn.index(row)) if drawn else "transparent"
        )

    def _exact(self, row: int, column: int) -> str:
        return number_text(float(self._model().table[column - 1, row]))

    def _in_full(self, row: int, column: int) -> str:
        is_weight = column > 0 and self.session.timeline.frame is not None
        return self._exact(row, column) if is_weight else self._grid.cells.cell(row, column)

    def _plot_picked(self) -> None:
        self.plot.choose(self._grid.picked_rows().tolist())
        self.refresh()

    def _type_weight(self, row: int, column: int, text: str) -> None:
        model = self._model()
        table = model.table.copy()
        try:
            table[column - 1, row] = typed_number(text)
        except InputError as error:
            self.session.notices.post(error.message)
            return
        self.session.trainer.set_weights(Model.of_table(model.basis, table, model.threshold))


def _scaling_note(model: Model, digits: Callable[[float], str]) -> str:
    scales = list(standardisation(model.basis).items())
    return "; ".join(
        f"u({name}) = {centred(name, mean, digits)} / {digits(spread)}"
        for name, (mean, spread) in scales[:2]
    ) + ("; …" if len(scales) > 2 else "")
