"""Scoring a file with a model: which file, how to read it, and where the answers go."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from logreg_gui.app.importer import FileSource, ImportRequest
from logreg_gui.app.session import Session
from logreg_gui.core.data.encoding import require_columns
from logreg_gui.core.messages import Message, joined
from logreg_gui.core.model.model import Model
from logreg_gui.files.reading import Reading, ReadOptions
from logreg_gui.ui.dialogs.boxes import TABLE_FILES, choose_file, choose_target, tell


def score_a_file(
    parent: QWidget, session: Session, model: Model, said: Callable[[Message], object]
) -> None:
    from logreg_gui.files.exports.scored import score_file

    def check(reading: Reading) -> ReadOptions:
        require_columns(reading.table, model.coding.features)
        return reading.options

    def read(source: Path) -> None:
        refuse = partial(tell, parent, f"{source.name} cannot be opened")
        done = partial(ask_where, source)
        options = ReadOptions().knowing(model.coding.features)
        session.importer.read(
            ImportRequest(FileSource(source), check, done, refuse, options, review_guesses=True)
        )

    def ask_where(source: Path, options: ReadOptions, _: object) -> None:
        kinds, name = {".csv": "Comma-separated values"}, f"{source.stem}-scored.csv"
        choose_target(parent, "Save the Scored Table", name, kinds, partial(write, source, options))

    def write(source: Path, options: ReadOptions, target: Path) -> None:
        session.jobs.start(
            ("write", target),
            lambda: score_file(model, source, target, options),
            lambda notes: said(joined(Message("Saved {name}.", name=target.name), notes[1])),
            failed=partial(tell, parent, f"{source.name} was not scored"),
            label=f"Scoring {source.name}",
        )

    choose_file(parent, "Score a File", TABLE_FILES, read)
