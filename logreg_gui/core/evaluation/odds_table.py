"""A model's odds ratios as a paper prints them: grouped by term, with the reference levels."""

import html
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.table import spreadsheet_text
from logreg_gui.core.evaluation.likelihood import RatioTest
from logreg_gui.core.evaluation.statistics import Coefficient, tab_separated
from logreg_gui.core.messages import Message
from logreg_gui.core.model.model import Model
from logreg_gui.core.model.terms import INTERCEPT

MOST_WORDS = 30
"""Of one column, for one class."""


class Line(NamedTuple):
    label: str
    name: str
    """What it is called away from its heading, such as "race=2" for the label "2"."""
    depth: int
    cell: int | None = None
    """Its weight's position in `OddsTable.weights`. A heading and a reference level have none."""
    is_reference: bool = False
    part: str | None = None
    """The column or formula term that begins on this line."""


@dataclass(frozen=True, eq=False)
class OddsTable:
    """Several classes are each compared with the first."""

    model: Model
    spread: Floats | None = None
    """The terms' deviations, to sort the terms by influence."""
    coefficients: Sequence[Coefficient] = ()
    """One for each of `weights`, or none where the statistics are not valid."""
    is_profile: bool = False
    tests: Mapping[str, RatioTest] = field(default_factory=dict)
    with_weights: bool = False

    @cached_property
    def weights(self) -> Floats:
        """Each compared class's intercept and weights, end to end."""
        table = self.model.table
        with np.errstate(all="ignore"):
            return np.ravel(table[1:] - table[0] if self.model.coding.classes else table)

    @cached_property
    def influences(self) -> Floats:
        width = self.model.table.shape[1]
        spread = 1 if self.spread is None else np.append(0, self.spread)
        with np.errstate(all="ignore"):
            return np.ravel(np.abs(self.weights.reshape(-1, width)) * spread)

    @cached_property
    def lines(self) -> list[Line]:
        coding, lines = self.model.coding, []
        depth = int(bool(coding.classes))
        for k, first in enumerate(range(0, len(self.weights), self.model.table.shape[1]), start=1):
            if depth:
                names = {"one": coding.class_name(k), "other": coding.class_name(0)}
                title = Message("{one} against {other}", **names)
                lines.append(Line(title, title, 0))
            lines += [line for group in self._groups(first + 1, depth) for line in group]
            lines.append(Line(Message("intercept (odds)"), INTERCEPT, depth, first))
        return lines

    @cached_property
    def headings(self) -> dict[str, str]:
        """The columns after the terms' names, by key."""
        has_errors, ratio = bool(self.coefficients), Message("Odds ratio")
        if has_errors:
            kind = "Odds ratio (95% profile CI)" if self.is_profile else "Odds ratio (95% CI)"
            ratio = Message(kind)
        columns = (
            ("ratio", ratio, True),
            ("p", Message("Wald p") if self.is_profile or self.tests else "p", has_errors),
            ("test", Message("Likelihood-ratio test"), bool(self.tests)),
            ("estimate", Message("Weight"), self.with_weights),
            ("standard_error", Message("Std. error"), self.with_weights and has_errors),
            ("z", "z", self.with_weights and has_errors),
            ("influence", Message("Influence"), self.spread is not None),
        )
        return {key: title for key, title, applies in columns if applies}

    def coefficient(self, cell: int) -> Coefficient:
        weight = float(self.weights[cell])
        return self.coefficients[cell] if self.coefficients else Coefficient("", weight)

    def is_undetermined(self, cell: int) -> bool:
        return bool(self.coefficients) and self.coefficients[cell].standard_error is None

    def is_intercept(self, cell: int) -> bool:
        return not cell % self.model.table.shape[1]

    def cells(self, line: Line) -> list[str]:
        """One for each of `headings`."""
        texts: dict[str, str] = {}
        if test := self.tests.get(line.part or ""):
            p = p_text(test.p) if test.p < 0.001 else f"= {p_text(test.p)}"
            texts["test"] = f"χ²({test.df}) = {test.chi2:,.2f}, p {p}"
        if line.is_reference:
            texts["ratio"] = Message("1 (reference)")
        elif line.cell is not None and self.is_undetermined(line.cell):
            texts["ratio"] = Message("not determined")
        elif line.cell is not None:
            one = self.coefficient(line.cell)
            numbers = {**vars(one), "influence": self.influences[line.cell] or None}
            for key in {"estimate", "standard_error", "z", "influence"} & {*self.headings}:
                value, digits = numbers[key], 3 if key in ("z", "influence") else 4
                texts[key] = "" if value is None else f"{value:.{digits}g}".replace("-", "−")
            texts |= {"ratio": ratio_text(one), "p": "" if one.p is None else p_text(one.p)}
        return [texts.get(key, "") for key in self.headings]

    def as_text(self, notes: Sequence[str]) -> str:
        """With whole names, since a spreadsheet would read a level such as 1-2 as a date."""
        rows = [(line.name, *self.cells(line)) for line in self.lines]
        head = Message("Term"), *self.headings.values()
        return tab_separated([head, *rows, (), *((note,) for note in notes)])

    def as_html(self, notes: Sequence[str]) -> str:
        """For a word processor. A spreadsheet may take it too, so every cell is marked as text."""

        def row(tag: str, texts: Sequence[str], depth: int = 0, style: str = "") -> str:
            cells = (
                f'<{tag} sdnum="1033;0;@" style="mso-number-format:\'\\@\';text-align:left;{style}'
                f'padding:2pt 8pt 2pt {4 + 12 * depth * (not i)}pt">{_escaped(text)}</{tag}>'
                for i, text in enumerate(texts)
            )
            return f"<tr>{''.join(cells)}</tr>"

        rule = "border-top:1pt solid;border-bottom:1pt solid;"
        rows = [row("th", [Message("Term"), *self.headings.values()], style=rule)]
        rows += [row("td", [line.label, *self.cells(line)], line.depth) for line in self.lines]
        below = "".join(f"<p>{_escaped(note)}</p>" for note in notes)
        table = f'<table style="border-collapse:collapse">{"".join(rows)}</table>'
        return f'<meta charset="utf-8">{table}{below}'

    def _groups(self, first: int, depth: int) -> list[list[Line]]:
        """The lines of each column or formula term, for the class whose weights start here."""
        basis, groups = self.model.basis, []
        features = {feature.name: feature for feature in basis.coding.features}
        for part in basis.parts:
            feature, title, references = features.get(part.name), part.name, []
            prefix = ""
            if feature and feature.words is not None:
                start, count = first + part.terms[0], len(part.terms)
                sizes, prefix = self.influences[start : start + count], f"{part.name}~"
                strongest = start + np.argpartition(-sizes, min(MOST_WORDS, count - 1))[:MOST_WORDS]
                cells = strongest[np.argsort(-self.weights[strongest])].tolist()
                if count > MOST_WORDS:
                    text = "{name}: the strongest {shown} of {count:,} words"
                    title = Message(text, name=part.name, shown=MOST_WORDS, count=count)
            else:
                cells = [first + term for term in part.terms]
            if feature and feature.levels:
                prefix, level = f"{part.name}=", feature.levels[0]
                references = [Line(level, prefix + level, depth + 1, is_reference=True)]
            if self.spread is not None:
                cells.sort(key=lambda cell: -self.influences[cell])
            names = [basis.names[cell - first] for cell in cells]
            tested = part.name if first == 1 else None  # one test covers all the classes
            if len(cells) == 1 and not prefix:
                groups.append([Line(names[0], names[0], depth, cells[0], part=tested)])
            else:
                own = zip(names, cells, strict=True)
                lines = [Line(name.removeprefix(prefix), name, depth + 1, c) for name, c in own]
                groups.append([Line(title, title, depth, part=tested), *references, *lines])
        if self.spread is not None:
            groups.sort(key=lambda lines: -max(self.influences[one.cell or 0] for one in lines))
        return groups


