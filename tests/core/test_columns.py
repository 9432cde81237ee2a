import numpy as np
import pytest

from logreg_gui.core.data.column_traits import label_values, reason_left_out
from logreg_gui.core.data.roles import ChoiceNeeded, Columns, choose_columns
from logreg_gui.core.data.table import points_table
from logreg_gui.core.messages import InputError
from tests.tables import table_of

SIZES = [3.5, 1.0, 4.0, 1.5, 9.0, 2.0, 6.0, 5.0, 3.0, 5.5]
OUTCOMES = [0, 1] * 5


def test_the_last_column_is_the_label_if_it_has_two_values():
    table = table_of({"paid": OUTCOMES, "size": SIZES, "kind": ["b", "a"] * 5})
    assert choose_columns(table) == (Columns("kind", ("paid", "size"), ("b",), ("a",)), ())


def test_otherwise_the_only_outcome_is():
    table = table_of({"sex": ["f", "m"] * 5, "paid": OUTCOMES, "size": SIZES})
    assert choose_columns(table)[0].label == "paid"


@pytest.mark.parametrize(
    "columns",
    [
        {"sex": ["f", "m"] * 5, "size": SIZES},
        {"paid": OUTCOMES, "late": ["no", "yes"] * 5, "size": SIZES},
    ],
)
def test_otherwise_the_user_chooses(columns):
    with pytest.raises(ChoiceNeeded, match="Choose the label"):
        choose_columns(table_of(columns))


def test_a_chosen_feature_is_not_taken_for_the_label():
    table = table_of({"paid": OUTCOMES, "sex": ["f", "m"] * 5})
    assert choose_columns(table, features=["sex"])[0].label == "paid"


@pytest.mark.parametrize(
    ("cells", "positive"),
    [
        ([10, 2], ("10",)),
        ([-1, 1], ("1",)),
        (["Yes", "no"], ("Yes",)),
        (["TRUE", "FALSE"], ("TRUE",)),
        (["ja", "nein"], ("ja",)),
        (["cat", "dog"], ("dog",)),
        (["Yes", "yes", "no"], ("Yes", "yes")),
    ],
)
def test_the_positive_class(cells, positive):
    table = table_of({"size": SIZES[: len(cells)], "y": cells})
    assert choose_columns(table)[0].positive == positive


def test_more_than_two_values_need_a_choice_and_the_other_side_takes_the_rest():
    table = table_of({"size": SIZES[:4], "grade": [10, 2, 3, 2]})
    assert label_values(table.column("grade")) == ("2", "3", "10")
    with pytest.raises(ChoiceNeeded, match="3 values: “2”, “3” and “10”"):
        choose_columns(table, label="grade")
    assert choose_columns(table, positive=["10.0"])[0].negative == ("2", "3")
    assert choose_columns(table, label="grade", negative=["2"])[0].positive == ("3", "10")


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"label": "nope"}, "no column “nope”"),
        ({"features": ["nope"]}, "no column “nope”"),
        ({"categorical": ["nope"]}, "no column “nope”"),
        ({"label": "y", "features": ["y"]}, "cannot also be a feature"),
        ({"features": []}, "No column is a feature"),
        ({"positive": ["7"]}, "never “7”"),
        ({"positive": ["1"], "negative": ["1"]}, "both positive and negative"),
    ],
)
def test_bad_choices_are_named(choices, message):
    with pytest.raises(InputError, match=message):
        choose_columns(table_of({"size": SIZES, "y": OUTCOMES}), **choices)


def test_useless_columns_are_left_out_with_a_note():
    useless = {
        "PassengerId": [892, 893, 895, 870, 871, 872, 873, 874, 875, 876],
        "n": list(range(1, 11)),
        "name": list("abcdefghij"),
        "planet": ["Earth"] * 10,
        "blank": [None] * 10,
    }
    useful = {"year": list(range(1990, 2000)), "paid": SIZES, "shop_id": [1, 2] * 5}
    columns, notes = choose_columns(table_of(useless | useful | {"y": OUTCOMES}))
    assert columns.features == tuple(useful)
    assert [note.split("”")[0] for note in notes] == [f"Left out “{name}" for name in useless]


def test_long_rising_numbers_are_an_id_only_in_an_unnamed_first_column():
    serials = (1_000_000 + np.random.default_rng(0).integers(1, 900, 60).cumsum()).tolist()
    assert reason_left_out(table_of({"x1": serials}).columns[0]) == "it looks like an id"
    assert reason_left_out(table_of({"population": serials}).columns[0]) is None


def test_a_stray_word_names_its_line_unless_the_column_is_a_category():
    table = table_of({"size": ["1", "2.5", "oops", *"4567893"], "y": OUTCOMES})
    with pytest.raises(ChoiceNeeded, match="line 4 has “oops”"):
        choose_columns(table)
    assert choose_columns(table, categorical=["size"])[0].features == ("size",)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (np.empty((0, 2)), []),
        ([[0.5, 2]], [0]),
        ([[0, 2], [1, 2]], [1, 1]),
        ([[1, 1], [2, 2], [3, 3]], [0, 0, 1]),
        ([[i, 5] for i in range(1, 13)], [0, 1] * 6),
    ],
)
def test_saved_points_keep_both_coordinates(x, y):
    columns, _ = choose_columns(points_table(np.array(x), np.array(y)))
    assert columns == Columns("x3", ("x1", "x2"), ("1",), ("0",))
