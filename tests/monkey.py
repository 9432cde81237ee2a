"""A seeded random user of the window."""

import numpy as np
from PySide6.QtCore import QCoreApplication, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QSlider,
    QTableView,
    QWidget,
)

from logreg_gui.app.analysis import is_quick
from logreg_gui.core.arrays import dense
from logreg_gui.core.data.formula import quoted
from logreg_gui.core.model.model import log_losses
from logreg_gui.geometry.projection import ProjectionKind
from logreg_gui.ui.canvas.canvas import Canvas
from logreg_gui.ui.data_page.column_list import ColumnList
from logreg_gui.ui.data_page.formula import ColumnTools
from logreg_gui.ui.pages import RESULT_TITLES
from logreg_gui.ui.panels.footnote import Footnote
from logreg_gui.ui.panels.panel import Tab
from logreg_gui.ui.plots.chart import Chart
from logreg_gui.ui.plots.plot import Plot
from tests.driver import LEFT, MIDDLE, RIGHT, boundary_lines, wait_until
from tests.loops import FAULTY, descend, shuffled, with_ones
from tests.problems import overlapping

TEXTS = ("", "0", "1", "2", "3", "0.3", "7", "1e-4", "40", "1e9", "1e300", "-1", "x<y")
TERMS = ("{0}", "{0} * {1}", "log({0})", "C({1})", "{0} + I({0}^2)", "{0}:{1}", ". - {0}", "{0} +")
KEYS = (Qt.Key_Space, Qt.Key_Space, Qt.Key_Period, Qt.Key_Comma, Qt.Key_Delete, Qt.Key_Escape)
KEYS += (Qt.Key_0, Qt.Key_2, Qt.Key_7, Qt.Key_Left, Qt.Key_Right)
# These end the session, or take seconds each and have tests of their own.
SKIPPED = ("quit", "animation", "report", "generate", "digits")


