"""Lines, images and captions, from arrays of pixels."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from lrgui.common.arrays import Floats
from lrgui.ui.theme import Theme

_LONG_LINE_PIXELS = 4000  # past this, a wide pen takes most of a frame


def is_raster(painter: QPainter) -> bool:
    """False while a vector file is being written."""
    engine = painter.paintEngine()
    return engine.type() == engine.Type.Raster


def polygon(spots: Floats) -> QPolygonF:
    points: QPolygonF = create_qpolygonf(len(spots))
    if len(spots):
        ndarray_from_qpolygonf(points)[:] = spots
    return points


def outlines(filled: Any) -> list[Floats]:
    """The closed lines around contourpy's filled regions, given in its OuterOffset form."""
    return [
        points[start:end] for points, offsets in zip(*filled, strict=True) for start, end in pairwise(offsets)
    ]


def quick_pen(spots: Floats, pen: QPen) -> QPen:
    """The pen, or a hairline for a line so long that a wide one would be slow."""
    if len(spots) > 8 and np.abs(np.diff(spots, axis=0)).sum() > _LONG_LINE_PIXELS:
        pen = QPen(pen)
        pen.setWidth(0)
    return pen


def draw_line(painter: QPainter, spots: Floats, pen: QPen) -> None:
    painter.setPen(quick_pen(spots, pen) if is_raster(painter) else pen)
    painter.drawPolyline(polygon(spots))


def thinned(spots: Floats, pixels: float = 2.0) -> Floats:
    """Without the points that add less than this to the line's length."""
    if len(spots) < 3:
        return spots
    traveled = np.abs(np.diff(spots, axis=0)).sum(axis=1).cumsum() // pixels
    keep = np.append(True, np.diff(traveled, prepend=0) > 0)
    keep[-1] = True
    kept: Floats = spots[keep]
    return kept


def draw_dot(painter: QPainter, theme: Theme, spot: QPointF, radius: float, color: str | QColor) -> None:
    painter.setPen(QPen(QColor(theme.surface), 1.2))
    painter.setBrush(QColor(color))
    painter.drawEllipse(spot, radius * theme.scale, radius * theme.scale)


def image_of(pixels: NDArray[np.uint32]) -> QImage:
    """From premultiplied ARGB, with the top row first."""
    height, width = pixels.shape
    data = np.ascontiguousarray(pixels).data
    return QImage(data, width, height, QImage.Format.Format_ARGB32_Premultiplied).copy()


def draw_caption(
    painter: QPainter, text: str, center: QPointF, ink: str, paper: str, most_width: float, padding: float = 5
) -> None:
    """Text on a rounded, slightly transparent patch."""
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    painter.setPen(QColor(ink))  # with no pen, Qt measures text as empty
    rect = painter.boundingRect(QRectF(0, 0, most_width, 1000), flags, text)
    rect.moveCenter(center)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(f"#d8{paper[1:]}"))
    painter.drawRoundedRect(rect.adjusted(-2 * padding, -padding, 2 * padding, padding), 6, 6)
    painter.setPen(QColor(ink))
    painter.drawText(rect, flags, text)
