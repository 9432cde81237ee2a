"""The commands for pictures: in the File menu, and on a right click on a plot."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMenu, QWidget

from logreg_gui.ui.commands.context import CommandContext
from logreg_gui.ui.export.request import PLOTS
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.widgets.controls import action

if TYPE_CHECKING:
    from logreg_gui.ui.commands.pictures import Pictures

_PLOTS_WITH_A_MENU = {name: name for name in PLOTS if name != "canvas"} | {
    "weights_plot": "weights"
}
"""By object name. On the canvas a right click adds a point."""


class PictureMenu(QObject):
    def __init__(self, context: CommandContext) -> None:
        super().__init__(context.window)
        self._context = context
        # Plots pass on the event, so this also serves those in tabs that are built later.
        context.window.installEventFilter(self)

    def add_entries(self, menu: QMenu) -> None:
        add = partial(action, menu)
        tip, keys = "A plot as PNG, SVG or PDF", "Ctrl+Shift+E"
        add(
            "export_picture",
            "Export Pict&ure…",
            lambda: self.pictures.export_picture(*self._results_in_sight()),
            keys,
            tip,
        )
        tip = "The run or the race as an animated GIF"
        add(
            "export_animation",
            "E&xport Animation…",
            lambda: self.pictures.export_gif(*self._results_in_sight()),
            tip=tip,
        )
        tip = "One web page with the data, settings, plots, coefficients and metrics"
        add("export_report", "Export Repor&t…", lambda: self.pictures.export_report(), tip=tip)
        tip = "Put a picture of the canvas, or of the results in sight, on the clipboard"
        add(
            "copy_picture",
            "Cop&y Picture",
            lambda: self.pictures.copy(*self._results_in_sight() or ["canvas"]),
            tip=tip,
        )

    @cached_property
    def pictures(self) -> "Pictures":
        from logreg_gui.ui.commands.pictures import Pictures  # slow to import

        return Pictures(self._context)

    def _results_in_sight(self) -> list[str]:
        page = self._context.window.findChild(QWidget, "results_page")
        shown = (
            {plot.objectName() for plot in page.findChildren(Plot) if plot.isVisible()}
            if page
            else ()
        )
        return [name for name in PLOTS if name in shown]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QContextMenuEvent):
            return False
        under = self._context.window.childAt(event.pos())
        plot = under.parent() if under else None
        if not (isinstance(plot, Plot) and (name := _PLOTS_WITH_A_MENU.get(plot.objectName()))):
            return False
        if not (self._context.train_page.isVisible() or self._results_in_sight()):
            return False  # a lesson's plot is not of the user's work
        menu = QMenu(self._context.window)
        menu.setObjectName("plot_menu")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        action(menu, "copy_plot", "&Copy Picture", lambda: self.pictures.copy(name))
        action(menu, "save_plot", "&Save Picture…", lambda: self.pictures.export_picture(name))
        menu.popup(event.globalPos())
        return True
