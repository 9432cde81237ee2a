"""The largest inputs that are accepted, checked before the memory is taken."""

from logreg_gui.core.messages import InputError

MAX_ROWS = 10_000_000
MAX_TERMS = 2_000
MAX_CELLS = 250_000_000
MAX_FILE_BYTES = 2 * 1024**3
MAX_DEGREE = 10


def check_size(rows: int, terms: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"The data has {rows:,} rows; the limit is {MAX_ROWS:,} rows.")
    if terms > MAX_TERMS:
        raise InputError(
            f"The model would have {terms:,} terms; the limit is {MAX_TERMS:,} terms. "
            "Use fewer features, fewer category levels or a lower degree."
        )
    if rows * terms > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows of {terms:,} terms make {rows * terms:,} cells; "
            f"the limit is {MAX_CELLS:,} cells."
        )
