"""Getting a table from the user: at once if it is plain, and otherwise by the import dialog."""

from collections.abc import Callable
from typing import TypeVar, cast

from PySide6.QtWidgets import QWidget

from logreg_gui.app.jobs import Jobs
from logreg_gui.app.sources import Attempt, Source, attempt
from logreg_gui.files.reading import Reading, ReadOptions
from logreg_gui.files.reading.formats import NOT_TEXT
from logreg_gui.ui.dialogs.messages import present, tell

Value = TypeVar("Value")
TABLE_SUFFIXES = "*.txt *.csv *.tsv *.dat *.data *.xlsx"
TABLE_FILES = f"Tables ({TABLE_SUFFIXES});;All files (*)"


def read_source(
    parent: QWidget,
    jobs: Jobs,
    source: Source,
    use: Callable[[Reading], Value],
    done: Callable[[Value], object],
    with_options: bool = False,
) -> None:
    """`use` runs in the background on each reading, and may refuse it with `InputError`."""

    def refuse(error: object) -> None:
        where = " Data ▸ Import with Options… lets you do that." if error == NOT_TEXT else ""
        tell(parent, f"{source.title} cannot be opened", f"{error}{where}")

    def arrive(first: Attempt[Value]) -> None:
        if first.hopeless and not (with_options and first.error == NOT_TEXT):
            refuse(first.error)
        elif with_options or first.error or not (first.reading and first.reading.plain):
            from logreg_gui.ui.dialogs.importing import ImportDialog

            dialog = ImportDialog(parent, jobs, source, use, first)
            dialog.accepted.connect(lambda: done(cast(Value, dialog.attempt.value)))
            present(dialog)
        else:
            done(cast(Value, first.value))

    jobs.start(
        "open",
        lambda: attempt(source, ReadOptions(), use, show_plain=with_options),
        arrive,
        failed=refuse,
        label=f"Reading {source.title}",
    )
