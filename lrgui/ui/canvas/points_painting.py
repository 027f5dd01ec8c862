"""The points on the canvas: markers or a density image, and the rings that mark some of them."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from lrgui.app.frame import Frame
from lrgui.common.arrays import Flags, Floats, Labels, Rows
from lrgui.explain.density import MAX_MARKERS, DensityGrid, density_within, everyone
from lrgui.explain.plane import Plane
from lrgui.model.solvers import SOLVERS
from lrgui.ui.plots.drawing import image_of
from lrgui.ui.plots.markers import Marker, point_marker, point_radius
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.theme import Theme

_CELL_PIXELS = 3
_MOST_RINGS = 300  # more would be a black tangle, and would take most of a frame
_REACH_PIXELS = 9


@dataclass(frozen=True, eq=False)
class PreparedPoints:
    """The markers or the density image for one view. Made on any thread, and then quick to paint."""

    grid: DensityGrid
    density: QImage | None
    x: Floats  # of the marked points
    y: Labels

    @classmethod
    def prepare(cls, plane: Plane, viewport: Viewport, theme: Theme) -> "PreparedPoints":
        if len(plane.dataset) <= MAX_MARKERS:
            grid = everyone(plane)
        else:
            cells = int(viewport.width / _CELL_PIXELS) + 1, int(viewport.height / _CELL_PIXELS) + 1
            grid = density_within(plane, viewport.extent, (cells[0], 80 if plane.is_curve else cells[1]))
        density = None if grid.counts is None else _density_image(grid.counts, theme)
        return cls(grid, density, plane.dataset.x[grid.marked], plane.dataset.y[grid.marked])

    def spots(self, viewport: Viewport) -> Floats:
        return viewport.pixels(*self.grid.plane.coordinates(self.grid.marked))

    def radius(self, theme: Theme) -> float:
        return 2.6 * theme.scale if self.density else point_radius(theme, len(self.y))

    def nearest(self, viewport: Viewport, spot: QPointF) -> int | None:
        """The row of the marker under the pointer."""
        distances = np.hypot(*(self.spots(viewport) - [spot.x(), spot.y()]).T)
        if not len(distances) or distances.min() > _REACH_PIXELS:
            return None
        return int(self.grid.marked[len(distances) - 1 - distances[::-1].argmin()])

    def paint(self, painter: QPainter, viewport: Viewport, theme: Theme, is_test: Flags | None) -> None:
        if self.density and self.grid.extent:
            left, right, bottom, top = self.grid.extent
            painter.drawImage(QRectF(viewport.pixel(left, top), viewport.pixel(right, bottom)), self.density)
        spots = self.spots(viewport)
        visible = _is_visible(spots, viewport)
        hollow = np.zeros(len(spots), dtype=bool) if is_test is None else is_test[self.grid.marked]
        for is_green, is_hollow in ((False, False), (True, False), (False, True), (True, True)):
            marker = point_marker(theme, is_green, self.radius(theme), hollow=is_hollow)
            marker.draw_all(painter, spots[visible & (self.y == is_green) & (hollow == is_hollow)])

    def paint_marks(self, painter: QPainter, viewport: Viewport, theme: Theme, frame: Frame) -> None:
        """The batch's glow, the misclassified points' rings and the selection."""
        radius, recording = self.radius(theme), frame.recording
        is_stepping = not (frame.is_live or frame.ending_status)
        if recording and is_stepping and SOLVERS[recording.settings.solver].uses_batches:
            glow, batch = "#70" + theme.warning[1:], recording.batch_at(frame.iteration)
            _mark(painter, viewport, frame, batch, Marker(2.2 * radius, glow, glow, 0.1))
        if frame.predictor and not frame.predictor.is_undecided:
            spots = self.spots(viewport)
            is_wrong = (
                frame.predictor.predicted(frame.predictor.scores(self.x), frame.view.threshold) != self.y
            )
            spots = spots[is_wrong & _is_visible(spots, viewport)]
            ink = theme.ink if len(spots) <= _MOST_RINGS else theme.muted
            Marker(1.9 * radius, None, ink, radius / 4.2).draw_all(painter, spots)
        if len(frame.view.selection):
            _mark(
                painter, viewport, frame, frame.view.selection, Marker(2.7 * radius, None, theme.accent, 2.5)
            )


def _mark(painter: QPainter, viewport: Viewport, frame: Frame, rows: Rows, marker: Marker) -> None:
    spots = viewport.pixels(*frame.plane.coordinates(rows[:MAX_MARKERS]))
    marker.draw_all(painter, spots[_is_visible(spots, viewport)])


def _is_visible(spots: Floats, viewport: Viewport) -> Flags:
    x, y = spots.T
    visible: Flags = (x > -20) & (x < viewport.width + 20) & (y > -20) & (y < viewport.height + 20)
    return visible


def _density_image(counts: Floats, theme: Theme) -> QImage:
    """Hue says which class is there, and strength how many, on a log scale that never fades to nothing."""
    total = counts[0] + counts[1]
    filled = total > 0
    share, many = counts[1][filled] / total[filled], np.log(total[filled])
    alpha = 0.7 + 0.3 * many / max(many.max(initial=0.0), 1.0)
    red, green = QColor(theme.class_color(0)).rgb(), QColor(theme.class_color(1)).rgb()
    packed = (255 * alpha).astype(np.uint32) << 24
    for shift in (16, 8, 0):
        low, high = red >> shift & 255, green >> shift & 255
        packed |= (alpha * (low + share * (high - low))).astype(np.uint32) << shift
    pixels = np.zeros(total.shape, dtype=np.uint32)
    pixels[filled] = packed
    return image_of(pixels[::-1])
