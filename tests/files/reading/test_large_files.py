"""Large files are scanned by compiled code, which must change nothing but the time."""

import io
import math
import random
import subprocess
import sys
import threading
from fractions import Fraction

import numpy as np
import pytest

from logreg_gui.core.messages import InputError
from logreg_gui.core.progress import Cancelled, listening
from logreg_gui.files.exports.scored import score_file
from logreg_gui.files.reading import ReadOptions, read_table, text_table
from tests.files.reading.test_fuzz import CELLS, mutated, some_options
from tests.tables import linear_model

ODD_CELLS = [
    *CELLS,
    *("-0", "5.", ".5", "-.5", ".", "1e", "1e+", "e5", "1E5", "2e-400", "1e0001", "1.2.3", "--1"),
    *("1.50", "01", "=1+1", "@a", "\ufeffa", "x1", '""', '"7"', "a,b", "1 234", "9007199254740993"),
    *('"-1.5"', '"1""2"', '"1e"', '"3 "', '"4\n"'),
]
KINDS = [
    lambda rng: str(rng.randint(0, 1)),
    lambda rng: f"{rng.gauss(0, 9):.2f}",
    lambda rng: repr(rng.gauss(0, 9)),
    lambda rng: rng.choice(["no", "yes", ""]),
    lambda _: "",
]


@pytest.fixture
def scanning(monkeypatch):
    return lambda: monkeypatch.setattr(text_table, "LARGE_SIZE", 0)


def messy_file(rng):
    separator, decimal = rng.choice([*(s + "." for s in ",,,;\t |，-"), ";,", "\t,", ",,"])
    kinds, mess = [KINDS[1], *rng.choices(KINDS, k=rng.randint(0, 4))], rng.choice([0, 0.02, 0.2])
    names = [f"x{i + 1}" for i in range(len(kinds) - (rng.random() < 0.1))]
    lines = [separator.join(names + [""] * (len(kinds) - len(names)))]
    for _ in range(rng.randint(3, 25)):
        row = (rng.choice(ODD_CELLS) if rng.random() < mess else kind(rng) for kind in kinds)
        lines.append(separator.join(cell.replace(".", decimal) for cell in row))
        if rng.random() < mess:
            lines.append(rng.choice([lines[0], "", "# note", lines[-1] + separator]))
    ending = rng.choice(["\n", "\n", "\r\n", separator + "\n"])
    content = ending.join(lines[rng.random() < 0.2 :]).encode()
    return mutated(rng, content) if rng.random() < 0.15 else content


def bits(column):
    return column and (column.name, column.values.tobytes(), column.levels, bits(column.written))


def results(path, options):
    found, scored = [], io.BytesIO()
    try:
        reading = read_table(path, options)
        found += [*map(bits, reading.table.columns), reading.table.lines.tolist()]
        found += [reading.options, reading.notes]
        found += [score_file(linear_model(0.0, [1.0]), path, scored, options), scored.getvalue()]
    except InputError as error:
        found.append(str(error))
    return found


@pytest.mark.parametrize(("seed", "block_size"), [(0, 60), (1, 1000)])
def test_the_table_and_the_scored_bytes_stay_the_same(seed, block_size, save, in_blocks, scanning):
    rng = random.Random(seed)
    cases = [(messy_file(rng), some_options(rng)) for _ in range(300)]

    def all_results():
        for content, options in cases:
            options.pop("max_rows", None)
            yield results(save(content), ReadOptions(**options))

    in_blocks(block_size)
    expected = list(all_results())
    scanning()
    for case, found, wanted in zip(cases, all_results(), expected, strict=True):
        assert found == wanted, case


def test_an_empty_column_before_a_side_note_is_not_copied(save, scanning):
    path = save("x1,y,,\n" + "1.5,0,,\n2.5,1,,\n" * 4 + "3.5,1,,note\n")
    expected = results(path, ReadOptions())
    scanning()
    assert results(path, ReadOptions()) == expected


def test_numbers_are_correctly_rounded(read, scanning):
    rng, texts = random.Random(0), []
    for _ in range(5000):
        value = rng.uniform(-1, 1) * 10 ** rng.randint(-8, 19)
        middle = (Fraction(value) + Fraction(math.nextafter(value, 0))) / 2
        places = 18 - math.floor(math.log10(abs(value)))
        texts += [repr(value), f"{value:.18e}", f"{value:.6f}"]
        texts += [f"{round(middle * 10**places) + step}e{-places}" for step in (-1, 0, 1)]
    scanning()
    values = read("x\n" + "\n".join(texts)).table.columns[0].values
    assert values.tobytes() == np.array([*map(float, texts)]).tobytes()


def test_cancelling_leaves_no_thread_behind(read, in_blocks, scanning):
    def cancel(fraction):
        if fraction and fraction > 0.3:
            raise Cancelled

    in_blocks(60)
    scanning()
    before = set(threading.enumerate())
    with listening(cancel), pytest.raises(Cancelled):
        read("x,y\n" + "1.5,0\n" * 1000)
    assert set(threading.enumerate()) <= before


def test_a_small_file_does_not_wait_for_numba(save):
    code = (
        "import sys, logreg_gui.files.reading as r; r.read_table(sys.argv[1]); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code, save("x,y\n1,0\n2,1\n")])
    assert b"numba" not in modules
