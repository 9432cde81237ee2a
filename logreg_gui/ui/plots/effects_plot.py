"""The probability against each feature, in small panels or in one large one."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent

from logreg_gui.app.effects import Asked, EffectFinder, Effects
from logreg_gui.app.session import Session
from logreg_gui.core.evaluation.effects import Curve, Effect
from logreg_gui.core.messages import Message, joined
from logreg_gui.ui.markers import Marker, Shape
from logreg_gui.ui.plots.chart import LEFT, RIGHT, Chart, whiskers, write
from logreg_gui.ui.plots.mapping import PixelMapping
from logreg_gui.ui.plots.pixels import tiles
from logreg_gui.ui.plots.sketch import Entry, Sketch, Stroke
from logreg_gui.ui.text import shortened
from logreg_gui.ui.theme import Theme, faded

_TOPS = 0.001, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7
"""Where a scale of probability may end below 1. One minus these is where it may start above 0."""
_PANEL = 17, 13
"""The least width and height of a panel on the screen, in lines of text."""


class EffectsPlot(Chart):
    def __init__(self, session: Session, theme: Theme | None = None) -> None:
        super().__init__(session, "effects", "The probability against each feature", theme)
        self.found: Effects | None = None
        self._finder: EffectFinder | None = None
        self._key: object = None
        self._ground_key: object = None
        self.scales: dict[str, tuple[float, float]] = {}
        """The ends of each panel's scale of probability."""
        self._ground = self.add_layer(self._draw_ground, cached=True)
        self._ground.setZValue(0)
        self.follow(session.trainer.stateChanged)
        self.plotItem.vb.geometryChanged.connect(self._fit_height)

    def refresh(self) -> None:
        self.source.refresh()
        frame, in_motion = self.session.timeline.frame, self.session.trainer.playing
        asked = frame and Asked.of(self.session.view_state.view, frame.data.coding)
        key = frame, asked, in_motion, (covariance := self.source.covariance), self.source.why
        if self.source.is_working or key == self._key:
            return
        self._key = key
        if not (frame and asked):
            self.session.jobs.cancel(self)
            self._finder = None
            self._show(None)
            return
        if not self._finder or self._finder.data is not frame.data:
            self._finder = EffectFinder(frame.data)
        work = partial(self._finder.find, frame.model, asked, covariance, in_motion)
        self.session.jobs.start(self, work, self._show, queued=True)

    def notes(self) -> str:
        if not (found := self.found):
            return ""
        text = "The model's probability if every row had that value, averaged over the rows."
        if found.sample:
            text = (
                "The model's probability if every row had that value, averaged over a sample "
                "of {sample:,} cases."
            )
        parts = [Message(text, sample=found.sample)]
        parts.append(Message("The observed rates are not adjusted for the other features."))
        count = len(self.cells())
        if not found.asked.feature and count + bool(found.asked.by) < len(found.offered):
            parts.append(Message("Only the first {count} features are shown.", count=count))
        if any(np.isnan(c.probabilities).any() for one in found.panels for c in one.curves):
            parts.append(Message("The model has no probability at some of the values."))
        if len({*self.scales.values()}) > 1:
            parts.append(Message("The panels' scales differ."))
        return joined(*parts)

    def pressed(self, at: QPointF, event: QMouseEvent) -> None:
        """A click enlarges a panel, or goes back to all of them."""
        for effect, cell in self.cells():
            if self.found and cell.contains(at) and event.button() == Qt.MouseButton.LeftButton:
                name = None if self.found.asked.feature else effect.feature.name
                self.session.view_state.update(effect=name)

    def cells(self) -> list[tuple[Effect, QRectF]]:
        panels = self.found.panels if self.found else []
        if not self.updatesEnabled():  # a figure cannot scroll
            panels = panels[: max(self.width() // (9 * self.fontMetrics().height()), 1) ** 2]
        return [*zip(panels, tiles(self.mapping.area, len(panels) or 1, 1.4), strict=False)]

    def draw(self, sketch: Sketch) -> None:
        if not self.found:
            return
        for effect, _, own in self._panels(sketch, all_of_them=self.exporting):
            for curve, (colour, shape), shift in self._curves(effect):
                x, p, low, high = effect.values + shift, curve.probabilities, curve.low, curve.high
                if low is not None and high is not None:
                    if effect.names:
                        whiskers(own, x, low, high, Stroke(colour, 2))
                    else:
                        own.band(x, low, high, faded(colour, 0.18))
                if effect.names:
                    own.markers(x, p, Marker(shape, 8, colour))
                else:
                    own.line(x, p, Stroke(colour, 2.2))

    def _show(self, found: Effects | None) -> None:
        panels = found.panels if found else []
        self.found, self.scales = found, _scales(panels)
        marks = [(id(curve.observed), curve.low is None) for one in panels for curve in one.curves]
        ground = self.scales, found and found.asked, marks
        if ground != self._ground_key:
            self._ground_key = ground
            self._ground.update()
            self._fit_height()
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.main_layer.update()
        self.changed.emit()

    def _fit_height(self) -> None:
        """Tall enough to read on the page, which then scrolls. A figure has its own size."""
        if self.updatesEnabled():
            line, count = self.fontMetrics().height(), len(self.found.panels) if self.found else 0
            rows = math.ceil(count / max(self.width() // (_PANEL[0] * line), 1))
            self.setMinimumHeight(rows * _PANEL[1] * line if rows > 2 else 0)

    def _panels(self, sketch: Sketch, all_of_them: bool) -> Iterator[tuple[Effect, QRectF, Sketch]]:
        """Each panel with its cell, and a sketch in its own units."""
        metrics = sketch.painter.fontMetrics()
        seen = QRectF(self.viewport().visibleRegion().boundingRect())
        halves = (f"{sum(ends) / 2:.4g}" for ends in {*self.scales.values()})
        line, left = metrics.height(), max(map(metrics.horizontalAdvance, halves), default=0) + 14
        for effect, cell in self.cells():
            if not (all_of_them or cell.intersects(seen)):
                continue
            area = cell.adjusted(left, 2 * line, -10, -1.7 * line)
            low, high = effect.values[[0, -1]].tolist()
            margin = 0.5 if effect.names else 0.03 * (high - low) or abs(high) / 2 or 1
            if widest := _too_wide(sketch, effect, area):
                area.setBottom(area.bottom() - min(0.7 * widest - line / 2, area.height() / 3))
            bottom, top = self.scales[effect.feature.name]
            room = 0.03 * (top - bottom)
            extent = low - margin, high + margin, bottom - room, top + room
            mapping = PixelMapping(extent, area)
            if area.height() > 0 < area.width():
                yield effect, cell, Sketch(sketch.painter, mapping, sketch.theme, self.exporting)

    def _curves(self, effect: Effect) -> Iterator[tuple[Curve, tuple[str, Shape], float]]:
        """Each with its look, and how far it stands aside from the others at a level."""
        assert self.found
        count = len(effect.curves)
        for i, curve in enumerate(effect.curves):
            place = self.found.coding.place(curve.label) if curve.group is None else i
            colours = self.theme.class_colour if curve.group is None else self.theme.series_colour
            shift = (i - (count - 1) / 2) * min(0.7 / count, 0.25) if effect.names else 0.0
            yield curve, (colours(place), Shape.of_class(place)), shift

    def _draw_ground(self, sketch: Sketch) -> None:
        """All that holds still while the model learns."""
        if not (found := self.found):
            sketch.hint(Message("Train a model to see what each feature does."))
            return
        theme, line = sketch.theme, sketch.painter.fontMetrics().height()
        panels = [*self._panels(sketch, all_of_them=True)]
        if found.panels and not panels:
            sketch.hint(Message("There is no room for the panels. Choose a larger size."))
        for effect, cell, own in panels:
            area = own.area
            for p in self.y_axis.round_ticks(*own.extent[2:], 1.3 * area.height()):
                own.horizontal(p, Stroke(faded(theme.ink, 0.09), 1))
                at = QRectF(cell.left(), 0, area.left() - cell.left() - 4, line)
                at.moveTop(own.mapping.pixel(0, p).y() - line / 2)
                write(sketch, at, f"{p:.4g}", theme.muted, RIGHT)
            self._draw_scale(own, effect, cell)
            is_alone = len(effect.curves) == 1
            for curve, (colour, shape), shift in self._curves(effect):
                rates, colour = curve.observed, theme.muted if is_alone else colour
                aside = 9 * (own.extent[1] - own.extent[0]) / area.width()
                x = rates.places + shift + (min(aside, 0.3) if effect.names and is_alone else 0)
                if is_alone:
                    low, high = np.clip([rates.low, rates.high], *own.extent[2:])
                    whiskers(own, x, low, high, Stroke(faded(colour, 0.45), 1))
                shape = Shape.CIRCLE if is_alone else shape
                own.markers(x, rates.rates, Marker(shape, 6, theme.card, colour, 1.2))
            heading = QRectF(area.left(), cell.top() + 0.2 * line, area.width(), 1.3 * line)
            write(sketch, heading, effect.feature.name, theme.ink, LEFT, bold=True)
        sketch.legend(self._entries(found))

    def _draw_scale(self, sketch: Sketch, effect: Effect, cell: QRectF) -> None:
        area, painter = sketch.area, sketch.painter
        line, colour = painter.fontMetrics().height(), sketch.theme.muted
        marks = dict(enumerate(effect.names)) if effect.names else self.round_marks(sketch, 1.5)
        room = area.width() / (len(marks) or 1)
        is_slanted = _too_wide(sketch, effect, area)
        every = math.ceil(0.95 * line / room) if is_slanted else 1
        for place, text in [*marks.items()][::every]:
            painter.save()
            painter.translate(x := sketch.mapping.pixel(place, 0).x(), area.bottom() + 2)
            if is_slanted:
                length = 1.4 * min(cell.bottom() - area.bottom() - 10, x - cell.left())
                painter.rotate(-45)
                write(sketch, QRectF(-length, -line / 3, length, line), text, colour, RIGHT)
            else:
                write(sketch, QRectF(-room, 0, 2 * room, line), text, colour)
            painter.restore()

    def _entries(self, found: Effects) -> list[Entry]:
        coding, by, labels = found.coding, shortened(found.asked.by or "", 20), found.asked.labels
        names = {k: shortened(coding.class_name(k), 20) for k in labels}
        text = "The probability of each class:"
        if len(labels) == 1:
            text = "The probability that {label} is {name}:"
        heading = Message(text, label=shortened(coding.label, 20), name=names[labels[0]])
        entries: list[Entry] = [(Stroke("transparent"), heading)]
        for curve, (colour, shape), _ in self._curves(found.panels[0]) if found.panels else ():
            text = names[curve.label] if len(labels) > 1 else Message("model")
            text = text if curve.group is None else f"{by} = {shortened(curve.group, 20)}"
            entries.append((Marker(shape, 8, colour), text))
        if any(one.curves[0].low is not None for one in found.panels):
            entries.append((Stroke(faded(self.theme.muted, 0.3), 9), Message("95% interval")))
        seen = Marker(Shape.CIRCLE, 6, self.theme.card, self.theme.muted, 1.2)
        return [*entries, (seen, Message("observed rate"))]


def _scales(panels: list[Effect]) -> dict[str, tuple[float, float]]:
    """Most panels share the median's scale, so that a slight effect still looks slight.

    The others get a longer one, since one strong effect would otherwise flatten all the rest.
    """
    needs = []
    for effect in panels:
        parts = (
            a for c in effect.curves for a in (c.probabilities, c.low, c.high, c.observed.rates)
        )
        p = np.concatenate([a for a in parts if a is not None])
        reaches = (np.fmax.reduce(side) for side in (1 - p, p))
        needs.append([next((top for top in _TOPS if reach < top), 1.0) for reach in reaches])
    shared = np.maximum(needs, np.sort(needs, axis=0)[len(needs) // 2]).tolist() if needs else []
    return {
        one.feature.name: (1 - down, up) for one, (down, up) in zip(panels, shared, strict=True)
    }


def _too_wide(sketch: Sketch, effect: Effect, area: QRectF) -> int:
    """The width of the longest level's name, if the names do not fit side by side."""
    widest = max(map(sketch.painter.fontMetrics().horizontalAdvance, effect.names or [""]))
    return widest if effect.names and widest + 4 > area.width() / len(effect.names) else 0
