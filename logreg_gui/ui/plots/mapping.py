"""Between data units and pixels, in numpy: Qt's transforms give up at extreme scales."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from logreg_gui.core.arrays import Floats
from logreg_gui.core.view import Extent

_FAR_OFF_SCREEN = 20_000


@dataclass(frozen=True)
class PixelMapping:
    extent: Extent
    area: QRectF

    def pixels(self, x: Floats | float, y: Floats | float) -> Floats:
        """A row of two for each point."""
        (left, right, bottom, top), area = self.extent, self.area
        out = np.empty((np.size(x), 2))
        with np.errstate(over="ignore", invalid="ignore"):
            out[:, 0] = (x - np.float64(left)) * (area.width() / (right - left)) + area.left()
            out[:, 1] = (y - np.float64(bottom)) * (area.height() / (bottom - top)) + area.bottom()
        np.minimum(out, _FAR_OFF_SCREEN, out=out)
        return np.maximum(out, -_FAR_OFF_SCREEN, out=out)

    def pixel(self, x: float, y: float) -> QPointF:
        return QPointF(*self.pixels(x, y)[0])

    def rectangle(self, extent: Extent) -> QRectF:
        return QRectF(self.pixel(extent[0], extent[3]), self.pixel(extent[1], extent[2]))

    def place(self, pixel: QPointF) -> tuple[float, float]:
        (left, right, bottom, top), area = self.extent, self.area
        return (
            left + (pixel.x() - area.left()) / max(area.width(), 1) * (right - left),
            bottom + (area.bottom() - pixel.y()) / max(area.height(), 1) * (top - bottom),
        )

    def extent_of(self, rectangle: QRectF) -> Extent:
        rectangle = rectangle.normalized()
        left, top = self.place(rectangle.topLeft())
        right, bottom = self.place(rectangle.bottomRight())
        return left, right, bottom, top

    def panned(self, by: QPointF) -> Extent:
        return self.extent_of(self.area.translated(-by))

    def zoomed(self, about: QPointF, factor: float) -> Extent:
        """The zoomed extent, or the present one where floating point could not hold that."""
        area = self.area
        extent = self.extent_of(
            QRectF(about + (area.topLeft() - about) / factor, area.size() / factor)
        )
        for low, high in (extent[:2], extent[2:]):
            if not 1e-13 * max(abs(low), abs(high), 1e-280) < high - low < 1e290:
                return self.extent
        return extent
