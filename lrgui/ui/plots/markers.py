"""Markers: a shape for each class, hollow for test rows, and rings around them."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

from lrgui.common.arrays import Floats
from lrgui.ui.plots.drawing import is_raster, polygon
from lrgui.ui.theme import Theme, current

_REACH = 1.45  # of the farthest corner of any shape, in radii


def _corners(count: int, *radii: float, turn: float = 0.0) -> Floats:
    """Evenly spaced from the top, at each of `radii` in turn."""
    angles = 2 * np.pi * (np.arange(count) + turn) / count
    corners: Floats = np.resize(radii, count)[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])
    return corners


def _cross(turn: float) -> Floats:
    arms = [_corners(4, 1.32, turn=turn - 0.22), _corners(4, 1.32, turn=turn + 0.22)]
    return np.stack([*arms, _corners(4, 0.63, turn=turn + 0.5)], axis=1).reshape(-1, 2)


_TRIANGLE = np.array([(0, -1.3), (1.2, 0.85), (-1.2, 0.85)])
_SHAPES = (  # by class; None is a circle
    None,
    _TRIANGLE,
    _corners(4, 1.28, turn=0.5),  # square
    _corners(4, 1.3),  # diamond
    -_TRIANGLE,
    _cross(0),
    _corners(10, _REACH, 0.7),  # star
    _cross(0.5),
    -_TRIANGLE[:, ::-1],
    _TRIANGLE[:, ::-1],
)
DIAMOND, STAR = 3, 6


class Marker(NamedTuple):
    radius: float
    fill: str | None
    rim: str
    rim_width: float
    shape: int = 0  # the class whose shape it has

    def draw(self, painter: QPainter, spot: QPointF) -> None:
        painter.setPen(QPen(QColor(self.rim), self.rim_width, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        if (corners := _SHAPES[self.shape]) is None:
            painter.drawEllipse(spot, self.radius, self.radius)
        else:
            painter.drawPolygon(polygon(self.radius * corners).translated(spot))

    def draw_all(self, painter: QPainter, spots: Floats) -> None:
        draw_markers(painter, [self] * len(spots), spots)


def draw_markers(painter: QPainter, markers: Sequence[Marker], spots: Floats) -> None:
    """A marker at each spot, in this order."""
    if not is_raster(painter):
        for marker, (x, y) in zip(markers, spots.tolist(), strict=True):
            marker.draw(painter, QPointF(x, y))
        return
    density = round(painter.deviceTransform().m11(), 2)
    sprites = {marker: _sprite(marker, density) for marker in set(markers)}
    placed = {marker: (each, each.deviceIndependentSize().width() / 2) for marker, each in sprites.items()}
    for marker, (x, y) in zip(markers, spots.tolist(), strict=True):
        sprite, half = placed[marker]
        painter.drawPixmap(QPointF(x - half, y - half), sprite)


def solid_marker(radius: float, color: str, shape: int = 0) -> Marker:
    return Marker(radius, color, color, 0.1, shape)


def point_marker(
    theme: Theme, label: int, radius: float, *, hollow: bool = False, pale: bool = False
) -> Marker:
    color, rim = theme.class_color(label), min(radius, 5 * theme.scale)
    if hollow or pale:
        fill = theme.surface if hollow else theme.tint(color, 0.4).name()
        return Marker(radius * 0.85, fill, color, rim / (3 if hollow else 6), label)
    return Marker(radius, color, theme.surface, rim / 5, label)


def class_icon(label: int) -> QIcon:
    color = current().class_color(label)
    return QIcon(_sprite(solid_marker(20, color, label), 1))


@lru_cache(maxsize=1024)
def _sprite(marker: Marker, density: float) -> QPixmap:
    """The marker as a picture, which is quicker to draw than its shape."""
    side = 2 * math.ceil((marker.radius * _REACH + marker.rim_width) * density)
    pixmap = QPixmap(side, side)
    pixmap.setDevicePixelRatio(density)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        marker.draw(painter, QPointF(side, side) / density / 2)
    return pixmap
