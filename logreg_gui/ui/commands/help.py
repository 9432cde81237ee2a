"""Help: the shortcuts, and what this program is."""

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMenu, QMessageBox

from logreg_gui.bundled import resource
from logreg_gui.ui.commands.context import CommandContext
from logreg_gui.ui.dialogs.boxes import present
from logreg_gui.ui.icons import app_icon
from logreg_gui.ui.widgets.controls import action
from logreg_gui.ui.widgets.grid import Grid
from logreg_gui.ui.widgets.layouts import card, column

_WITHOUT_ACTIONS = (
    ("Train or Pause", "Space"),
    ("Add a point of the chosen class", "Left click"),
    ("Add a point of the other class", "Right click"),
    ("Zoom the canvas", "Wheel"),
    ("Pan the canvas", "Drag, or arrow keys"),
    ("Click at the cross, after the arrow keys", "Enter"),
    ("Add to the selection", "Shift + drag"),
    ("Clear the selection", "Esc"),
)


class HelpMenu(QMenu):
    def __init__(self, context: CommandContext) -> None:
        super().__init__("&Help", context.window)
        self._window = context.window
        action(self, "shortcuts", "&Keyboard Shortcuts", self._list_shortcuts, "F1")
        action(self, "about", "&About logreg-gui", self._about)

    def _list_shortcuts(self) -> None:
        native = QKeySequence.SequenceFormat.NativeText
        with_keys = (a for a in self._window.findChildren(QAction) if not a.shortcut().isEmpty())
        rows = [
            *_WITHOUT_ACTIONS,
            *((a.iconText(), a.shortcut().toString(native)) for a in with_keys),
        ]
        grid = Grid("shortcut_list", "Shortcuts")
        grid.cells.text_columns = (0, 1)
        grid.fill(("To", "Use"), len(rows), lambda row, column: rows[row][column])
        grid.set_widths((30, 20), stretch=0)
        dialog = QDialog(self._window)
        dialog.setWindowTitle("Keyboard Shortcuts")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(dialog.reject)
        dialog.setLayout(column(card(grid), buttons, margin=12))
        dialog.resize(500, 560)
        present(dialog)

    def _about(self) -> None:
        from importlib.metadata import version

        box = QMessageBox(self._window)
        box.setWindowTitle("About logreg-gui")
        box.setIconPixmap(app_icon().pixmap(64, 64))
        text = resource("about.html").read_text(encoding="utf-8")
        box.setText(text.replace("$version", version("logreg-gui")))
        present(box)
