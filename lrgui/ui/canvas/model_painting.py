"""The model on the canvas: shading, boundary, the 0.1 and 0.9 lines, earlier and compared boundaries."""

import math

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPen

from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats
from lrgui.explain.plane import Plane
from lrgui.model.loss.binary import logit, sigmoid
from lrgui.model.results.predictor import Predictor
from lrgui.ui.canvas.fields import CurvedField, FlatField, field_of
from lrgui.ui.plots.drawing import draw_line, thinned
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.theme import Theme
from lrgui.ui.view import Changed

_EARLIER = (0, *(3**power for power in range(13)))  # iterations whose boundaries stay as faint lines


class ModelPainter:
    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        self._scene_changed = Changed()
        self._field: FlatField | CurvedField | None = None
        self._traced: dict[bytes, list[Floats]] = {}

    def shade(self, painter: QPainter, viewport: Viewport, frame: Frame) -> None:
        predictor = frame.predictor
        self._field = (
            field_of(predictor, frame.plane, viewport) if predictor and not predictor.is_undecided else None
        )
        if self._field:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            self._field.shade(painter, self._theme)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def draw_lines(self, painter: QPainter, viewport: Viewport, frame: Frame) -> None:
        """Call it after `shade`."""
        theme, plane, predictor, field = self._theme, frame.plane, frame.predictor, self._field
        self._paint_others(painter, viewport, frame)
        if field:
            if not (plane.is_curve or frame.compared_runs):
                self._paint_margins(painter, viewport, {p: field.lines(logit(p)) for p in (0.1, 0.9)})
            _draw_all(painter, field.lines(logit(frame.view.threshold)), boundary_pen(frame, theme))
        if predictor and plane.is_curve:
            pen = theme.pen(boundary_pen(frame, theme).color(), 2.8)
            draw_line(painter, _sigmoid_curve(predictor, plane, viewport), pen)

    def _paint_others(self, painter: QPainter, viewport: Viewport, frame: Frame) -> None:
        theme, recording = self._theme, frame.recording
        others = [
            (Predictor.at(compared, min(frame.cursor, compared.last)), theme.compared_pen(index))
            for index, compared in enumerate(frame.compared_runs)
        ]
        if recording and not others:
            earlier = [iteration for iteration in _EARLIER if iteration < frame.iteration]
            most = 5 if recording.transform.terms.order == 1 else 2
            chosen = earlier[:: -(-len(earlier) // most) or 1]
            for place, iteration in enumerate(chosen, 1):
                pen = theme.pen(theme.ink, 1, alpha=0.08 + 0.2 * place / len(chosen))
                others.append((Predictor.at(recording, iteration), pen))
        if self._scene_changed(viewport, frame.plane, frame.view.threshold, frame.settings.model):
            self._traced = {}
        known, self._traced = self._traced, {}  # only the lines of the last frame are kept
        for predictor, pen in others:
            key = predictor.weights.tobytes() + str(id(predictor.transform)).encode()
            self._traced[key] = known[key] if key in known else _trace(predictor, frame, viewport)
            _draw_all(painter, self._traced[key], pen)

    def _paint_margins(
        self, painter: QPainter, viewport: Viewport, margins: dict[float, list[Floats]]
    ) -> None:
        theme, places = self._theme, {}
        for probability, lines in margins.items():
            _draw_all(painter, lines, theme.pen(theme.muted, 1, (4, 3), 0.9))
            if lines:
                line = max(lines, key=len)
                x, y = line[0] + 0.88 * (line[1] - line[0]) if len(line) == 2 else line[len(line) // 3]
                places[probability] = min(x + 4, viewport.width - 24), max(y - 4, 14)
        if len(places) == 2 and math.dist(*places.values()) < 20:
            return  # the names would overlap
        painter.setFont(theme.font(11))
        painter.setPen(QColor(theme.muted))
        for probability, place in places.items():
            painter.drawText(QPointF(*place), str(probability))


def boundary_pen(frame: Frame, theme: Theme) -> QPen:
    """Thin beside an S-curve, and in the loss curve's color among compared runs."""
    return theme.pen(theme.accent if frame.compared_runs else theme.ink, 1.2 if frame.plane.is_curve else 2.8)


def _trace(predictor: Predictor, frame: Frame, viewport: Viewport) -> list[Floats]:
    if frame.plane.is_curve:
        return [_sigmoid_curve(predictor, frame.plane, viewport)]
    if predictor.is_undecided:
        return []
    return field_of(predictor, frame.plane, viewport).lines(logit(frame.view.threshold))


def _sigmoid_curve(predictor: Predictor, plane: Plane, viewport: Viewport) -> Floats:
    across = np.linspace(*viewport.extent[:2], int(viewport.width) + 2)
    return thinned(viewport.pixels(across, sigmoid(plane.scores(predictor, across, np.zeros(1))[0])), 4)


def _draw_all(painter: QPainter, lines: list[Floats], pen: QPen) -> None:
    for line in lines:
        draw_line(painter, line, pen)
