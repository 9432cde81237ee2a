"""Frames of the canvas and of the whole window, on 100 points."""

import json
import os
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np

from logreg_gui.app.formula_edits import with_formula
from logreg_gui.app.tables.samples import SAMPLES
from logreg_gui.app.training.player import FLAT_OUT
from logreg_gui.core.data.table import points_table
from logreg_gui.core.document import points_document
from logreg_gui.core.model.model import sigmoid
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.training.history import History
from logreg_gui.ui.pages import RESULT_TITLES
from logreg_gui.ui.tab_widget import TABS
from tests.benchmarks.measuring import correlated, duration, faster, within
from tests.benchmarks.windows import painted, training_frames, window_with
from tests.driver import wait_until

X, Y = correlated(100, 2)
ENDLESS = SolverSettings("gd", rate=1e-7, steps=10**12)
RELEASED_FRAME = 4.8e-3


def against_peers(ui):
    from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
    from matplotlib.figure import Figure

    from logreg_gui.app.session import Session
    from logreg_gui.ui.canvas.canvas import Canvas

    ui.train()
    run, size, extent = ui.frame.run, ui.canvas.size(), ui.canvas.extent
    alone = Session()
    alone.editor.load(ui.session.editor.document, prepared=ui.session.editor.prepared)
    alone.trainer.restore(History((run,), run.number))
    ours = Canvas(alone)
    theirs = FigureCanvasQTAgg(Figure())
    axes = theirs.figure.add_subplot(xlabel="x1", ylabel="x2")
    xs, ys = np.linspace(*extent[:2], 128), np.linspace(*extent[2:], 128)
    image = axes.imshow(
        np.zeros((128, 128)), "RdBu", aspect="auto", interpolation="bilinear", vmin=0, vmax=1,
        origin="lower", extent=extent,
    )  # fmt: skip
    for label, marker in enumerate("o^"):
        axes.plot(*X[label == Y].T, marker)
    (line,) = axes.plot([], [], "k")
    for widget in (ours, theirs):
        widget.resize(size)
        widget.show()

    def draw_theirs(step):
        model = run.frame(step).model
        b, (w1, w2) = model.intercept, model.weights
        image.set_data(sigmoid(b + w1 * xs + w2 * ys[:, None]))
        line.set_data(xs[[0, -1]], -(b + w1 * xs[[0, -1]]) / w2)
        theirs.draw()

    times = [], []
    for _ in range(6):
        for taken, draw in zip(times, (alone.timeline.seek, draw_theirs), strict=True):
            taken += [painted(lambda s=step, draw=draw: draw(s)) for step in range(1, 21)]
    faster("canvas frame", median(times[0]), median(times[1]), "matplotlib", 10)
    theirs.close()
    against_orange(alone.timeline, size)
    ours.close()
    alone.shut_down()


def against_orange(timeline, size):
    """Each computes a step and draws it, in a plot of the same size."""
    if not (python := os.environ.get("ORANGE_PYTHON")):
        print("Orange is skipped: set ORANGE_PYTHON to a Python with orange3-educational and PyQt5")
        return

    def step():
        timeline.run.segment.replay(timeline.frame.record, timeline.step + 1)
        timeline.seek(timeline.step + 1)

    command, ours, theirs = (python, Path(__file__).with_name("orange_steps.py")), [], []
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        print(json.dumps([X.tolist(), Y.tolist(), size.toTuple()]), file=peer.stdin)
        for _ in range(6):
            print(file=peer.stdin, flush=True)
            theirs += json.loads(peer.stdout.readline())
            timeline.seek(0)
            ours += [painted(step) for _ in range(20)]
    faster("canvas step", median(ours), median(theirs), "Orange", 1)


def while_training(ui, what):
    """The first 300 frames of a run, when its curves and axes change most."""
    clock, processor = training_frames(ui, 300, busy=True)
    busy, idle = (training_frames(ui, 40, busy)[0] for busy in (True, False))
    within(f"{what}: median", median(clock), RELEASED_FRAME, "Weights, as released", 2)
    for name, times in (("99%", clock), ("99%, processor", processor)):
        within(f"{what}: {name}", np.quantile(times, 0.99), median(times), "its median", 2)
    within(f"{what}: later", median(busy), median(idle), "worker waiting", 1.5)


def views():
    """Each view's name, its document and its settings."""
    points = points_document(points_table(X, Y))
    for tab in TABS:
        if tab != "check":  # it shows a finished loop
            yield tab, points, {"tab": tab}
    yield "bowl", points, {"tab": "three_d", "bowl": True}
    for result in RESULT_TITLES:
        yield result, points, {"page": "results", "result": result}
    yield "data", points, {"page": "data"}
    yield "degree 6", replace(points, model=ModelSettings(degree=6)), {}
    yield "formula", with_formula(points, points_table(X, Y), "x3 ~ x1*x2 + I(x1^2)"), {}
    for name in ("iris", "digits", "messages"):
        yield name, SAMPLES[name].build(), {}


@contextmanager
def training_in(document, view):
    with window_with(X, Y) as ui:
        ui.session.editor.load(replace(document, solver=ENDLESS), "points")
        ui.session.view_state.update(speed=FLAT_OUT, **view)
        ui.settle()
        ui.session.trainer.toggle()
        ui.session.view_state.update(**{"page": "train"} | view)
        wait_until(lambda: ui.frame and ui.frame.step and ui.session.analysis.optimum)
        yield ui


def scrubbing(ui):
    ui.session.trainer.pause()
    ui.menu("tab_weights")
    last = ui.frame.run.last_step
    assert last > 1_000_000
    rng, seek = np.random.default_rng(0), ui.session.trainer.seek
    far, near = (
        [painted(lambda s=int(s): seek(s)) for s in rng.integers(end, size=200)]
        for end in (last, 1000)
    )
    what = f"scrub {last / 1e6:.0f} million steps (99%: {duration(np.quantile(far, 0.99))})"
    within(what, median(far), median(near), "its first 1,000 steps", 1.5)


def run():
    with window_with(X, Y) as ui:
        against_peers(ui)
    for what, document, view in views():
        with training_in(document, view) as ui:
            while_training(ui, what)
            if what == "weights":
                scrubbing(ui)
