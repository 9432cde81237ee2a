import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from logreg_gui import InputError, fit
from logreg_gui.core.data.from_python import table_from
from logreg_gui.core.data.preparation import prepare, usable_cases
from logreg_gui.core.data.roles import choose_columns
from logreg_gui.core.data.split import Holdout, draw_sides
from logreg_gui.core.solvers.catalogue import SOLVERS
from tests.studies import assert_alike, study


@pytest.mark.parametrize("seed", range(42))
def test_counts_equal_repeated_rows(seed):
    rng, solver = np.random.default_rng(seed), [*SOLVERS][seed % len(SOLVERS)]
    frame = study(80, seed).assign(n=rng.integers(0, 6, 80))
    options = {"solver": solver, "seed": seed, "fill_missing": True, "cv": 3}
    options |= {"test_fraction": rng.choice([0, 0.25]), "init": rng.choice(["far", "zeros"])}
    if solver != "newton":
        options |= {"steps": 40, "summed": bool(seed % 2)}
    frame.loc[rng.integers(80, size=6), "age"] = np.nan
    frame.loc[rng.integers(80, size=6), "site"] = None
    match seed // len(SOLVERS):
        case 0:
            options |= {"formula": "y ~ log(dose) + age + arm*smoke", "profile": solver == "newton"}
        case 1:
            options |= {"degree": 2, "l2": 0.5}
        case 2:
            frame["y"] = rng.choice([*"abc"], 80)
        case 3:
            words = ["red", "green", "blue", *(f"rare{k}" for k in range(40))]
            frame["note"] = [" ".join(rng.choice(words, 3)) for _ in range(80)]
            options |= {"text": "note"}
        case 4:
            options |= {"l2": "auto"} if SOLVERS[solver].stochastic else {"firth": True}
        case 5:
            options |= {"l1" if SOLVERS[solver].supports_l1 else "l2": 2.0, "scale": False}
    repeated = frame.loc[frame.index.repeat(frame.n)].drop(columns="n").reset_index(drop=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        counted, plain = fit(frame, "y", counts="n", **options), fit(repeated, "y", **options)
    assert_alike(counted.to_json(), plain.to_json())
    assert_alike(counted.evaluation, plain.evaluation)
    assert_alike(counted.effects("smoke", "age"), plain.effects("smoke", "age"))


def test_trials_give_the_binomial_model_at_any_size():
    dose, trials = np.arange(8.0), np.full(8, 10**10)
    successes = np.random.default_rng(0).binomial(trials, 1 / (1 + np.exp(3 - dose)))
    ours = fit({"dose": dose}, successes, trials=trials, cv=5)
    pairs = np.column_stack([successes, trials - successes])
    peer = sm.GLM(pairs, sm.add_constant(dose), sm.families.Binomial()).fit()
    assert [ours.intercept, *ours.weights] == pytest.approx(peer.params, rel=1e-7)
    assert [*ours.standard_errors.values()] == pytest.approx(peer.bse, rel=1e-6)
    assert (ours.rows, ours.cv_loss) == (8 * 10**10, pytest.approx(ours.cost, rel=1e-6))
    split = fit({"dose": dose}, successes, trials=trials, test_fraction=0.25)
    assert split.rows == pytest.approx(6 * 10**10, rel=1e-4)
    with pytest.raises(InputError, match="too many"):
        fit({"dose": dose}, successes, trials=trials, solver="sgd")


def test_each_group_of_a_table_of_trials_may_have_its_own_level():
    frame = pd.DataFrame({"ward": [*"abcdef"], "ill": [1, 2, 3, 4, 5, 6], "seen": 10})
    assert fit(frame, "ill", trials="seen").predict_proba(frame) == pytest.approx(frame.ill / 10)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"counts": [1, -1, 2, 1]}, "Row 2 has “-1”"),
        ({"counts": [1, 1, 0.5, 1]}, "whole numbers"),
        ({"counts": [1, 1, 1, 1e300]}, "the limit"),
        ({"trials": [1, 0, 1, 1]}, "row 2, “y” has more successes"),
        ({"counts": "x", "features": "x"}, "another role"),
    ],
)
def test_bad_counts_are_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        fit({"x": [1, 2, 3, 4], "z": [1, 5, 2, 3], "y": [0, 1, 0, 1]}, "y", **changes)


@pytest.mark.parametrize("successes", [0, 40, 400, 990])
def test_an_edited_count_is_still_split_in_the_holdouts_share(successes):
    def table(first):
        cells = {"x": [1, 2, 3], "ill": [first, 300, 1000], "seen": [1000, 1000, 1000]}
        return table_from(cells, (), (), True)[0]

    columns, holdout = choose_columns(table(400), label="ill", trials="seen")[0], Holdout(0.25)
    sides = draw_sides(table(400), usable_cases(table(400), columns)[0], holdout)
    test = prepare(table(successes), columns, holdout, sides).test
    held = [test.counts[(test.source == 0) & (test.y == y)].sum() for y in (1, 0)]
    assert held == pytest.approx([successes / 4, (1000 - successes) / 4], rel=0.2, abs=1)
