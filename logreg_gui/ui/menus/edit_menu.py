"""Edit: undo, and what can be done to selected points."""

import numpy as np
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from logreg_gui.app import point_edits
from logreg_gui.ui.desk import Desk
from logreg_gui.ui.text import as_menu_text
from logreg_gui.ui.widgets.controls import action

Keys = QKeySequence.StandardKey


class EditMenu(QMenu):
    def __init__(self, desk: Desk) -> None:
        super().__init__("&Edit", desk.window)
        self._session = session = desk.session
        self._workspace, stack = session.workspace, session.workspace.undo_stack
        self.undo = action(self, "undo", "&Undo", stack.undo, Keys.Undo, icon="undo")
        self.redo = action(self, "redo", "&Redo", stack.redo, Keys.Redo, icon="redo")
        self.undo.setIconText("Undo")
        self.redo.setIconText("Redo")
        self.addSeparator()
        self._on_any = (
            action(self, "select_all", "Select &All Points", self._select_all, Keys.SelectAll),
            action(self, "clear", "&Clear All Points", self._clear),
        )
        self._on_selection = (
            action(self, "delete", "&Delete Selected Points", self._delete, "Del; Backspace"),
            action(self, "flip", "&Flip Selected Points", self._flip, "Shift+X"),
        )
        for signal in (
            stack.indexChanged,
            session.attention.selectionChanged,
            session.workspace.preparedChanged,
            session.workspace.documentChanged,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace, stack = self._workspace, self._workspace.undo_stack
        self.undo.setEnabled(stack.canUndo())
        self.redo.setEnabled(stack.canRedo())
        self.undo.setText(f"&Undo {as_menu_text(stack.undoText())}".strip())
        self.redo.setText(f"&Redo {as_menu_text(stack.redoText())}".strip())
        for one in self._on_any:
            one.setEnabled(workspace.settled and len(workspace.prepared.table) > 0)
        for one in self._on_selection:
            one.setEnabled(workspace.settled and len(self._session.attention.selection) > 0)

    def _select_all(self) -> None:
        self._session.come_to_the_present()
        self._session.attention.select(np.arange(len(self._workspace.prepared.table)))

    def _clear(self) -> None:
        workspace = self._workspace
        workspace.change("Clear", point_edits.cleared(workspace.document, workspace.prepared.table))

    def _delete(self) -> None:
        rows = self._session.attention.selection
        self._session.attention.select()
        self._workspace.change("Delete Points", point_edits.without(self._workspace.document, rows))

    def _flip(self) -> None:
        workspace, rows = self._workspace, self._session.attention.selection
        flipped = point_edits.with_flipped(workspace.document, workspace.prepared.table, rows)
        workspace.change("Flip Class", flipped)
