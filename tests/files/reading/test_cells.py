import numpy as np
import pytest

from logreg_gui.core.messages import InputError

pytestmark = pytest.mark.usefixtures("either_way")


def column_of(*values):
    return "x\ty\n" + "".join(f"{value}\t1\n" for value in values)


def test_numbers_come_back_bit_for_bit(read):
    values = np.random.default_rng(0).integers(0, 2**64, 2000, dtype=np.uint64).view(float)
    values = np.append(values[np.isfinite(values)], [5e-324, -0.0, 0.1 + 0.2, 1e23])
    column = read(column_of(*map(repr, values.tolist()))).table.column("x")
    assert column.values.tobytes() == values.tobytes()


@pytest.mark.parametrize("mark", ["", " ", "?", "NA", "NaN", "N/A", "null", "#DIV/0!", "-", "."])
def test_missing_marks_leave_a_column_numeric(mark, read, cells):
    assert cells(read(column_of(1, mark, 2)))["x"] == [1, None, 2]


@pytest.mark.parametrize("word", ["None", "inf", "1e999", "1_000", "0x10", "10²", "True", "1.2.3"])
def test_one_word_makes_a_text_column_with_canonical_numbers(word, read):
    column = read(column_of("1.50", word, "+1.5", "NA", "2.0")).table.column("x")
    assert column.levels == tuple(sorted(["1.5", "2", word]))
    assert [column.text(row) for row in range(5)] == ["1.5", word, "1.5", "", "2"]


@pytest.mark.parametrize("levels", [("+", "-"), ("FALSE", "TRUE"), ("12", "12%"), ("$1", "€1")])
def test_words_that_are_not_numbers_or_gaps_stay_as_written(levels, read):
    assert read(column_of(*levels)).table.column("x").levels == levels


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (['" 67,311,748 "', "1,748"], [67311748, 1748]),
        (["1,234", "0.5"], [1234, 0.5]),
        (["1,234", "0,435"], [1.234, 0.435]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1 234,5", "1\u00a0000"], [1234.5, 1000]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["−1.5", "３．５", "1E3", ".5"], [-1.5, 3.5, 1000, 0.5]),
        (["$1,200.50", "-$3", "4"], [1200.5, -3, 4]),
        (["7.1%", "50 %"], [0.071, 0.5]),
        (["(1.5)", "2.5-", "3"], [-1.5, -2.5, 3]),
    ],
)
def test_spellings_of_numbers(written, values, read, cells):
    assert cells(read(column_of(*written)))["x"] == values


def test_an_ambiguous_comma_is_a_question(read, cells):
    content = column_of(12, "1,234")
    with pytest.raises(InputError, match=r"Line 3: “1,234”.*decimal"):
        read(content)
    assert cells(read(content, decimal="."))["x"] == [12, 1234]
    assert cells(read(content, decimal=","))["x"] == [12, 1.234]


def test_an_ambiguous_point_between_semicolons_gets_a_note(read):
    assert "1.234" in read("x;y\n1.234;0\n12;1\n").notes[0]


def test_mixed_decimal_marks_are_reported(read):
    with pytest.raises(InputError, match="Line 4: “0,435”"):
        read(column_of(1.5, 2.5, "0,435"))


def test_the_first_decimal_comma_may_come_late(read, cells):
    reading = read(column_of(*range(300), "0,435"))
    assert cells(reading)["x"][-1] == 0.435
    assert reading.options.decimal == "," and not reading.plain


def test_levels_that_look_the_same_are_one(read):
    levels = read(column_of("é a", " e\u0301 a", "é\u00a0a")).table.column("x").levels
    assert levels == ("é a",)


def test_levels_that_nearly_match_get_a_note(read):
    assert "“Male” and “male”" in read(column_of("male", "Male", "female")).notes[0]


def test_as_text_keeps_every_cell_as_written(read, cells):
    reading = read('id,x,note\n007,1.50, a \n008,NA,\n009,"1,234","b,c"\n', as_text=True)
    assert cells(reading) == {
        "id": ["007", "008", "009"],
        "x": ["1.50", "NA", "1,234"],
        "note": [" a ", None, "b,c"],
    }


def test_total_is_an_ordinary_level_if_other_rows_have_it(read):
    assert len(read(column_of("Total", "Partial", "Total")).table) == 3
