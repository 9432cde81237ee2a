"""A version of the table. A large one is kept as its parent and the edits, not as a copy."""

import weakref

from logreg_gui.core import progress
from logreg_gui.core.edits import AddRows, DeleteRows, Edit
from logreg_gui.core.table import Table

_CELLS_WORTH_COPYING = 20_000


class Revision:
    def __init__(self, source: "Table | Revision", edits: tuple[Edit, ...] = ()) -> None:
        self._source, self._edits = source, edits
        self._built: weakref.ref[Table] | None = None
        self.rows: int = len(source) if isinstance(source, Table) else source.rows
        self.width: int = len(source.columns) if isinstance(source, Table) else source.width
        for edit in edits:
            self.rows += edit.count if isinstance(edit, AddRows) else 0
            self.rows -= len(edit.rows) if isinstance(edit, DeleteRows) else 0

    @property
    def small(self) -> bool:
        return self.rows * self.width <= _CELLS_WORTH_COPYING

    def edited(self, *edits: Edit) -> "Revision":
        revision = Revision(self, edits)
        return Revision(revision.table()) if self.small else revision

    def table(self) -> Table:
        """Takes time in proportion to the size. Safe on any thread."""
        steps: list[Edit] = []
        source: Table | Revision = self
        while isinstance(source, Revision):
            if source._built and (built := source._built()) is not None:
                source = built
            else:
                steps[:0] = source._edits
                source = source._source
        for edit in steps:
            progress.report()
            source = edit.apply(source)
        self._built = weakref.ref(source)
        return source
