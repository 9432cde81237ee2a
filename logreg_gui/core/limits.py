"""The largest inputs that are accepted, checked before the memory is taken."""

from logreg_gui.core.messages import InputError

MAX_ROWS = 10_000_000
MAX_CASES = 10**12
MAX_TERMS = 2_000
MAX_CELLS = 250_000_000
MAX_FILE_BYTES = 2 * 1024**3
MAX_DEGREE = 10
MAX_CLASSES = 30
MAX_SPARSE_TERMS = 1_000_000
MAX_SPARSE_CELLS = 100_000_000
MAX_WEIGHTS = 3_000_000


def check_size(rows: int, terms: int) -> None:
    if rows > MAX_ROWS:
        text = "The data has {rows:,} rows; the limit is {limit:,} rows."
        raise InputError(text, rows=rows, limit=MAX_ROWS)
    if terms > MAX_TERMS:
        text = (
            "The model would have {terms:,} terms; the limit is {limit:,} terms. Use fewer "
            "features, fewer category levels or a lower degree."
        )
        raise InputError(text, terms=terms, limit=MAX_TERMS)
    if rows * terms > MAX_CELLS:
        text = (
            "{rows:,} rows of {terms:,} terms make {cells:,} cells; the limit is {limit:,} cells."
        )
        raise InputError(text, rows=rows, terms=terms, cells=rows * terms, limit=MAX_CELLS)


def check_sparse_size(rows: int, terms: int, cells: int, classes: int) -> None:
    """`cells` counts those that are not 0."""
    check_size(rows, 0)
    for count, limit, text in (
        (terms, MAX_SPARSE_TERMS, "The model would have {count:,} terms; the limit is {limit:,}."),
        (
            cells,
            MAX_SPARSE_CELLS,
            "The data has {count:,} cells that are not 0; the limit is {limit:,}.",
        ),
        (
            terms * classes,
            MAX_WEIGHTS,
            "The terms times the classes make {count:,} weights; the limit is {limit:,}.",
        ),
    ):
        if count > limit:
            raise InputError(text, count=count, limit=limit)
