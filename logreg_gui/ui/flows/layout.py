"""The window's size, its dividers and folds, and the way of looking, from one start to the next."""

import math

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QSplitter

from logreg_gui.ui.desk import Desk
from logreg_gui.ui.preferences import preferences
from logreg_gui.ui.widgets.section import Section

_SWITCHES = ("shading", "mistakes", "trail", "best")


def restore_layout(desk: Desk) -> None:
    """The file is the user's to edit, so a value that makes no sense is passed over."""
    stored, attention = preferences(), desk.session.attention
    if isinstance(geometry := stored.value("layout/window"), QByteArray):
        desk.window.restoreGeometry(geometry)
    for splitter in desk.workbench.findChildren(QSplitter):
        if isinstance(state := stored.value(f"layout/{splitter.objectName()}"), QByteArray):
            splitter.restoreState(state)
    for section in desk.workbench.findChildren(Section):
        if stored.value(f"layout/{section.toggle.objectName()}") == "open":
            section.toggle.setChecked(True)
    for name in _SWITCHES:
        if (choice := stored.value(f"view/{name}")) in ("on", "off"):
            attention.switch(name, choice == "on")
    try:
        speed = float(str(stored.value("view/speed")))
    except ValueError:
        return
    if 0 <= speed < math.inf:
        attention.look(speed=speed)


def keep_layout(desk: Desk, with_view: bool) -> None:
    stored, view = preferences(), desk.session.attention.view
    stored.setValue("layout/window", desk.window.saveGeometry())
    for splitter in desk.workbench.findChildren(QSplitter):
        stored.setValue(f"layout/{splitter.objectName()}", splitter.saveState())
    for section in desk.workbench.findChildren(Section):
        fold = "open" if section.toggle.isChecked() else "folded"
        stored.setValue(f"layout/{section.toggle.objectName()}", fold)
    if with_view:
        for name in _SWITCHES:
            stored.setValue(f"view/{name}", "on" if getattr(view, name) else "off")
        stored.setValue("view/speed", "automatic" if view.speed is None else str(view.speed))
