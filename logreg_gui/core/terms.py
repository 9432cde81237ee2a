"""How a model's terms are named and described wherever they leave the program."""

from collections.abc import Callable

from logreg_gui.core.basis import Basis
from logreg_gui.core.cell_text import unique_names
from logreg_gui.core.model import Model

INTERCEPT = "intercept"


def term_names(basis: Basis) -> list[str]:
    """The terms' names as keys: a column may itself be called "intercept", "a*b" or "a=b"."""
    return unique_names([INTERCEPT, *basis.names])[1:]


def named_weights(model: Model) -> dict[str, float]:
    return dict(zip(term_names(model.basis), model.weights.tolist(), strict=True))


def standardisation(basis: Basis) -> dict[str, tuple[float, float]]:
    """μ and σ for each feature whose terms are built from u = (x − μ)/σ."""
    if basis.centre is None or basis.spread is None:
        return {}
    names = basis.coding.input_names
    return {
        names[i]: (float(basis.centre[i]), float(basis.spread[i])) for i in basis.coding.numeric
    }


def centred(name: str, mean: float, number: Callable[[float], str], minus: str = "−") -> str:
    """(name − mean), with a plus where the mean is negative."""
    return f"({name} {'+' if mean < 0 else minus} {number(abs(mean))})"


def definitions(basis: Basis) -> dict[str, str]:
    """What each u(…) stands for, at full precision."""
    return {
        f"u({name})": f"u({name}) = {centred(name, mean, str, '-')} / {deviation}"
        for name, (mean, deviation) in standardisation(basis).items()
    }
