"""Taking pictures, animations and reports out of the window, while it stays in use."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication

from logreg_gui.core.messages import InputError, Message
from logreg_gui.files.exports.gif import Pixels
from logreg_gui.ui.commands.context import CommandContext
from logreg_gui.ui.dialogs.boxes import choose_target, present, tell
from logreg_gui.ui.dialogs.picture import PictureDialog
from logreg_gui.ui.export.devices import as_image
from logreg_gui.ui.export.renderer import OffscreenRenderer, Snapshot, Value
from logreg_gui.ui.export.request import (
    FORMATS,
    GROWING_PLOTS,
    SHARP_DPI,
    PictureRequest,
    report_plots,
    usual_size,
)
from logreg_gui.ui.export.writers import check_possible, still, write_picture
from logreg_gui.ui.plots.weights_plot import WeightsPlot


class Pictures(QObject):
    def __init__(self, context: CommandContext) -> None:
        super().__init__(context.window)
        self._context = context
        self._last_still = PictureRequest(("canvas",), usual_size(1), SHARP_DPI), ".png"
        self._last_animation = PictureRequest(("canvas", "cost"), usual_size(2))
        context.window.installEventFilter(self)

    def export_picture(self, *plots: str) -> None:
        self._ask(*self._last_still, plots)

    def export_gif(self, *plots: str) -> None:
        self._ask(self._last_animation, ".gif", plots)

    def export_report(self) -> None:
        if snapshot := self._snapshot(".html"):
            plots = report_plots(snapshot.coding)
            request = self._as_on_screen(PictureRequest(plots, usual_size(len(plots))))
            self._save(snapshot, request, "report.html")

    def copy(self, *plots: str) -> None:
        if snapshot := self._snapshot(".png"):
            self._copy(snapshot, self._as_on_screen(_showing(snapshot, self._last_still[0], plots)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and not event.spontaneous():  # closed, not minimised
            for renderer in self._context.session.jobs.findChildren(OffscreenRenderer):
                renderer.close()
        return False

    def _snapshot(self, suffix: str) -> Snapshot | None:
        try:
            snapshot = Snapshot.of(self._context.session)
            check_possible(snapshot, suffix)
        except InputError as error:
            self._context.say(error.message)
            return None
        return snapshot

    def _as_on_screen(self, request: PictureRequest) -> PictureRequest:
        plot = self._context.train_page.findChild(WeightsPlot)
        return replace(request, weights=tuple(plot.positions()) if plot else ())

    def _ask(self, request: PictureRequest, suffix: str, plots: tuple[str, ...]) -> None:
        if (snapshot := self._snapshot(suffix)) is None:
            return
        context, request = self._context, _showing(snapshot, request, plots)
        dialog = PictureDialog(
            context.window, context.session.jobs, snapshot, self._as_on_screen(request), suffix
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

    def _save(self, snapshot: Snapshot, request: PictureRequest, name: str) -> None:
        def write(path: Path) -> None:
            work = partial(write_picture, request=request, path=path)
            said = partial(self._context.say, Message("Saved {name}.", name=path.name))
            self._render(snapshot, work, said, "Nothing was saved", f"Saving {path.name}")

        suffix = Path(name).suffix
        kinds = {suffix: FORMATS[suffix]}
        choose_target(self._context.window, f"Save {FORMATS[suffix]}", name, kinds, write)

    def _copy(self, snapshot: Snapshot, request: PictureRequest) -> None:
        def done(pixels: Pixels) -> None:
            QGuiApplication.clipboard().setImage(as_image(pixels, request.dpi))
            self._context.say(Message("Copied the picture."))

        work = partial(still, request=request)
        self._render(snapshot, work, done, "Nothing was copied", "Copying the picture")

    def _render(
        self,
        snapshot: Snapshot,
        work: Callable[[OffscreenRenderer], Value],
        done: Callable[[Value], object],
        failure: str,
        label: str,
    ) -> None:
        failed = partial(tell, self._context.window, failure)
        OffscreenRenderer(self._context.session.jobs, snapshot, work, done, failed, label)


def _showing(snapshot: Snapshot, request: PictureRequest, plots: tuple[str, ...]) -> PictureRequest:
    """The request for these plots. It keeps its size if that suits them."""
    plots = plots or request.plots
    suits = len(request.plots) == len(plots) and not {*GROWING_PLOTS} & {*plots, *request.plots}
    return replace(request, plots=plots, size=request.size if suits else snapshot.size_for(plots))
