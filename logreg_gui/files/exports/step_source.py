"""One step of a solver as a numpy script that gives the same new weights."""

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.training.inspection import Inspection, row_terms

_MOST_NUMBERS = 200_000
"""With more numbers than this in its rows, the script starts from the gradient."""


def step_lines(inspection: Inspection) -> list[str]:
    """The few lines that compute the step."""
    own = inspection.explanation.code
    if not own:
        return ["# The change is given as numbers.", "w = w + change"]
    if not _has_rows(inspection):
        return ["# The rows are too many to copy, so the", "# gradient is given as numbers.", *own]
    count, cases = ("", "len(y)") if inspection.counts is None else ("count * ", "count.sum()")
    rest = f" / {cases}" * (not inspection.summed) + " + l2 * w" * bool(inspection.l2.any())
    if (classes := inspection.frame.problem.outputs) > 1:
        return [
            f"z = X @ w.reshape({classes}, -1).T",
            "p = np.exp(z - z.max(axis=1, keepdims=True))",
            "p /= p.sum(axis=1, keepdims=True)",
            f"gradient = ({count}(p - y).T @ X).ravel(){rest}",
            *own,
        ]
    lines, errors = ["p = 1 / (1 + np.exp(-X @ w))"], f"({count}(p - y))" if count else "(p - y)"
    if inspection.frame.problem.settings.firth:
        lines.append(f"A = X * np.sqrt({count}p * (1 - p))[:, None]")
        lines.append("h = (A * np.linalg.pinv(A).T).sum(axis=1)")
        errors = f"({count}(p - y) + h * (p - 0.5))"
    return [*lines, f"gradient = X.T @ {errors}{rest}", *own]


def step_source(inspection: Inspection) -> str:
    """Those lines, after the numbers that they need."""
    frame, explanation = inspection.frame, inspection.explanation
    classes = frame.problem.outputs
    given: dict[str, Floats | float | None] = {"w": frame.theta}
    if not explanation.code:
        given["change"] = inspection.new_theta - frame.theta
    elif _has_rows(inspection):
        rows = np.arange(len(frame.data.train)) if explanation.rows is None else explanation.rows
        terms = row_terms(frame, rows)
        given["l2"] = inspection.l2 if inspection.l2.any() else None
        given |= {"X": np.column_stack([np.ones(len(rows)), terms.x]), "y": terms.y}
        given["count"] = inspection.counts
        if classes > 1:
            given["y"] = np.eye(classes)[terms.y.astype(np.int64)]
    else:
        given["gradient"] = explanation.columns["gradient"]
    given |= {"rate": explanation.rate, **explanation.given}
    scaled = frame.problem.is_scaled
    lines = [
        f"# Step {frame.step} to {frame.step + 1}. The first term is the intercept, with x = 1.",
        "# The terms are scaled as (term - mean) / deviation, and so w holds scaled weights."
        if scaled
        else "# The terms and the weights w are in the data's own units.",
        *["# w has each class's weights in turn. A row of y has 1 at its class."] * (classes > 1),
        "import numpy as np",
        "",
        # Names enter only through ascii(), so none can become code.
        f"names = {[str(name) for name in frame.problem.parameter_names]!a}",
        *(f"{name} = {_literal(value)}" for name, value in given.items() if value is not None),
        "",
        *step_lines(inspection),
        "",
        "for name, weight in zip(names, w):",
        f'    print("{"scaled " * scaled}weight of", name, "=", weight)',
    ]
    return "\n".join(lines) + "\n"


def _has_rows(inspection: Inspection) -> bool:
    return inspection.row_count * inspection.frame.problem.width <= _MOST_NUMBERS


def _literal(value: Floats | float) -> str:
    if not isinstance(value, np.ndarray):
        return repr(float(value))
    if value.ndim == 1:
        return f"np.array({value.tolist()})"
    return "np.array([\n" + "".join(f"    {row},\n" for row in value.tolist()) + "])"
