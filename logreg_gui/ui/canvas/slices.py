"""Where a slice holds the inputs that are not on its axes, and how to say so."""

import numpy as np

from logreg_gui.app.session import Session
from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.messages import Message, joined
from logreg_gui.geometry.cloud import HeldRow, PointCloud
from logreg_gui.ui.text import shortened

_MOST_NAMED = 40


def held_row(session: Session, row: int | None = None) -> HeldRow | None:
    """This row of the table, or else the chosen one. None if the model cannot use it."""
    prepared, chosen = session.editor.prepared, session.view_state.view.slice_row
    table, data = prepared.table, prepared.data
    if row is None:
        if chosen is None or not 0 <= chosen < table.ids_used:
            return None
        before, through = np.searchsorted(table.deleted, [chosen, chosen + 1]).tolist()
        row = chosen - before if before == through else -1
    names = data.coding.input_names
    if data.coding.has_words or len(names) < 3 or names != session.shown_data.coding.input_names:
        return None
    for part in filter(None, (data.train, data.test if prepared.holdout.table is None else None)):
        if (at := np.searchsorted(part.source, row)) < len(part) and part.source[at] == row:
            return row, tuple(part.x[at].tolist())
    return None


def slice_remark(coding: Coding, held: HeldRow | None) -> Message:
    inputs = len(coding.input_names) - 2
    if held is None:
        text = "A slice, with {inputs:# other input|# other inputs} at typical values."
        return Message(text, inputs=inputs)
    text = "A slice, with {inputs:# other input|# other inputs} as in row {row:,}."
    return Message(text, inputs=inputs, row=held[0] + 1)


def held_values(cloud: PointCloud) -> Message:
    """Each feature that is held still, with its value."""
    features, first, said = cloud.data.coding.features, 0, []
    for feature in features[:_MOST_NAMED]:
        own = range(first, first := first + len(feature.input_names))
        free, values = {*own} - {*cloud.projection.axes}, cloud.anchor[own]
        if not free:
            continue
        value = f"{values[0]:.6g}"
        if feature.levels:
            value = shortened(feature.levels[int(values @ np.arange(1, len(own) + 1))], 24)
        text = "{name} = {value}" if len(free) == len(own) else "{name} = {value} at 0"
        said.append(Message(text, name=shortened(feature.name, 24), value=value))
    return joined(*said, Message("…") if len(features) > _MOST_NAMED else None, separator=", ")
