"""Taking pictures, animations and reports out of the window, while it stays in use."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication

from logreg_gui.core.errors import InputError
from logreg_gui.files.gif import Pixels
from logreg_gui.ui.desk import Desk
from logreg_gui.ui.dialogs.messages import choose_target, present, tell
from logreg_gui.ui.dialogs.picture import PictureDialog
from logreg_gui.ui.pictures.devices import as_image
from logreg_gui.ui.pictures.products import check_possible, still, write_picture
from logreg_gui.ui.pictures.request import FORMATS, PLOTS, SHARP_DPI, Request, usual_size
from logreg_gui.ui.pictures.snapshot import Snapshot
from logreg_gui.ui.pictures.studio import Studio
from logreg_gui.ui.plots.weights_plot import WeightsPlot


class Pictures(QObject):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.window)
        self._desk = desk
        self._last_still = Request(("canvas",), usual_size(1), SHARP_DPI), ".png"
        self._last_animation = Request(("canvas", "cost"), usual_size(2))
        desk.window.installEventFilter(self)

    def export_picture(self, plot: str | None = None) -> None:
        request, suffix = self._last_still
        self._ask(_showing(request, plot) if plot else request, suffix)

    def export_animation(self) -> None:
        self._ask(self._last_animation, ".gif")

    def export_report(self) -> None:
        if snapshot := self._snapshot(".html"):
            request = self._as_on_screen(Request(tuple(PLOTS), usual_size(len(PLOTS))))
            self._save(snapshot, request, "report.html")

    def copy(self, plot: str) -> None:
        if snapshot := self._snapshot(".png"):
            self._copy(snapshot, self._as_on_screen(_showing(self._last_still[0], plot)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and not event.spontaneous():  # closed, not minimised
            for studio in self._desk.session.jobs.findChildren(Studio):
                studio.close()
        return False

    def _snapshot(self, suffix: str) -> Snapshot | None:
        try:
            snapshot = Snapshot.of(self._desk.session)
            check_possible(snapshot, suffix)
        except InputError as error:
            self._desk.workbench.banner.say(str(error))
            return None
        return snapshot

    def _as_on_screen(self, request: Request) -> Request:
        plot = self._desk.workbench.findChild(WeightsPlot)
        return replace(request, weights=tuple(plot.positions()) if plot else ())

    def _ask(self, request: Request, suffix: str) -> None:
        if (snapshot := self._snapshot(suffix)) is None:
            return
        desk = self._desk
        dialog = PictureDialog(
            desk.window, desk.session.jobs, snapshot, self._as_on_screen(request), suffix
        )

        def proceed() -> None:
            chosen, kind = dialog.request(), dialog.suffix
            if kind == ".gif":
                self._last_animation = chosen
            else:
                self._last_still = replace(chosen, dpi=dialog.dpi), kind
            if dialog.wants_a_copy:
                self._copy(snapshot, chosen)
            else:
                stem = "training" if kind == ".gif" else "-".join(chosen.plots)
                self._save(snapshot, chosen, stem + kind)

        dialog.accepted.connect(proceed)
        present(dialog)

    def _save(self, snapshot: Snapshot, request: Request, name: str) -> None:
        def write(path: Path) -> None:
            Studio(
                self._desk.session.jobs,
                snapshot,
                lambda studio: write_picture(studio, request, path),
                lambda _: self._desk.report(f"Saved {path.name}."),
                self._telling("Nothing was saved"),
                f"Saving {path.name}",
            )

        suffix = Path(name).suffix
        kinds = {suffix: FORMATS[suffix]}
        choose_target(self._desk.window, f"Save {FORMATS[suffix]}", name, kinds, write)

    def _copy(self, snapshot: Snapshot, request: Request) -> None:
        def done(pixels: Pixels) -> None:
            QGuiApplication.clipboard().setImage(as_image(pixels, request.dpi))
            self._desk.report("Copied the picture.")

        Studio(
            self._desk.session.jobs,
            snapshot,
            lambda studio: still(studio, request),
            done,
            self._telling("Nothing was copied"),
            "Copying the picture",
        )

    def _telling(self, heading: str) -> Callable[[InputError], None]:
        return lambda error: tell(self._desk.window, heading, str(error))


def _showing(request: Request, plot: str) -> Request:
    size = request.size if len(request.plots) == 1 else usual_size(1)
    return replace(request, plots=(plot,), size=size)
