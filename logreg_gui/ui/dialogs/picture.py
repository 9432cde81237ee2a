"""Choosing what a picture or an animation shows, with a preview of the result."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QFormLayout, QGridLayout, QSpinBox, QWidget

from logreg_gui.app.jobs import Jobs
from logreg_gui.core.messages import InputError, Message
from logreg_gui.files.exports.gif import Pixels
from logreg_gui.ui.export import request as limits
from logreg_gui.ui.export.devices import as_image
from logreg_gui.ui.export.renderer import OffscreenRenderer, Snapshot
from logreg_gui.ui.export.request import (
    PLOTS,
    SCREEN_DPI,
    STILLS,
    WITHOUT_A_RUN,
    PictureRequest,
    objection,
    usual_size,
)
from logreg_gui.ui.export.writers import still
from logreg_gui.ui.widgets.controls import Choice, Label, button, check_box, named
from logreg_gui.ui.widgets.layouts import card, column, row

_PREVIEW = QSize(580, 450)
_CM_AN_INCH = 2.54


class PictureDialog(QDialog):
    def __init__(
        self, parent: QWidget, jobs: Jobs, snapshot: Snapshot, request: PictureRequest, suffix: str
    ) -> None:
        super().__init__(parent)
        self._jobs, self._snapshot, self._given = jobs, snapshot, request
        self._animated = suffix == ".gif"
        self._renderer: OffscreenRenderer | None = None
        self.wants_a_copy = False
        self._usual = {
            snapshot.size_for(request.plots),
            *(usual_size(n + 1) for n in range(len(PLOTS))),
        }
        self.setWindowTitle("Export Animation" if self._animated else "Export Picture")
        self._pause = QTimer(self, interval=120, singleShot=True)
        self._pause.timeout.connect(self._draw_preview)
        self._form = QFormLayout()
        self._add_fields(request, suffix)

        self._preview = Label(role="muted", wrap=True)
        self._preview.setObjectName("picture_preview")
        self._preview.setAccessibleName("Preview")
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._preview.setFixedSize(_PREVIEW)
        self._outcome = Label(role="muted")
        self._outcome.setObjectName("picture_outcome")
        self._save = button("picture_save", "Save…", "Choose a file", self.accept)
        self._copy = button("picture_copy", "Copy", "Put it on the clipboard", self._accept_copy)
        cancel = button("picture_cancel", "Cancel", "Close without saving", self.reject)
        top = row(self._form, card(self._preview), spacing=14)
        bottom = row(self._outcome, None, cancel, self._copy, self._save)
        self.setLayout(column(top, bottom, spacing=10, margin=14))
        self._save.setDefault(True)
        self._copy.setVisible(not self._animated)
        self.finished.connect(self._stop_preview)
        self._refresh()

    @property
    def suffix(self) -> str:
        return ".gif" if self._animated else str(self._format.value)

    @property
    def dpi(self) -> int:
        return self._dpi.value()

    def request(self) -> PictureRequest:
        plots = tuple(name for name, box in self._plots.items() if box.isChecked())
        if not plots:
            raise InputError("Tick at least one plot.")
        return replace(
            self._given,
            plots=plots,
            size=(self._width.value(), self._height.value()),
            dpi=self.dpi if self._has_pixels() else SCREEN_DPI,
            caption=self._caption.isChecked(),
            dark=self._dark.isChecked(),
            seconds=self._seconds.value(),
        )

    def _add_fields(self, request: PictureRequest, suffix: str) -> None:
        form, trained = self._form, bool(self._snapshot.history.runs)
        self._plots = {
            name: check_box(f"picture_{name}", title, "Include this plot", self._follow_plots)
            for name, title in PLOTS.items()
            if not objection(name, self._snapshot.coding)
        }
        possible = {name for name in self._plots if trained or name in WITHOUT_A_RUN}
        ticked, boxes_grid = {*request.plots} & possible or {"canvas"}, QGridLayout()
        for place, (name, box) in enumerate(self._plots.items()):
            box.setEnabled(name in possible)
            box.setChecked(name in ticked)
            boxes_grid.addWidget(box, *divmod(place, (len(self._plots) + 1) // 2)[::-1])
        form.addRow(boxes_grid)
        self._format = Choice("picture_format", "Format", "", lambda _: self._refresh())
        self._format.offer(STILLS.items()).show_value(suffix)
        form.addRow("Format", self._format)
        sides = limits.SMALLEST_PLOT, limits.LONGEST_SIDE
        tip = "The size on a screen. The smaller it is, the larger the type looks"
        self._width = self._number("width", "Width", tip, *sides, suffix=" px", singleStep=40)
        self._height = self._number("height", "Height", tip, *sides, suffix=" px", singleStep=40)
        tip, dpis = "96 for a screen, 300 for print", limits.DPI_RANGE
        self._dpi = self._number("dpi", "Resolution", tip, *dpis, suffix=" dpi", singleStep=48)
        tip = "About how long the run takes to play"
        self._seconds = self._number("seconds", "Length", tip, 1, limits.MOST_SECONDS, suffix=" s")
        boxes = self._width, self._height, self._dpi, self._seconds
        for field, value in zip(boxes, (*request.size, request.dpi, request.seconds), strict=True):
            field.setValue(round(value))
            field.valueChanged.connect(self._refresh)
        self._caption = check_box(
            "picture_caption", "Caption", "Name the run and the step", lambda _: self._refresh()
        )
        self._dark = check_box(
            "picture_dark", "Dark background", "For dark slides", lambda _: self._refresh()
        )
        self._caption.setChecked(request.caption)
        self._dark.setChecked(request.dark)
        form.addRow("", column(self._caption, self._dark, spacing=4))
        form.setRowVisible(self._format, not self._animated)
        form.setRowVisible(self._seconds, self._animated)

    def _number(
        self, name: str, title: str, tip: str, low: int, high: int, **looks: Any
    ) -> QSpinBox:
        box = QSpinBox(minimum=low, maximum=high, **looks)
        self._form.addRow(title, named(box, f"picture_{name}", title, tip))
        return box

    def _has_pixels(self) -> bool:
        return self.suffix in (".png", ".gif")

    def _follow_plots(self, _: bool) -> None:
        """A size that the user has not changed follows the number of plots."""
        plots = [name for name, box in self._plots.items() if box.isChecked()]
        if plots and (self._width.value(), self._height.value()) in self._usual:
            self._usual.add(size := self._snapshot.size_for(plots))
            for box, side in zip((self._width, self._height), size, strict=True):
                box.setValue(side)
        self._refresh()

    def _refresh(self) -> None:
        self._stop_preview()
        self._form.setRowVisible(self._dpi, self._has_pixels())
        try:
            request = self.request()
        except InputError as error:
            self._refuse(error.message)
            return
        width, height = (side / SCREEN_DPI * _CM_AN_INCH for side in request.size)
        facts = ["{:,} × {:,} pixels".format(*request.pixel_size)] * self._has_pixels()
        if self._animated:
            facts.append(f"steps {self._snapshot.first_step:,} to {self._snapshot.last_step:,}")
        else:
            facts.append(f"{width:.1f} × {height:.1f} cm on paper")
        self._outcome.setText(" · ".join(facts))
        self._allow(True)
        self._pause.start()

    def _draw_preview(self) -> None:
        request = self.request()
        fit = min(_PREVIEW.width() / request.size[0], _PREVIEW.height() / request.size[1], 1)
        dpi = max(int(SCREEN_DPI * fit * self.devicePixelRatioF()), limits.DPI_RANGE[0])
        self._renderer = OffscreenRenderer(
            self._jobs,
            self._snapshot,
            lambda renderer: still(renderer, replace(request, dpi=dpi)),
            self._show_preview,
            self._refuse,
        )

    def _show_preview(self, pixels: Pixels) -> None:
        picture, ratio = QPixmap(as_image(pixels, SCREEN_DPI)), self.devicePixelRatioF()
        room = picture.size().boundedTo(_PREVIEW * ratio)
        picture = picture.scaled(
            room, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(ratio)
        self._preview.setPixmap(picture)

    def _stop_preview(self) -> None:
        self._pause.stop()
        self._jobs.cancel(self._renderer)

    def _refuse(self, error: Message) -> None:
        self._preview.setText(error)
        self._outcome.clear()
        self._allow(False)

    def _allow(self, allowed: bool) -> None:
        for control in (self._save, self._copy):
            control.setEnabled(allowed)

    def _accept_copy(self) -> None:
        self.wants_a_copy = True
        self.accept()
