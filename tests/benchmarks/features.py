"""The study features through Python, the command line and the window, at two sizes."""

import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from firthmodels import FirthLogisticRegression
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.model_selection import cross_val_score

from logreg_gui import fit
from tests.benchmarks.measuring import correlated, duration, faster, medians, seconds
from tests.benchmarks.windows import window_with
from tests.studies import study

TERMS = ("age", "I(age**2)", "dose", "arm", "smoke:site")
FORMULA = "y ~ smoke*site + " + " + ".join(TERMS[:-1])
SCRIPT = """
import sys, pandas as pd, statsmodels.formula.api as smf
table = pd.read_csv(sys.argv[1])
print(smf.logit(sys.argv[2], table).fit(disp=0).summary())
for term in sys.argv[3:]:
    print(smf.logit(f"{sys.argv[2]} - {term}", table).fit(disp=0).llf)
"""


def evaluated(model, x, y):
    p = model.predict_proba(x)[:, 1]
    metrics.confusion_matrix(y, p > 0.5), metrics.log_loss(y, p), calibration_curve(y, p, n_bins=10)
    metrics.roc_auc_score(y, p), metrics.average_precision_score(y, p)


def works(rows):
    """Each feature's name, our work, and the peer's work and name."""
    frame, (x, y) = study(rows, seed=7), correlated(rows, 12, seed=7)
    logit, terms = lambda less="": smf.logit(FORMULA + less, frame).fit(disp=0), sm.add_constant(x)
    counts = np.random.default_rng(0).integers(1, 50, rows)
    counted = partial(sm.GLM, y, terms, sm.families.Binomial(), freq_weights=counts)
    plain = LogisticRegression(C=np.inf)
    ours, theirs, wald = fit(x, y), plain.fit(x, y), sm.Logit(y, terms).fit(disp=0)
    stats, learn = "statsmodels", "scikit-learn"
    return {
        "a formula": (lambda: fit(frame, formula=FORMULA).aic, lambda: logit().bse, stats),
        "counts": (lambda: fit(x, y, counts=counts).aic, lambda: counted().fit().bse, stats),
        "tests of terms": (
            lambda: fit(frame, formula=FORMULA).term_tests,
            lambda: [logit(less) for less in ("", *(f" - {term}" for term in TERMS))],
            stats,
        ),
        "Firth": (
            lambda: fit(x, y, firth=True).standard_errors,
            lambda: FirthLogisticRegression().fit(x, y),
            "firthmodels",
        ),
        "Firth's profiles": (
            lambda: fit(x, y, firth=True).profile_intervals,
            lambda: FirthLogisticRegression().fit(x, y).conf_int(method="pl"),
            "firthmodels",
        ),
        "5 folds": (
            lambda: fit(x, y, cv=5),
            lambda: cross_val_score(plain, x, y, scoring="neg_log_loss"),
            learn,
        ),
        "validate": (
            ours.validate,
            lambda: LogisticRegressionCV(Cs=22, scoring="neg_log_loss").fit(x, y),
            learn,
        ),
        "effects": (
            lambda: [ours.effects(name) for name in ours.names],
            lambda: [partial_dependence(theirs, x, [j], grid_resolution=41) for j in range(12)],
            learn,
        ),
        "evaluate": (
            lambda: type(ours)(ours.result).evaluation,
            lambda: evaluated(theirs, x, y),
            learn,
        ),
        "intervals": (
            lambda: ours.predict_interval(x),
            lambda: wald.get_prediction(terms).conf_int(),
            stats,
        ),
        "explain": (
            lambda: ours.explain(x),
            lambda: (
                wald.get_prediction(terms)
                .summary_frame()
                .join(pd.DataFrame(x * wald.params[1:]))
                .to_dict("records")
            ),
            stats,
        ),
    }


def opened(ui, tab):
    ui.session.view_state.update(page="results", result=tab)
    ui.settle()
    ui.window.grab()


def run():
    warnings.simplefilter("ignore")
    for rows in (2000, 20_000):
        times = {}
        for what, (ours, theirs, peer) in works(rows).items():
            mine, times[what] = medians(ours, theirs, budget=0.6)
            faster(f"Python, {rows:,} rows: {what}", mine, times[what], peer, 2)
        with tempfile.TemporaryDirectory() as folder:
            study(rows, seed=7).to_csv(path := Path(folder, "study.csv"), index=False)
            call = partial(subprocess.run, check=True, capture_output=True)
            logreg = Path(sys.executable).with_name("logreg")
            ours = partial(call, [logreg, "fit", path, "--formula", FORMULA, "--profile"])
            theirs = partial(call, [sys.executable, "-c", SCRIPT, path, FORMULA, *TERMS])
            faster(f"logreg fit --profile, {rows:,} rows", *medians(ours, theirs), "statsmodels", 2)
        # The window also draws, and the peers do not. The first opening loads its modules.
        for is_timed in (False, True):
            with window_with(*correlated(rows, 12, seed=7)) as ui:
                ui.choose("solver", "Newton")
                ui.train()
                for tab in ("coefficients", "effects", "evaluate", "validate", "predict"):
                    taken = seconds(partial(opened, ui, tab))
                    if is_timed and tab in ("effects", "validate"):
                        faster(
                            f"Window, {rows:,} rows: {tab}", taken, times[tab], "scikit-learn", 2
                        )
                    elif is_timed:
                        print(f"Window, {rows:,} rows: {tab} opens in {duration(taken)}")
