"""Contours, paths, the star, the arrow and notes."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats
from lrgui.explain.landscape.weight_plane import WeightPlane
from lrgui.model.training.recording import Recording
from lrgui.ui.panels.landscape.framing import compared_on_surface, iterations_to
from lrgui.ui.panels.landscape.sampling import LEVELS, ContourMap
from lrgui.ui.plots.drawing import draw_caption, draw_dot, draw_line, is_raster, polygon, thinned
from lrgui.ui.plots.markers import STAR, Marker, solid_marker
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.theme import Theme

_BEADED_STEPS = 50
_MOST_SMOOTH_PIXELS = 12_000  # a longer zigzag takes too long to antialias
_FARTHEST = 100  # widths of the plot


def star(theme: Theme) -> Marker:
    return solid_marker(5.5 * theme.scale, theme.ink, STAR)


def path_pen(theme: Theme) -> QPen:
    return theme.pen(theme.accent, 2)


def arrow_pen(theme: Theme) -> QPen:
    return theme.pen(theme.ink, 1.5)


def paint_ellipse(painter: QPainter, theme: Theme, spots: Floats) -> None:
    """Newton's model as a tinted area, so that it is not taken for the path of a run."""
    tint = QColor(theme.warning)
    tint.setAlphaF(0.16)
    painter.setPen(theme.pen(theme.warning, 1.2))
    painter.setBrush(tint)
    painter.drawPolygon(polygon(spots))


def pixels(viewport: Viewport, spots: Floats) -> Floats:
    """Weights in pixels. Far ones move toward the center, so that a line to one keeps its direction."""
    left, right, bottom, top = viewport.extent
    center, most = np.array([left + right, bottom + top]) / 2, _FARTHEST * (right - left)
    pull = most / np.abs(spots - center).max(axis=1, keepdims=True).clip(most)
    return viewport.pixels(*(center + (spots - center) * pull).T)


def paint_contours(painter: QPainter, viewport: Viewport, theme: Theme, contour_map: ContourMap) -> None:
    def shade(level: int) -> QColor:
        return theme.tint(theme.accent, 0.015 + 0.36 * (level / LEVELS) ** 1.2)

    painter.setClipRect(viewport.rect, Qt.ClipOperation.IntersectClip)
    painter.fillRect(viewport.rect, shade(LEVELS))
    painter.setPen(theme.pen(theme.surface, 0.9, alpha=0.85))
    for contour in contour_map.contours:
        painter.setBrush(shade(contour.level))
        for outline in contour.outlines:
            painter.drawPolygon(polygon(viewport.pixels(*outline.T)))


def paint_paths(
    painter: QPainter, viewport: Viewport, theme: Theme, frame: Frame, plane: WeightPlane
) -> None:
    main = frame.recording
    assert main is not None

    def trail(run: Recording, last: int, pen: QPen) -> Floats:
        spots = pixels(viewport, plane.spots_of(run.weights[iterations_to(min(last, run.last))]))
        line = thinned(spots, 3)
        is_smooth = bool(np.abs(np.diff(line, axis=0)).clip(0, viewport.width).sum() < _MOST_SMOOTH_PIXELS)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_smooth or not is_raster(painter))
        draw_line(painter, line, pen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        return spots

    if frame.iteration < main.last:
        trail(main, main.last, theme.pen(theme.accent, 1.5, alpha=0.25))
    for index, compared in compared_on_surface(frame):
        pen = theme.compared_pen(frame.compared_styles[index])
        end = trail(compared, frame.cursor, pen)[-1]
        draw_dot(painter, theme, QPointF(*end), 3.5, pen.color())
    spots = trail(main, frame.iteration, path_pen(theme))
    solid_marker(2.1 * theme.scale, theme.accent).draw_all(painter, thinned(spots[:_BEADED_STEPS], 5))
    draw_dot(painter, theme, QPointF(*spots[-1]), 5, theme.accent)


def paint_arrow(painter: QPainter, theme: Theme, start: Floats, end: Floats) -> None:
    """The next step at its true length. A step that ends under the dot gets no arrow."""
    length, dot = float(np.hypot(*(end - start))), 5 * theme.scale
    if length <= dot + 1:
        return
    along = (end - start) / length
    head = min(max(length - dot, dot), 8 * theme.scale)
    neck, aside = end - head * along, 0.45 * head * along[::-1] * (1, -1)
    if length > dot + head:
        draw_line(painter, np.array([start + dot * along, neck]), arrow_pen(theme))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.ink))
    painter.drawPolygon(polygon(np.array([end, neck + aside, neck - aside])))


def paint_note(painter: QPainter, viewport: Viewport, theme: Theme, text: str, depth: float = 0.5) -> None:
    """`depth` is the share of the plot's height above it."""
    if text:
        painter.setFont(theme.font(11.5))
        place = QPointF(viewport.width / 2, depth * viewport.height)
        draw_caption(painter, text, place, theme.muted, theme.surface, viewport.width - 30)
