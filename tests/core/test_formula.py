import numpy as np
import pytest
import statsmodels.formula.api as smf

from logreg_gui import InputError, fit
from logreg_gui.core.data.formula import parse_formula, quoted, renamed_in
from logreg_gui.core.model.model import convert
from logreg_gui.core.model.terms import count_terms
from tests.studies import study


@pytest.mark.parametrize(
    ("formula", "theirs"),
    [
        ("y ~ age + smoke*site", None),
        ("y ~ . - arm", "y ~ age + dose + smoke + site"),
        ("y ~ log(dose) + I(age^2) + sqrt(age)", "y ~ np.log(dose) + I(age**2) + np.sqrt(age)"),
        ("y ~ I(-(age - 40)^2/10) + exp(-dose)", "y ~ I(-(age - 40)**2/10) + np.exp(-dose)"),
        ("y ~ site + site:age", None),
        ("y ~ site:arm", None),
        ("y ~ C(smoke):dose", None),
        ("y ~ (age + site + arm)^2 - age:arm", "y ~ (age + site + arm)**2 - age:arm"),
        ("y ~ site*arm*smoke", None),
    ],
)
def test_a_formula_gives_the_model_of_statsmodels(formula, theirs):
    frame = study(600)
    ours, peer = fit(frame, formula=formula), smf.logit(theirs or formula, frame).fit(disp=0)
    assert 1 + len(ours.weights) == len(peer.params)
    assert ours.aic == pytest.approx(peer.aic)
    assert ours.predict_proba(frame) == pytest.approx(peer.predict().tolist(), abs=1e-7)
    assert None not in ours.standard_errors.values()


def test_terms_are_named_as_written_and_built_from_raw_values():
    frame = study().rename(columns={"dose": "my dose"})
    ours = fit(frame, formula="y ~ smoke*site + log(`my dose`)", reference={"site": "west"})
    assert ours.names == [
        *("smoke", "site=east", "site=north", "log(my dose)", "smoke:site=east", "smoke:site=north")
    ]
    peer = smf.logit("y ~ smoke*C(site, Treatment('west')) + np.log(dose)", study()).fit(disp=0)
    assert sorted([ours.intercept, *ours.weights]) == pytest.approx(sorted(peer.params))
    assert sorted(ours.standard_errors.values()) == pytest.approx(sorted(peer.bse))


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("y ~ __import__('os').getcwd()", "no function “__import__”"),
        ("y ~ age +", "ends too soon"),
        ("y ~ age dose", "“dose” at character 9"),
        ("y ~ age - 1", "always has an intercept"),
        ("y ~ age^2", r"write I\(age\^2\)"),
        ("y ~ 1", "at least one term"),
        ("y ~ height", "no column “height”"),
        ("y ~ y + age", "is the label"),
        ("y ~ log(site)", "“site” is a category"),
        ("y ~ log(smoke)", r"log\(smoke\) has no finite value when smoke is 0"),
        ("cbind(y, smoke) ~ age", "trials"),
        ("y ~ " + "(" * 5000, "too many brackets"),
        ("y ~ " + "*".join(f"I(age + {k})" for k in range(40)), "over 2,000 terms"),
    ],
)
def test_a_bad_formula_is_refused_with_its_cause(formula, cause):
    with pytest.raises(InputError, match=cause):
        fit(study(), "y", formula=formula)


def test_any_text_is_parsed_or_refused():
    rng, parsed = np.random.default_rng(0), 0
    pieces = [*"~+-*:^()./`, 01\\", "a", "b", "a", "log(", "I(", "C(", "1e-3", "`a b`", "**", "年"]
    for _ in range(4000):
        try:
            terms = parse_formula("".join(rng.choice(pieces, rng.integers(7))), lambda: "ab").terms
        except InputError:
            continue
        parsed += bool(terms)
        assert parse_formula(" + ".join(map(":".join, terms)) or "1").terms == terms
    assert parsed > 100


@pytest.mark.parametrize("name", ["log", "a b", "1", ".", "a`b\\", "x:y", "年龄", "1e5", "I"])
def test_any_name_can_be_quoted_and_renamed(name):
    terms = parse_formula("y ~ log(x + 1):z + x").terms
    expected = parse_formula(f"y ~ log({quoted(name)} + 1):z + {quoted(name)}").terms
    assert renamed_in(terms, "x", name) == expected
    assert renamed_in(expected, name, "x") == terms


def test_a_row_outside_a_transform_is_not_scored():
    ours = fit(study(), formula="y ~ log(dose)")
    assert np.isnan(ours.predict_proba({"dose": [0, -1, 2]})).tolist() == [True, True, False]
    assert "no finite value" in ours.explain({"dose": [0]})[0]["reason"]


def test_a_degree_never_squares_a_0_1_column():
    frame = study()
    ours = fit(frame[["age", "smoke"]].to_numpy(), frame.y.to_numpy(), degree=3, scale=False)
    assert ours.names == ["x1", "x2", "x1^2", "x1*x2", "x1^3", "x1^2*x2"]
    assert count_terms(ours.result.data.coding, 3) == 6
    peer = smf.logit("y ~ smoke*(age + I(age**2)) + I(age**3)", frame).fit(disp=0)
    assert fit(frame, "y", features=["age", "smoke"], degree=3).aic == pytest.approx(peer.aic)


def test_a_model_keeps_its_scores_in_a_formula_that_has_its_terms():
    frame = study()
    small = fit(frame, "y", features=["age", "dose"], degree=2).result
    large = fit(frame, formula="y ~ dose*age + log(dose)").result
    nested = fit(frame, formula="y ~ age:dose + log(dose)").result
    moved = convert(nested.model, large.model.basis)
    assert moved.scores(large.data.train.x) == pytest.approx(
        nested.model.scores(nested.data.train.x)
    )
    there = convert(fit(frame, formula="y ~ age*dose").result.model, small.model.basis)
    assert there.probabilities(small.data.train.x) == pytest.approx(
        smf.logit("y ~ age*dose", frame).fit(disp=0).predict()
    )


@pytest.mark.parametrize("options", [{"formula": "~ x2 + x1"}, {"features": ["x2", "x1"]}])
def test_an_array_is_read_in_the_order_of_the_training_array(options):
    frame = study()
    x = frame[["age", "dose"]].to_numpy()
    expected = smf.logit("y ~ age + dose", frame).fit(disp=0).predict()
    assert fit(x, frame.y.to_numpy(), **options).predict_proba(x) == pytest.approx(expected)
    assert fit(frame, formula="y ~ dose + age").predict_proba(x) == pytest.approx(expected)


def test_a_reference_may_have_a_comma_or_be_a_class_of_the_label():
    frame = study().assign(band=lambda f: np.where(f.age > 40, "(40, 99]", "(0, 40]"))
    ours = fit(frame, formula="site ~ band", reference="band=(40, 99],site=west")
    assert (ours.names, ours.classes) == (["band=(0, 40]"], ["west", "east", "north"])
    assert not ours.weights[0].any()
