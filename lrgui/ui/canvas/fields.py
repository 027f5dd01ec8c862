"""A model's z across the canvas, in pixels: its shading and its level lines."""

import math
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPainterPath

from lrgui.common.arrays import Floats
from lrgui.explain.plane import Plane
from lrgui.model.results.predictor import Predictor
from lrgui.ui.plots.drawing import image_of, is_raster, outlines, polygon, thinned
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.theme import Theme

_SURE = 6.0  # past this z the shade no longer changes
_SHADES = 241
_GRID_PIXELS = 3.0


def field_of(predictor: Predictor, plane: Plane, viewport: Viewport) -> "FlatField | CurvedField":
    return (FlatField if predictor.transform.terms.order == 1 else CurvedField)(predictor, plane, viewport)


class FlatField:
    """z is linear, so its four corners say everything, at any zoom."""

    def __init__(self, predictor: Predictor, plane: Plane, viewport: Viewport) -> None:
        left, right, bottom, top = viewport.extent
        (a, b), (d, c) = plane.scores(predictor, np.array([left, right]), np.array([top, bottom])).tolist()
        self._viewport = viewport
        self._corners = [
            (0.0, 0.0, a),
            (viewport.width, 0.0, b),
            (viewport.width, viewport.height, c),
            (0.0, viewport.height, d),
        ]

    def lines(self, level: float) -> list[Floats]:
        ends = []
        for (x0, y0, z0), (x1, y1, z1) in pairwise([*self._corners, self._corners[0]]):
            if (z0 > level) != (z1 > level):
                share = (level - z0) / (z1 - z0)
                ends.append((x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
        return [np.array(sorted(ends))] if ends else []

    def shade(self, painter: QPainter, theme: Theme) -> None:
        viewport, values = self._viewport, [z for _, _, z in self._corners]
        low, high = (min(max(z, -_SURE), _SURE) for z in (min(values), max(values)))
        colors = _shades(theme)[_shade_index(np.linspace(low, high, 25))].tolist()
        slope = QPointF((values[1] - values[0]) / viewport.width, (values[3] - values[0]) / viewport.height)
        steepness = math.hypot(slope.x(), slope.y())
        if high - low < 1e-3 or steepness == 0:
            painter.fillRect(viewport.rect, QColor(colors[0]))
            return
        uphill = slope / steepness
        middle = viewport.rect.center() + uphill * (((low + high) / 2 - sum(values) / 4) / steepness)
        half = uphill * max((high - low) / 2 / steepness, 0.5)
        gradient = QLinearGradient(middle - half, middle + half)
        for index, color in enumerate(colors):
            gradient.setColorAt(index / (len(colors) - 1), QColor(color))
        painter.fillRect(viewport.rect, gradient)


class CurvedField:
    """z on a grid that follows the view, so that curves are smooth at any zoom."""

    def __init__(self, predictor: Predictor, plane: Plane, viewport: Viewport) -> None:
        from contourpy import contour_generator

        self._x, self._y = (np.linspace(0, size, int(size / _GRID_PIXELS) + 2) for size in viewport[1:])
        self._z = plane.scores(predictor, *viewport.values(self._x, self._y))
        self._contours = contour_generator(
            self._x, self._y, self._z, line_type="Separate", fill_type="OuterOffset"
        )

    def lines(self, level: float) -> list[Floats]:
        return [thinned(np.asarray(line), 4) for line in self._contours.lines(level)]

    def shade(self, painter: QPainter, theme: Theme) -> None:
        if is_raster(painter):
            x, y = self._x, self._y  # each sample lies at the center of its pixel
            target = QRectF(-x[1] / 2, -y[1] / 2, x[-1] + x[1], y[-1] + y[1])
            painter.drawImage(target, image_of(_shades(theme)[_shade_index(self._z)]))
            return
        # A vector file gets nested regions, each a shade further than the one beneath it.
        painter.setPen(Qt.PenStyle.NoPen)
        for level in np.linspace(0.1, _SURE**0.5, 20) ** 2:
            for z, bounds in ((level, (level, np.inf)), (-level, (-np.inf, -level))):
                path = QPainterPath()
                for outline in outlines(self._contours.filled(*bounds)):
                    path.addPolygon(polygon(outline))
                painter.fillPath(path, QColor(int(_shades(theme)[_shade_index(np.array(z))])))


def _shade_index(z: Floats) -> NDArray[np.intp]:
    return np.asarray(z.clip(-_SURE, _SURE) * ((_SHADES - 1) / 2 / _SURE) + _SHADES / 2, dtype=np.intp)


@cache
def _shades(theme: Theme) -> NDArray[np.uint32]:
    sureness = np.tanh(np.linspace(-_SURE, _SURE, _SHADES) / 2)  # 2p - 1
    return np.array(
        [theme.tint(theme.class_color(s > 0), 0.25 * abs(s)).rgb() for s in sureness.tolist()], np.uint32
    )
