import io
import weakref

import numpy as np
import pytest
from PIL import Image, ImageSequence

from logreg_gui.files.exports.gif import write_gif


def packed(rgb):
    return (0xFF << 24 | rgb.astype(np.int64) @ [1 << 16, 1 << 8, 1]).astype(np.uint32)


def played(pictures, seconds):
    file, frames = io.BytesIO(), [packed(picture) for picture in pictures]
    write_gif(file, zip(frames, seconds, strict=True), frames)
    with Image.open(file) as gif:
        assert gif.info["loop"] == 0
        return [
            (np.array(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(gif)
        ]


@pytest.mark.parametrize("seed", range(12))
def test_up_to_255_colours_come_back_exactly(seed):
    rng = np.random.default_rng(seed)
    colours = rng.integers(256, size=(rng.choice([1, 2, 40, 255]), 3))
    pictures = [rng.choice(colours, (rng.integers(1, 40), rng.integers(1, 40)))]
    for share in rng.choice([0, 0.01, 0.5, 1], 6):
        before = pictures[-1]
        changed = rng.random((*before.shape[:2], 1)) < share
        pictures.append(np.where(changed, rng.choice(colours, before.shape[:2]), before))
    for (shown, _), picture in zip(played(pictures, [0.1] * 7), pictures, strict=True):
        np.testing.assert_array_equal(shown, picture)


def test_many_colours_come_close_and_the_background_stays_white():
    picture = np.full((100, 256, 3), 255)
    picture[:50, :, 0], picture[:50, :, 1] = np.arange(256), np.arange(200, 250)[:, None]
    [(shown, _)] = played([picture], [1])
    assert (shown[50:] == 255).all()
    assert np.abs(shown - picture).max() <= 12


def test_delays_that_are_not_whole_hundredths_add_up():
    frames = played([np.full((2, 2, 3), shade) for shade in range(30)], [1 / 30] * 30)
    assert sum(duration for _, duration in frames) == 1000


def test_frames_are_not_kept():
    seen = []

    def frames():
        for shade in range(20):
            assert sum(frame() is not None for frame in seen) <= 1
            pixels = np.full((4, 4), shade, dtype=np.uint32)
            seen.append(weakref.ref(pixels))
            yield pixels, 0.1

    write_gif(io.BytesIO(), frames(), [np.zeros((1, 1), dtype=np.uint32)])
    assert len(seen) == 20
