import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from logreg_gui import InputError, fit
from logreg_gui.core.data.split import draw_folds
from tests.studies import study


def left_out_loss(columns, frame):
    model = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-10)
    pipeline = make_pipeline(make_column_transformer(*columns), model)
    p = cross_val_predict(pipeline, frame, frame.y, cv=LeaveOneOut(), method="predict_proba")
    return log_loss(frame.y, p)


@pytest.mark.filterwarnings("ignore:Found unknown categories")
def test_scaling_fills_and_levels_come_from_each_folds_own_rows():
    frame = study(30)[["age", "site", "y"]].astype({"site": object})
    frame.loc[[1, 5, 9], "age"], frame.loc[[2, 5], "site"] = np.nan, np.nan
    frame.loc[[3, 4], "site"] = "aaa", "zzz"
    levels = OneHotEncoder(drop="first", handle_unknown="ignore", sparse_output=False)
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    marks = make_pipeline(SimpleImputer(strategy="most_frequent"), levels, StandardScaler())
    expected = left_out_loss([(numbers, ["age"]), (marks, ["site"])], frame)
    assert fit(frame, "y", fill_missing=True, l2=2, cv=30).cv_loss == pytest.approx(expected)


def test_words_come_from_each_folds_own_rows():
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{k}" for k in rng.integers(40, size=4)) for _ in range(30)]
    frame = pd.DataFrame({"text": texts, "y": rng.integers(2, size=30)})
    expected = left_out_loss([(CountVectorizer(binary=True, min_df=2), "text")], frame)
    assert fit(frame, "y", text="text", l2=2, cv=30).cv_loss == pytest.approx(expected)


def test_folds_are_stratified_and_cover_each_row_once():
    rows = fit(study(103), "y").result.data.train
    folds = np.array([*draw_folds(rows, 5, seed=1)])
    assert (folds.sum(axis=0) == 1).all()
    assert np.ptp(folds @ rows.y) <= 1 >= np.ptp(folds.sum(axis=1))
    assert (folds != [*draw_folds(rows, 5, seed=2)]).any()


@pytest.mark.parametrize("setting", ["l2", "l1", "degree"])
def test_automatic_choices_find_nothing_in_pure_noise(setting):
    reported, tested = [], []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        x, y = rng.normal(size=(60, 2 if setting == "degree" else 30)), np.arange(60) % 2
        fitted = fit(x, y, cv=4, **{setting: "auto"})
        reported.append(fitted.cv_loss)
        tested.append(fitted.path.losses.min())
    # The lowest point of the curve is flattered by having been chosen. What is reported is not.
    assert np.mean(reported) > max(np.log(2) - 0.002, np.mean(tested))


def test_test_rows_take_no_part_in_any_choice():
    frame, other = study(120), study(200, seed=1)
    fits = [
        fit(frame, "y", test=(test, "y"), l2="auto", degree="auto")
        for test in (other, other.assign(y=1 - other.y, age=3 * other.age))
    ]
    assert fits[0].test_accuracy != fits[1].test_accuracy
    assert (fits[0].path.losses == fits[1].path.losses).all()
    assert len({one.evaluation["suggested_threshold"] for one in fits}) == 1


def test_the_path_holds_the_fits_and_losses_of_its_values():
    frame = study()
    chosen = fit(frame, "y", l1="auto")
    path = chosen.validate("l1")
    assert chosen.chosen == {"l1": min(path, key=lambda point: point["cv_loss"])["l1"]}
    for point in path[::4]:
        alone = fit(frame, "y", l1=point["l1"], cv=5)
        assert point["cv_loss"] == pytest.approx(alone.cv_loss, rel=1e-5)
        assert [*point["weights"].values()] == pytest.approx(alone.weights, rel=1e-3, abs=1e-5)


def test_a_circle_gets_the_second_degree():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(400, 2))
    y = (x**2).sum(axis=1) + rng.logistic(size=400) / 2 > 1.4
    assert fit(x, y, degree="auto").chosen == {"degree": 2}


@pytest.mark.parametrize(("folds", "y"), [(1, [0, 1, 0, 1]), (5, [0, 1, 0, 1]), (2, [0, 1, 0, 0])])
def test_folds_that_cannot_be_made_are_refused(folds, y):
    with pytest.raises(InputError, match="training rows"):
        fit([[1], [2], [3], [4]], y, cv=folds)
