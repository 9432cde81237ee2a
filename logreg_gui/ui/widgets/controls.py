"""Labels, buttons, choices, sliders and actions, each with a stable name and a tooltip."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QSlider,
    QStyle,
    QToolButton,
    QWidget,
)

from logreg_gui.ui.icons import set_icon
from logreg_gui.ui.widgets.layouts import column, row, set_role

Control = TypeVar("Control", bound=QWidget)
Handler = Callable[[], object]
_HANDLE = 16
_Held = Qt.KeyboardModifier
_COMMAND_KEYS = _Held.ControlModifier | _Held.AltModifier | _Held.MetaModifier


class Label(QLabel):
    def __init__(self, text: str = "", role: str = "", wrap: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        set_role(self, role)


class LiveLabel(Label):
    """One line that is cut short to fit, so that changing text never moves anything else."""

    _text: str | None = None

    def setText(self, text: str) -> None:
        """Qt's own would lay out the whole window again, in every frame of a run."""
        if text != self._text:
            if self.accessibleName() == (self._text or ""):  # it has no name of its own
                self.setAccessibleName(text)
            self._text = text
            self.update()

    def text(self) -> str:
        return super().text() if self._text is None else self._text

    def sizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height()).grownBy(self.contentsMargins())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        indent = max(self.indent(), 0)  # unlike margins, it outlasts a change of style
        area = self.contentsRect().adjusted(indent, 0, -indent, 0)
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.TextFlag.TextSingleLine, text)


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

    def event(self, event: QEvent) -> bool:
        # Typing finds an entry, as it would write in a field, and must not run a command.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_function_key = Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F35
            event.setAccepted(not (is_function_key or event.modifiers() & _COMMAND_KEYS))
            return True
        return super().event(event)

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


class Slider(QSlider):
    """A slider that goes straight to where it is clicked. It reports only what the user does."""

    def __init__(self, name: str, title: str, tip: str, moved: Callable[[int], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        named(self, name, title, tip)
        self._showing = False
        self.valueChanged.connect(lambda value: self._showing or moved(value))

    def show_value(self, value: int, maximum: int | None = None) -> None:
        self._showing = True
        if maximum is not None:
            self.setMaximum(maximum)
        self.setValue(value)
        self._showing = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            along, length = round(event.position().x()) - _HANDLE // 2, self.width() - _HANDLE
            value = QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, length)
            self.setValue(value)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)


class Section(QWidget):
    def __init__(self, name: str, title: str, tip: str, content: QWidget) -> None:
        super().__init__()
        self._content = content
        self._summary = Label(role="muted", wrap=True)
        self._summary.setIndent(24)
        self.toggle = named(QToolButton(), name, title, tip)
        self.toggle.setText(title)
        self.toggle.setCheckable(True)
        self.toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        set_role(self.toggle, "section")
        self.toggle.toggled.connect(self._refresh)
        self.setLayout(column(row(self.toggle, None), self._summary, content, spacing=2))
        self._refresh()

    def summarise(self, text: str) -> None:
        """Shown while folded, so that no setting acts unseen."""
        self._summary.setText(text)
        self._refresh()

    def _refresh(self) -> None:
        is_open = self.toggle.isChecked()
        set_icon(self.toggle, "down" if is_open else "forward")
        self._content.setVisible(is_open)
        self._summary.setVisible(bool(self._summary.text()) and not is_open)
