"""A fit as the command line and Python ask for it: from options and a dataset to a summary."""

from collections.abc import Mapping
from typing import Any, TypeVar

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.evaluation.summary import Summary
from logreg_gui.core.evaluation.validation import (
    CHOOSABLE,
    choose,
    chosen_note,
    cross_validated_loss,
)
from logreg_gui.core.messages import Message
from logreg_gui.core.training.presets import resolve_options, with_usual_penalty
from logreg_gui.core.training.runner import fit_dataset

Kind = TypeVar("Kind", bound=Summary)


class FitRequest:
    """Making one refuses whatever can be refused without the data."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.automatic = [name for name in CHOOSABLE if str(options.get(name)) == "auto"]
        self._options = {**options, **dict.fromkeys(self.automatic, 1)}
        self._folds, self._profile = (self._options.pop(name, None) for name in ("cv", "profile"))
        self.model, self.solver, self.notes = resolve_options(self._options)

    def fit(
        self, data: Dataset, threshold: float, notes: tuple[Message, ...], kind: type[Kind]
    ) -> Kind:
        model, seed = with_usual_penalty(self.model, self._options, data.coding), self.solver.seed
        path, cv_loss, notes = None, None, self.notes + notes
        if self._folds is not None:
            cv_loss = cross_validated_loss(data, model, self._folds, seed, self.automatic)
        if self.automatic:
            path = choose(data, model, self.automatic, self._folds, seed)
            model, notes = path.settings[path.best], (*notes, chosen_note(path, self.automatic))
        summary = kind(fit_dataset(data, model, self.solver, threshold), notes)
        summary.cv_loss, summary.path, summary.wants_profile = cv_loss, path, bool(self._profile)
        summary.chosen = {name: getattr(model, name) for name in self.automatic}
        return summary
