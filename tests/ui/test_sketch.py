import numpy as np
import pytest

from logreg_gui.ui.plots.sketch import _straightened


@pytest.mark.parametrize("wobble", [0.001, 0.01, 0.05])
def test_a_straightened_line_stays_within_half_a_pixel(wobble):
    rng = np.random.default_rng(0)
    x = np.cumsum(rng.choice([1.0, 3, 19, 200], 3000, p=[0.4, 0.5, 0.08, 0.02]))
    slopes = np.sin(np.cumsum(rng.normal(0, wobble, len(x)))) / 4
    y = np.cumsum(np.diff(x, prepend=0) * slopes)
    kept = _straightened(np.column_stack([x, y]))
    assert len(kept) < 0.7 * len(x)
    assert np.abs(np.interp(x, *kept.T) - y).max() <= 0.5
