"""Plots laid out on a page, each under its heading and legend, with a caption below."""

import math
from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QTextOption

from logreg_gui.app.session import Session
from logreg_gui.core.messages import InputError
from logreg_gui.ui.export.captions import build_plot, caption, legend, remark
from logreg_gui.ui.export.request import PLOTS, PictureRequest, grid
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.plots.sketch import Entry, Sketch, flow_legend
from logreg_gui.ui.theme import DARK, LIGHT

_MARGIN = 14
_LEAST_PLOT_HEIGHT = 100


class Figure:
    """One page of plots. Its owner must call `close`."""

    def __init__(self, session: Session, request: PictureRequest) -> None:
        self._session, self.request = session, request
        self._theme = theme = DARK if request.dark else LIGHT
        self._small, self._bold = theme.font(0.92), theme.font(1.05)
        self._bold.setBold(True)
        self._plots = [build_plot(name, session, theme, request) for name in request.plots]
        self._columns, self._rows = grid(len(self._plots))
        self._width = (request.size[0] - _MARGIN) // self._columns - _MARGIN
        self._heads, self._foot = [0] * self._rows, 0
        """Heights: above each row of plots, and of the caption."""
        for plot in self._plots:
            plot.show_off_screen()
            plot.resize(self._width, self._cell_height())

    def make_room(self) -> None:
        """Makes room for the present words. It only grows, so that an animation holds still."""
        scrap = QImage(1, 1, QImage.Format.Format_RGB32)
        with QPainter(scrap) as painter:
            for row, _, name, plot in self._cells():
                entries = plot.paint_figure(painter, QRectF(plot.rect()))
                head = self._paint_head(painter, name, plot, entries)
                self._heads[row] = max(self._heads[row], head)
            self._foot = max(self._foot, self._paint_foot(painter))
        if self._cell_height() - max(self._heads) < _LEAST_PLOT_HEIGHT:
            raise InputError("The legend and the caption leave no room. Choose a larger size.")
        for row, _, _, plot in self._cells():
            plot.resize(self._width, self._cell_height() - self._heads[row])

    def paint(self, painter: QPainter) -> None:
        painter.fillRect(0, 0, *self.request.size, QColor(self._theme.card))
        for row, column, name, plot in self._cells():
            painter.save()
            painter.translate(
                _MARGIN + column * (self._width + _MARGIN),
                _MARGIN + row * (self._cell_height() + _MARGIN),
            )
            entries = plot.paint_figure(
                painter, QRectF(plot.rect()).translated(0, self._heads[row])
            )
            self._paint_head(painter, name, plot, entries)
            painter.restore()
        painter.translate(_MARGIN, self.request.size[1] - _MARGIN - self._foot)
        self._paint_foot(painter)

    def description(self) -> str:
        return " · ".join(caption(self._session, self.request.plots))

    def close(self) -> None:
        for plot in self._plots:
            plot.deleteLater()

    def _cells(self) -> Iterator[tuple[int, int, str, Plot]]:
        for index, (name, plot) in enumerate(zip(self.request.plots, self._plots, strict=True)):
            yield *divmod(index, self._columns), name, plot

    def _cell_height(self) -> int:
        return (self.request.size[1] - _MARGIN - self._foot) // self._rows - _MARGIN

    def _paint_head(self, painter: QPainter, name: str, plot: Plot, entries: list[Entry]) -> int:
        """Paints a plot's heading and legend, and returns their height."""
        theme = self._theme
        top = _write(painter, PLOTS[name], 0, self._width, self._bold, theme.ink)
        if words := remark(plot, self._session):
            top = _write(painter, words, top, self._width, self._small, theme.muted)
        rows = flow_legend(legend(plot, entries, self._session), theme, self._width)
        Sketch(painter, plot.mapping, theme, exporting=True).legend_rows(QPointF(0, top + 2), rows)
        return math.ceil(top + len(rows) * QFontMetricsF(self._small).height() + 2 * bool(rows))

    def _paint_foot(self, painter: QPainter) -> int:
        if not self.request.caption:
            return 0
        subject, facts = caption(self._session, self.request.plots)
        theme, width = self._theme, self.request.size[0] - 2 * _MARGIN
        painter.fillRect(QRectF(0, 6, width, 1), QColor(theme.line))
        top = _write(painter, subject, 13, width, theme.font(), theme.ink)
        return math.ceil(_write(painter, facts, top, width, self._small, theme.muted))


def _write(
    painter: QPainter, text: str, top: float, width: float, font: QFont, colour: str
) -> float:
    """Wrapped to `width`. Returns where it ends."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    wrapping = QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    place = painter.boundingRect(QRectF(0, top, width, 1000), text, wrapping)
    painter.drawText(QRectF(0, top, width, place.height() + 1), text, wrapping)
    return place.bottom()
