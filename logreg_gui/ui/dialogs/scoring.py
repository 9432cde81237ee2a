"""Scoring a file with a model: which file, how to read it, and where the answers go."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from logreg_gui.app.jobs import Jobs
from logreg_gui.app.tables.sources import FileSource
from logreg_gui.core.data.encoding import require_columns
from logreg_gui.core.messages import Message, joined
from logreg_gui.core.model.model import Model
from logreg_gui.files.exports.scored import score_file
from logreg_gui.files.reading import Reading, ReadOptions
from logreg_gui.ui.dialogs.boxes import choose_file, choose_target, tell
from logreg_gui.ui.dialogs.importing import TABLE_FILES, read_source


def score_a_file(
    parent: QWidget, jobs: Jobs, model: Model, said: Callable[[Message], object]
) -> None:
    def check(reading: Reading) -> ReadOptions:
        require_columns(reading.table, [f.name for f in model.coding.features])
        return reading.options

    def read(source: Path) -> None:
        read_source(parent, jobs, FileSource(source), check, partial(ask_where, source))

    def ask_where(source: Path, options: ReadOptions) -> None:
        kinds, name = {".csv": "Comma-separated values"}, f"{source.stem}-scored.csv"
        choose_target(parent, "Save the Scored Table", name, kinds, partial(write, source, options))

    def write(source: Path, options: ReadOptions, target: Path) -> None:
        jobs.start(
            ("write", target),
            lambda: score_file(model, source, target, options),
            lambda notes: said(joined(Message("Saved {name}.", name=target.name), notes[1])),
            failed=partial(tell, parent, f"{source.name} was not scored"),
            label=f"Scoring {source.name}",
        )

    choose_file(parent, "Score a File", TABLE_FILES, read)
