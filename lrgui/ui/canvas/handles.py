"""Fit by hand: the handles that move, turn and steepen a straight boundary, and the model that they mean."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats
from lrgui.model.features.terms import Factor
from lrgui.model.loss.binary import logit, sigmoid
from lrgui.model.results.predictor import Predictor
from lrgui.ui.canvas.fields import corner_rows, field_of
from lrgui.ui.canvas.model_painting import SURE
from lrgui.ui.plots.drawing import draw_caption, draw_line
from lrgui.ui.plots.markers import DIAMOND, Marker
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.theme import Theme, current
from lrgui.ui.translation import tr

_NEAR_PIXELS, _GRIP_PIXELS = 26, 10
_LEAST_REACH = 2.0
_INSET = 0.14  # of the boundary's length, between a turning handle and the edge


class Handles(NamedTuple):
    """In pixels. The boundary joins `first` and `second`, and at `reach` from it z is `rise` higher."""

    frame: Frame
    viewport: Viewport
    first: Floats
    second: Floats
    reach: float
    rise: float

    @classmethod
    def of(cls, frame: Frame, viewport: Viewport, dropped: Sequence[Floats] = ()) -> "Handles | None":
        """Those of the boundary in view or, if there is none, of a line down the middle.

        The two that turn it stay where they were `dropped`, for as long as the boundary runs through there.
        """
        if not (frame.predictor and frame.can_fit_by_hand):
            return None
        field, farthest = field_of(frame.predictor, frame.plane, viewport), min(viewport[1:]) / 4
        lines = field.lines(logit(frame.view.threshold))
        if is_new := not lines or math.dist(*lines[0]) < 1:
            lines = [np.array([[viewport.width / 2, viewport.height], [viewport.width / 2, 0]])]
        first, second = (lines[0][0] + share * (lines[0][1] - lines[0][0]) for share in (_INSET, 1 - _INSET))
        handles = cls(frame, viewport, first, second, farthest, logit(SURE))
        if is_new:
            return handles
        if dropped and all(
            abs((at - first) @ handles.normal) < 0.5 and viewport.rect.contains(*at) for at in dropped
        ):
            handles = handles._replace(first=dropped[0], second=dropped[1])
        # The handle for steepness lies on the dashed line, unless that is too near or too far to grip.
        slope = float(handles._slope() @ handles.normal)
        reach = math.copysign(min(max(logit(SURE) / max(abs(slope), 1e-300), _NEAR_PIXELS), farthest), slope)
        return handles._replace(reach=reach, rise=slope * reach)

    @property
    def normal(self) -> Floats:
        x, y = self.second - self.first
        normal: Floats = np.array([-y, x]) / math.hypot(x, y)
        return normal

    @property
    def spots(self) -> dict[str, Floats]:
        middle, way = (self.first + self.second) / 2, self.second - self.first
        steepness = middle - way / 4 + self.reach * self.normal
        if not self.frame.plane.is_curve:
            return {"move": middle, "first": self.first, "second": self.second, "steepness": steepness}
        z = logit(self.frame.view.threshold) + np.array([0, self.rise])
        low, high = self.viewport.pixels(z, sigmoid(z))[:, 1]
        return {"move": np.array([middle[0], low]), "steepness": np.array([steepness[0], high])}

    def under(self, spot: QPointF) -> str | None:
        distance, name = min((math.dist(at, (spot.x(), spot.y())), name) for name, at in self.spots.items())
        return name if distance <= _GRIP_PIXELS * current().scale else None

    def is_near(self, spot: QPointF, *, are_shown: bool) -> bool:
        """Whether the spot is near the boundary or, once the handles show, between it and the farthest."""
        offset = float((np.array([spot.x(), spot.y()]) - self.first) @ self.normal)
        reach = self.reach * are_shown
        return min(reach, 0) - _NEAR_PIXELS < offset < max(reach, 0) + _NEAR_PIXELS

    def dragged(self, name: str, shift: Floats) -> "Handles":
        if name == "steepness":  # past the boundary, the classes change sides
            reach = self.reach + float(shift @ self.normal)
            handles = self._replace(reach=math.copysign(max(abs(reach), _LEAST_REACH), reach))
            return handles._lifted(shift[1]) if self.frame.plane.is_curve and shift[1] else handles
        first, second = self.first + shift * (name != "second"), self.second + shift * (name != "first")
        return self._replace(first=first, second=second) if (first != second).any() else self

    def turned(self, degrees: float) -> "Handles":
        """Clockwise. A curve can only be mirrored."""
        if self.frame.plane.is_curve:
            return self._replace(reach=-self.reach)
        middle, half = (self.first + self.second) / 2, (self.second - self.first) / 2
        angle = math.radians(degrees)
        half = half * math.cos(angle) + self.normal * math.hypot(*half) * math.sin(angle)
        return self._replace(first=middle - half, second=middle + half)

    def steeper(self, factor: float) -> "Handles":
        return self._replace(rise=self.rise * factor)

    def model(self) -> Predictor:
        """The model with this boundary. Weights of features that are not on screen follow the steepness."""
        predictor, axes = self.frame.predictor, self.frame.plane.axes
        assert predictor is not None
        corners = np.array([[0, 0], [self.viewport.width, 0], [0, self.viewport.height]])
        slope, before = self.rise / self.reach, math.hypot(*self._slope())
        weights = predictor.weights * (min(abs(slope) / before, 1e3) if before else 1.0)
        columns = predictor.transform.columns(corner_rows(self.frame.plane, self.viewport))
        wanted = logit(self.frame.view.threshold) + slope * (corners - self.first) @ self.normal
        lacking, change = wanted - weights @ columns, np.zeros_like(weights)
        for corner, axis in enumerate(axes, 1):
            term = predictor.transform.terms.products.index((Factor(axis),))
            distance = columns[term, corner] - columns[term, 0]
            change[term] = (lacking[corner] - lacking[0]) / (distance or math.inf)
        change[-1] = lacking[0] - change @ columns[:, 0]
        return replace(predictor, weights=weights + change)

    def paint(self, painter: QPainter, theme: Theme, named: str | None) -> None:
        """`named` is the handle that says what it does; with None, all do."""
        if self.frame.predictor and self.frame.predictor.is_undecided:
            draw_line(painter, np.array([self.first, self.second]), theme.pen(theme.accent, 1.5, (4, 3)))
        names = {"move": tr("move"), "first": tr("turn"), "steepness": tr("steepness")}
        painter.setFont(theme.font(12))
        for name, (x, y) in self.spots.items():
            fill, rim = (theme.accent, theme.surface) if name == "move" else (theme.surface, theme.accent)
            shape = DIAMOND * (name == "steepness")
            marker = Marker((6 if shape else 7.5) * theme.scale, fill, rim, 2 * theme.scale, shape)
            marker.draw(painter, QPointF(x, y))
            if named in (None, name) and name != "second":
                half = painter.fontMetrics().horizontalAdvance(names[name]) / 2 + 10
                across, above = min(max(x, half), self.viewport.width - half), y - 24 * theme.scale
                center = QPointF(across, above if above > 12 else 2 * y - above)
                draw_caption(painter, names[name], center, theme.accent_ink, theme.surface, 200, padding=2)

    def _lifted(self, down: float) -> "Handles":
        """With the curve through the steepness handle, once that has moved so many pixels down."""
        _, p = self.viewport.value(QPointF(0, self.spots["steepness"][1] + down))
        return self._replace(rise=logit(min(max(p, 0.001), 0.999)) - logit(self.frame.view.threshold))

    def _slope(self) -> Floats:
        """How much the frame's own z rises with each pixel to the right, and with each down."""
        assert self.frame.predictor is not None
        z = self.frame.predictor.scores(corner_rows(self.frame.plane, self.viewport))
        slope: Floats = (z[1:] - z[0]) / self.viewport[1:]
        return slope
