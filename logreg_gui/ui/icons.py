"""Icons in the theme's colours."""

from functools import cache

from PySide6.QtGui import QAction, QIcon, QPixmap
from PySide6.QtWidgets import QAbstractButton, QWidget

from logreg_gui.bundled import resource
from logreg_gui.ui.markers import Marker, Shape, sprite
from logreg_gui.ui.theme import Theme, appearance

_NAME = "iconName"


def set_icon(target: QAction | QAbstractButton, name: str) -> None:
    """A file of resources/icons, or `class-0` and so on. `recolour` keeps it up to date."""
    if target.property(_NAME) != name:
        target.setProperty(_NAME, name)
        _paint(target)


def recolour(window: QWidget) -> None:
    targets: list[QAction | QAbstractButton] = [*window.findChildren(QAction)]
    for target in targets + window.findChildren(QAbstractButton):
        if target.property(_NAME):
            _paint(target)


def app_icon() -> QIcon:
    return QIcon(str(resource("icons/app.svg")))


def _paint(target: QAction | QAbstractButton) -> None:
    on_accent = target.property("role") in ("primary", "onward")
    target.setIcon(_icon(target.property(_NAME), appearance().theme, on_accent))


@cache
def _icon(name: str, theme: Theme, on_accent: bool) -> QIcon:
    if name.startswith("class-"):
        place = int(name.removeprefix("class-"))
        return QIcon(sprite(Marker(Shape.of_class(place), 12, theme.class_colour(place)), 4))
    drawing = resource(f"icons/{name}.svg").read_text(encoding="utf-8")
    drawing = drawing.replace("<svg ", '<svg width="64" height="64" ')
    icon = QIcon()
    normal = "white" if on_accent else theme.ink
    for colour, mode in ((normal, QIcon.Mode.Normal), (theme.edge, QIcon.Mode.Disabled)):
        pixmap = QPixmap()
        pixmap.loadFromData(drawing.replace("currentColor", colour).encode())
        icon.addPixmap(pixmap, mode)
    return icon
