"""Markers: a circle for red, a triangle for green, hollow for test rows, and rings around them."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF

from lrgui.common.arrays import Floats
from lrgui.ui.plots.drawing import is_raster
from lrgui.ui.theme import Theme

_TRIANGLE = ((0, -1.3), (1.2, 0.85), (-1.2, 0.85))


class Marker(NamedTuple):
    radius: float
    fill: str | None
    rim: str
    rim_width: float
    is_triangle: bool = False

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        painter.setPen(QPen(QColor(self.rim), self.rim_width, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        if self.is_triangle:
            painter.drawPolygon(
                QPolygonF([QPointF(x + self.radius * a, y + self.radius * b) for a, b in _TRIANGLE])
            )
        else:
            painter.drawEllipse(QPointF(x, y), self.radius, self.radius)

    def draw_all(self, painter: QPainter, spots: Floats) -> None:
        if not is_raster(painter):
            for x, y in spots.tolist():
                self.draw(painter, x, y)
            return
        sprite = _sprite(self, round(painter.deviceTransform().m11(), 2))
        for x, y in (spots - sprite.deviceIndependentSize().width() / 2).tolist():
            painter.drawPixmap(QPointF(x, y), sprite)


def point_marker(theme: Theme, is_green: bool, radius: float, *, hollow: bool = False) -> Marker:
    color = theme.class_color(is_green)
    if hollow:
        return Marker(radius * 0.85, theme.surface, color, radius / 3, is_green)
    return Marker(radius, color, theme.surface, radius / 5, is_green)


def point_radius(theme: Theme, count: int) -> float:
    return theme.scale * (5.0 if count <= 300 else 4.0 if count <= 1000 else 3.0)


@lru_cache(maxsize=64)
def _sprite(marker: Marker, density: float) -> QPixmap:
    side = 2 * math.ceil((marker.radius * (1.3 if marker.is_triangle else 1) + marker.rim_width) * density)
    pixmap = QPixmap(side, side)
    pixmap.setDevicePixelRatio(density)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        marker.draw(painter, side / density / 2, side / density / 2)
    return pixmap
