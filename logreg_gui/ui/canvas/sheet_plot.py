"""The probability as a sheet over two inputs, between the points at heights 0 and 1."""

from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np

from logreg_gui.app.session import Session
from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.messages import Message
from logreg_gui.core.model.model import Model, sigmoid
from logreg_gui.core.view import View
from logreg_gui.geometry.boundary import contours
from logreg_gui.geometry.cloud import MOST_POINTS, HeldRow, PointCloud, cloud_of
from logreg_gui.geometry.plane import Plane
from logreg_gui.geometry.projection import class_title, projection_for
from logreg_gui.geometry.relief import Relief, chained, on_floor
from logreg_gui.ui.canvas.interpolation import StepInterpolator
from logreg_gui.ui.canvas.point_painter import class_legend, class_marker
from logreg_gui.ui.canvas.slices import held_row, slice_remark
from logreg_gui.ui.plots.cost_map import has_landscape
from logreg_gui.ui.plots.relief_plot import Box, ReliefPlot, lit
from logreg_gui.ui.plots.sketch import Pixels, Sketch, Stroke, mixed, ramp
from logreg_gui.ui.theme import Theme, faded

_CELLS = 64
_SAMPLE, _FEW = 1000, 300
_ALONG = np.linspace(-1, 1, _CELLS + 1)
_THREADS = [np.column_stack([_ALONG, _ALONG * 0 + at]) for at in _ALONG[::8]]
_MESH = chained(_THREADS + [thread[:, ::-1] for thread in _THREADS])


class SheetPlot(ReliefPlot):
    def __init__(self, session: Session, theme: Theme | None = None) -> None:
        super().__init__("sheet", "Probability sheet", session, theme)
        self.cloud: PointCloud | None = None
        self._wanted: object = None
        self._interpolator = StepInterpolator(session)
        self.follow(session.editor.preparedChanged, session.trainer.stateChanged)
        self.follow(session.trainer.player.progressed)

    def refresh(self) -> None:
        data, view = self.session.shown_data, self.session.view_state.view
        self._interpolator.follow_frames()
        if (data, view.axes, held := held_row(self.session)) != self._wanted:
            self._wanted = data, view.axes, held
            quick = len(data.train) <= MOST_POINTS and data.train.x.size < 200_000
            self.session.jobs.start(
                self, lambda: _sample(data, view, held), self._take, inline=quick
            )
        self.redraw()

    def remark(self) -> str:
        data = self.session.shown_data
        others, remarks = len(data.coding.input_names) - 2, []
        if others > 0:
            remarks.append(slice_remark(data.coding, held_row(self.session)))
        elif others == -1:
            remarks.append(Message("With one input, the depth means nothing."))
        if len(data.train) + len(data.test or ()) > _SAMPLE:
            remarks.append(Message("A sample of {points:,} points.", points=_SAMPLE))
        return " ".join(remarks)

    def draw(self, sketch: Sketch) -> None:
        cloud, theme, frame = self.cloud, self.theme, self.session.timeline.frame
        if cloud is None:
            text = "Add points or open a file to see the probability over them."
            applies = has_landscape(self.session.shown_data.coding)
            sketch.hint(text if applies else "This view is for two classes, and not for words.")
            return
        coding, points, extent = cloud.data.coding, cloud.points, cloud.bounds
        inputs, (across, up) = len(coding.input_names), cloud.projection.titles
        places = on_floor(np.column_stack([points.x, points.y]), extent) * [1, inputs > 1]
        box, chance = Box(self, sketch, self.camera()), f"probability of {class_title(coding, 1)}"
        box.axes((across, *extent[:2]), (up * (inputs > 1), *extent[2:]), (chance, 0, 1))
        entries, colours = class_legend(coding, theme), theme.class_colours(coding)
        if (
            frame
            and frame.data.coding.input_names == coding.input_names
            and frame.problem.outputs == 1
        ):
            model = self._interpolator.model(frame)
            relief = Relief(_scores(model, cloud), sigmoid)
            box.surface(relief, _palette(theme, colours, model.threshold))
            box.hairlines(relief.drape(_MESH), faded(theme.ink, 0.16))
            entries.append((stroke := Stroke(theme.ink, 2.2), "boundary"))
            boundary = chained(contours(relief.values, model.cut)) * (2 / _CELLS) - 1
            box.line(relief.drape(boundary), stroke)
            # In a slice the sheet is not the point's own probability.
            for label in (0, 1) if inputs <= 2 and len(points) <= _FEW else ():
                stems = _stems(relief.drape(places[points.classes == label]), label)
                box.hairlines(stems, faded(colours[label], 0.55))
        size = np.clip(sketch.area.height() / theme.scale // 40, 7, 10) * (
            1 if len(points) <= _FEW else 0.7
        )
        held, sizes = points.index >= len(cloud.data.train), cloud.sizes(points)
        for one, label, test in product(sorted({*sizes.tolist()})[::-1], (0, 1), (False, True)):
            if (pick := (sizes == one) & (points.classes == label) & (held == test)).any():
                spots = np.column_stack([places[pick], points.classes[pick]])
                box.markers(spots, class_marker(theme, coding.place(label), size * one, test))
        sketch.legend(entries)

    def _take(self, cloud: PointCloud | None) -> None:
        self.cloud = cloud
        self.redraw()


@lru_cache(maxsize=2)
def _palette(theme: Theme, colours: tuple[str, ...], threshold: float) -> Pixels:
    """It turns from the colour of one class to that of the other at the threshold."""
    zero, one = (mixed(theme.card, colour, 0.5) for colour in colours)
    places = np.interp(np.linspace(0, 1, 256), [0, threshold, 1], [0, 127, 255])
    return lit(ramp(zero, mixed(theme.card, theme.ink, 0.05), one)[places.astype(int)])


def _sample(data: Dataset, view: View, held: HeldRow | None) -> PointCloud | None:
    if not (data.train.x.size and has_landscape(data.coding)):
        return None
    cloud = cloud_of(
        data, projection_for(data, replace(view, along_score=False, projected=False)), False, held
    )
    count = len(cloud.points)
    picks = np.random.default_rng(0).choice(count, min(count, _SAMPLE), replace=False)
    return replace(cloud, points=cloud.points[picks])


def _scores(model: Model, cloud: PointCloud) -> Floats:
    """z on a grid over the floor."""
    axes, bounds = cloud.projection.axes, cloud.bounds
    xs, ys = np.linspace(*bounds[:2], _CELLS + 1), np.linspace(*bounds[2:], _CELLS + 1)
    if len(axes) == 1:
        z = np.tile(model.scores(xs[:, None]), (len(ys), 1))
    else:
        z = Plane(model.basis, (axes[0], axes[1]), cloud.anchor).scores(model).grid(xs, ys)
    return z.clip(-1e200, 1e200)


def _stems(on_sheet: Floats, label: int) -> Floats:
    """Upright lines from the sheet to the height of the class, in pieces that can be hidden."""
    stems = np.repeat(on_sheet[:, None], 9, axis=1)
    stems[:, :, 2] += (label - stems[:, :, 2]) * np.r_[np.linspace(0, 1, 8), np.nan]
    return stems.reshape(-1, 3)
