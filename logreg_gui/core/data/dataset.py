"""The rows that a model learns from, as numbers, and the coding that made them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, Inputs, Ints, Mask, is_sparse
from logreg_gui.core.data.formula import Terms, columns_in, expression_of
from logreg_gui.core.limits import MAX_CLASSES
from logreg_gui.core.messages import Kind, Message, expect

Classes = tuple[tuple[str, ...], ...]
"""For each class, the values of the label that mean it."""


def class_fields(groups: Classes) -> dict[str, Any]:
    """The fields in which a `Coding` or the columns hold these classes."""
    if len(groups) > 2:
        return {"negative": (), "positive": (), "classes": groups}
    return {"negative": groups[0], "positive": groups[1], "classes": ()}


@dataclass(frozen=True)
class Feature:
    """A column that the model reads. A category's first level is its reference."""

    name: str
    levels: tuple[str, ...] | None = None
    fill: float | str | None = None
    """What stands in for a missing cell. Without it, such a row is not used."""
    missing: tuple[str, ...] = ()
    """Cells that mean a gap, such as 999999."""
    renamed_from: str | None = None
    """The column's name in its file. A table to be scored may use either name."""
    words: tuple[str, ...] | None = None
    """The vocabulary of a column of text. Each word is a 0/1 input."""
    binary: bool = False
    """It holds the numbers 0 and 1, so its powers would only repeat it."""

    @property
    def is_number(self) -> bool:
        return self.levels is None and self.words is None

    @property
    def input_names(self) -> tuple[str, ...]:
        if self.words is not None:
            return tuple(f"{self.name}~{word}" for word in self.words)
        if self.levels is None:
            return (self.name,)
        return tuple(f"{self.name}={level}" for level in self.levels[1:])


@dataclass(frozen=True)
class Coding:
    """How a table's columns become inputs (numbers, and 0/1 marks) and a class."""

    features: tuple[Feature, ...]
    label: str = "class"
    positive: tuple[str, ...] = ("1",)
    negative: tuple[str, ...] = ("0",)
    class_names: tuple[str, ...] | None = None
    """What the user calls each class, if not by the label's values."""
    classes: Classes = ()
    """With three or more classes, these take the place of `positive` and `negative`."""
    places: tuple[int, ...] = field(default=(), compare=False)
    """Each class's position among those that were chosen, if some of those have no rows."""
    terms: Terms = ()
    """A formula's terms. Without them, each input is a term."""

    @property
    def groups(self) -> Classes:
        """The label's values for class 0, class 1 and so on."""
        return self.classes or (self.negative, self.positive)

    @property
    def outputs(self) -> int:
        """How many scores a row has: one for each of several classes, but one for two."""
        return len(self.classes) or 1

    @cached_property
    def has_words(self) -> bool:
        return any(feature.words is not None for feature in self.features)

    @property
    def is_word(self) -> Mask:
        """For each input, whether it stands for a word."""
        kinds = np.array([feature.words is not None for feature in self.features], dtype=bool)
        return np.repeat(kinds, [len(feature.input_names) for feature in self.features])

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return tuple(name for feature in self.features for name in feature.input_names)

    @cached_property
    def owners(self) -> tuple[Feature, ...]:
        """Each input's feature."""
        return tuple(feature for feature in self.features for _ in feature.input_names)

    @cached_property
    def numeric(self) -> tuple[int, ...]:
        """The positions of the inputs that are numbers rather than 0/1 marks."""
        return tuple(position for position, owner in enumerate(self.owners) if owner.is_number)

    def check(self) -> None:
        """Refuses one from a file that contradicts itself."""
        names = [feature.name for feature in self.features]
        expect(len(set(names)) == len(names), "Two features have the same name.")
        classes = [value for group in self.groups for value in group]
        count = len(self.groups)
        fits = len(self.class_names or self.groups) == len(self.places or self.groups) == count
        expect(
            fits and len(self.classes) in (0, *range(3, MAX_CLASSES + 1)),
            "The classes are not sound.",
        )
        expect(len(set(classes)) == len(classes), "A value is listed twice among the classes.")
        self.check_terms()
        for name, levels, fill, words in map(
            attrgetter("name", "levels", "fill", "words"), self.features
        ):
            sound = words is None or (levels is fill is None and len({*words}) == len(words))
            expect(sound, "The words of “{name}” are not sound.", name=name)
            expect(len(set(levels or ())) == len(levels or ()), "A level is listed twice.")
            fits = fill is None or (isinstance(fill, float) if levels is None else fill in levels)
            expect(fits, "The value that fills the gaps of “{name}” does not fit it.", name=name)

    def check_terms(self) -> None:
        if not self.terms:
            return
        expect(not self.has_words, "A model with words cannot have interactions or transforms.")
        is_number = {feature.name: feature.is_number for feature in self.features}
        sound = all(self.terms) and {*columns_in(self.terms)} == is_number.keys()
        expect(sound, "The formula and the features disagree.")
        for variable in {one for term in self.terms for one in term}:
            expression = expression_of(variable)
            for name in expression.columns if expression.operator != "column" else ():
                text = "{variable} needs numbers, but “{name}” is a category."
                expect(is_number[name], text, variable=variable, name=name)

    def class_name(self, label: int) -> str:
        if self.class_names:
            return self.class_names[label]
        return ", ".join(self.groups[label])

    def place(self, label: int) -> int:
        """The class's position among the chosen ones, which gives its colour and its shape."""
        return self.places[label] if self.places else label


@dataclass(frozen=True, eq=False)
class Rows:
    x: Inputs
    """Rows × inputs, in the data's own units and stored by row. With words it is sparse."""
    y: Floats
    """Each row's class: 0, 1 and so on."""
    source: Ints
    """Each row's position in the table that it came from, ascending.

    With trials, the successes and the failures of one table row are two rows here.
    """
    counts: Floats | None = None
    """The cases that each row stands for, which is at least 1. Without it, each row is one."""
    filled: Mapping[str, Mask] = field(default_factory=dict)
    """For each feature that had gaps, the rows in which they were filled."""

    def __len__(self) -> int:
        return len(self.y)

    @property
    def cases(self) -> int:
        return len(self) if self.counts is None else int(self.counts.sum())

    def take(self, rows: Ints | Mask | slice) -> "Rows":
        counts = None if self.counts is None else self.counts[rows].copy()
        x = self.x[rows].copy() if isinstance(rows, slice) else self.x[rows]
        filled = {name: gaps[rows] for name, gaps in self.filled.items()}
        return Rows(x, self.y[rows].copy(), self.source[rows], counts, filled)

    def mean(self, values: Floats) -> Any:
        """Over the cases, of something that has a first axis by row."""
        return np.average(values, axis=0, weights=self.counts)


@dataclass(frozen=True, eq=False)
class Dataset:
    coding: Coding
    train: Rows
    test: Rows | None = None
    notes: tuple[Message, ...] = ()
    """Sentences for the user about rows that were dropped or filled, and the like."""

    @property
    def is_sparse_by_choice(self) -> bool:
        """Whether its rows are sparse only for speed, and would also fit in a dense array."""
        coding = self.coding
        has_levels = is_sparse(self.train.x) and len(coding.numeric) < len(coding.input_names)
        return has_levels and not coding.has_words

    @property
    def edits_note(self) -> Message | None:
        """How the data differs from its file, if it does."""
        return next((note for note in self.notes if note.kind is Kind.EDITED), None)
