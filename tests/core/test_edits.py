import gc
import tracemalloc

import numpy as np
import pytest

from logreg_gui.core.data import edits
from logreg_gui.core.data.edits import AddRows, ChangeCells, DeleteRows, Revision
from logreg_gui.core.data.table import Column, Table, points_table
from logreg_gui.core.messages import InputError


def texts(table):
    return [[column.text(row) for column in table.columns] for row in range(len(table))]


@pytest.mark.parametrize("copying", [0, 10_000])
def test_random_edits_match_the_same_edits_on_plain_lists(copying, monkeypatch):
    monkeypatch.setattr(edits, "_CELLS_WORTH_COPYING", copying)
    rng = np.random.default_rng(0)
    columns = Column("n", np.array([1.0, 2.0])), Column("word", np.array([0.0, 0.0]), ("m",))
    versions = [(Revision(Table(columns, np.array([1, 2]))), [["1", "m"], ["2", "m"]])]
    for _ in range(60):
        parent, rows = versions[rng.integers(len(versions))]
        number, word = str(rng.integers(9)), str(rng.choice(["a", "m", "z", "b", ""]))
        row, kind = int(rng.integers(max(len(rows), 1))), rng.integers(3) if rows else 0
        edit, rows = [
            (AddRows(1, {"word": word}), [*rows, ["", word]]),
            (
                ChangeCells(np.array([row]), {"n": number, "word": word}),
                [*rows[:row], [number, word], *rows[row + 1 :]],
            ),
            (DeleteRows(np.array([row])), rows[:row] + rows[row + 1 :]),
        ][kind]
        versions.append((parent.edited(edit), rows))
    for version, rows in versions:
        assert (texts(version.table()), version.rows) == (rows, len(rows))


def test_edits_of_a_large_table_keep_no_copies_of_it():
    versions = [Revision(points_table(np.zeros((100_000, 2)), np.zeros(100_000)))]
    tracemalloc.start()
    for _ in range(20):
        versions.append(versions[-1].edited(AddRows(1, {"x1": "1"})))
        versions[-1].table()
    gc.collect()
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 100_000 * 8


def test_a_word_in_a_column_of_numbers_is_refused():
    with pytest.raises(InputError, match="“x1” holds numbers, and “ten” is not one"):
        AddRows(1, {"x1": "ten"}).apply(points_table(np.zeros((1, 1)), np.zeros(1)))
