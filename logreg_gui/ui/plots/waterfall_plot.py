"""How each feature pushes one row's score away from that of an average row."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from logreg_gui.app.session import Session
from logreg_gui.core.arrays import Floats, Inputs
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.data.words import words_in
from logreg_gui.core.evaluation.effects import Explanation, explain, mean_terms, typical_texts
from logreg_gui.core.evaluation.scoring import RowScore, inputs_of, score_row, typed_table
from logreg_gui.core.evaluation.statistics import Covariance
from logreg_gui.core.messages import Message
from logreg_gui.core.model.model import Model, logit, sigmoid
from logreg_gui.core.model.terms import Basis
from logreg_gui.core.training.run import Frame
from logreg_gui.ui.markers import Marker, Shape
from logreg_gui.ui.plots.chart import LEFT, RIGHT, Chart, draw_scale, write
from logreg_gui.ui.plots.mapping import PixelMapping
from logreg_gui.ui.plots.sketch import Sketch, Stroke
from logreg_gui.ui.text import brief, chance, shortened
from logreg_gui.ui.theme import Theme, faded

_SMALL = [digit / 10**power for digit in (1, 5, 2, 3, 7, 4) for power in (1, 2, 3, 4)]
_MARKS = 0.5, *(p for small in _SMALL for p in (small, 1 - small))
"""The probabilities on the scale. The roundest come first."""


class _Average(NamedTuple):
    """What is worked out once for the rows and the terms."""

    data: Dataset
    basis: Basis | None
    texts: dict[str, str]
    means: Floats
    positions: dict[str, int]
    """Of the inputs, by name."""


class WaterfallPlot(Chart):
    def __init__(self, session: Session, theme: Theme | None = None) -> None:
        super().__init__(session, "waterfall", "How each feature pushes the probability", theme)
        self.texts: dict[str, str] = {}
        """The row: what the user chose, and typical values for the rest."""
        self.score = RowScore()
        self.told: Explanation | None = None
        self.is_ready = False
        self._average: _Average | None = None
        self._asked: object = None
        self._inputs: tuple[object, Inputs] = None, np.empty(0)
        self.follow(session.editor.preparedChanged)

    def refresh(self) -> None:
        session, frame = self.session, self.session.timeline.frame
        data = frame.data if frame else session.editor.prepared.data
        average, basis = self._average, frame.model.basis if frame else None
        if self._asked != (data, basis):
            self._asked = data, basis
            session.jobs.start(self, lambda: _average(data, frame), self._take_average)
        self.source.refresh()
        known = average.texts if average and average.data is data else {}
        chosen = known | dict(session.view_state.view.row)
        self.texts = {one.name: chosen.get(one.name, "") for one in data.coding.features}
        self.score, self.told = RowScore(), None
        self.is_ready = bool(average and average.data is data and average.basis is basis)
        messages = [self.texts[one.name] for one in data.coding.features if one.words is not None]
        is_blank = len(messages) == len(self.texts) and not any(messages)
        if frame and average and self.is_ready and not is_blank:
            self._explain(*_narrowed(frame.model, self.texts, average, self.source.covariance))
        self.redraw()
        self.changed.emit()

    def steps(self, most: int) -> list[tuple[str, float]]:
        """The pushes with their captions. The smallest are added up, to leave `most`."""
        only = f"{next(iter(self.texts))}~" if len(self.texts) == 1 else ""
        given = {name: f"{name} = {text}" for name, text in self.texts.items() if text}
        pushes = self.told.pushes if self.told else {}
        steps = [(given.get(name) or name.removeprefix(only), pushes[name]) for name in pushes]
        if len(steps) > most:
            rest = steps[most - 1 :]
            text = Message("{count:,} others", count=len(rest))
            steps[most - 1 :] = [(text, sum(push for _, push in rest))]
        return steps

    def draw(self, sketch: Sketch) -> None:
        if not ((told := self.told) and self._average):
            sketch.hint((sketch.exporting and self.score.reason) or "")
            return
        coding, theme, whole = self._average.data.coding, sketch.theme, sketch.area
        metrics, several = sketch.painter.fontMetrics(), bool(coding.classes)
        line = metrics.height()
        steps = self.steps(max(int((whole.height() - 2.6 * line) / (1.15 * line)) - 2, 1))
        sums = np.cumsum([told.start, *(push for _, push in steps)]).tolist()
        interval = () if several else (told.low, told.high)
        ends = [logit(min(max(p, 1e-15), 1 - 1e-15)) for p in interval if p is not None]
        if not all(abs(z) < 1e100 for z in sums):
            sketch.hint(Message("The pushes are too large to draw."))
            return
        only_words = all(feature.words is not None for feature in coding.features)
        first = Message("With no words") if only_words else Message("An average row")
        names = [first, *(name for name, _ in steps), Message("This row")]
        left = min(1.15 * max(map(metrics.horizontalAdvance, names)) + 4, 0.36 * whole.width())
        number = metrics.horizontalAdvance("< 0.00000")
        area = whole.adjusted(left + number + line, 0, -line, -2.6 * line)
        area.setHeight(min(area.height(), 2.6 * line * len(names)))
        # In whole halves, so that the scale mostly holds still while the model learns.
        low, high = math.floor(2 * min(sums + ends) - 0.2), math.ceil(2 * max(sums + ends) + 0.2)
        mapping = PixelMapping((low / 2, high / 2, len(names) - 0.5, -0.5), area)
        own = Sketch(sketch.painter, mapping, theme, sketch.exporting)
        name = shortened(coding.class_name(told.label), 20)
        self._draw_scale(own, several, shortened(coding.label, 20), name)
        towards = theme.class_colour(coding.place(told.label))
        against = theme.muted if several else theme.class_colour(coding.place(0))
        numbers = [f"{push:+z.2f}" if abs(push) < 100 else brief(push, 3) for _, push in steps]
        start, end = (
            f"{z:z.2f}" if several else chance(sigmoid(np.array(z)).item())
            for z in (sums[0], sums[-1])
        )
        for k, (text, value) in enumerate(zip(names, [start, *numbers, end], strict=True)):
            at = QRectF(whole.left(), area.top(), left, area.height() / len(names))
            at.translate(0, k * at.height())
            is_end = k in (0, len(names) - 1)
            write(sketch, at, text, theme.ink, LEFT, is_end)
            at.adjust(left, 0, number, 0)
            write(sketch, at, value.replace("-", "−"), theme.ink, RIGHT, is_end)
        _draw_pushes(own, sums, towards, against)
        own.line(np.array(ends), np.full(len(ends), len(sums)), Stroke(faded(theme.ink, 0.3), 7))
        dot = Marker(Shape.CIRCLE, 11, theme.ink)
        own.markers(sums[0], 0, replace(dot, fill=theme.card, outline=theme.ink, outline_width=1.5))
        own.markers(sums[-1], len(sums), dot)
        sketch.legend(
            [
                (Stroke(towards, 8), Message("pushes towards {name}", name=name)),
                (Stroke(against, 8), Message("pushes away from it")),
                *[(Stroke(faded(theme.ink, 0.3), 7), Message("95% interval"))] * bool(ends),
            ]
        )

    def _explain(self, model: Model, means: Floats, covariance: Covariance | None) -> None:
        self.score = score_row(model, self.texts)
        if self.score.label is not None:
            if self._inputs[0] != (key := (self._asked, self.texts)):
                table = typed_table(model.coding, self.texts)
                self._inputs = key, inputs_of(model.coding, table, np.arange(1))
            with np.errstate(all="ignore"):
                self.told = explain(model, self._inputs[1], means, covariance)[0]

    def _draw_scale(self, sketch: Sketch, several: bool, label: str, name: str) -> None:
        """Pushes add up in log-odds. With two classes each place there is a probability."""
        area, (low, high, *_), theme = sketch.area, sketch.extent, sketch.theme
        line = sketch.painter.fontMetrics().height()
        marks = {logit(p): f"{p:g}" for p in _MARKS if low <= logit(p) <= high}
        title = "The probability that {label} is {name}. Pushes are in log-odds."
        if several or len(marks) < 2 or high - low > 40:
            marks = self.round_marks(sketch)
            title = "The log-odds that {label} is {name}"
            if several:
                title = "The score of {name}, minus the mean score of the other classes"
        draw_scale(sketch, marks)
        sketch.vertical(0, Stroke(faded(theme.ink, 0.18), 1))
        whole = self.mapping.area
        at = QRectF(whole.left(), area.bottom() + 1.4 * line, whole.width(), line)
        write(sketch, at, Message(title, label=label, name=name), theme.muted, RIGHT)

    def _take_average(self, average: _Average) -> None:
        self._average = average
        self.refresh()


def _draw_pushes(sketch: Sketch, sums: list[float], towards: str, against: str) -> None:
    """From each sum to the next, as bars with points, so that direction shows without colour."""
    pixels = sketch.mapping.pixels(np.array([*sums, sums[-1]]), np.arange(len(sums) + 1.0))
    places, painter = [QPointF(*place) for place in pixels.tolist()], sketch.painter
    half = QPointF(0, 0.34 * (places[1] - places[0]).y())
    for before, tip in pairwise(places):
        tail = QPointF(before.x(), tip.y())
        painter.setPen(sketch.pen(Stroke(faded(sketch.theme.ink, 0.4), 1)))
        painter.drawLine(before, tail)
        if length := tip.x() - tail.x():
            colour = towards if length > 0 else against
            neck = tip - QPointF(min(max(length, -half.y()), half.y()), 0)
            painter.setPen(sketch.pen(Stroke(colour, 1)))
            painter.setBrush(QColor(colour))
            painter.drawPolygon([tail - half, neck - half, tip, neck + half, tail + half])


def _average(data: Dataset, frame: Frame | None) -> _Average:
    means = mean_terms(frame.model, data.train) if frame else np.empty(0)
    positions = {name: i for i, name in enumerate(data.coding.input_names)}
    basis = frame.model.basis if frame else None
    return _Average(data, basis, typical_texts(data.coding, data.train), means, positions)


def _narrowed(
    model: Model, texts: Mapping[str, str], average: _Average, covariance: Covariance | None
) -> tuple[Model, Floats, Covariance | None]:
    """With only the typed words, so that a large vocabulary costs no time."""
    if not (coding := model.coding).has_words:
        return model, average.means, covariance
    features = list(coding.features)
    for i, feature in enumerate(features):
        if feature.words is not None:
            typed = words_in(texts[feature.name])
            known = sorted(w for w in typed if f"{feature.name}~{w}" in average.positions)
            features[i] = replace(feature, words=tuple(known))
    basis = Basis(replace(coding, features=tuple(features)))
    kept = np.array([average.positions[name] for name in basis.names], dtype=np.int64)
    if covariance:
        cells = np.arange(model.table.size).reshape(model.table.shape)[:, [0, *(kept + 1)]]
        covariance = replace(covariance, directions=covariance.directions[cells.ravel()])
    narrow = replace(model, basis=basis, weights=model.weights[..., kept])
    return narrow, average.means[kept], covariance
