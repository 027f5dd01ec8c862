"""The points on the canvas: markers or a density image, and the rings that mark some of them."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from lrgui.app.frame import Frame
from lrgui.common.arrays import Flags, Floats
from lrgui.explain.density import MAX_MARKERS, DensityGrid, density_within, everyone, sample
from lrgui.explain.plane import jitter
from lrgui.model.results.predictor import NO_CLASS, Predictor
from lrgui.ui.plots.drawing import image_of
from lrgui.ui.plots.markers import Marker, draw_markers, point_marker
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.theme import Theme

_CELL_PIXELS = 3
_MOST_RINGS = 300  # more are drawn in a lighter ink
_FEW_POINTS = 30  # which have room for larger markers
_LARGEST_AREA, _SMALLEST_RADIUS = 12, 0.4  # of a plain marker's


class PreparedPoints:
    """The markers or the density image for one view. Made on any thread, and then quick to paint."""

    def __init__(self, grid: DensityGrid, theme: Theme) -> None:
        self.grid, self._theme = grid, theme
        self.density = None if grid.counts is None else _density_image(grid.counts, theme)
        self.marked = grid.plane.dataset.subset(grid.marked)
        self.radius = 2.6 * theme.scale if self.density else _point_radius(theme, len(self.marked))
        self.places = grid.plane.coordinates(grid.marked)
        self._scored: tuple[Predictor, Floats] | None = None

    @classmethod
    def of(cls, frame: Frame, viewport: Viewport, theme: Theme) -> "PreparedPoints":
        plane = frame.plane
        if frame.shows_probabilities:
            return cls(sample(plane), theme)
        if len(plane.dataset) <= MAX_MARKERS:
            return cls(everyone(plane), theme)
        across, up = (int(pixels / _CELL_PIXELS) + 1 for pixels in viewport[1:])
        return cls(density_within(plane, viewport.extent, (across, 80 if plane.is_curve else up)), theme)

    def scores(self, predictor: Predictor) -> Floats:
        if not self._scored or self._scored[0] is not predictor:
            self._scored = predictor, predictor.scores(self.marked.x)
        return self._scored[1]

    def radii(self, frame: Frame) -> Floats:
        """A marker's area shows its count or, if that is asked for, its share of the training loss."""
        sizes, predictor = self.marked.counts, frame.predictor
        if frame.view.loss_sizes and predictor:
            losses = np.nan_to_num(predictor.losses(self.scores(predictor), self.marked.y)).clip(0, 1e100)
            sizes = losses * ~self._is_test(frame) * (1 if sizes is None else sizes)
        if sizes is None or not sizes.any():
            return np.full(len(self.marked), self.radius)
        areas = sizes / max(sizes.mean(), sizes.max() / _LARGEST_AREA)
        areas *= 3 if len(sizes) <= _FEW_POINTS else 1
        radii: Floats = (2 * self.radius * np.sqrt(areas).clip(_SMALLEST_RADIUS)).round() / 2
        return radii

    def paint(self, painter: QPainter, viewport: Viewport, frame: Frame, spots: Floats) -> None:
        if self.density and self.grid.extent:
            left, right, bottom, top = self.grid.extent
            painter.drawImage(QRectF(viewport.pixel(left, top), viewport.pixel(right, bottom)), self.density)
        is_test, has_gap = self._is_test(frame), np.isnan(self.marked.x).any(axis=1)
        styles, radii = 4 * self.marked.y + 2 * is_test + has_gap, self.radii(frame)
        # The largest first, so that they hide no small one, and the classes mixed, so that none is buried.
        order = np.lexsort((jitter(self.grid.marked), -radii))
        order = order[is_visible(spots[order], viewport)]
        kinds = list(zip(styles[order].tolist(), radii[order].tolist(), strict=True))
        markers = {
            (style, radius): point_marker(
                self._theme, style // 4, radius, hollow=style & 2 > 0, pale=style & 1 > 0
            )
            for style, radius in set(kinds)
        }
        draw_markers(painter, [markers[kind] for kind in kinds], spots[order])

    def paint_rings(self, painter: QPainter, viewport: Viewport, frame: Frame, spots: Floats) -> None:
        """Around the points that are predicted wrong."""
        predictor, theme = frame.predictor, self._theme
        if predictor and not predictor.is_undecided:
            predicted = predictor.predicted(self.scores(predictor), frame.view.threshold)
            is_wrong = (predicted != self.marked.y) & (predicted != NO_CLASS) & is_visible(spots, viewport)
            ink = theme.ink if is_wrong.sum() <= _MOST_RINGS else theme.muted
            radii = (1.3 * self.radii(frame)[is_wrong] + 0.6 * self.radius).tolist()
            rings = {radius: Marker(radius, None, ink, self.radius / 4.2) for radius in set(radii)}
            draw_markers(painter, [rings[radius] for radius in radii], spots[is_wrong])

    def _is_test(self, frame: Frame) -> Flags:
        run = frame.recording
        if run and run.is_test is not None and len(run.dataset) == len(self.grid.plane.dataset):
            return run.is_test[self.grid.marked]
        return np.zeros(len(self.marked), dtype=bool)


def is_visible(spots: Floats, viewport: Viewport) -> Flags:
    x, y = spots.T
    visible: Flags = (x > -20) & (x < viewport.width + 20) & (y > -20) & (y < viewport.height + 20)
    return visible


def _density_image(counts: Floats, theme: Theme) -> QImage:
    """Hue says which classes are there, and strength how many, on a log scale that never fades to nothing."""
    total = counts.sum(axis=0)
    filled = total > 0
    many = np.log(total[filled] / total[filled].min(initial=np.inf))
    alpha = 0.7 + 0.3 * many / max(many.max(initial=0.0), 1.0)
    colors = np.array([QColor(theme.class_color(label)).getRgb() for label in range(len(counts))])
    rgba = np.floor((counts[:, filled] * (alpha / total[filled])).T @ colors)
    pixels = np.zeros(total.shape, dtype=np.uint32)
    pixels[filled] = rgba @ [1 << 16, 1 << 8, 1, 1 << 24]
    return image_of(pixels[::-1])


def _point_radius(theme: Theme, count: int) -> float:
    return theme.scale * (5.0 if count <= 300 else 4.0 if count <= 1000 else 3.0)
