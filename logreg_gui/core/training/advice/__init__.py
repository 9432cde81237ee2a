"""Why a run ended as it did, in one sentence with one fix."""

from logreg_gui.core.training.advice import convergence, model_fit
from logreg_gui.core.training.advice.advice import Advice
from logreg_gui.core.training.run import Frame

_IN_ORDER = (
    convergence.diverged,
    convergence.oscillating,
    convergence.unscaled,
    convergence.too_slow,
    convergence.stopped_short,
    model_fit.separating_column,
    model_fit.overfitting,
    model_fit.redundant_feature,
    model_fit.separable,
    model_fit.underfitting,
    model_fit.few_events,
)


def diagnose(frame: Frame) -> Advice | None:
    """The advice for a run's last frame. A run that goes on is checked only for oscillation."""
    finding = frame.run.finding
    if frame.segment.given and not (finding and finding.verdict == "correct"):
        return None  # it would blame the settings for what the loop does
    checks = _IN_ORDER if frame.status else (convergence.oscillating,)
    return next((advice for check in checks if (advice := check(frame))), None)
