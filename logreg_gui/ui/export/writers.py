"""Writing each kind of picture file. All of this runs in the renderer's job."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.messages import InputError
from logreg_gui.files.atomic import atomic_write
from logreg_gui.files.exports.gif import Pixels, as_rgb, write_gif
from logreg_gui.files.exports.report import report_html
from logreg_gui.ui.export.devices import as_pdf, as_pixels, as_svg
from logreg_gui.ui.export.figure import Figure
from logreg_gui.ui.export.renderer import OffscreenRenderer, Snapshot
from logreg_gui.ui.export.request import GROWING_PLOTS, PLOTS, PictureRequest, format_of

_LONGEST_HOLD = 0.7
_FINAL_HOLD = 2.0
_SAMPLES = 5
_REPORT_PLOT = 500, 440


def write_picture(renderer: OffscreenRenderer, request: PictureRequest, path: Path) -> None:
    """The extension picks the format."""
    suffix = format_of(path)
    check_possible(renderer.snapshot, suffix)
    with atomic_write(path) as file:
        if suffix == ".png":
            as_rgb(still(renderer, request)).save(file, "PNG", dpi=(request.dpi, request.dpi))
        elif suffix == ".gif":
            write_gif(file, *_animation(renderer, request))
        elif suffix == ".html":
            file.write(_report(renderer, request).encode(errors="replace"))
        else:
            renderer.arrange(request)
            file.write(renderer.draw(as_svg if suffix == ".svg" else as_pdf))
        progress.report()  # a late Cancel still leaves the old file


def check_possible(snapshot: Snapshot, suffix: str) -> None:
    if suffix == ".gif" and snapshot.last_step == snapshot.first_step:
        raise InputError("There are no steps to animate yet. Train a model first.")
    if suffix == ".html" and not snapshot.history.runs:
        raise InputError("There is no model to report on yet. Train one first.")


def still(renderer: OffscreenRenderer, request: PictureRequest) -> Pixels:
    renderer.arrange(request)
    return renderer.draw(as_pixels)


def timetable(
    first: int, last: int, request: PictureRequest, log_steps: bool
) -> list[tuple[int, float]]:
    """Steps with the seconds that each is shown. They move evenly along the cost curve's axis."""
    spacing = np.geomspace if log_steps else np.linspace
    ticks = spacing(1, last - first + 1, max(2, round(request.seconds * request.fps)))
    steps = (first - 1 + ticks.round().astype(np.int64)).tolist()
    longest = max(_LONGEST_HOLD, 1 / request.fps)
    table = [(step, min(len(list(same)) / request.fps, longest)) for step, same in groupby(steps)]
    return [(first, longest), *table[1:-1], (last, _FINAL_HOLD)]


def _animation(
    renderer: OffscreenRenderer, request: PictureRequest
) -> tuple[Iterator[tuple[Pixels, float]], Iterator[Pixels]]:
    """The frames, drawn as they are asked for, and a few of them from which to choose colours."""
    snapshot = renderer.snapshot
    last = snapshot.last_step if request.last_step is None else request.last_step
    if last == snapshot.first_step:
        raise InputError("An animation must end after step {last:,}, where it begins.", last=last)
    table = timetable(snapshot.first_step, last, request, snapshot.view.log_steps)
    picks = [table[round(place)][0] for place in np.linspace(0, len(table) - 1, _SAMPLES)]

    def picture(step: int) -> Pixels:
        renderer.seek(step)
        return renderer.draw(as_pixels)

    def frames() -> Iterator[tuple[Pixels, float]]:
        for done, (step, seconds) in enumerate(table):
            progress.report(done / len(table))
            yield picture(step), seconds

    renderer.arrange(request)
    for step in picks:
        renderer.seek(step)
        renderer.draw(Figure.make_room)
    return frames(), map(picture, picks)


def _report(renderer: OffscreenRenderer, request: PictureRequest) -> str:
    figures = []
    for done, name in enumerate(request.plots):
        progress.report(done / (len(request.plots) + 1))
        size = renderer.snapshot.size_for([name]) if name in GROWING_PLOTS else _REPORT_PLOT
        renderer.arrange(replace(request, plots=(name,), size=size, caption=False))
        figures.append((name, PLOTS[name], renderer.draw(as_svg)))
    snapshot, frames = renderer.snapshot, renderer.frames()
    is_current = frames[0].data is snapshot.prepared.data
    notes = snapshot.notes + (snapshot.prepared.notes if is_current else ())
    return report_html(snapshot.title, frames, figures, notes)
