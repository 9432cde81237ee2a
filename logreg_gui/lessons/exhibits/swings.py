"""How the order of the rows and the rate's schedule make the weights swing."""

from dataclasses import replace

import numpy as np

from logreg_gui.app.prepared import PreparedData
from logreg_gui.app.tables.samples import SAMPLES
from logreg_gui.app.training.plans import RunPlan
from logreg_gui.core.arrays import Floats
from logreg_gui.core.training.history import History
from logreg_gui.core.training.presets import PRESETS
from logreg_gui.core.training.run import Run
from logreg_gui.geometry import curves
from logreg_gui.lessons.controls import Options
from logreg_gui.lessons.data import UNSCALED
from logreg_gui.lessons.exhibit import Exhibit, Finding, framed, stacked
from logreg_gui.lessons.numbers import fixed, number
from logreg_gui.lessons.plots import LessonPlot, guide
from logreg_gui.lessons.theory import repetition
from logreg_gui.ui.plots.sketch import Sketch, Stroke
from logreg_gui.ui.plots.weights_plot import WeightsPlot

_IMPROVED = PRESETS["book-improved-sgd"].solver
_FIXED = replace(PRESETS["book-sgd"].solver, epochs=_IMPROVED.epochs)
_SCHEDULES = {
    "fixed": ("Fixed order", _FIXED),
    "shuffled": ("Random order", replace(_FIXED, shuffle=True)),
    "decaying": ("Random + decay", replace(_FIXED, shuffle=True, schedule="decay")),
    "improved": ("Textbook improved", _IMPROVED),
}
_WATCHED = 2
"""The position of the weight that swings most."""
_LAST_EPOCHS = 5


def _runs(prepared: PreparedData) -> dict[str, Run]:
    runs: dict[str, Run] = {}
    for name, (title, settings) in _SCHEDULES.items():
        runs[name] = RunPlan(title, UNSCALED, settings).build(prepared)
        runs[name].segment.finish()
    return runs


def _at_the_end(run: Run, series: curves.Series) -> Floats:
    return series(run.segment)[-_LAST_EPOCHS * run.segment.solver.steps_per_epoch - 1 :]


def _watched(run: Run) -> Floats:
    return _at_the_end(run, curves.parameter(_WATCHED))


def _last_rate(run: Run) -> float:
    before, after = (run.recorded_frame(run.last_step - back).record for back in (1, 0))
    return run.segment.solver.explain(before[:-1], after[:-1]).rate or 0


class SwingsExhibit(Exhibit):
    def build(self) -> None:
        session = self.session
        session.editor.load(SAMPLES["testset"].build())
        prepared = session.editor.prepared
        session.view_state.update(by_epoch=True, log_steps=False)
        self._runs: dict[str, Run] = {}
        self._choice = "fixed"
        self._plot = LessonPlot("close_up", ("epoch", "weight"), self._draw)
        self._plot.x_axis.whole = True
        whole = WeightsPlot(session, legend=False)
        whole.choose([_WATCHED])
        self.arrange(
            stacked(
                framed("The weight of x2, over the whole run", whole),
                framed(f"The last {_LAST_EPOCHS} epochs, close up", self._plot),
            ),
            Options({name: title for name, (title, _) in _SCHEDULES.items()}, self._choose),
        )
        session.jobs.start(self, lambda: _runs(prepared), self._take)

    def finding(self) -> Finding | None:
        if not self._runs:
            return None
        run, plain = self._runs[self._choice], self._runs["fixed"]
        return self._choice, {
            "swing": fixed(np.ptp(_watched(run))),
            "plain_swing": fixed(np.ptp(_watched(plain))),
            "repetition": fixed(repetition(_watched(run), run.segment.solver.steps_per_epoch), 2),
            "rate": number(_last_rate(run), 2),
            "plain_rate": number(_last_rate(plain), 2),
            "cost": fixed(_at_the_end(run, curves.costs).mean()),
            "plain_cost": fixed(_at_the_end(plain, curves.costs).mean()),
        }

    def _take(self, runs: dict[str, Run]) -> None:
        self._runs = runs
        self._choose(self._choice)

    def _choose(self, name: str) -> None:
        self._choice = name
        if run := self._runs.get(name):
            self.session.trainer.restore(History((run,), run.number, step=run.last_step))
            # One scale for all four, so that their swings can be compared by eye.
            half = 0.55 * max(float(np.ptp(_watched(other))) for other in self._runs.values())
            middle = float(_watched(run).min() + _watched(run).max()) / 2
            end = run.last_step / run.segment.solver.steps_per_epoch
            self._plot.set_extent((end - _LAST_EPOCHS, end + 0.05, middle - half, middle + half))
            self._plot.redraw()
            self.changed.emit()

    def _draw(self, sketch: Sketch) -> None:
        if run := self._runs.get(self._choice):
            first, last = sketch.extent[0], sketch.extent[0] + _LAST_EPOCHS
            for epoch in np.arange(first, last) + 1:
                sketch.vertical(float(epoch), guide(sketch.theme))
            weights, stroke = _watched(run), Stroke(sketch.theme.series_colour(0), 1.8)
            sketch.line(np.linspace(first, last, len(weights)), weights, stroke)
