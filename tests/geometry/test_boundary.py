import numpy as np
import pytest

from logreg_gui.core.model.model import Model
from logreg_gui.files.exports.model_json import model_from_json, model_to_json
from logreg_gui.geometry.boundary import boundary, curve_crossings
from logreg_gui.geometry.cloud import Points, density
from logreg_gui.geometry.curves import envelope
from logreg_gui.geometry.extents import around
from logreg_gui.geometry.plane import Plane
from tests.problems import overlapping, problem


@pytest.mark.parametrize("seed", range(40))
def test_every_vertex_is_on_the_threshold_of_the_exported_model(seed):
    rng = np.random.default_rng(seed)
    degree, features = int(rng.choice([1, 1, 2, 3, 6, 10])), int(rng.choice([2, 2, 3]))
    x, y = overlapping(seed, features=features)
    x = (x + rng.choice([0, 2000], features)) * 10.0 ** rng.integers(-8, 8, features)
    task = problem(x, y, degree=degree, l2=1.0)
    model = task.model(task.optimum.theta, threshold=rng.uniform(0.3, 0.7))
    axes, anchor = tuple(rng.permutation(features)[:2]), x.mean(axis=0)
    extent = around(x[:, axes[0]], x[:, axes[1]], margin=1.0)
    lines = boundary(Plane(model.basis, axes, anchor).scores(model), model.cut, extent)
    inputs = np.tile(anchor, (sum(map(len, lines)), 1))
    inputs[:, axes] = np.concatenate(lines)
    exported = model_from_json(model_to_json(model))
    np.testing.assert_allclose(exported.probabilities(inputs), model.threshold, atol=1e-7)


@pytest.mark.parametrize(
    "intercept, weights, ends",
    [
        (-1, [2, 0], [[0.5, -1], [0.5, 1]]),
        (0, [0, -3], [[-1, 0], [1, 0]]),
        (0, [1, -1], [[-1, -1], [1, 1]]),
        (0, [0, 0], None),
        (1, [0, 0], None),
        (9, [1, 1], None),
    ],
)
def test_vertical_level_and_absent_boundaries(intercept, weights, ends):
    basis = problem(*overlapping(features=2)).basis
    scores = Plane(basis, (0, 1), np.zeros(2)).scores(
        Model(basis, intercept, np.array(weights, float))
    )
    lines = boundary(scores, 0.0, (-1, 1, -1, 1))
    assert [sorted(line.tolist()) for line in lines] == ([ends] if ends else [])


def test_a_curve_of_one_input_can_cross_twice():
    basis = problem(*overlapping(features=1), degree=2, scale=False).basis
    np.testing.assert_allclose(
        curve_crossings(Model(basis, -2, np.array([0, 1.0])), -3, 3), [-(2**0.5), 2**0.5]
    )


def test_thinning_a_curve_keeps_its_ends_and_its_spikes():
    x, y = np.arange(100_000.0), np.zeros(100_000)
    y[[0, 31_415, 77_777, -1]] = 2, 9, -4, 1
    thin_x, thin_y = envelope(x, y, np.linspace(0, 2e5, 500))
    assert len(thin_x) < 600 and (np.diff(thin_x) >= 0).all()
    assert (thin_y[0], thin_y.max(), thin_y.min(), thin_y[-1]) == (2, 9, -4, 1)
    assert abs(thin_x[thin_y.argmax()] - 31_415) < 401


def test_density_counts_each_class_as_numpy_does():
    x, y = overlapping(rows=150_000, features=2)
    counts = density(Points(x[:, 0], x[:, 1], y, y, y), (-2, 3, -1, 4), cells=30).counts
    for label in (0, 1):
        across, up = x[y == label].T
        expected = np.histogram2d(up, across, 30, [(-1, 4), (-2, 3)])[0]
        np.testing.assert_array_equal(counts[label], expected)