def ratio_text(one: Coefficient) -> str:
    """Such as "3.57 (1.27 to 10.0)", with more decimals where three digits would say nothing."""
    weights = [one.estimate]
    if one.low is not None and one.high is not None:
        weights += [one.low, one.high]
    detail = min(max(map(abs, weights)), weights[-1] - weights[1] if weights[1:] else 1, 1)
    ratio, *ends = (_ratio(weight, detail) for weight in weights)
    return (
        Message("{ratio} ({low} to {high})", ratio=ratio, low=ends[0], high=ends[1])
        if ends
        else ratio
    )


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _ratio(weight: float, detail: float) -> str:
    """e to this power, with enough digits to show a difference of `detail` in the power."""
    if not math.isfinite(weight) or not weight:
        return "1" if weight == 0 else "∞" if weight > 0 else "0" if weight < 0 else "–"
    if abs(weight) > 700 or not detail > 1e-10:
        return f"exp({weight:.3g})".replace("-", "−")
    ratio = math.exp(weight)
    if not 1e-4 <= ratio < 1e6:
        return f"{ratio:.2e}".replace("-", "−")
    power = math.floor(math.log10(float(f"{ratio:.3g}")))
    decimals = max(2 - power, 1 - math.floor(math.log10(detail * ratio)), 0)
    # An end that only just excludes 1 must not read as 1.00.
    decimals += next((more for more in range(3) if round(ratio, decimals + more) != 1), 0)
    return f"{ratio:,.{decimals}f}"


def _escaped(text: str) -> str:
    """An invisible word joiner keeps a spreadsheet from running a formula."""
    return "\u2060" * (spreadsheet_text(text) != text) + html.escape(text)
