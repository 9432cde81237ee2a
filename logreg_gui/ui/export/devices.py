"""Painting a figure as pixels, as SVG and as PDF."""

import html
import re

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QFontInfo, QGuiApplication, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from logreg_gui.files.exports.gif import Pixels
from logreg_gui.ui.export.figure import Figure
from logreg_gui.ui.export.request import SCREEN_DPI
from logreg_gui.ui.theme import LIGHT

_POINTS_AN_INCH = 72
_INCHES_A_METRE = 39.37
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_pixels(figure: Figure) -> Pixels:
    width, height = figure.request.pixel_size
    pixels = np.zeros((height, width), dtype=np.uint32)
    image = QImage(pixels.data, width, height, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.scale(width / figure.request.size[0], height / figure.request.size[1])
        figure.paint(painter)
    return pixels


def as_image(pixels: Pixels, dpi: int) -> QImage:
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32).copy()
    image.setDotsPerMeterX(round(dpi * _INCHES_A_METRE))
    image.setDotsPerMeterY(round(dpi * _INCHES_A_METRE))
    return image


def as_svg(figure: Figure) -> bytes:
    buffer, size = QBuffer(), QSize(*figure.request.size)
    drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
    drawing.setOutputDevice(buffer)
    drawing.setResolution(_font_dpi())
    drawing.setSize(size)
    drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
    drawing.setTitle(figure.description())
    with QPainter(drawing) as painter:
        figure.paint(painter)
    # Qt names the font by an alias such as "Sans Serif", which other programs show with serifs.
    family = html.escape(QFontInfo(LIGHT.font()).family())
    text = bytes(buffer.data().data()).decode()
    text = text.replace(
        f'font-family="{LIGHT.font().family()}"', f"font-family=\"'{family}', sans-serif\""
    )
    return _NOT_XML.sub("\ufffd", text).encode()


def as_pdf(figure: Figure) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    document = QPdfWriter(buffer)
    document.setResolution(_font_dpi())
    page = QSizeF(*figure.request.size) * _POINTS_AN_INCH / SCREEN_DPI
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    document.setPageSize(QPageSize(page, QPageSize.Unit.Point, "", exactly))
    document.setPageMargins(QMarginsF())
    document.setTitle(_NOT_XML.sub("\ufffd", figure.description()))
    document.setCreator("logreg-gui")
    with QPainter(document) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(_font_dpi() / SCREEN_DPI, _font_dpi() / SCREEN_DPI)
        figure.paint(painter)
    return bytes(buffer.data().data())


def _font_dpi() -> int:
    """Fonts are sized in points, so a device must have the resolution that laid the plots out."""
    return round(QGuiApplication.primaryScreen().logicalDotsPerInch())
