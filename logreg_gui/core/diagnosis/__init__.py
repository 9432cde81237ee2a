"""Why a run ended as it did, in one sentence with one fix."""

from logreg_gui.core.diagnosis import fit_faults, path_faults
from logreg_gui.core.diagnosis.advice import Advice
from logreg_gui.core.run import Frame

_IN_ORDER = (
    path_faults.diverged,
    path_faults.oscillating,
    path_faults.unscaled,
    path_faults.too_slow,
    path_faults.stopped_short,
    fit_faults.overfitting,
    fit_faults.redundant_feature,
    fit_faults.separable,
    fit_faults.underfitting,
)


def diagnose(frame: Frame) -> Advice | None:
    """For the last frame of a run. One that has not ended is checked for oscillation alone."""
    checks = _IN_ORDER if frame.status else (path_faults.oscillating,)
    return next((advice for check in checks if (advice := check(frame))), None)
