"""The commands for pictures: in the File menu, and on a right click on a plot."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMenu

from logreg_gui.ui.desk import Desk
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.widgets.controls import action

if TYPE_CHECKING:
    from logreg_gui.ui.flows.pictures import Pictures

_PLOTS_WITH_A_MENU = {"cost": "cost", "weights_plot": "weights", "surface": "surface", "roc": "roc"}
"""By object name. On the canvas a right click adds a point."""


def add_picture_actions(file_menu: QMenu, desk: Desk) -> None:
    """After the action named `export_weights`."""
    commands, existing = _Commands(desk), file_menu.actions()
    follower = existing[[one.objectName() for one in existing].index("export_weights") + 1]
    for name, text, triggered, keys, tip in (
        (
            "export_picture",
            "Export Pict&ure…",
            lambda: commands.pictures.export_picture(),
            "Ctrl+Shift+E",
            "A plot as PNG, SVG or PDF",
        ),
        (
            "export_animation",
            "E&xport Animation…",
            lambda: commands.pictures.export_animation(),
            "",
            "The run or the race as an animated GIF",
        ),
        (
            "export_report",
            "Export Repor&t…",
            lambda: commands.pictures.export_report(),
            "",
            "One web page with the data, settings, plots, coefficients and metrics",
        ),
        (
            "copy_picture",
            "Cop&y Picture",
            lambda: commands.pictures.copy("canvas"),
            "",
            "Put a picture of the canvas on the clipboard",
        ),
    ):
        file_menu.insertAction(follower, action(file_menu, name, text, triggered, keys, tip))


class _Commands(QObject):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.window)
        self._desk = desk
        # Plots pass on the event, so this also serves those in tabs that are built later.
        desk.workbench.installEventFilter(self)

    @cached_property
    def pictures(self) -> "Pictures":
        from logreg_gui.ui.flows.pictures import Pictures

        return Pictures(self._desk)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QContextMenuEvent):
            return False
        under = self._desk.workbench.childAt(event.pos())
        plot = under.parent() if under else None
        if not (isinstance(plot, Plot) and (name := _PLOTS_WITH_A_MENU.get(plot.objectName()))):
            return False
        menu = QMenu(self._desk.window)
        menu.setObjectName("plot_menu")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        action(menu, "copy_plot", "&Copy Picture", lambda: self.pictures.copy(name))
        action(menu, "save_plot", "&Save Picture…", lambda: self.pictures.export_picture(name))
        menu.popup(event.globalPos())
        return True
