"""A table that was just read: ready to learn from, or with a question about its columns."""

from dataclasses import dataclass

from logreg_gui.app.column_survey import ColumnFacts, first_draft, survey
from logreg_gui.app.prepared import Prepared
from logreg_gui.core.columns import ChoiceNeeded, choose_columns
from logreg_gui.core.document import Document
from logreg_gui.core.revision import Revision
from logreg_gui.files.reading import Reading


@dataclass(frozen=True)
class Ready:
    prepared: Prepared
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Question:
    text: str
    draft: Document
    facts: dict[str, ColumnFacts]
    notes: tuple[str, ...]


def receive(reading: Reading) -> Ready | Question:
    """Takes time in proportion to the table. Safe on any thread."""
    table = reading.table
    try:
        columns, notes = choose_columns(table)
    except ChoiceNeeded as choice:
        text, columns = str(choice), first_draft(table)
    else:
        prepared = Prepared(Document(Revision(table), columns))
        if is_usable(prepared):
            return Ready(prepared, (*reading.notes, *notes))
        text = prepared.error or "Every row has a gap. Leave out a column, or fill the gaps."
    return Question(text, Document(Revision(table), columns), survey(table), reading.notes)


def is_usable(prepared: Prepared) -> bool:
    return not prepared.error and (len(prepared.data.train) > 0 or not len(prepared.table))
