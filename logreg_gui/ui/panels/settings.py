"""The solver's and the model's settings. Those that do not apply are hidden."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QSpinBox, QWidget

from logreg_gui.app.session import Session
from logreg_gui.core.limits import MAX_DEGREE
from logreg_gui.core.messages import Message
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.solvers.catalogue import SOLVERS
from logreg_gui.core.solvers.presets import PRESETS, preset_for
from logreg_gui.ui.panels.panel import Panel
from logreg_gui.ui.panels.playback import SpeedControl
from logreg_gui.ui.widgets.controls import Choice, Section, check_box, named
from logreg_gui.ui.widgets.layouts import column, holder
from logreg_gui.ui.widgets.number_field import NumberField

_STARTS = (("random", "Random"), ("zeros", "Zeros"), ("ones", "Ones"))
_SCHEDULES = (("decay", "Decaying"), ("constant", "Constant"), ("book", "Textbook"))
_SCHEDULE_TIP = (
    "Decaying: rate / (1 + step / 1000).\nTextbook: rate / (1 + epoch + update in it) + 0.001."
)


class SettingsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.editor.documentChanged, session.timeline.runsChanged)
        self._rows: dict[str, tuple[QFormLayout, QWidget]] = {}
        self._numbers: dict[str, NumberField] = {}
        self._in_epochs = False

        self._solver = Choice("solver", "Solver", "", self._choose_solver)
        self._solver.offer((name, kind.title) for name, kind in (SOLVERS | PRESETS).items())
        main = _form()
        main.addRow("Solver", self._solver)
        self._number(main, "rate", "Rate", "The size of each step. Empty means automatic")

        model = _form()
        self._degree = QSpinBox(minimum=1, maximum=MAX_DEGREE)
        self._degree.setKeyboardTracking(False)
        named(self._degree, "degree", "Degree", "Above 1, powers and products curve the boundary")
        self._degree.valueChanged.connect(lambda degree: self._set("Degree", degree=degree))
        model.addRow("Degree", self._degree)
        self._number(model, "l2", "L2 penalty", "λ: keeps the weights small")
        self._number(model, "l1", "L1 penalty", "λ: makes some weights exactly 0")
        self._scale = self._switch(
            model, "scale", "Scale the features", "To mean 0 and deviation 1"
        )

        more = _form()
        self._limit = self._field("steps", "Limit", "Training stops here at the latest")
        self._unit = Choice("limit_unit", "Unit of the limit", "", self._choose_unit)
        self._unit.offer([(False, "steps"), (True, "epochs")])
        more.addRow("Limit", column(self._limit, self._unit, spacing=3))
        self._init = self._choice(more, "init", "Start", "The weights at step 0").offer(_STARTS)
        self._number(more, "seed", "Seed", "Decides the random start and the order of the rows")
        self._schedule = self._choice(more, "schedule", "Schedule", _SCHEDULE_TIP).offer(_SCHEDULES)
        self._number(more, "batch_size", "Batch size", "The rows in each step")
        self._number(more, "momentum", "Momentum", "The share of the last move that is kept")
        self._shuffle = self._switch(
            more, "shuffle", "Shuffle each epoch", "Otherwise in file order"
        )
        self._summed = self._switch(
            more,
            "summed",
            "Sum the gradient",
            "The rate multiplies the sum over rows, not the mean",
        )

        self._model = Section(
            "model_section", "Model", "Curves, penalties and scaling", holder(model)
        )
        self._more = Section("advanced_section", "Advanced", "Limit, start and seed", holder(more))
        self.setLayout(
            column(main, SpeedControl(session), self._model, self._more, None, spacing=8)
        )

    def refresh(self) -> None:
        document = self.session.editor.document
        model, solver, kind = document.model, document.solver, SOLVERS[document.solver.solver]
        self._solver.show_value(preset_for(model, solver) or solver.solver)
        self._solver.setToolTip(kind.summary)
        self._in_epochs = solver.steps is None and (solver.epochs is not None or self._in_epochs)
        for name, field in self._numbers.items():
            field.show_value(getattr(model if hasattr(model, name) else solver, name))
        self._limit.show_value(solver.epochs if self._in_epochs else solver.steps)
        self._unit.show_value(self._in_epochs)
        self._unit.setVisible(kind.stochastic or self._in_epochs)
        self._degree.blockSignals(True)
        self._degree.setValue(model.degree)
        self._degree.blockSignals(False)
        self._init.show_value(solver.init or kind.default_init)
        self._schedule.show_value(solver.schedule)
        self._scale.setChecked(model.scale)
        self._shuffle.setChecked(solver.shuffle)
        self._summed.setChecked(solver.summed)
        optional = {name for other in SOLVERS.values() for name in other.settings}
        for name, (form, widget) in self._rows.items():
            applies = name in kind.settings or name not in optional
            form.setRowVisible(
                widget, kind.supports_l1 or model.l1 > 0 if name == "l1" else applies
            )
        self._show_automatic_values()
        self._model.summarise(_model_summary(model))
        self._more.summarise(_solver_summary(solver))

    def _show_automatic_values(self) -> None:
        run = self.session.timeline.run
        segment = run.segment if run and self.session.trainer.matches(run) else None
        rate = segment and segment.solver.rate
        self._numbers["rate"].setPlaceholderText(f"Auto ({rate:.3g})" if rate else "Auto")
        known = segment and not self._in_epochs
        self._limit.setPlaceholderText(f"Auto ({segment.limit:,})" if segment and known else "Auto")

    def _set(self, title: str, **changes: Any) -> None:
        editor = self.session.editor
        document = editor.document
        if hasattr(document.model, next(iter(changes))):
            document = replace(document, model=replace(document.model, **changes))
        else:
            document = replace(document, solver=replace(document.solver, **changes))
        editor.change(f"Change {title}", document)

    def _enter(self, name: str, title: str, value: float | None) -> None:
        if name == "steps":
            steps, epochs = (None, value) if self._in_epochs else (value, None)
            self._set(title, steps=steps, epochs=epochs)
            return
        defaults = ModelSettings() if hasattr(ModelSettings, name) else SolverSettings()
        self._set(title, **{name: getattr(defaults, name) if value is None else value})

    def _choose_unit(self, in_epochs: bool) -> None:
        solver = self.session.editor.document.solver
        limit = solver.epochs if self._in_epochs else solver.steps
        self._in_epochs = in_epochs
        self._enter("steps", "Limit", limit)

    def _choose_solver(self, name: str) -> None:
        editor = self.session.editor
        model, old = editor.document.model, editor.document.solver
        if name in PRESETS:
            model = replace(model, scale=PRESETS[name].scale)
            solver = replace(PRESETS[name].solver, seed=old.seed)
        elif preset_for(model, old):
            model, solver = replace(model, scale=True), SolverSettings(name, seed=old.seed)
        elif name != old.solver:
            # A rate or a limit that suits one solver does not suit another.
            solver = SolverSettings(name, init=old.init, seed=old.seed)
        else:
            return
        self._in_epochs = False
        editor.change("Change Solver", replace(editor.document, model=model, solver=solver))

    def _field(self, name: str, title: str, tip: str) -> NumberField:
        field = NumberField(name, title, tip, lambda value: self._enter(name, title, value))
        field.refused.connect(self.session.notices.post)
        return field

    def _number(self, form: QFormLayout, name: str, title: str, tip: str) -> None:
        self._numbers[name] = self._field(name, title, tip)
        form.addRow(title, self._numbers[name])
        self._rows[name] = form, self._numbers[name]

    def _choice(self, form: QFormLayout, name: str, title: str, tip: str) -> Choice:
        choice = Choice(name, title, tip, lambda value: self._set(title, **{name: value}))
        form.addRow(title, choice)
        self._rows[name] = form, choice
        return choice

    def _switch(self, form: QFormLayout, name: str, title: str, tip: str) -> QCheckBox:
        switch = check_box(name, title, tip, lambda on: self._set(f"“{title}”", **{name: on}))
        form.addRow(switch)
        self._rows[name] = form, switch
        return switch


def _form() -> QFormLayout:
    form = QFormLayout(verticalSpacing=6, horizontalSpacing=8)
    form.setContentsMargins(0, 0, 0, 0)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return form


def _model_summary(model: ModelSettings) -> str:
    parts = (
        model.degree > 1 and f"degree {model.degree}",
        model.l2 and f"L2 {model.l2:g}",
        model.l1 and f"L1 {model.l1:g}",
        not model.scale and "unscaled",
    )
    return ", ".join(part for part in parts if part)


def _solver_summary(solver: SolverSettings) -> str:
    uses = SOLVERS[solver.solver].settings
    parts = (
        solver.steps is not None and Message("{steps:# step|# steps}", steps=solver.steps),
        solver.steps is None
        and solver.epochs is not None
        and Message("{epochs:# epoch|# epochs}", epochs=solver.epochs),
        solver.init and f"from {solver.init}",
        solver.seed and f"seed {solver.seed}",
        "summed" in uses and solver.summed and "summed gradient",
        "shuffle" in uses and not solver.shuffle and "in order",
        "schedule" in uses and solver.schedule != "decay" and f"{solver.schedule} rate",
    )
    return ", ".join(part for part in parts if part)
