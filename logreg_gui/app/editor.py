"""The current document, its undo history, and where it came from."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from logreg_gui.app.jobs import Jobs
from logreg_gui.app.prepared import PreparedData
from logreg_gui.core.data.edits import Edit
from logreg_gui.core.document import Document, blank_document
from logreg_gui.core.messages import Message


class DocumentEditor(QObject):
    loaded = Signal()
    """Other data replaced everything, the undo history too. The two signals below follow."""
    documentChanged = Signal()
    preparedChanged = Signal()
    """At once for small data; for large data `prepared` lags until it is worked out."""
    savedChanged = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.undo_stack = QUndoStack(self, undoLimit=500)
        self.document = self.committed = blank_document()
        """They differ in the middle of a gesture."""
        self.prepared = PreparedData(self.document)
        self.title = ""
        self.path: Path | None = None
        self.notes: tuple[Message, ...] = ()
        """What the user should know about how the data was read."""
        self.appending = False
        """Whether the last change only added points."""
        self.worth_keeping: PreparedData | None = None
        """Earlier data that undo should bring back as the very same rows."""
        self._saved = self.document.revision

    @property
    def settled(self) -> bool:
        """Whether row numbers in `prepared` are the document's."""
        return self.prepared.document.same_data(self.document)

    @property
    def has_unsaved_points(self) -> bool:
        return self.committed.revision is not self._saved and self.committed.revision.rows > 0

    def load(
        self,
        prepared: PreparedData,
        title: str,
        path: Path | None = None,
        notes: tuple[Message, ...] = (),
    ) -> None:
        self._jobs.cancel(self)
        self.undo_stack.clear()
        self.document = self.committed = prepared.document
        self.prepared, self._saved = prepared, prepared.document.revision
        self.title, self.path, self.notes, self.appending = title, path, notes, False
        for signal in (self.loaded, self.documentChanged, self.preparedChanged, self.savedChanged):
            signal.emit()

    def mark_saved(self, document: Document, path: Path) -> None:
        """The document's points are in this file."""
        self._saved = document.revision
        self.rename(path)

    def rename(self, path: Path) -> None:
        self.path, self.title = path, path.name
        self.savedChanged.emit()

    def change(self, text: str, document: Document, appending: bool = False) -> None:
        """One entry in the undo history, named `text`."""
        self.preview(document, appending)
        self.commit(text)

    def edit(self, text: str, *edits: Edit) -> None:
        self.change(text, edited(self.document, *edits))

    def preview(self, document: Document, appending: bool = False) -> None:
        """Show a gesture's effect so far. `commit` then makes one undo entry of it all."""
        if document == self.document:
            return
        new_data = not document.same_data(self.document)
        self.document = document
        if new_data:
            self.appending = appending
            known = self.worth_keeping
            known = known if known and known.document.same_data(document) else None
            self._jobs.start(
                self,
                lambda: known or PreparedData(document),
                self._take_prepared,
                inline=document.revision.small and document.holdout.table is None,
                queued=True,
            )
        self.documentChanged.emit()

    def commit(self, text: str) -> None:
        if self.document != self.committed:
            self.undo_stack.push(_Change(self, text, self.committed, self.document))

    def _restore(self, document: Document) -> None:
        self.committed = document
        self.preview(document)
        self.savedChanged.emit()

    def _take_prepared(self, prepared: PreparedData) -> None:
        self.prepared = prepared
        self.preparedChanged.emit()


class _Change(QUndoCommand):
    def __init__(
        self, editor: DocumentEditor, text: str, before: Document, after: Document
    ) -> None:
        super().__init__(text)
        self._restore, self._before, self._after = editor._restore, before, after

    def undo(self) -> None:
        self._restore(self._before)

    def redo(self) -> None:
        self._restore(self._after)


def edited(document: Document, *edits: Edit) -> Document:
    return replace(document, revision=document.revision.edited(*edits))
