"""A model's scores across the canvas, in pixels: its shading and its boundaries.

A spot has the color of the class that scores highest there. How strong that is depends on its lead over the
next class, so every color fades to nothing at a boundary.
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPainterPath

from lrgui.common.arrays import Flags, Floats, Rows
from lrgui.common.limits import MAX_CLASSES
from lrgui.explain.plane import Plane
from lrgui.model.results.predictor import Predictor
from lrgui.ui.plots.drawing import image_of, is_raster, outlines, polygon, thinned
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.theme import Theme

SHADE = 0.25  # of a class's color, where the model is sure
_SURE = 6.0  # past this lead the shade no longer changes
_SHADES = 121
_STOPS = np.linspace(0, 1, 11) ** 1.5  # of a gradient; closer where the shade changes faster
_GRID_PIXELS = 3.0

Corners = list[tuple[float, float]]


def field_of(predictor: Predictor, plane: Plane, viewport: Viewport) -> "FlatField | GridField":
    if predictor.transform.terms.order > 1 or any(plane.levels):
        return GridField(predictor, plane, viewport)
    z = plane.scores_at(predictor, *_corners(viewport))
    return FlatField(predictor.layout.by_class(z), predictor.layout.classes, viewport)


def corner_rows(plane: Plane, viewport: Viewport) -> Floats:
    """The top left, top right and bottom left corners as rows of data. Their scores fix a linear model's."""
    return plane.lift(*_corners(viewport))


def _corners(viewport: Viewport) -> tuple[Floats, Floats]:
    left, right, bottom, top = viewport.extent
    return np.array([left, right, left]), np.array([top, top, bottom])


class _Linear(NamedTuple):
    """A linear function of a pixel's place."""

    per_x: float
    per_y: float
    at_origin: float

    def minus(self, other: "_Linear", level: float = 0.0) -> "_Linear":
        return _Linear(self[0] - other[0], self[1] - other[1], self[2] - other[2] - level)

    def at(self, corners: Corners) -> list[float]:
        return [self.per_x * x + self.per_y * y + self.at_origin for x, y in corners]

    def cut(self, corners: Corners, *, keep_inside: bool = True) -> Corners:
        """The part of a convex polygon where this is not negative, or only the ends of the cut."""
        values, kept = self.at(corners), []
        for index, ((x, y), value) in enumerate(zip(corners, values, strict=True)):
            (x0, y0), before = corners[index - 1], values[index - 1]
            if (before >= 0) != (value >= 0):
                share = before / (before - value)
                kept.append((x0 + share * (x - x0), y0 + share * (y - y0)))
            if keep_inside and value >= 0:
                kept.append((x, y))
        return kept


class FlatField:
    """The scores are linear, so each region is a polygon, and exact at any zoom."""

    def __init__(self, corner_scores: Floats, classes: tuple[int, ...], viewport: Viewport) -> None:
        """`corner_scores` has a row for each class, with its scores at the `corner_rows`."""
        _, width, height = viewport
        self._whole = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)]
        self._scores = {
            label: _Linear((right - left) / width, (below - left) / height, left)
            for label, (left, right, below) in zip(classes, corner_scores.tolist(), strict=True)
        }

    def lines(self, level: float) -> list[Floats]:
        """Where the two highest scores differ by `level`: with 0, the boundaries."""
        lines = []
        for first, second in combinations(self._scores, 2):
            ends = self._scores[second].minus(self._scores[first], level).cut(self._whole, keep_inside=False)
            if ends := self._where_highest(ends, first, second):
                lines.append(np.array([min(ends), max(ends)]))
        return lines

    def shade(self, painter: QPainter, theme: Theme) -> None:
        regions = {label: self._where_highest(self._whole, label) for label in self._scores}
        painter.setPen(Qt.PenStyle.NoPen)
        for best, second in permutations(self._scores, 2):
            if corners := self._where_highest(regions[best], second, best):
                lead = self._scores[best].minus(self._scores[second])
                painter.setBrush(_gradient(lead, corners, _shades(theme)[best]))
                painter.drawPolygon(polygon(np.array(corners)))

    def _where_highest(self, corners: Corners, label: int, apart_from: int | None = None) -> Corners:
        for other, score in self._scores.items():
            if corners and other not in (label, apart_from):
                corners = self._scores[label].minus(score).cut(corners)
        return corners


