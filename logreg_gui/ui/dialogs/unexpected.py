"""Showing a bug to the user, with details to copy, while the program goes on."""

import sys
import traceback
from collections.abc import Callable
from types import TracebackType
from typing import ClassVar

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from logreg_gui.core.messages import Kind, Message
from logreg_gui.ui.dialogs.boxes import present
from logreg_gui.ui.widgets.controls import Label, button, named
from logreg_gui.ui.widgets.layouts import column, row


class ErrorReporter(QObject):
    """Holds `sys.excepthook` until `stop`. Of several, the newest reports."""

    caught = Signal(str, str)
    """Where the error was raised, and its traceback."""
    presented = Signal()
    _listening: ClassVar[list["ErrorReporter"]] = []
    _earlier_hook = staticmethod(sys.excepthook)

    def __init__(self, window: QWidget, say: Callable[[Message], object]) -> None:
        super().__init__(window)
        self._window, self._say = window, say
        self._seen: set[str] = set()
        # Queued, because an error may come from another thread or from the middle of painting.
        self.caught.connect(self._show, Qt.ConnectionType.QueuedConnection)
        if not self._listening:
            ErrorReporter._earlier_hook = staticmethod(sys.excepthook)
            sys.excepthook = self._hook
        self._listening.append(self)

    def stop(self) -> None:
        if self in self._listening:
            self._listening.remove(self)
            if not self._listening:
                sys.excepthook = self._earlier_hook

    @classmethod
    def _hook(
        cls, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if not isinstance(error, Exception):
            cls._earlier_hook(kind, error, trace)
            return
        sys.__excepthook__(kind, error, trace)
        place = "".join(traceback.format_tb(trace)[-1:])
        cls._listening[-1].caught.emit(place, "".join(traceback.format_exception(error)))

    def _show(self, place: str, details: str) -> None:
        window = self._window
        if not window.isVisible():
            return
        # An error in painting comes back with every frame, and must not lock the user out.
        if place in self._seen:
            self._say(Message("The same unexpected error happened again.", Kind.ERROR))
        elif dialog := next((d for d in window.findChildren(ErrorDialog) if d.isVisible()), None):
            dialog.details.appendPlainText(details)
        else:
            present(ErrorDialog(window, details))
            self.presented.emit()
        self._seen.add(place)


class ErrorDialog(QDialog):
    def __init__(self, parent: QWidget, details: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Unexpected error")
        text = Label(wrap=True)
        text.setText(
            "Something went wrong in logreg-gui itself. Your work is still in the window, and "
            "you can go on; it is wise to save it under a new name. "
            "If you report the error, include these details."
        )
        self.details = named(QPlainTextEdit(readOnly=True), "error_details", "Details of the error")
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.details.setPlainText(f"{_versions()}\n\n{details}")
        copy = button("copy_details", "Copy Details", "Copy them to the clipboard", self._copy)
        close = button("go_on", "Go On", "Return to the window", self.accept, "primary")
        self.setLayout(column(text, (self.details, 1), row(copy, None, close), margin=16))
        close.setDefault(True)
        close.setFocus()
        self.resize(680, 400)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())


def _versions() -> str:
    import platform
    from importlib.metadata import version

    return (
        f"logreg-gui {version('logreg-gui')}, Python {platform.python_version()}, "
        f"Qt {qVersion()}, numpy {version('numpy')}, {platform.platform()}"
    )
