import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.optimize import minimize

from logreg_gui import InputError, fit
from tests.studies import study

CHI2_95 = 3.841458820694124


def firth_loss(x, y, w):
    p = 1 / (1 + np.exp(-x @ w))
    information = x.T * (p * (1 - p)) @ x
    return np.logaddexp(0, (1 - 2 * y) * (x @ w)).sum() - np.linalg.slogdet(information)[1] / 2


def separated(seed, rows=30):
    x = np.random.default_rng(seed).normal(size=(rows, 3)) * [1, 3, 0.5] + 1
    return x, (x[:, 0] > 1).astype(int)


def test_the_deviance_has_risen_by_chi_squared_at_each_end_of_a_profile_interval():
    frame = study(120)
    ours = fit(frame, formula="y ~ age + smoke*arm")
    x = sm.add_constant(ours.result.model.basis.expand(ours.result.data.train.x))
    for j, ends in enumerate(ours.profile_intervals.values()):
        for end in ends:
            held = sm.GLM(frame.y, np.delete(x, j, 1), sm.families.Binomial(), offset=end * x[:, j])
            assert held.fit().deviance - ours.statistics.deviance == pytest.approx(
                CHI2_95, rel=1e-5
            )


def test_terms_are_tested_as_by_drop1():
    frame, formula = study(), "y ~ age + site + smoke*arm"
    tests, full = fit(frame, formula=formula).term_tests, smf.logit(formula, frame).fit(disp=0)
    assert [*tests] == ["age", "site", "smoke:arm"]
    for term, test in tests.items():
        less = smf.logit(f"{formula} - {term}", frame).fit(disp=0)
        assert test["chi2"] == pytest.approx(2 * (full.llf - less.llf))
        assert test["df"] == full.df_model - less.df_model
        nested = fit(frame, formula=f"{formula} - {term}")
        assert nested.compare(fit(frame, formula=formula)) == pytest.approx(test)


def test_a_column_is_tested_with_all_its_powers_and_for_all_the_classes():
    frame = study().assign(y=lambda f: f.y + (f.arm == "drug"))
    ours = fit(frame, "y", features=["age", "dose"], degree=2)
    less = smf.mnlogit("y ~ dose + I(dose**2)", frame).fit(disp=0)
    assert ours.term_tests["age"]["df"] == 6
    assert ours.term_tests["age"]["chi2"] == pytest.approx(-2 * less.llf - ours.statistics.deviance)
    low, high = ours.profile_intervals["2"]["u(age)"]
    assert high - low == pytest.approx(3.92 * ours.standard_errors["2"]["u(age)"], rel=0.03)


def test_only_nested_models_on_the_same_rows_are_compared():
    frame = study()
    age = fit(frame, formula="y ~ age")
    with pytest.raises(InputError, match="Neither model"):
        age.compare(fit(frame, formula="y ~ dose + smoke"))
    with pytest.raises(InputError, match="different rows"):
        age.compare(fit(frame[1:], formula="y ~ age + dose"))
    with pytest.raises(InputError, match="penalty"):
        fit(frame, formula="y ~ age", l2=1).term_tests  # noqa: B018


@pytest.mark.parametrize("solver", ["newton", "gd", "lbfgs", "momentum"])
@pytest.mark.parametrize("seed", range(3))
def test_firths_fit_is_the_best_of_the_penalised_likelihood(solver, seed):
    x, y = separated(seed)
    ours = fit(x, y, firth=True, solver=solver, scale=bool(seed) or solver == "gd")
    found = np.array([ours.intercept, *ours.weights])
    best = minimize(lambda w: firth_loss(sm.add_constant(x), y, w), 0.9 * found, tol=1e-10)
    assert (ours.status, ours.aic) == ("converged", None)
    assert found == pytest.approx(best.x, rel=1e-4, abs=1e-5)


def test_firths_fit_adds_a_half_to_each_cell_of_a_table():
    ours = fit({"x": [0, 0, 1, 1]}, [0, 1, 0, 1], counts=[9, 3, 0, 7], firth=True)
    assert ours.weights[0] == pytest.approx(np.log(7.5 / 0.5 / (3.5 / 9.5)))


def test_firths_intervals_profile_the_penalised_likelihood():
    x, y = separated(0)
    ours, x = fit(x, y, firth=True), sm.add_constant(x)
    found = np.array([ours.intercept, *ours.weights])
    for end in ours.profile_intervals["x1"]:
        start = np.delete(found, 1) * end / found[1]
        held = minimize(lambda w, end=end: firth_loss(x, y, np.insert(w, 1, end)), start)
        assert 2 * (held.fun - firth_loss(x, y, found)) == pytest.approx(CHI2_95, rel=1e-4)


@pytest.mark.parametrize("options", [{"l2": 1}, {"solver": "sgd"}, {"l1": "auto"}])
def test_firths_fit_refuses_what_it_cannot_do(options):
    with pytest.raises(InputError, match="Firth"):
        fit(*separated(0), firth=True, **options)


def test_firths_fit_finds_the_lower_of_two_minima():
    x, y = np.array([*range(1, 11), 100.0]), np.arange(11) > 4
    ours, terms = fit(x, y, firth=True), sm.add_constant(x)
    minima = [minimize(lambda w: firth_loss(terms, y, w), start) for start in ([0, 0], [-5, 1])]
    assert minima[1].fun < minima[0].fun - 1
    assert [ours.intercept, *ours.weights] == pytest.approx(minima[1].x, rel=1e-4)


def test_the_intercept_alone_is_the_default_comparison():
    peer = smf.logit("y ~ age + site", study()).fit(disp=0)
    expected = {"chi2": peer.llr, "df": 3, "p": peer.llr_pvalue}
    assert fit(study(), formula="y ~ age + site").compare() == pytest.approx(expected)


@pytest.mark.parametrize("term", ["exp(3*age)", "exp(age)"])
def test_a_profile_that_rounding_would_spoil_is_not_given(term):
    result = fit(study(), formula=f"y ~ dose + {term}", profile=True).to_json()
    assert "term_tests" not in result and "rounding" in " ".join(result["notes"]).lower()
