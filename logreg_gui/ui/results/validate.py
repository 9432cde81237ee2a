"""Choosing a penalty or a degree by how well each value predicts rows that were held out."""

import numpy as np

from logreg_gui.app.session import Session
from logreg_gui.app.validator import SETTINGS, Validator
from logreg_gui.core.messages import Message, joined
from logreg_gui.ui.panels.panel import Tab
from logreg_gui.ui.plots.validation_plots import (
    LossPlot,
    PathsPlot,
    PickedPlot,
    value_text,
    weight_name,
)
from logreg_gui.ui.text import brief
from logreg_gui.ui.widgets.controls import Choice, Label, LiveLabel, button
from logreg_gui.ui.widgets.grid import Grid
from logreg_gui.ui.widgets.layouts import column, holder, row

_FOLDS = 2, 3, 5, 10, 20
_MOST_WEIGHTS = 500
_WILD = Message(
    "With no penalty, a high degree can be very sure and wrong. A small L2 penalty may change "
    "which degree is best."
)


class ValidateTab(Tab):
    name, title, order = "validate", "Validate", 4
    tip = "Choose a penalty or a degree by cross-validation"
    needs_run = False

    def __init__(self, session: Session) -> None:
        self._validator = validator = Validator.of(session)
        super().__init__(session, validator.changed, session.view_state.viewChanged)
        update = session.view_state.update
        self._setting = Choice(
            "validated",
            "Setting",
            "The setting to try at many values",
            lambda name: update(validated=name, validated_value=None),
        )
        self._setting.setMinimumContentsLength(12)
        tip = "The training rows are cut into this many parts, and each is held out in turn"
        self._folds = Choice("folds", "Folds", tip, lambda folds: update(folds=folds))
        tip = "Start the cross-validation again"
        self._again = button("validate_again", "Validate", tip, lambda: validator.refresh(True))
        self._hint = LiveLabel(role="muted")
        choices = Label("Choose"), self._setting, Label("Folds"), self._folds
        controls = row(*choices, self._again, (self._hint, 1), spacing=8)
        self._heading, self._figures = LiveLabel(role="heading"), Label(role="muted", wrap=True)
        self._heading.setObjectName("picked_value")
        self._figures.setObjectName("picked_figures")
        self._picture = PickedPlot(session)
        self._weights = Grid("picked_weights", "The picked model's weights, strongest first")
        self._weights.setMinimumHeight(50)
        self._use = button("use_value", "", "Set this value and train", validator.use, "onward")
        tip = "Pick the value with the lowest held-out loss"
        self._best = button("pick_best", "Best", tip, lambda: update(validated_value=None))
        parts = self._heading, self._figures, (self._picture, 3), (self._weights, 2)
        self._side = holder(column(*parts, row((self._use, 1), self._best)))
        plots = row((LossPlot(session), 1), (PathsPlot(session), 1))
        self.setLayout(
            row((column(controls, (plots, 1)), 14), (self._side, 5), spacing=12, margin=8)
        )

    def refresh(self) -> None:
        validator, folds = self._validator, self.session.view_state.view.folds
        path, picked = validator.path, validator.picked
        self._setting.offer((name, SETTINGS[name]) for name in validator.choosable)
        self._setting.show_value(validator.setting)
        self._folds.offer((count, str(count)) for count in sorted({*_FOLDS, folds}))
        self._folds.show_value(folds)
        self._again.setVisible(validator.was_cancelled)
        self._side.setVisible(bool(path))
        self._hint.setText(Message("Drag along a curve to see that model.") if path else "")
        if not path:
            return
        model, value = path.models[picked], value_text(path, picked)
        self._heading.setText(
            Message("{value}, the best", value=value) if picked == path.best else value
        )
        self._use.setText(Message("Use {value}", value=value))
        self._use.setAccessibleName(self._use.text())
        self._best.setVisible(picked != path.best)
        lines = (
            Message(
                "Held-out loss {loss} ± {error}",
                loss=brief(path.losses[picked]),
                error=brief(path.errors[picked], 2),
            ),
            Message("Training loss {loss}", loss=brief(path.training_losses[picked])),
            Message(
                "{used:,} of {count:,} weights are not 0",
                used=np.count_nonzero(model.weights),
                count=model.weights.size,
            ),
        )
        is_wild = path.setting == "degree" and not path.settings[picked].penalised
        is_wild &= bool(path.losses.max() > 2 * path.training_losses[0])
        self._figures.setText(joined(*lines, _WILD if is_wild else None, separator="\n"))
        self._picture.setVisible(len(model.coding.numeric) == len(model.coding.input_names) == 2)
        weights = model.weights.ravel()
        order = np.argsort(-np.abs(model.weights * path.spreads[picked]).ravel())[:_MOST_WEIGHTS]

        def cell(line: int, place: int) -> str:
            return brief(weights[order[line]]) if place else weight_name(model, int(order[line]))

        if self._weights.fill(("Term", "Weight"), len(order), cell):
            self._weights.set_widths((0, 10), stretch=0)
