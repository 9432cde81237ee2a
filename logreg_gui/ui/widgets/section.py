"""A group of controls that is folded away until wanted."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from logreg_gui.ui.icons import set_icon
from logreg_gui.ui.widgets.controls import named
from logreg_gui.ui.widgets.labels import Label
from logreg_gui.ui.widgets.layouts import column, row, set_role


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
