"""Features that are the pixels of a small square image: recognising them, and drawing them."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.data.table import Table
from logreg_gui.ui.plots.sketch import Pixels

_PIXEL = re.compile("pix|px|像素", re.IGNORECASE)
_LEAST_SIDE, _ROWS_SAMPLED, _ENLARGED = 4, 300, 96


@dataclass(frozen=True, eq=False)
class PixelGrid:
    side: int
    places: Ints
    """Of each input, row by row. A column that is left out leaves a hole."""

    def image(self, values: Floats) -> Floats:
        whole = np.zeros((*values.shape[:-1], self.side**2))
        whole[..., self.places] = values
        return whole.reshape(*values.shape[:-1], self.side, self.side)

    @cached_property
    def _blend(self) -> Floats:
        between = ((np.arange(_ENLARGED) + 0.5) * self.side / _ENLARGED - 0.5).clip(
            0, self.side - 1
        )
        return np.asarray(1 - np.abs(between[:, None] - np.arange(self.side)).clip(0, 1))

    def paint(self, painter: QPainter, area: QRectF, values: Floats, colours: Pixels) -> None:
        """The colours run from −1 to 1."""
        # The values are blended, not the colours, so that strokes keep clear edges.
        places = (np.nan_to_num(self.image(values)).clip(-1, 1) + 1) / 2 * (len(colours) - 1)
        pixels = colours.take((self._blend @ (places + 0.5) @ self._blend.T).astype(np.intp))
        image = QImage(pixels.data, len(pixels), len(pixels), QImage.Format.Format_RGB32)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(area, image.copy())


_known = WeakKeyDictionary[Dataset, PixelGrid | None]()


def pixel_grid(data: Dataset, table: Table) -> PixelGrid | None:
    """How the inputs lie in an image, if they are its pixels."""
    if data not in _known:
        _known[data] = _find(data, table)
    return _known[data]


def _find(data: Dataset, table: Table) -> PixelGrid | None:
    features = data.coding.features
    stems = {_stem(feature.name) for feature in features}
    if len(stems) != 1 or not len(data.train) or not all(f.is_number for f in features):
        return None
    names = [name for name in table.names if _stem(name) in stems and name != data.coding.label]
    side, place = math.isqrt(len(names)), {name: i for i, name in enumerate(names)}
    if side < _LEAST_SIDE or side**2 != len(names) or any(f.name not in place for f in features):
        return None
    grid = PixelGrid(side, np.array([place[feature.name] for feature in features]))
    sample = data.train.x[:: len(data.train) // _ROWS_SAMPLED + 1]
    return grid if _PIXEL.search(names[0]) or _looks_like_images(grid.image(sample)) else None


def _stem(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def _looks_like_images(images: Floats) -> bool:
    """A pixel is like the one beside it and the one below it, and less like those in between.

    Ordinary columns are alike everywhere or nowhere, and a series fades along its length.
    """
    side, x = images.shape[-1], images.reshape(len(images), -1)
    with np.errstate(all="ignore"):
        x = np.nan_to_num((x - x.mean(axis=0)) / x.std(axis=0))
    beside, between, below = ((x[:, lag:] * x[:, :-lag]).mean() for lag in (1, side // 2, side))
    return bool(min(beside, below) > max(between, 0) + 0.15)


def tiles(area: QRectF, count: int, aspect: float, caption: float = 0) -> list[QRectF]:
    """Equal cells that fill the area, with the most room for a shape of this width / height."""

    def size(across: int) -> tuple[float, float]:
        return area.width() / across, area.height() / math.ceil(count / across)

    across = max(range(1, count + 1), key=lambda n: min(size(n)[0] / aspect, size(n)[1] - caption))
    width, height = size(across)
    return [
        QRectF(area.left() + i % across * width, area.top() + i // across * height, width, height)
        for i in range(count)
    ]
