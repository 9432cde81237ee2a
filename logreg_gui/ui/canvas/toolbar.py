"""The bar that chooses the class and the tool."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton, QWidget

from logreg_gui.app.class_edits import class_names
from logreg_gui.app.table_edits import can_add, other_class
from logreg_gui.core.limits import MAX_CLASSES
from logreg_gui.ui.canvas.canvas import CLASS_BUTTONS, Canvas
from logreg_gui.ui.canvas.tools import TOOLS
from logreg_gui.ui.icons import set_icon
from logreg_gui.ui.text import as_menu_text, shortened
from logreg_gui.ui.widgets.controls import action, named

_KEYS = 10


class CanvasToolBar(QToolBar):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(18, 18))
        self.setObjectName("tools")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggleViewAction().setVisible(False)
        self._canvas = canvas
        self._offered = 2
        """A class joins the data only with its first point, so Undo takes both away."""
        self._buttons = [
            action(self, f"class_{place}", "", partial(self._press_class, place))
            for place in range(CLASS_BUTTONS)
        ]
        self._on_buttons = [*range(CLASS_BUTTONS)]
        menu = QMenu(self)
        self._classes = [
            action(
                menu, f"choose_class_{k}", "", partial(self._choose_class, k), str(k) * (k < _KEYS)
            )
            for k in range(MAX_CLASSES)
        ]
        self._more = action(self, "all_classes", "All", lambda: None, tip="Choose any class")
        self._more.setMenu(menu)
        tip = "Add a class; the keys 0 to 9 also choose one"
        self._add = action(self, "add_class", "+", self._add_class, tip=tip)
        self._name_button(self._more).setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._name_button(self._add).setAccessibleName("Add a class")
        self.addSeparator()
        self._tools = {
            name: action(
                self, f"tool_{name}", t.title, partial(canvas.choose_tool, name), t.key, t.tip, name
            )
            for name, t in TOOLS.items()
        }
        for choices in (self._buttons, list(self._tools.values())):
            group = QActionGroup(self)
            for choice in choices:
                choice.setCheckable(True)
                group.addAction(choice)
        for tool in self._tools.values():
            self._name_button(tool)
        self._choose_first_tool()
        canvas.session.editor.preparedChanged.connect(self._show_classes)
        canvas.session.editor.loaded.connect(self._choose_first_tool)

    @property
    def commands(self) -> list[QAction]:
        return [*self._classes, *self.actions()]

    def add_group(self, *actions: QAction) -> None:
        self.addSeparator()
        for one in actions:
            self.addAction(one)
            self._name_button(one)

    def _name_button(self, one: QAction) -> QToolButton:
        control: QWidget = self.widgetForAction(one)
        assert isinstance(control, QToolButton)
        return named(control, f"{one.objectName()}_button", one.iconText(), one.toolTip())

    def _add_class(self) -> None:
        self._choose_class(self._count())

    def _press_class(self, button: int) -> None:
        self._choose_class(self._on_buttons[button])

    def _can_grow(self) -> bool:
        """Whether a click can start a new class."""
        prepared = self._canvas.session.editor.prepared
        return can_add(prepared.data.coding) and not prepared.columns.trials

    def _count(self) -> int:
        groups = self._canvas.session.editor.prepared.columns.groups
        return max(len(groups), self._offered * self._can_grow())

    def _choose_class(self, label: int) -> None:
        canvas = self._canvas
        canvas.label, self._offered = label, max(self._offered, label + 1)
        flips_to_it = canvas.tool == "flip" and self._count() > 2
        if canvas.tool not in ("point", "brush", "look") and not flips_to_it:
            self._tools["point"].trigger()
        self._show_classes()

    def _choose_first_tool(self) -> None:
        """Points are there to be played with, but a table's rows are records of something."""
        prepared = self._canvas.session.editor.prepared
        is_table = prepared.table.has_header or not can_add(prepared.data.coding)
        self._tools["look"].setVisible(is_table)
        self._tools["look" if is_table else "point"].trigger()
        self._offered = 2
        self._show_classes()

    def _show_classes(self) -> None:
        canvas, prepared, count = self._canvas, self._canvas.session.editor.prepared, self._count()
        canvas.label = canvas.label if canvas.label < count else 0
        columns, coding = prepared.columns, prepared.data.coding
        names = dict(enumerate(class_names(columns)))
        titles = [
            f"Class {k}" if names.get(k, "") in ("", str(k)) else f"{k}: {names[k]}"
            for k in range(MAX_CLASSES)
        ]
        for label, choice in enumerate(self._classes):
            choice.setVisible(label < max(count, _KEYS * self._can_grow()))
            choice.setText(as_menu_text(shortened(titles[label], 40)))
        # The last button is the chosen class's, if that has none of its own.
        self._on_buttons[-1] = max(canvas.label, CLASS_BUTTONS - 1)
        for label, choice in zip(self._on_buttons, self._buttons, strict=True):
            title = titles[label]
            brief = count > CLASS_BUTTONS or (count > 3 and title == f"Class {label}")
            text = str(label) if brief else shortened(title, 18 if count == 2 else 13)
            choice.setText(as_menu_text(text))
            choice.setIconText(as_menu_text(text))
            tip = f"A left click adds class {label}, and a right click class {other_class(label)}"
            choice.setToolTip(tip + f" ({label})" * (label < _KEYS))
            choice.setVisible(label < count)
            choice.setChecked(label == canvas.label)
            set_icon(choice, f"class-{label}")
            self._name_button(choice)
        self._more.setVisible(count > CLASS_BUTTONS)
        self._add.setVisible(count < MAX_CLASSES and self._can_grow())
        self._tools["line"].setVisible(not (coding.classes or coding.has_words))
        if canvas.tool == "line" and not self._tools["line"].isVisible():
            self._tools["point"].trigger()
