"""The cross-validated loss and the weights along one setting, and the model that is picked."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from logreg_gui.app.session import Session
from logreg_gui.app.validator import SETTINGS, Validator
from logreg_gui.core.arrays import Floats
from logreg_gui.core.evaluation.validation import Validation
from logreg_gui.core.messages import InputError, Message
from logreg_gui.core.model.model import Model
from logreg_gui.geometry.boundary import contours
from logreg_gui.ui.markers import Marker, Shape
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.plots.sketch import Sketch, Stroke, by_leader, mixed
from logreg_gui.ui.text import shortened_name
from logreg_gui.ui.theme import Theme, faded

_NAMED, _MOST_PATHS = 6, 60
_CELLS, _MOST_POINTS = 96, 600
_WAYS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class _PathPlot(Plot):
    """Something against the validated setting. A drag or an arrow key picks a value."""

    def __init__(self, name: str, title: str, session: Session, theme: Theme | None) -> None:
        super().__init__(name, title, theme)
        self.validator, editor = Validator.of(session), session.editor
        self.places = np.empty(0)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        self.follow(self.validator.changed, session.view_state.viewChanged)
        self.follow(editor.documentChanged, editor.preparedChanged)

    def refresh(self) -> None:
        self.validator.refresh()
        self.show_axes(bool(path := self.validator.path))
        if path:
            is_degree = self.x_axis.whole = path.setting == "degree"
            self.x_axis.logarithmic, self.x_axis.picture = not is_degree, None
            self.places = np.array(path.values, float) if is_degree else np.log10(path.values)
            margin = 0.03 * np.ptp(self.places) or 0.5
            title, low, high = self.vertical_axis(path)
            room = 0.06 * (high - low) or 1
            left, right = self.places.min() - margin, self.places.max() + margin
            self.set_extent((left, right, low - room, high + room))
            self.set_titles(SETTINGS[path.setting], title)
        self.redraw()

    def vertical_axis(self, path: Validation) -> tuple[str, float, float]:
        """Its title and its ends."""
        raise NotImplementedError

    def draw_path(self, sketch: Sketch, path: Validation) -> None:
        raise NotImplementedError

    def remark(self) -> str:
        if not (path := self.validator.path):
            raise InputError(self.validator.why or "")
        text = "By {folds}-fold cross-validation on the training rows, the best is {value}."
        return Message(text, folds=path.folds, value=value_text(path, path.best))

    def draw(self, sketch: Sketch) -> None:
        if not (path := self.validator.path):
            sketch.hint(self.validator.why or "")
            return
        self.grid_lines(sketch)
        picked, theme = self.validator.picked, self.theme
        sketch.vertical(self.places[picked], Stroke(faded(theme.accent, 0.16), 12))
        sketch.vertical(self.places[path.best], Stroke(theme.best, 1.3, dashed=True))
        self.draw_path(sketch, path)
        top = sketch.mapping.pixel(self.places[picked], self.extent[3])
        sketch.text(top, value_text(path, picked), theme.ink, (0.5, 0))

    def pressed(self, at: QPointF, event: QMouseEvent) -> None:
        self.setFocus()
        self.moved(at, event)

    def moved(self, at: QPointF, event: QMouseEvent) -> None:
        if self._held and event.buttons() & Qt.MouseButton.LeftButton and self.validator.path:
            self.validator.pick(int(np.abs(self.places - self.mapping.place(at)[0]).argmin()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if way := _WAYS.get(Qt.Key(event.key())):
            # A path starts at its simplest model, which is the largest λ.
            self.validator.pick(self.validator.picked + (way if self.x_axis.whole else -way))
        else:
            event.ignore()


class LossPlot(_PathPlot):
    def __init__(self, session: Session, theme: Theme | None = None) -> None:
        super().__init__("validation", "Cross-validated loss", session, theme)

    def vertical_axis(self, path: Validation) -> tuple[str, float, float]:
        """A model that overfits badly leaves the plot, rather than flatten the rest."""
        highest = np.fmin(np.fmax.reduce(path.losses + path.errors), 1.5 * path.training_losses[0])
        high = np.fmax(highest, np.nan_to_num(1.05 * path.losses[path.best], posinf=0))
        low = np.fmin(path.training_losses.min(), (path.losses - path.errors)[path.best])
        return Message("log-loss"), max(float(low), 0), float(high)

    def draw_path(self, sketch: Sketch, path: Validation) -> None:
        theme, x, picked = self.theme, self.places, self.validator.picked
        held_out, training = Stroke(theme.accent, 2.5), Stroke(theme.muted, 1.5)
        band, best = faded(theme.accent, 0.18), Marker(Shape.STAR, 13, theme.best, theme.card)
        sketch.band(x, path.losses - path.errors, path.losses + path.errors, band)
        for losses, stroke in ((path.training_losses, training), (path.losses, held_out)):
            sketch.line(x, losses, stroke)
            dot = Marker(Shape.CIRCLE, 10, str(stroke.colour), theme.card)
            sketch.markers(x[picked], losses[picked], dot)
        sketch.markers(x[path.best], path.losses[path.best], best)
        sketch.legend([(held_out, Message("held-out rows")), (training, Message("training rows"))])
        sketch.legend([(Stroke(band, 9), Message("± one standard error")), (best, Message("best"))])


class PathsPlot(_PathPlot):
    def __init__(self, session: Session, theme: Theme | None = None) -> None:
        super().__init__("paths", "Paths of the weights", session, theme)

    def vertical_axis(self, path: Validation) -> tuple[str, float, float]:
        weights = np.array([curve for _, curve in _paths(path)]).reshape(-1, len(path.values))
        most = 2.5 * np.abs(weights[:, [path.best, self.validator.picked]]).max(initial=0) or np.inf
        low, high = max(weights.min(initial=0), -most), min(weights.max(initial=0), most)
        return Message("weight × deviation"), float(low), float(high)

    def draw_path(self, sketch: Sketch, path: Validation) -> None:
        theme, curves, picked = self.theme, _paths(path), self.validator.picked
        strokes = [Stroke(theme.series_colour(rank)) for rank in range(_NAMED)]
        for _, curve in curves[_NAMED:]:
            sketch.line(self.places, curve, Stroke(faded(theme.muted, 0.35), 1))
        for stroke, (name, curve) in zip(strokes, curves, strict=False):
            sketch.line(self.places, curve, stroke)
            dot = Marker(Shape.CIRCLE, 8, str(stroke.colour), theme.card)
            sketch.markers(self.places[picked], curve[picked], dot)
            sketch.legend([(stroke, shortened_name(name, 24))])

    def remark(self) -> str:
        said, path = super().remark(), self.validator.path
        if path and path.models[-1].weights.size > _MOST_PATHS:
            text = "{said} Only the strongest {most} weights are drawn."
            return Message(text, said=said, most=_MOST_PATHS)
        return said


class PickedPlot(Plot):
    """The picked model over the training rows, where they have two numbers each."""

    def __init__(self, session: Session) -> None:
        super().__init__("picked_model", "The picked model")
        self._session, self._validator = session, Validator.of(session)
        self.follow(self._validator.changed, session.view_state.viewChanged)

    def refresh(self) -> None:
        self._validator.refresh()
        data = self._session.editor.prepared.data
        if self._validator.path and len(data.coding.numeric) == len(data.coding.input_names) == 2:
            self._rows = data.train.take(slice(None, None, 1 + len(data.train) // _MOST_POINTS))
            low, high = self._rows.x.min(axis=0), self._rows.x.max(axis=0)
            margin = np.where(high > low, 0.08 * (high - low), 1 + np.abs(high))
            (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
            self.set_extent((left, right, bottom, top))
            self.set_titles(*data.coding.input_names)
        self.redraw()

    def draw(self, sketch: Sketch) -> None:
        if not (path := self._validator.path):
            return
        model, theme = path.models[self._validator.picked], self.theme
        left, right, bottom, top = self.extent
        corner, cell = np.array([left, bottom]), np.array([right - left, top - bottom]) / _CELLS
        places = corner + (np.indices((_CELLS, _CELLS))[::-1].reshape(2, -1).T + 0.5) * cell
        p = np.nan_to_num(model.probabilities(places).T, nan=0.5)
        shares = (p if p.ndim > 1 else np.array([1 - p, p])).reshape(-1, _CELLS, _CELLS)
        colours = theme.class_colours(model.coding)
        sketch.image(
            by_leader(shares, theme.card, [mixed(theme.card, c, 0.4) for c in colours]), self.extent
        )
        for k, colour in enumerate(colours):
            lead = shares[k] - np.delete(shares, k, axis=0).max(axis=0)
            lines = [corner + (line + 0.5) * cell for line in contours(lead, 0)] if k else []
            sketch.lines(lines, Stroke(theme.ink, 1.5))
            x, y = self._rows.x[self._rows.y == k].T
            sketch.markers(
                x, y, Marker(Shape.of_class(model.coding.place(k)), 6, colour, theme.card, 0.6)
            )


def value_text(path: Validation, position: int) -> Message:
    text = "degree {value:g}" if path.setting == "degree" else "λ = {value:g}"
    return Message(text, value=path.values[position])


def weight_name(model: Model, cell: int) -> str:
    """For a position among the model's weights, class after class."""
    k, term = divmod(cell, len(model.basis.names))
    return f"{model.coding.class_name(k)}: " * bool(model.coding.classes) + model.basis.names[term]


@lru_cache(maxsize=1)
def _paths(path: Validation) -> list[tuple[str, Floats]]:
    """The weights times their terms' deviations, the strongest in the best model first."""
    last = path.models[-1]
    weights = np.zeros((len(path.models), *np.atleast_2d(last.weights).shape))
    # A lower degree's terms are the first ones of a higher degree.
    for own, model, spread in zip(weights, path.models, path.spreads, strict=True):
        own[:, : len(spread)] = np.nan_to_num(model.weights * spread)
    curves = weights.reshape(len(weights), -1).T
    order = np.lexsort((-np.abs(curves[:, -1]), -np.abs(curves[:, path.best])))[:_MOST_PATHS]
    return [(weight_name(last, cell), curves[cell].copy()) for cell in order.tolist()]
