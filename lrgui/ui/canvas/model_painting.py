"""The model among the points: shading, boundary, the dashed lines, earlier and compared boundaries."""

import math

import numpy as np
from PySide6.QtGui import QPainter, QPen

from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats
from lrgui.explain.plane import Plane
from lrgui.model.loss.binary import logit
from lrgui.model.results.predictor import Predictor
from lrgui.ui.canvas.fields import FlatField, GridField, field_of, stretches
from lrgui.ui.plots.drawing import draw_line, thinned
from lrgui.ui.plots.run_names import compared_pens
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.theme import Theme
from lrgui.ui.view import on_change

SURE = 0.9  # the probability of either class along its dashed line
_SPOT_PIXELS = 20
_EARLIER = (0, *(3**power for power in range(13)))  # iterations whose boundaries stay as faint lines


def dashed_pen(theme: Theme) -> QPen:
    return theme.pen(theme.muted, 1, (4, 3), 0.9)


def boundary_pen(theme: Theme, frame: Frame, *, thin: bool = False) -> QPen:
    color = theme.accent if frame.compared_runs or frame.checked else theme.ink
    return theme.pen(color, 1.2 if thin else 2.8)


def has_dashed_lines(frame: Frame) -> bool:
    is_elsewhere = frame.plane.is_curve or frame.shows_probabilities or frame.compared_runs
    return frame.view.dashed_lines and len(frame.classes) == 2 and not is_elsewhere


class ModelPainter:
    """Keeps the boundaries of earlier and compared models, which seldom change from frame to frame."""

    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        self._field: FlatField | GridField | None = None
        self._traced: dict[bytes, list[Floats]] = {}

    def shade(self, painter: QPainter, viewport: Viewport, frame: Frame) -> None:
        predictor = frame.predictor
        self._field = None
        if predictor and not predictor.is_undecided:
            self._field = field_of(predictor, frame.plane, viewport)
        if self._field and frame.view.shading:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            self._field.shade(painter, self._theme)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def draw_lines(self, painter: QPainter, viewport: Viewport, frame: Frame) -> None:
        """All boundaries and curves. It uses the scores that `shade` took, so call that first."""
        theme, plane, predictor, field = self._theme, frame.plane, frame.predictor, self._field
        self._paint_others(painter, viewport, frame)
        if frame.view.lesson_line:
            slope, intercept = frame.view.lesson_line
            across = np.linspace(*viewport.extent[:2], 200)
            line = viewport.pixels(across, slope * across + intercept)
            draw_line(painter, line, theme.pen(theme.accent, 2, (4, 2)))
        if field and predictor:
            if has_dashed_lines(frame):
                _draw_all(painter, field.lines(logit(SURE)) + field.lines(-logit(SURE)), dashed_pen(theme))
            pen = boundary_pen(theme, frame, thin=plane.is_curve)
            _draw_all(painter, field.lines(_level(predictor, frame)), pen)
        if predictor and plane.is_curve:
            for label, lines in _curves(predictor, plane, viewport).items():
                is_alone = predictor.layout.is_binary
                pen = boundary_pen(theme, frame) if is_alone else theme.pen(theme.class_color(label), 2.4)
                _draw_all(painter, lines, pen)

    def _paint_others(self, painter: QPainter, viewport: Viewport, frame: Frame) -> None:
        theme, recording = self._theme, frame.recording
        others = [
            (Predictor.at(run, min(frame.cursor, run.last)), pen)
            for run, pen in zip(frame.compared_runs, compared_pens(frame, theme), strict=True)
            if frame.plane.can_show(run.dataset)
        ]
        if frame.checked:
            others.append((frame.checked.predictor_at(frame.cursor), theme.checked_pen()))
        if recording and not others and frame.view.earlier_boundaries:
            earlier = [iteration for iteration in _EARLIER if iteration < frame.iteration]
            most = 5 if recording.transform.terms.order == 1 and recording.layout.is_binary else 2
            chosen = earlier[:: math.ceil(len(earlier) / most) or 1]
            for place, iteration in enumerate(chosen, 1):
                pen = theme.pen(theme.ink, 1, alpha=0.08 + 0.2 * place / len(chosen))
                others.append((Predictor.at(recording, iteration), pen))
        self._forget_boundaries(frame, viewport)
        known, self._traced = self._traced, {}
        for predictor, pen in others:
            key = predictor.weights.tobytes() + str(id(predictor.transform)).encode()
            self._traced[key] = known[key] if key in known else trace(predictor, frame, viewport)
            _draw_all(painter, self._traced[key], pen)

    @on_change("plane", "view.threshold", "settings.model")
    def _forget_boundaries(self, frame: Frame, viewport: Viewport) -> None:
        self._traced = {}


def _level(predictor: Predictor, frame: Frame) -> float:
    return logit(frame.view.threshold) if predictor.layout.is_binary else 0.0


def trace(predictor: Predictor, frame: Frame, viewport: Viewport) -> list[Floats]:
    """A model's boundaries in pixels or, with one feature, its curves."""
    if predictor.is_undecided:
        return []
    if frame.plane.is_curve:
        return [line for lines in _curves(predictor, frame.plane, viewport).values() for line in lines]
    return field_of(predictor, frame.plane, viewport).lines(_level(predictor, frame))


def trace_evenly(predictor: Predictor, frame: Frame, viewport: Viewport) -> list[Floats]:
    """Spots all along those lines, for a card that should leave them in sight."""
    spots = []
    for line in trace(predictor, frame, viewport):
        along = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())
        stops = np.arange(0, along[-1], _SPOT_PIXELS)
        spots.append(np.column_stack([np.interp(stops, along, side) for side in line.T]))
    return spots


def _curves(predictor: Predictor, plane: Plane, viewport: Viewport) -> dict[int, list[Floats]]:
    """Each class's probability along the one feature. Of two classes, the second's says it all."""
    layout, across = predictor.layout, np.linspace(*viewport.extent[:2], int(viewport.width) + 2)
    probabilities = layout.loss.probabilities(plane.scores(predictor, across, np.zeros(1))[..., 0, :])
    pixels = 1 if any(plane.levels) else 4  # the corners of steps must stay
    return {
        label: [thinned(viewport.pixels(across[a:b], p[a:b]), pixels) for a, b in stretches(~np.isnan(p))]
        for label, p in list(zip(layout.classes, probabilities, strict=True))[layout.is_binary :]
    }


def _draw_all(painter: QPainter, lines: list[Floats], pen: QPen) -> None:
    for line in lines:
        draw_line(painter, line, pen)