def _gradient(lead: _Linear, corners: Corners, shades: NDArray[np.uint32]) -> QLinearGradient | QColor:
    """A region's shading. It spans no more than the region: Qt's gradients fail far from the screen."""
    leads = lead.at(corners)
    low, high = (min(max(each, 0), _SURE) for each in (min(leads), max(leads)))
    colors = shades[_shade_index(low + (high - low) * _STOPS)].tolist()
    steepness = math.hypot(lead.per_x, lead.per_y)
    if high - low < 1e-3:
        return QColor(colors[0])
    start = QPointF(*corners[leads.index(min(leads))])
    uphill = QPointF(lead.per_x / steepness, lead.per_y / steepness)
    gradient = QLinearGradient(start, start + uphill * max((high - low) / steepness, 1.0))
    for place, color in zip(_STOPS.tolist(), colors, strict=True):
        gradient.setColorAt(place, QColor(color))
    return gradient


class GridField:
    """The scores on a grid that follows the view, so that curves are smooth at any zoom."""

    def __init__(self, predictor: Predictor, plane: Plane, viewport: Viewport) -> None:
        self._classes, self._viewport = predictor.layout.classes, viewport
        self._has_levels = any(plane.levels)
        (self._x, self._columns), (self._y, self._rows) = (_grid(plane, viewport, side) for side in (0, 1))
        self._z = predictor.layout.by_class(plane.scores(predictor, *viewport.values(self._x, self._y)))
        best, second = self._z[0], np.full_like(self._z[0], -np.inf)
        self._winner = np.zeros(best.shape, np.intp)
        for place, z in enumerate(self._z[1:], 1):
            self._winner[z > best] = place
            best, second = np.maximum(best, z), np.maximum(second, np.minimum(best, z))
        self._lead = np.fmax(best - second, 0)  # and 0 for a level that gets no prediction

    def lines(self, level: float) -> list[Floats]:
        """Where the two highest scores differ by `level`: with 0, the boundaries."""
        if len(self._z) == 2:
            return [thinned(line, 4) for line in self._contours(self._z[1]).lines(level)]
        return [
            thinned(part, 4)
            for first, second in self._neighbors()
            for line in self._contours(self._z[second] - self._z[first]).lines(level)
            for part in _nonnegative_parts(line, self._lead_along(line, first, second))
        ]

    def shade(self, painter: QPainter, theme: Theme) -> None:
        shades = _shades(theme)[list(self._classes)]
        if is_raster(painter):
            colors = shades.take(self._winner * _SHADES + _shade_index(self._lead))
            image = image_of(colors[self._rows][:, self._columns])
            # Smoothing would blur the edges between levels, and it takes longer.
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not self._has_levels)
            # Each sample lies at the center of its pixel, so the image overhangs by half of one.
            rect = self._viewport.rect
            x, y = rect.width() / (image.width() - 1) / 2, rect.height() / (image.height() - 1) / 2
            painter.drawImage(rect.adjusted(-x, -y, x, y), image)
            return
        # A vector file gets nested regions, each a shade further than the one beneath it.
        for place, colors in enumerate(shades):
            contours = self._contours(self._z[place] - np.delete(self._z, place, axis=0).max(axis=0))
            for lead in np.linspace(0.1, _SURE**0.5, 20) ** 2:
                path = QPainterPath()
                for outline in outlines(contours.filled(lead, np.inf)):
                    path.addPolygon(polygon(outline))
                painter.fillPath(path, QColor(int(colors[_shade_index(np.array(lead))])))

    def _contours(self, z: Floats) -> Any:
        from contourpy import contour_generator

        return contour_generator(self._x, self._y, z, line_type="Separate", fill_type="OuterOffset")

    def _neighbors(self) -> list[tuple[int, int]]:
        """The pairs of classes whose regions touch."""
        pairs = set()
        for winner in (self._winner, self._winner.T):
            differs = winner[1:] != winner[:-1]
            pairs |= set(zip(winner[1:][differs].tolist(), winner[:-1][differs].tolist(), strict=True))
        return sorted({(min(pair), max(pair)) for pair in pairs})

    def _lead_along(self, line: Floats, first: int, second: int) -> Floats:
        """How far two classes that tie along this line are ahead of all others."""
        (column, right), (row, down) = _cells(line[:, 0], self._x), _cells(line[:, 1], self._y)
        top, bottom = (
            self._z[:, each, column] * (1 - right) + self._z[:, each, column + 1] * right
            for each in (row, row + 1)
        )
        z = top * (1 - down) + bottom * down
        lead: Floats = z[first] - np.delete(z, [first, second], axis=0).max(axis=0)
        return np.nan_to_num(lead)


