"""The document, its undo history, and the file that it came from."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from logreg_gui.app.jobs import Jobs
from logreg_gui.app.prepared import PreparedData
from logreg_gui.core.data.edits import Edit, Revision
from logreg_gui.core.data.formula import is_plain
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.document import Document, blank_document
from logreg_gui.core.messages import Action, Message, joined
from logreg_gui.core.solvers.catalogue import SOLVERS

_FEW_MESSAGES = 500


class DocumentEditor(QObject):
    """Holds the one current document. Every change to it is a step of the undo history."""

    loaded = Signal()
    """Other data replaced everything, the undo history too. The three signals below follow."""
    documentChanged = Signal()
    preparedChanged = Signal()
    """At once for small data; for large data `prepared` lags until it is worked out."""
    savedChanged = Signal()
    adjusted = Signal(object)
    """Says which setting had to give way to a change."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.undo_stack = QUndoStack(self, undoLimit=500)
        self.document = blank_document()
        self.prepared = PreparedData(self.document)
        self.title = ""
        self.path: Path | None = None
        self.notes: tuple[Message, ...] = ()
        """What the user should know about how the data was read."""
        self.appending = False
        """Whether the last change of the data only added points."""
        self._kept: PreparedData | None = None
        self._saved: Revision | None = self.document.revision
        self._first = self.document.revision

    @property
    def settled(self) -> bool:
        """Whether `prepared` has caught up with the document."""
        return self.prepared.key == self.document.data_key

    @property
    def has_unsaved_points(self) -> bool:
        return self.document.revision is not self._saved and self.document.revision.rows > 0

    @property
    def has_edits(self) -> bool:
        """Whether the table has changed since it was loaded."""
        return self.document.revision is not self._first

    @property
    def all_notes(self) -> tuple[Message, ...]:
        """Everything that was guessed, left out, dropped or edited."""
        return tuple(dict.fromkeys([*self.notes, *self.prepared.notes]))

    def load(
        self,
        document: Document,
        title: str = "",
        path: Path | None = None,
        notes: tuple[Message, ...] = (),
        prepared: PreparedData | None = None,
        unsaved: bool = False,
    ) -> None:
        """Replaces the document and its history. For large data, make `prepared` first in a job."""
        self._jobs.cancel(self)
        self.undo_stack.clear()
        self.document, self.prepared = document, prepared or PreparedData(document)
        self.title, self.path, self.notes, self.appending = title, path, notes, False
        self._first, self._saved = document.revision, None if unsaved else document.revision
        for signal in (self.loaded, self.documentChanged, self.preparedChanged, self.savedChanged):
            signal.emit()

    def change(
        self, text: str, document: Document, drag: object = None, appending: bool = False
    ) -> None:
        """One undo step, named `text`. Changes in a row with the same `drag` make one together."""
        document, note = suited(document)
        if document != self.document:
            self.undo_stack.push(_Change(text, self._show, self.document, document, drag))
            self._show(document, appending)
            if note:
                self.adjusted.emit(note)

    def edit(self, text: str, *edits: Edit) -> None:
        self.change(text, edited(self.document, *edits))

    def keep_for_undo(self, prepared: PreparedData | None) -> None:
        """Undo brings this data back as the very same rows, so that runs on it can go on."""
        self._kept = prepared

    def undo_edits(self) -> None:
        while self.has_edits and self.undo_stack.canUndo():
            self.undo_stack.undo()

    def mark_saved(self, document: Document, path: Path) -> None:
        """The document's points are in this file."""
        self._saved = document.revision
        self.rename(path)

    def rename(self, path: Path) -> None:
        self.path, self.title = path, path.name
        self.savedChanged.emit()

    def _show(self, document: Document, appending: bool = False) -> None:
        before, self.document = self.document, document
        if document.columns.features != before.columns.features:
            # Earlier projects stored notes about the columns, which are now worked out afresh.
            self.notes = tuple(n for n in self.notes if n.action is not Action.REVIEW_COLUMNS)
        if document.data_key != before.data_key:
            self.appending = appending
            kept = self._kept if self._kept and self._kept.key == document.data_key else None
            self._jobs.start(
                self,
                lambda: kept or PreparedData(document),
                self._take_prepared,
                inline=_is_quick(document),
                queued=True,
            )
        self.documentChanged.emit()
        self.savedChanged.emit()

    def _take_prepared(self, prepared: PreparedData) -> None:
        self.prepared = prepared
        self.preparedChanged.emit()


class _Change(QUndoCommand):
    def __init__(
        self,
        text: str,
        show: Callable[[Document], None],
        old: Document,
        new: Document,
        drag: object,
    ) -> None:
        super().__init__(text)
        self._show, self._old, self._new, self._drag = show, old, new, drag
        self._undone = False

    def undo(self) -> None:
        self._undone = True
        self._show(self._old)

    def redo(self) -> None:
        # Qt also calls this while it pushes, when the stack cannot take another change.
        if self._undone:
            self._show(self._new)

    def id(self) -> int:
        return -1 if self._drag is None else 0  # Qt offers to merge commands with one id

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not (isinstance(other, _Change) and other._drag is self._drag):
            return False
        self._new = other._new
        self.setObsolete(self._new == self._old)
        return True


def _is_quick(document: Document) -> bool:
    """Whether preparing it takes less than a frame or two. A cell of words costs far more."""
    is_wordy = document.columns.text and document.revision.rows > _FEW_MESSAGES
    return document.revision.small and document.holdout.table is None and not is_wordy


def has_words(columns: Columns) -> bool:
    return any(name in columns.features for name in columns.text)


def allows_degree(document: Document) -> bool:
    return is_plain(document.columns.model_terms) and not has_words(document.columns)


def allows_firth(document: Document) -> bool:
    columns, solver = document.columns, SOLVERS[document.solver.solver]
    return not (columns.classes or has_words(columns) or solver.stochastic)


def suited(document: Document) -> tuple[Document, Message]:
    """The document without the settings that the rest of it rules out, and a note of those."""
    model, notes = document.model, []
    if model.degree > 1 and not allows_degree(document):
        model = replace(model, degree=1)
        notes.append("The degree is now 1, because a formula or words give the model its terms.")
    if model.firth and not allows_firth(document):
        model = replace(model, firth=False)
        notes.append(
            "Firth's fit is now off. It needs two classes, no words, and a solver that uses all "
            "the rows in each step."
        )
    return replace(document, model=model) if notes else document, joined(*map(Message, notes))


def edited(document: Document, *edits: Edit) -> Document:
    return replace(document, revision=document.revision.edited(*edits))
