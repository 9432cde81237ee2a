"""Frames of the canvas and of the whole window, on 100 points."""

from statistics import median

import numpy as np

from logreg_gui.core.model.model import sigmoid
from logreg_gui.core.training.history import History
from logreg_gui.ui.tab_widget import TABS
from tests.benchmarks.measuring import correlated, duration, faster, within
from tests.benchmarks.windows import painted, start_an_endless_run, training_frames, window_with

X, Y = correlated(100, 2)


def against_matplotlib(ui):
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
    for widget in (ours, theirs):
        widget.close()
    alone.shut_down()


def while_training(ui, what):
    busy, idle = [], []
    for _ in range(4):
        busy += training_frames(ui, 50, busy=True)
        idle += training_frames(ui, 25, busy=False)
    what = f"{what} (99%: {duration(np.quantile(busy, 0.99))})"
    within(what, median(busy), median(idle), "worker waiting", 1.5)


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
        against_matplotlib(ui)
        ui.press("reset")
        start_an_endless_run(ui)
        for tab in TABS:
            ui.menu(f"tab_{tab}")
            while_training(ui, f"training, {tab} tab")
        scrubbing(ui)
    with window_with(X, Y) as ui:
        ui.find("degree").setValue(6)
        start_an_endless_run(ui)
        while_training(ui, "training, degree 6")
