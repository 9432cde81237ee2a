"""Buttons, choices and actions, each with a stable name, a tooltip and an accessible name."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QPushButton,
    QToolButton,
    QWidget,
)

from logreg_gui.ui.icons import set_icon
from logreg_gui.ui.widgets.layouts import set_role

Control = TypeVar("Control", bound=QWidget)
Handler = Callable[[], object]


def named(widget: Control, name: str, title: str, tip: str = "") -> Control:
    widget.setObjectName(name)
    widget.setAccessibleName(title.replace("&", ""))
    widget.setToolTip(tip or widget.accessibleName())
    # A click leaves the focus alone, so that Space still means Train afterwards.
    if not isinstance(widget, QLineEdit | QAbstractSpinBox) and not widget.inherits("QFrame"):
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def button(name: str, text: str, tip: str, clicked: Handler, role: str = "") -> QPushButton:
    control = named(QPushButton(text, autoDefault=False), name, text, tip)
    set_role(control, role)
    control.clicked.connect(lambda: _after_typing(clicked))
    return control


def icon_button(name: str, icon: str, tip: str, clicked: Handler) -> QToolButton:
    control = named(QToolButton(), name, tip)
    set_icon(control, icon)
    control.clicked.connect(lambda: _after_typing(clicked))
    return control


def chip(name: str, text: str, tip: str, toggled: Callable[[bool], object]) -> QToolButton:
    """A small switch. Like `check_box`, it reports only what the user does."""
    control = named(QToolButton(), name, text, tip)
    control.setText(text)
    control.setCheckable(True)
    set_role(control, "chip")
    control.clicked.connect(lambda: toggled(control.isChecked()))
    return control


def check_box(name: str, text: str, tip: str, toggled: Callable[[bool], object]) -> QCheckBox:
    control = named(QCheckBox(text), name, text, tip)
    control.clicked.connect(lambda: _after_typing(partial(toggled, control.isChecked())))
    return control


class Choice(QComboBox):
    """A drop-down list of values. It reports only what the user chooses."""

    def __init__(self, name: str, title: str, tip: str, chosen: Callable[[Any], object]) -> None:
        super().__init__(maxVisibleItems=16, minimumContentsLength=6)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        named(self, name, title, tip)
        self._options: list[tuple[Any, str]] = []
        self.activated.connect(lambda i: _after_typing(partial(chosen, self._options[i][0])))

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def offer(self, options: Iterable[tuple[Any, str]]) -> "Choice":
        """Pairs of a value and its text."""
        if (options := list(options)) != self._options:
            self._options = options
            self.clear()
            self.addItems([text for _, text in options])
        return self

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(next((i for i, o in enumerate(self._options) if o[0] == value), -1))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 480))
        super().showPopup()


def action(
    owner: QWidget,
    name: str,
    text: str,
    triggered: Handler,
    keys: str | QKeySequence.StandardKey = "",
    tip: str = "",
    icon: str = "",
) -> QAction:
    """Added to `owner`, which is usually a menu."""
    result = QAction(text, owner)
    result.setObjectName(name)
    result.setShortcuts(QKeySequence.listFromString(keys) if isinstance(keys, str) else keys)
    shown_keys = result.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    result.setToolTip((tip or result.iconText()) + (f" ({shown_keys})" if shown_keys else ""))
    if icon:
        set_icon(result, icon)
        result.setIconVisibleInMenu(False)
    result.triggered.connect(lambda: _after_typing(triggered))
    owner.addAction(result)
    return result


def _after_typing(handler: Handler) -> None:
    """A value that was typed but not entered counts, as it would had the focus moved."""
    if isinstance(focused := QApplication.focusWidget(), QLineEdit | QAbstractSpinBox):
        focused.clearFocus()
    handler()
