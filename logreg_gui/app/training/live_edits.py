"""What becomes of the current run when the data changes under it. The trainer carries it out."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from logreg_gui.app.prepared import PreparedData
from logreg_gui.app.training.plans import asks_for_a_start, may_know_test_rows, same_task
from logreg_gui.core.document import Document
from logreg_gui.core.problem.state import Status
from logreg_gui.core.training.history import History
from logreg_gui.core.training.run import Frame, Run


class Response(Enum):
    NOTHING = auto()
    DESELECT = auto()
    """The run stays in the list, but its weights do not suit the new data."""
    PREPARE_AGAIN = auto()
    """The runs that were being prepared are prepared on the new data."""
    LEARN_ONLINE = auto()
    CARRY_ON = auto()
    """The run gets a new segment, which starts with the same boundary."""


def response_to_edit(
    frame: Frame | None,
    before: PreparedData,
    after: PreparedData,
    document: Document,
    preparing: bool = False,
    online: bool = False,
) -> Response:
    """Decides what to do. With `online`, points were added that should each make one update."""
    if after.split and after.split != before.split:
        return Response.DESELECT  # the weights have seen the rows that now test them
    if frame and not preparing and may_know_test_rows(frame.run.segment.problem, before):
        return Response.DESELECT
    if frame and not (same_task(frame, after) and after.has_both_classes):
        return Response.DESELECT
    if preparing:
        return Response.PREPARE_AGAIN
    if online and after.has_both_classes:
        return Response.LEARN_ONLINE
    if frame is None:
        return Response.NOTHING
    return Response.DESELECT if _needs_a_fresh_start(frame, document) else Response.CARRY_ON


class BeforeEdit(NamedTuple):
    """The runs as they stood before an edit, so that undoing the edit brings them back."""

    prepared: PreparedData
    history: History
    progress: object
    """`progress_of` the runs then. Once it differs, bringing them back would lose steps."""


def progress_of(runs: Sequence[Run]) -> object:
    return [(run.segments[0], run.last_step) for run in runs if run.last_step]


def _needs_a_fresh_start(frame: Frame, document: Document) -> bool:
    """Whether going on would give another result than the settings promise, such as a preset's."""
    old = frame.segment.settings
    if frame.status is Status.DIVERGED:
        return True
    if old.only_rows:
        return False
    used_up = frame.status is not None and (old.steps or old.epochs)
    return bool(used_up) or (old != document.solver and asks_for_a_start(old, document))
