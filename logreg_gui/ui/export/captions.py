"""The plots that a figure can hold, and the words that make each understood on its own."""

from collections.abc import Callable, Sequence

from logreg_gui.app.session import Session
from logreg_gui.core.messages import InputError, Message
from logreg_gui.geometry.projection import ProjectionKind
from logreg_gui.ui.canvas.canvas import Canvas
from logreg_gui.ui.canvas.sheet_plot import SheetPlot
from logreg_gui.ui.canvas.slices import held_row, slice_remark
from logreg_gui.ui.export.request import (
    PLOTS,
    VALIDATION_PLOTS,
    WITHOUT_A_RUN,
    PictureRequest,
    objection,
)
from logreg_gui.ui.markers import Marker
from logreg_gui.ui.plots.bowl_plot import BowlPlot
from logreg_gui.ui.plots.cost_plot import CostPlot
from logreg_gui.ui.plots.effects_plot import EffectsPlot
from logreg_gui.ui.plots.forest_plot import ForestPlot
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.plots.roc_plot import EVALUATION_PLOTS
from logreg_gui.ui.plots.sketch import Entry, Stroke
from logreg_gui.ui.plots.surface_plot import SurfacePlot
from logreg_gui.ui.plots.validation_plots import LossPlot, PathsPlot
from logreg_gui.ui.plots.waterfall_plot import WaterfallPlot
from logreg_gui.ui.plots.weights_plot import WeightsPlot
from logreg_gui.ui.text import brief, shortened
from logreg_gui.ui.theme import Theme

_KINDS: dict[str, Callable[[Session, Theme], Plot]] = {
    "surface": SurfacePlot,
    **{kind.name: kind for kind in EVALUATION_PLOTS},
    "sheet": SheetPlot,
    "bowl": BowlPlot,
    "coefficients": ForestPlot,
    "validation": LossPlot,
    "paths": PathsPlot,
    "effects": EffectsPlot,
    "waterfall": WaterfallPlot,
}
"""By their names in `PLOTS`, which are their object names too. Each reads its choices from the
session's view. A figure waits for the jobs that `refresh` starts in `session.jobs`."""


def build_plot(name: str, session: Session, theme: Theme, request: PictureRequest) -> Plot:
    if name == "canvas":
        return Canvas(session, theme)
    if reason := objection(name, session.shown_data.coding):
        raise InputError(reason)
    if session.timeline.run is None and name not in WITHOUT_A_RUN:
        raise InputError("The plot “{title}” needs a run. Train a model first.", title=PLOTS[name])
    if name == "cost":
        return CostPlot(session, theme, "cost")
    if name == "weights":
        plot = WeightsPlot(session, theme)
        plot.choose(request.weights)
        return plot
    return _KINDS[name](session, theme)


def legend(plot: Plot, entries: list[Entry], session: Session) -> list[Entry]:
    """The plot's own entries, and names for the lines that the window explains elsewhere."""
    theme, lines = plot.theme, []
    if (
        isinstance(plot, Canvas)
        and (frames := plot.content.frames)
        and not plot.content.has_corners
    ):
        is_plane = plot.content.kind is ProjectionKind.PLANE
        if len(frames) == 1 and (is_plane or not frames[0].data.coding.classes):
            lines.append((Stroke(theme.ink), "boundary" if is_plane else "probability"))
        if not is_plane:
            lines.append((Stroke(theme.muted, 1.3, dashed=True), "boundary"))
    elif isinstance(plot, SurfacePlot | BowlPlot):
        lines = [(Stroke(colour), f.run.name) for f, colour, _ in plot.map.paths(theme)[::-1]]
    points = [entry for entry in entries if isinstance(entry[0], Marker)]
    others = [entry for entry in entries if entry not in points]
    return [*points, *lines, *others] if lines else entries


def remark(plot: Plot, session: Session) -> str:
    """What the plot leaves out, without which it would mislead."""
    frame = session.timeline.frame
    remarks: list[str] = []
    if isinstance(plot, Canvas):
        scene = plot.content
        data = scene.cloud.data
        others = len(data.coding.input_names) - 2
        if scene.is_projected:
            remarks.append(Message("A projection of {inputs:,} inputs.", inputs=others + 2))
            remarks += [Message("The regions are for a typical row at each place.")] * bool(frame)
        elif scene.has_corners:
            remarks.append(Message("The nearer a point is to a corner, the likelier that class."))
        elif scene.is_slice and frame:
            remarks.append(slice_remark(data.coding, held_row(session)))
        if len(scene.cloud.points) < len(data.train):
            remarks.append(f"A sample of {len(scene.cloud.points):,} points.")
        if scene.visible.density:
            remarks.append("Stronger colour means more points.")
    elif isinstance(plot, SurfacePlot):
        remarks.append(plot.map.remark())
    else:
        remarks.append(plot.remark())
    shows_every_run = isinstance(plot, CostPlot | SurfacePlot | BowlPlot | LossPlot | PathsPlot)
    if frame and len(session.timeline.frames) > 1 and not shows_every_run:
        name, view = shortened(frame.run.name, 64), session.view_state.view
        if not isinstance(plot, Canvas) or plot.content.kind is ProjectionKind.SCORE:
            remarks.append(f"Only {name} is shown.")
        elif view.shading or view.mistakes:
            remarks.append(f"Shading and rings follow {name}.")
    return " ".join(filter(None, remarks))


def caption(session: Session, plots: Sequence[str]) -> tuple[str, str]:
    """Which run and step; then the data, and how well the model fits it."""
    timeline, of_a_run = session.timeline, bool({*plots} - {*VALIDATION_PLOTS})
    data = session.shown_data if of_a_run else session.editor.prepared.data
    text = "{rows:# point|# points}"
    if data.test:
        text = "{rows:# point|# points} and {test:,} for testing"
    if data.train.counts is not None:
        text = "{rows:,} cases and {test:,} for testing" if data.test else "{rows:,} cases"
    size = Message(text, rows=data.train.cases, test=data.test.cases if data.test else 0)
    title = shortened(session.editor.title, 48)
    if data.edits_note:
        title = Message("{title} (edited)", title=title)
    if (frame := timeline.frame) is None or not of_a_run:
        return title or "Data", size
    name = shortened(frame.run.name, 64)
    fit = [f"cost {brief(frame.cost)}"]
    if scored := session.analysis.scored:
        fit.append(f"{scored.confusion.right:,} of {scored.confusion.rows:,} right")
        if test := scored.test_confusion:
            fit.append(f"test: {test.right:,} of {test.rows:,} right")
    if frame.threshold != 0.5 and not data.coding.classes:
        fit.append(f"threshold {frame.threshold:g}")
    state = f"step {timeline.step:,} of {timeline.last_step:,}"
    if len(timeline.frames) > 1:
        fit[0] = f"{name}: {fit[0]}"
        name = f"{len(timeline.frames)} runs"
    elif ending := frame.ending:
        state = ending
    return f"{name} · {state}", " · ".join(filter(None, [title, size, *fit]))
