"""What a project holds, as the rest of the program uses it."""

from dataclasses import dataclass, field

from logreg_gui.core.dataset import Dataset
from logreg_gui.core.document import Document
from logreg_gui.core.run import Run
from logreg_gui.core.view import View


@dataclass(frozen=True, eq=False)
class Project:
    document: Document
    data: Dataset | None = None
    """The document's rows, if they have been worked out. Runs on them hold this very object."""
    view: View = field(default_factory=View)
    runs: tuple[Run, ...] = ()
    current: Run | None = None
    step: int = 0
    title: str = ""
    notes: tuple[str, ...] = ()
