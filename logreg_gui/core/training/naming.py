"""Names for runs, made from the settings in which they differ."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.data.formula import plain
from logreg_gui.core.messages import Message, listed
from logreg_gui.core.model.settings import STARTS, Option
from logreg_gui.core.solvers.catalogue import SOLVERS
from logreg_gui.core.training.presets import PRESETS, preset_for
from logreg_gui.core.training.run import Run


class AutomaticName(str):
    """A name that is made again whenever the list of runs changes. Other names stay as they are."""

    origin: str
    """Its last words, which say where the run began if its settings do not."""

    def __new__(cls, text: str = "", origin: str = "") -> Self:
        name = super().__new__(cls, text)
        name.origin = origin
        return name


class TypedName(str):
    """A name that the user gave."""


class _Trait(NamedTuple):
    words: str
    is_default: bool


def named(runs: Sequence[Run]) -> tuple[Run, ...]:
    """The runs, with each automatic name saying how its run differs from the others."""
    codings = [run.segment.problem.data.coding for run in runs]
    traits = [*map(_traits, runs, _term_traits(codings), _level_traits(codings))]
    result = []
    for run, own in zip(runs, traits, strict=True):
        if isinstance(run.name, AutomaticName):
            text = ", ".join(filter(None, [*_differences(own, traits), run.name.origin]))
            text = text[0].upper() + text[1:] if text[0].isascii() else text  # not λ into Λ
            run = (
                run if text == run.name else replace(run, name=AutomaticName(text, run.name.origin))
            )
        result.append(run)
    return tuple(result)


_MAIN = ("solver", "terms", "degree", "l2", "l1", "firth")
"""These are named whenever they differ. Any other trait is named only to tell like runs apart."""


def _differences(own: dict[str, _Trait], everyone: list[dict[str, _Trait]]) -> list[str]:
    alike, found = everyone, []
    for key, trait in own.items():
        if any(other.get(key, trait) != trait for other in (everyone if key in _MAIN else alike)):
            found.append(trait)
            alike = [other for other in alike if other.get(key) == trait]
    if not found:
        return [t.words for key, t in own.items() if key in (*_MAIN, "rate") and not t.is_default]
    return [t.words for t in found if not t.is_default] or [t.words for t in found]


def _term_traits(codings: list[Coding]) -> list[_Trait]:
    """Each names the terms that only some runs have: its own, or those it lacks if fewer."""
    lists = [_terms(coding) for coding in codings]
    names = {key: name for terms in lists for key, name in terms.items()}
    names = {key: name for key, name in names.items() if not all(key in terms for terms in lists)}
    traits = []
    for terms in lists:
        has, lacks = ([n for k, n in names.items() if (k in terms) == own] for own in (True, False))
        is_without = not has or 0 < len(lacks) < len(has)
        text, shown = ("without {terms}", lacks) if is_without else ("with {terms}", has)
        traits.append(_Trait(Message(text, terms=listed(shown[:3], len(shown))), not names))
    return traits


def _terms(coding: Coding) -> dict[frozenset[str], str]:
    terms = [[*map(plain, term)] for term in coding.terms] or [[f.name] for f in coding.features]
    return {frozenset(term): ":".join(term) for term in terms}


def _level_traits(codings: list[Coding]) -> list[_Trait]:
    """These tell apart runs with other reference levels, or with numbers as a category."""
    lists = [[f"{f.name}={f.levels[0]}" for f in c.features if f.levels] for c in codings]
    own = (
        [one for one in levels if not all(one in others for others in lists)] for levels in lists
    )
    return [
        _Trait(Message("against {levels:list}", levels=levels) if levels else "as numbers", False)
        for levels in own
    ]


def _traits(run: Run, terms: _Trait, levels: _Trait) -> dict[str, _Trait]:
    model, settings = run.segment.problem.settings, run.segment.settings
    solver, preset = SOLVERS[settings.solver], preset_for(model, settings)
    traits = {
        "solver": _Trait(PRESETS[preset].title if preset else solver.title, False),
        "terms": terms,
        "degree": _Trait(f"degree {model.degree}", model.degree == 1),
        "l2": _Trait(f"λ = {model.l2:g}", not model.l2),
        "l1": _Trait(f"L1 λ = {model.l1:g}", not model.l1),
        "firth": _Trait("Firth" if model.firth else "no Firth", not model.firth),
        "levels": levels,
    }
    if not preset:  # whose title stands for all of these
        for option in solver.options:
            value = getattr(settings, option.name)
            traits[option.name] = _Trait(_words(option, value), value == option.default)
        start, limit = settings.init or solver.default_init, run.segment.limit
        traits["scale"] = _Trait("scaled" if model.scale else "unscaled", model.scale)
        traits["start"] = _Trait(f"start: {STARTS[start].lower()}", False)
        automatic = settings.steps is None and settings.epochs is None
        traits["limit"] = _Trait("automatic limit" if automatic else f"limit {limit:,}", automatic)
    return traits | {"seed": _Trait(f"seed {settings.seed}", False)}


def _words(option: Option, value: float | str | None) -> str:
    title = option.title.lower()
    if value is None:
        return f"automatic {title}"
    if isinstance(value, bool):
        return f"{title}: {'on' if value else 'off'}"
    if isinstance(value, str):
        return f"{title}: {(option.choices or {}).get(value, value).lower()}"
    return f"{title} {value:g}"
