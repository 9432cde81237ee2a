import json

import pytest
import statsmodels.formula.api as smf

from logreg_gui.cli import main
from tests.studies import study


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    study().to_csv("study.csv", index=False, sep=";")
    study(3, seed=1).assign(age=[30, None, 50]).to_csv("new.csv", index=False)

    def run(*options):
        status = main(["fit", "study.csv", "--separator", ";", "--label", "y", *options])
        return status, capsys.readouterr()

    return run


def test_a_dot_in_a_comparison_is_the_models_own_terms(run):
    found = json.loads(run("--features", "age,dose", "--compare", "~ . + site", "--json")[1].out)
    small, large = (
        smf.logit(f"y ~ age + dose{more}", study()).fit(disp=0) for more in ("", "+site")
    )
    assert found["comparison"]["df"] == 2
    assert found["comparison"]["chi2"] == pytest.approx(2 * (large.llf - small.llf))


def test_new_rows_are_explained_and_their_file_is_kept(run, tmp_path):
    options = "--formula", "y ~ age + site", "--explain", "new.csv"
    first, gap, _ = json.loads(run(*options, "--json")[1].out)["explanations"]
    peer = smf.logit("y ~ age + site", study()).fit(disp=0)
    expected = peer.get_prediction(study(3, seed=1).assign(age=30)).summary_frame().iloc[0]
    assert [first[key] for key in ("probability", "low", "high")] == pytest.approx(
        expected[["predicted", "ci_lower", "ci_upper"]].tolist()
    )
    assert gap == {"reason": "age is missing"}
    before = (tmp_path / "new.csv").read_bytes()
    assert run(*options, "-o", "new.csv")[0] == 1 and (tmp_path / "new.csv").read_bytes() == before


def test_the_text_report_has_each_further_result(run):
    further = "--profile", "--evaluate", "--effects", "site,arm", "--explain", "new.csv"
    text = run(*further, "--cv", "3", "--compare", "~ 1")[1].out
    for words in ("profile 95% low", "specificity", "observed:", "pushes:", "chi2:", "Cross-val"):
        assert words in text
    text = run("--l2", "auto", "--profile")[1].out
    assert "Chose l2 = " in text and "no profile intervals" in text