class Monkey:
    def __init__(self, ui, folder, seed):
        self.ui, self.folder, self.rng = ui, folder, np.random.default_rng(seed)
        self.log = []
        x, y = overlapping(seed, rows=60, features=3)
        lines = [
            f"{a},{b},{'low' if c < 0 else 'x<y'},{k:.0f}"
            for (a, b, c), k in zip(x, y, strict=True)
        ]
        (folder / "mixed.csv").write_text("a,长 & b,=1+1,label\n" + "\n".join(lines), "utf-8")
        kinds = [f"{a},{'<b>xy'[int(c > 0) + int(b > 0)]}" for a, b, c in x]
        (folder / "kinds.csv").write_text("a,kind\n" + "\n".join(kinds))
        doses = [f"{k % 7},{'uvw'[k % 3]},{k * k % 9},{9 + k % 4}" for k in range(21)]
        (folder / "trials.csv").write_text("dose,group,ill,total\n" + "\n".join(doses))
        (folder / "broken.txt").write_text("1\t2\t0\n1\toops\n")
        np.savetxt(folder / "many.txt", np.column_stack(overlapping(seed, 9000, 2)), "%.5g")

    def act(self):
        """One action, and now and then a wait for everything to finish and a check."""
        if dialogs := self.ui.dialogs():
            self._answer(dialogs[-1])
        else:
            moves = (self._gesture, self._command, self._control, self._key, self._train)
            moves += (self._results, self._terms)
            shares = np.array([0.25, 0.2, 0.22, 0.08, 0.08, 0.05, 0.06])
            if self.ui.session.view_state.view.page == "results":  # or it would leave at once
                shares[5] = 1
            moves[self.rng.choice(len(moves), p=shares / shares.sum())]()
        QCoreApplication.processEvents()
        if self.rng.random() < 0.1:
            self.check()
        del self.log[:-30]

    def check(self):
        def idle():
            return all(plot.session.jobs.idle for plot in self._usable(Canvas, Chart))

        wait_until(idle)
        for session in (plot.session for plot in self._usable(Canvas, Chart)):
            # Large data is scored only now and then while it trains, and exactly once it pauses.
            if session.trainer.computing and not is_quick(session.timeline.frame):
                session.trainer.pause()
        wait_until(idle)
        for canvas in self._canvases():
            check_picture(canvas)
        for chart in self._usable(Chart):
            check_chart(chart)

    def _pick(self, options):
        return options[self.rng.integers(len(options))]

    def _usable(self, *kinds, within=None):
        found = (w for kind in kinds for w in (within or self.ui.window).findChildren(kind))
        return [w for w in found if w.isVisible() and w.isEnabled()]

    def _canvases(self):
        return self._usable(Canvas)

    def _place(self, widget):
        return QPoint(
            int(self.rng.random() * widget.width()), int(self.rng.random() * widget.height())
        )

    def _gesture(self):
        if not self._usable(Plot):
            self._control()
            return
        plot = self._pick(self._usable(Plot) + 3 * self._canvases())
        viewport, button = plot.viewport(), self._pick((LEFT, LEFT, LEFT, RIGHT, RIGHT, MIDDLE))
        places = [self._place(viewport) for _ in range(self._pick((1, 1, 1, 2, 3)))]
        self.log.append(("gesture", plot.objectName(), button, places))
        QTest.mousePress(viewport, button, pos=places[0])
        for place in places[1:]:
            QTest.mouseMove(viewport, place)
            if self.rng.random() < 0.05:
                self._key()
        QTest.mouseRelease(viewport, button, pos=places[-1])

    def _command(self):
        actions = [
            a for a in self.ui.window.findChildren(QAction) if a.isEnabled() and a.objectName()
        ]
        actions = [a for a in actions if not a.objectName().endswith(SKIPPED)]
        # The user's own work gets most of the time.
        rare = ("lesson", "scheme", "presentation")
        weights = np.array([0.15 if a.objectName().startswith(rare) else 1.0 for a in actions])
        weights[[a.objectName() in ("undo", "redo", "open") for a in actions]] = 5
        action = actions[self.rng.choice(len(actions), p=weights / weights.sum())]
        self.log.append(("command", action.objectName()))
        action.trigger()

    def _control(self, within=None):
        kinds = QAbstractButton, QComboBox, QLineEdit, QSlider, QTableView
        if not (controls := self._usable(*kinds, within=within)):
            return
        control = self._pick(controls)
        self.log.append(("control", control.objectName()))
        if isinstance(control, QComboBox) and control.count():
            control.setCurrentIndex(int(self.rng.integers(control.count())))
            control.activated.emit(control.currentIndex())
        elif isinstance(control, QLineEdit):
            self.log.append(text := self._pick(TEXTS))
            control.setFocus()
            control.selectAll()
            QTest.keyClick(control, Qt.Key_Delete)
            QTest.keyClicks(control, text)
            QTest.keyClick(control, Qt.Key_Return)
        elif isinstance(control, QTableView):
            click = self._pick((QTest.mouseClick, QTest.mouseDClick))
            click(control.viewport(), LEFT, pos=self._place(control.viewport()))
        elif not isinstance(control, QComboBox) and not control.objectName().startswith("qt_"):
            QTest.mouseClick(control, LEFT, pos=self._place(control))

    def _key(self):
        key, modifiers = self._pick(
            [*((k, Qt.NoModifier) for k in KEYS), (Qt.Key_Z, Qt.ControlModifier)]
        )
        self.log.append(("key", key))
        QTest.keyClick(QApplication.focusWidget() or self.ui.window, key, modifiers)

    def _train(self):
        self.log.append(("train",))
        for canvas in self._usable(Canvas, Chart)[:1]:
            canvas.session.view_state.update(speed=0.0)
            canvas.session.trainer.play()
            wait_until(lambda c=canvas: c.session.at_rest or self.rng.random() < 0.02)

    def _results(self):
        """Opens a view of the Results page, or works the one that is open."""
        tabs = [tab for tab in self._usable(Tab) if tab.name in RESULT_TITLES]
        if tabs and not self.ui.frame and self.rng.random() < 0.7:
            self._train()
        elif (offers := self._usable(Footnote)) and self.rng.random() < 0.3:
            self._control(within=offers[0])
        elif tabs and self.rng.random() < 0.75:
            self._control(within=tabs[0])
        else:
            self.log.append(("results", name := self._pick([*RESULT_TITLES])))
            self.ui.session.view_state.update(page="results", result=name)

    def _terms(self):
        """Types a formula, or selects columns and uses one of their tools."""
        self.ui.session.view_state.update(page="data")
        for columns in self._usable(ColumnList):
            names = [*map(quoted, self.rng.permutation(columns.names).tolist())] * 2
            if self.ui.session.editor.prepared.question and self.rng.random() < 0.7:
                self.ui.press("accept")
            elif self.rng.random() < 0.4:
                self.log.append(("formula", text := self._pick(TERMS).format(*names)))
                self.ui.find("formula").setText(text)
                QTest.keyClick(self.ui.find("formula"), Qt.Key_Return)
            else:
                picked = np.unique(
                    self.rng.integers(len(columns.names), size=self._pick((1, 1, 2)))
                )
                self.log.append(("columns", picked))
                columns.grid.show_picked(picked)
                columns.grid.rowsPicked.emit()
                self._control(within=columns.findChild(ColumnTools))

    def _answer(self, dialog):
        self.log.append(("answer", dialog.windowTitle()))
        if isinstance(dialog, QMessageBox):
            QTest.mouseClick(self._pick(dialog.buttons()), LEFT)
        elif isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptSave
            name = f"saved{self.rng.integers(2)}.{dialog.defaultSuffix()}"
            path = self.folder / name if saving else self._pick(sorted(self.folder.glob("[!.]*.*")))
            self.log.append(path.name)
            dialog.setOption(QFileDialog.DontConfirmOverwrite)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
        elif (history := dialog.findChild(QWidget, "history")) and self.rng.random() < 0.8 * bool(
            len(self.ui.rows)
        ):
            train = self.ui.rows
            x, steps = with_ones(dense(train.x[:50])), int(self.rng.integers(30))
            loop = self._pick([{}, {"rows": shuffled}, *FAULTY.values()][:12])
            with np.errstate(all="ignore"):
                rows = descend(x, train.y[:50], np.ones(x.shape[1]), 0.1, steps, **loop)
            history.setPlainText(str(rows.tolist()))
            QTest.mouseClick(dialog.findChild(QWidget, "accept"), LEFT)
        elif self.rng.random() < 0.8:
            self._control(within=dialog)
        else:
            dialog.reject()
        if not self.ui.dialogs():
            self.ui.window.activateWindow()


