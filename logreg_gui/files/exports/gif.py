"""Animated GIFs, written a frame at a time so that their length costs no memory."""

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

Pixels = NDArray[np.uint32]
"""Rows of 0xFFRRGGBB, from the top."""

_UNCHANGED = 255
"""The transparent index, through which the frame before shows."""
_EXACT = 48
"""This many of the commonest colours are kept as they are."""
_RGB = np.uint32(0xFFFFFF)


def as_rgb(pixels: Pixels) -> Image.Image:
    height, width = pixels.shape
    content = np.ascontiguousarray(pixels, "<u4").data.cast("B")
    return Image.frombytes("RGB", (width, height), content, "raw", "BGRX")


def write_gif(
    file: BinaryIO, frames: Iterable[tuple[Pixels, float]], samples: Iterable[Pixels]
) -> None:
    """Writes frames, each with its seconds. One palette, from `samples`, keeps colours steady."""
    palette = _Palette(samples)
    before, elapsed = None, 0.0
    for pixels, seconds in frames:
        indices = palette.indices(pixels)
        if before is None:
            whole = Image.fromarray(indices)
            whole.putpalette(palette.colours.astype(np.uint8).tobytes().ljust(768, b"\0"))
            file.writelines(GifImagePlugin.getheader(whole, info={"loop": 0})[0])
        corner, patch = ((0, 0), indices) if before is None else _changes(before, indices)
        # Delays are whole hundredths of a second; rounding the total keeps the length right.
        delay = round(100 * (elapsed + seconds)) - round(100 * elapsed)
        chunks = GifImagePlugin.getdata(
            Image.fromarray(patch), corner, duration=10 * delay, disposal=1, transparency=_UNCHANGED
        )
        file.writelines(chunks)
        chunks.clear()  # Pillow keeps the list in a cycle, which would last until a collection
        before, elapsed = indices, elapsed + seconds
    file.write(b";")


def _changes(
    before: NDArray[np.uint8], after: NDArray[np.uint8]
) -> tuple[tuple[int, int], NDArray[np.uint8]]:
    """The corner and the pixels of the smallest patch that turns one into the other."""
    changed = before != after
    if not changed.any():
        return (0, 0), after[:1, :1]
    rows, columns = (np.flatnonzero(changed.any(axis=axis)) for axis in (1, 0))
    box = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
    return (int(columns[0]), int(rows[0])), np.where(changed[box], after[box], _UNCHANGED)


class _Palette:
    """Maps pixels to 255 colours. Pillow's own look-up drops low bits and turns white grey."""

    def __init__(self, samples: Iterable[Pixels]) -> None:
        tallies = [np.unique(sample, return_counts=True) for sample in samples]
        seen, places = np.unique(np.concatenate([t[0] for t in tallies]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([t[1] for t in tallies]))
        order = np.argsort(-counts, kind="stable")
        seen, counts = seen[order], counts[order]
        self.colours = _channels(seen[:_UNCHANGED])
        if len(seen) > _UNCHANGED:
            # The root gives thin lines and the edges of letters a say beside broad areas.
            rest = np.repeat(seen[_EXACT:], np.sqrt(counts[_EXACT:]).astype(int))
            blends = as_rgb(rest[None]).quantize(_UNCHANGED - _EXACT).getpalette()
            self.colours = np.vstack([self.colours[:_EXACT], np.reshape(blends or [], (-1, 3))])
        self._nearest = np.full(1 << 24, _UNCHANGED, dtype=np.uint8)

    def indices(self, pixels: Pixels) -> NDArray[np.uint8]:
        keys = pixels & _RGB
        indices = self._nearest.take(keys)
        unknown = indices == _UNCHANGED
        new = np.unique(keys[unknown])
        squares = (self.colours**2).sum(axis=1)
        for part in np.array_split(new, len(new) // 4096 + 1):
            self._nearest[part] = (squares - 2 * _channels(part) @ self.colours.T).argmin(axis=1)
        indices[unknown] = self._nearest[keys[unknown]]
        return indices


def _channels(colours: Pixels) -> NDArray[np.int64]:
    return np.asarray(colours.astype(np.int64)[:, None] >> [16, 8, 0] & 0xFF)
