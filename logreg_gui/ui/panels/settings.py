"""The solver's and the model's settings. Those that do not apply are hidden."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from logreg_gui.app.editor import allows_degree, allows_firth
from logreg_gui.app.session import Session
from logreg_gui.core.document import Document
from logreg_gui.core.limits import MAX_DEGREE
from logreg_gui.core.messages import Message
from logreg_gui.core.model.settings import (
    RATE,
    SOLVER_OPTIONS,
    STARTS,
    WATCHED,
    ModelSettings,
    SolverSettings,
)
from logreg_gui.core.solvers.catalogue import SOLVERS
from logreg_gui.core.training.presets import PRESETS, preset_for, with_usual_penalty
from logreg_gui.ui.panels.panel import Panel
from logreg_gui.ui.panels.playback import SpeedControl
from logreg_gui.ui.widgets.controls import Choice, Section, Slider, button, check_box, named
from logreg_gui.ui.widgets.fields import NumberField
from logreg_gui.ui.widgets.layouts import column, holder, row

_PENALTIES = (0.0, *(float(f"{m}e{power}") for power in range(-3, 3) for m in (1, 2, 5)), 1000.0)


class SettingsPanel(Panel):
    def __init__(self, session: Session) -> None:
        signals = session.editor.documentChanged, session.editor.preparedChanged
        super().__init__(session, *signals, session.timeline.runsChanged)
        self._rows: list[tuple[str, QFormLayout, QWidget, Callable[[Any], object]]] = []
        self._drag: object = None
        self._numbers: dict[str, NumberField] = {}
        self._in_epochs = False

        self._solver = Choice("solver", "Solver", "", self._choose_solver)
        self._solver.offer((name, kind.title) for name, kind in (SOLVERS | PRESETS).items())
        main = _form()
        main.addRow("Solver", self._solver)

        model = _form()
        self._degree = QSpinBox(minimum=1, maximum=MAX_DEGREE)
        self._degree.setKeyboardTracking(False)
        named(self._degree, "degree", "Degree", "Above 1, powers and products curve the boundary")
        self._degree.valueChanged.connect(lambda degree: self._set("Degree", degree=degree))
        model.addRow("Degree", self._degree)
        self._rows.append(("degree", model, self._degree, self._show_degree))
        self._slider(model, "degree", "Degree", range(1, MAX_DEGREE + 1))
        self._number(model, "l2", "L2 penalty", "λ: keeps the weights small")
        self._slider(model, "l2", "L2 penalty", _PENALTIES)
        self._number(model, "l1", "L1 penalty", "λ: makes some weights exactly 0")
        self._slider(model, "l1", "L1 penalty", _PENALTIES)
        tip = "A penalty that keeps the weights finite and less biased when there are few events"
        self._switch(model, "firth", "Firth's fit", tip)
        self._switch(model, "scale", "Scale the features", "To mean 0 and deviation 1")

        more = _form()
        self._limit = self._field("steps", "Limit", "Training stops here at the latest")
        self._unit = Choice("limit_unit", "Unit of the limit", "", self._choose_unit)
        self._unit.offer([(False, "steps"), (True, "epochs")])
        more.addRow("Limit", column(self._limit, self._unit, spacing=3))
        self._choice(more, "init", "Start", "The weights at step 0").offer(STARTS.items())
        self._number(more, "seed", "Seed", "Decides the random start and the order of the rows")
        for option in SOLVER_OPTIONS:
            entry = main if option is RATE else more, option.name, option.title, option.tip
            if option.choices:
                self._choice(*entry).offer(option.choices.items())
            else:
                (self._switch if isinstance(option.default, bool) else self._number)(*entry)

        self._model = Section(
            "model_section", "Model", "Curves, penalties and scaling", holder(model)
        )
        self._more = Section("advanced_section", "Advanced", "Limit, start and seed", holder(more))
        tip = "Put the solver, the model and the threshold back as they were at first"
        self._restore = button("restore_defaults", "Restore defaults", tip, self._reset, "link")
        parts = main, SpeedControl(session), self._model, self._more, row(self._restore, None)
        self.setLayout(column(*parts, None, spacing=8))

    def refresh(self) -> None:
        document = self.session.editor.document
        model, solver, kind = document.model, document.solver, SOLVERS[document.solver.solver]
        self._solver.show_value(preset_for(model, solver) or solver.solver)
        self._solver.setToolTip(kind.summary)
        self._in_epochs = solver.steps is None and (solver.epochs is not None or self._in_epochs)
        self._limit.show_value(solver.epochs if self._in_epochs else solver.steps)
        self._unit.show_value(self._in_epochs)
        self._unit.setVisible(kind.stochastic or self._in_epochs)
        values = asdict(model) | asdict(solver) | {"init": solver.init or kind.default_init}
        applies = {option.name: option in kind.options for option in SOLVER_OPTIONS}
        applies["l1"] = (kind.supports_l1 or model.l1 > 0) and not model.firth
        applies["l2"], applies["firth"] = not model.firth, allows_firth(document) or model.firth
        coding = self.session.editor.prepared.data.coding
        applies["degree"] = allows_degree(document) or model.degree > 1
        applies["scale"] = not (coding.has_words and all(f.words for f in coding.features))
        for name, form, widget, show in self._rows:
            show(values[name])
            form.setRowVisible(widget, applies.get(name, True))
        self._show_automatic_values()
        self._model.summarise(_model_summary(model))
        self._more.summarise(_solver_summary(solver))
        self._restore.setVisible(document != self._with_defaults(document))

    def _show_degree(self, degree: int) -> None:
        with QSignalBlocker(self._degree):
            self._degree.setValue(degree)

    def _with_defaults(self, document: Document) -> Document:
        model = with_usual_penalty(ModelSettings(), {}, self.session.editor.prepared.data.coding)
        return replace(document, model=model, solver=WATCHED, threshold=0.5)

    def _reset(self) -> None:
        editor = self.session.editor
        self._in_epochs = False
        editor.change("Restore Defaults", self._with_defaults(editor.document))

    def _slider(self, form: QFormLayout, name: str, title: str, notches: Sequence[float]) -> None:
        def moved(notch: int) -> None:
            self.session.trainer.pause()
            self._set(
                title, self._drag if slider.isSliderDown() else None, **{name: notches[notch]}
            )
            self.session.trainer.preview()

        def show(value: float) -> None:
            slider.show_value(min(bisect_left(notches, value), len(notches) - 1), len(notches) - 1)

        tip = "Drag it, and the boundary shows the best fit as you go"
        slider = Slider(f"{name}_slider", title, tip, moved)
        slider.setPageStep(1)
        slider.sliderPressed.connect(lambda: setattr(self, "_drag", object()))
        form.addRow(slider)
        self._rows.append((name, form, slider, show))

    def _show_automatic_values(self) -> None:
        run = self.session.timeline.run
        segment = run.segment if run and self.session.trainer.matches(run) else None
        rate = segment and segment.solver.rate
        self._numbers["rate"].setPlaceholderText(f"Auto ({rate:.3g})" if rate else "Auto")
        known = segment and not self._in_epochs
        self._limit.setPlaceholderText(f"Auto ({segment.limit:,})" if segment and known else "Auto")

    def _set(self, title: str, drag: object = None, /, **changes: Any) -> None:
        editor = self.session.editor
        document = editor.document
        if changes.get("firth"):  # it is a penalty of its own
            changes |= {"l2": 0.0, "l1": 0.0}
        if hasattr(document.model, next(iter(changes))):
            document = replace(document, model=replace(document.model, **changes))
        else:
            document = replace(document, solver=replace(document.solver, **changes))
        editor.change(f"Change {title}", document, drag)

    def _enter(self, name: str, title: str, value: float | None) -> None:
        if name == "steps":
            steps, epochs = (None, value) if self._in_epochs else (value, None)
            self._set(title, steps=steps, epochs=epochs)
            return
        model = self._with_defaults(self.session.editor.document).model
        defaults = model if hasattr(model, name) else SolverSettings()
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
            model, solver = replace(model, scale=True), replace(WATCHED, solver=name, seed=old.seed)
        elif name != old.solver:
            # A rate or a limit that suits one solver does not suit another.
            solver = SolverSettings(name, init=old.init or WATCHED.init, seed=old.seed)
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
        self._rows.append((name, form, self._numbers[name], self._numbers[name].show_value))

    def _choice(self, form: QFormLayout, name: str, title: str, tip: str) -> Choice:
        choice = Choice(name, title, tip, lambda value: self._set(title, **{name: value}))
        form.addRow(title, choice)
        self._rows.append((name, form, choice, choice.show_value))
        return choice

    def _switch(self, form: QFormLayout, name: str, title: str, tip: str) -> None:
        switch = check_box(name, title, tip, lambda on: self._set(f"“{title}”", **{name: on}))
        form.addRow(switch)
        self._rows.append((name, form, switch, switch.setChecked))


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
        model.firth and Message("Firth's fit"),
        not model.scale and "unscaled",
    )
    return ", ".join(part for part in parts if part)


def _solver_summary(solver: SolverSettings) -> str:
    limit = solver.epochs if solver.steps is None else solver.steps
    text = "{limit:# epoch|# epochs}" if solver.steps is None else "{limit:# step|# steps}"
    parts = [
        limit is not None and Message(text, limit=limit),
        solver.init not in (None, WATCHED.init) and f"from {solver.init}",
        solver.seed and f"seed {solver.seed}",
    ]
    for option in reversed(SOLVERS[solver.solver].options):
        if (value := getattr(solver, option.name)) != option.default:
            parts.append(Message(option.changed, value=value))
    return ", ".join(part for part in parts if part)