def check_chart(chart):
    """It is about the frame in sight, and has intervals only where they hold."""
    frame, source = chart.session.timeline.frame, chart.source
    if not source.is_aside:
        assert source.statistics is None or frame.summary.statistics
        assert source.table is None or np.array_equal(
            source.table.model.table, frame.model.table, True
        )
    if found := getattr(chart, "found", None):
        assert found.coding is frame.data.coding
        assert all((one.curves[0].low is None) == (not source.covariance) for one in found.panels)


def check_picture(canvas):
    """With no job running, the canvas shows the data and the model that the session holds."""
    session, scene = canvas.session, canvas.content
    frame = session.timeline.frame
    assert scene.cloud.data is session.shown_data
    assert session.editor.settled
    if frame is None:
        assert boundary_lines(canvas) == [] and session.analysis.scored is None
        return
    assert frame.run in session.timeline.runs and frame.data is scene.cloud.data
    assert session.analysis.scored.frame.record is frame.record
    model, train = frame.model, frame.data.train
    if np.abs(frame.theta).max() > 1e4 or np.abs(dense(train.x)).max(initial=0) > 1e4:
        return  # rounding in the data's own units outweighs the tolerances below
    if not (frame.problem.settings.penalised or frame.problem.settings.firth):
        loss = train.mean(log_losses(model.scores(train.x), train.y))
        np.testing.assert_allclose(loss, frame.cost, rtol=1e-4, atol=1e-6)
    shows_lines = scene.kind is not ProjectionKind.SCORE and model.basis.degree <= 3
    if shows_lines and max(map(abs, canvas.extent)) < 1e3:
        for line in boundary_lines(canvas):
            inputs = np.concatenate([scene.cloud.inputs_at(x, y) for x, y in line[::7]])
            p = model.probabilities(inputs)
            if model.coding.classes:
                np.testing.assert_allclose(*np.sort(p)[:, -2:].T, atol=1e-4)
            else:
                np.testing.assert_allclose(p, model.threshold, atol=1e-4)