def _grid(plane: Plane, viewport: Viewport, side: int) -> tuple[Floats, Rows]:
    """Where to take the scores along one side, and which of them each pixel of the shading's image shows."""
    size = (viewport.width, viewport.height)[side]
    even = np.linspace(0, size, int(size / _GRID_PIXELS) + 2)
    if not plane.levels[side] and side < len(plane.axes):
        return even, np.arange(len(even))
    between = np.arange(0.5, len(plane.levels[side]) - 1, dtype=np.float64)  # the scores change only here
    edges = viewport.pixels(between, between)[:, side]
    edges = edges[(edges > 1) & (edges < size - 1)]
    places = np.unique(np.concatenate([[0, size], edges - 0.01, edges + 0.01]))
    return places, places.searchsorted(even)


def _cells(places: Floats, grid: Floats) -> tuple[Rows, Floats]:
    """The cell that each place lies in, and how far into it."""
    cells = (grid.searchsorted(places) - 1).clip(0, len(grid) - 2)
    return cells, (places - grid[cells]) / (grid[cells + 1] - grid[cells])


def _nonnegative_parts(line: Floats, values: Floats) -> Iterator[Floats]:
    """The parts of a line, cut just where the values cross zero so that three boundaries meet in a point."""

    def crossing(index: int) -> list[Floats]:
        if not 0 < index < len(line):
            return []
        share = values[index - 1] / (values[index - 1] - values[index])
        return [line[index - 1] + share * (line[index] - line[index - 1])]

    for start, end in stretches(values >= 0):
        yield np.vstack([*crossing(start), line[start:end], *crossing(end)])


def stretches(flags: Flags) -> Rows:
    """The start and the end of each stretch of true values."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _shade_index(lead: Floats) -> NDArray[np.intp]:
    return np.asarray(np.minimum(lead, _SURE) * ((_SHADES - 1) / _SURE) + 0.5, dtype=np.intp)


@cache
def _shades(theme: Theme) -> NDArray[np.uint32]:
    """An ARGB color for each class and each lead. Of two classes, its strength is |2p - 1|."""
    sureness = np.tanh(np.linspace(0, _SURE, _SHADES) / 2)[:, None]
    colors = np.array([QColor(theme.class_color(label)).getRgb() for label in range(MAX_CLASSES)])[:, None]
    surface = np.array(QColor(theme.surface).getRgb())
    rgba = (surface + SHADE * sureness * (colors - surface)).round()
    packed: NDArray[np.uint32] = (rgba @ [1 << 16, 1 << 8, 1, 1 << 24]).astype(np.uint32)
    return packed
