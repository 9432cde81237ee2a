"""Bringing in data: from a file, a sample or a generator."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from logreg_gui.app.prepared import Prepared
from logreg_gui.core.columns import choose_columns
from logreg_gui.core.document import Document
from logreg_gui.core.revision import Revision
from logreg_gui.files.reading import read_table
from logreg_gui.ui.desk import Desk
from logreg_gui.ui.dialogs.messages import choose_file
from logreg_gui.ui.flows.recent import remember
from logreg_gui.ui.flows.saving import Saver

_KINDS = "Tables and projects (*.txt *.csv *.tsv *.dat *.data *.xlsx *.logreg);;All files (*)"


class Opener:
    """The current work is replaced only once the new data has been read in full."""

    def __init__(self, desk: Desk, saver: Saver) -> None:
        self._desk, self._saver = desk, saver
        self.by_suffix: dict[str, Callable[[Path], object]] = {}
        """What opens the files that are not tables."""

    def choose(self) -> None:
        choose_file(self._desk.window, "Open", _KINDS, self.open)

    def open(self, path: Path) -> None:
        self.by_suffix.get(path.suffix.lower(), self._open_table)(path)

    def _open_table(self, path: Path) -> None:
        def read() -> tuple[Prepared, tuple[str, ...]]:
            reading = read_table(path)
            columns, notes = choose_columns(reading.table)
            return Prepared(Document(Revision(reading.table), columns)), (*reading.notes, *notes)

        def done(result: tuple[Prepared, tuple[str, ...]]) -> None:
            remember(path)
            self.take(result[0], path.name, path, result[1])

        failure = f"{path.name} cannot be opened"
        self._desk.in_background("open", f"Reading {path.name}", failure, read, done)

    def make(self, title: str, build: Callable[[], Document], notes: tuple[str, ...] = ()) -> None:
        """Data that comes from no file of the user's."""
        self._desk.in_background(
            "open",
            f"Making {title}",
            f"{title} cannot be opened",
            lambda: Prepared(build()),
            lambda prepared: self.take(prepared, title, None, notes),
        )

    def take(
        self, prepared: Prepared, title: str, path: Path | None, notes: tuple[str, ...]
    ) -> None:
        """The solver's settings stay, so that a preset can be chosen before its file."""
        workspace = self._desk.session.workspace

        def load() -> None:
            old = workspace.document
            model = replace(prepared.document.model, scale=old.model.scale)
            prepared.document = replace(prepared.document, model=model, solver=old.solver)
            workspace.load(prepared, title, path, notes)

        self._saver.before_discarding(load)
