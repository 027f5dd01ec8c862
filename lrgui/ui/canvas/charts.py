"""The views in which each point stands where the model puts it, which is true for any number of features."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats, Labels, Rows
from lrgui.explain.plane import Extent, jitter
from lrgui.model.loss import softmax
from lrgui.model.loss.binary import logit, sigmoid
from lrgui.ui.canvas.fields import SHADE, FlatField
from lrgui.ui.canvas.model_painting import boundary_pen
from lrgui.ui.canvas.points_painting import PreparedPoints
from lrgui.ui.plots.drawing import draw_dot, draw_line, is_raster, polygon, thinned
from lrgui.ui.plots.plot import name_title
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.theme import Theme
from lrgui.ui.translation import short_class_text, tr

Ticks = Sequence[tuple[float, str]] | None  # None: round numbers


def chart_of(frame: Frame, points: PreparedPoints, theme: Theme) -> "Chart":
    if len(frame.classes) > 2:
        return Triangle(frame, theme) if len(frame.classes) == 3 else Strips(frame, theme)
    return Sigmoid(frame, theme, points.scores(frame.predictor) if frame.predictor else np.zeros(1))


class Chart:
    extent = Extent(0, 1, 0, 1)
    has_axes = True
    titles = ("", "")
    ticks: tuple[Ticks, Ticks] = (None, None)
    caption = ""

    def __init__(self, frame: Frame, theme: Theme) -> None:
        self.frame, self.theme, self.classes = frame, theme, frame.classes
        self.names = [short_class_text(frame.dataset, label) for label in self.classes]

    def spots(self, viewport: Viewport, rows: Rows, z: Floats) -> Floats:
        """The pixels of rows that have these scores; NaN for a row that gets no prediction."""
        raise NotImplementedError

    def paint(self, painter: QPainter, viewport: Viewport, spots: Floats, y: Labels) -> None:
        """All that lies beneath the markers."""
        raise NotImplementedError

    def paint_emphasis(self, painter: QPainter, viewport: Viewport, spot: Floats, label: int) -> Floats:
        """For the point whose card is shown. Returns spots that the card should leave in sight."""
        return np.empty((0, 2))

    def places(self, rows: Rows) -> Floats:
        """Each row's class as a place in `classes`; NaN for a class that has no training points."""
        places = np.full(max(self.classes[-1] + 1, len(self.frame.dataset.class_names)), np.nan)
        places[list(self.classes)] = range(len(self.classes))
        return places[self.frame.dataset.y[rows]]


class Sigmoid(Chart):
    """Each point stands at its score z, with a stem to the S-curve.

    The range of z changes seldom, so that the points are seen to move. Farther ones stand at its ends.
    """

    def __init__(self, frame: Frame, theme: Theme, z: Floats) -> None:
        super().__init__(frame, theme)
        sizes = np.abs(z)
        self._reach = reach = 16 if (sizes > 8).sum() > len(sizes) / 4 else 8
        self.extent = Extent(-1.08 * reach, 1.08 * reach, -0.08, 1.08)
        names = {value: str(value).replace("-", "−") for value in range(-reach, reach + 1, reach // 4)}
        if (sizes > reach).any():
            names |= {-reach: f"≤ −{reach}", reach: f"≥ {reach}"}
        self.ticks = list(names.items()), None
        self.titles = tr("score z (log-odds)"), name_title(f"P({self.names[1]})")
        self.caption = tr(
            "Each stem is a point's error. The loss is the mean of −ln P(the point's own class)."
        )

    def spots(self, viewport: Viewport, rows: Rows, z: Floats) -> Floats:
        return viewport.pixels(z.clip(-self._reach, self._reach), self.places(rows) + 0.018 * jitter(rows))

    def paint(self, painter: QPainter, viewport: Viewport, spots: Floats, y: Labels) -> None:
        theme, view, (left, right, _, _) = self.theme, self.frame.view, self.extent
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if view.shading:
            FlatField(np.array([[0, 0, 0], [left, right, left]]), self.classes, viewport).shade(
                painter, theme
            )
        ends = self._on_curve(viewport, spots)
        is_long = np.abs(ends[:, 1] - spots[:, 1]) > 10
        for label in self.classes:
            stems = np.hstack([spots, ends])[is_long & (y == label)]
            if is_raster(painter):  # of stems in one column of pixels, only one would be seen
                stems = stems[np.unique(stems[:, 0].astype(int), return_index=True)[1]]
            painter.setPen(theme.pen(theme.class_color(label), 1, alpha=0.45 if len(spots) <= 300 else 0.25))
            painter.drawLines([QLineF(*stem) for stem in stems.tolist()])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        cut = viewport.pixel(logit(view.threshold), view.threshold)
        painter.setPen(boundary_pen(theme, self.frame, thin=True))
        painter.drawLine(QLineF(cut.x(), 0, cut.x(), viewport.height))
        if view.threshold != 0.5:
            painter.drawLine(QLineF(0, cut.y(), cut.x(), cut.y()))
        z = np.concatenate([[left], np.linspace(-7, 7, 57), [right]])
        draw_line(painter, thinned(viewport.pixels(z, sigmoid(z))), boundary_pen(theme, self.frame))

    def paint_emphasis(self, painter: QPainter, viewport: Viewport, spot: Floats, label: int) -> Floats:
        end, theme = self._on_curve(viewport, spot[None])[0], self.theme
        draw_line(painter, np.array([spot, end]), theme.pen(theme.class_color(label), 3))
        draw_dot(painter, theme, QPointF(*end), 4.5, theme.ink)
        z = np.linspace(-4, 4, 25)
        return np.vstack([np.linspace(spot, end, 25), viewport.pixels(z, sigmoid(z))])

    def _on_curve(self, viewport: Viewport, spots: Floats) -> Floats:
        z, _ = viewport.values(*spots.T)
        return viewport.pixels(z, sigmoid(z))


class Triangle(Chart):
    """A point is the mean of the three corners, weighted by its probabilities."""

    has_axes = False

    def __init__(self, frame: Frame, theme: Theme) -> None:
        super().__init__(frame, theme)
        self.caption = tr("Each point stands at its three probabilities. A corner is certainty.")

    def corners(self, viewport: Viewport) -> Floats:
        margin, tallness = 32 * self.theme.scale, math.sqrt(3) / 2
        side = max(min(viewport.width - 2 * margin, (viewport.height - 2 * margin) / tallness), 1)
        shape = np.array([[-0.5, tallness / 2], [0.5, tallness / 2], [0, -tallness / 2]])
        corners: Floats = side * shape + np.array(viewport[1:]) / 2
        return corners

    def spots(self, viewport: Viewport, rows: Rows, z: Floats) -> Floats:
        return softmax.probabilities(z).T @ self.corners(viewport)

    def paint(self, painter: QPainter, viewport: Viewport, spots: Floats, y: Labels) -> None:
        theme, corners = self.theme, self.corners(viewport)
        center, middles = corners.mean(axis=0), (corners + np.roll(corners, -1, axis=0)) / 2
        painter.setFont(theme.font(13))
        for place, (label, corner) in enumerate(zip(self.classes, corners, strict=True)):
            color = theme.class_color(label)
            painter.setPen(Qt.PenStyle.NoPen if self.frame.view.shading else theme.pen(theme.border, 1))
            painter.setBrush(theme.tint(color, 0.8 * SHADE * self.frame.view.shading))
            painter.drawPolygon(polygon(np.array([corner, middles[place], center, middles[place - 1]])))
            width, height = painter.fontMetrics().horizontalAdvance(self.names[place]) + 8, 24 * theme.scale
            left = min(max(corner[0] - width / 2, 0), viewport.width - width)
            box = QRectF(left, corner[1] + (-31 if place == 2 else 7) * theme.scale, width, height)
            painter.setPen(QColor(color))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.names[place])
        for middle in middles:
            draw_line(painter, np.array([center, middle]), boundary_pen(theme, self.frame))


class Strips(Chart):
    """A strip for each true class, along which its points stand at the probability that they give it."""

    def __init__(self, frame: Frame, theme: Theme) -> None:
        super().__init__(frame, theme)
        self.extent = Extent(-0.03, 1.03, 0.5 - len(self.classes), 0.5)
        self.ticks = None, [(-place, name) for place, name in enumerate(self.names)]
        self.titles = tr("probability of the point's own class"), tr("true class")
        self.caption = tr("A strip for each class. The further right a point is, the smaller its loss.")

    def spots(self, viewport: Viewport, rows: Rows, z: Floats) -> Floats:
        places = self.places(rows)
        own = softmax.probabilities(z)[np.nan_to_num(places).astype(np.intp), np.arange(len(rows))]
        return viewport.pixels(own, 0.3 * jitter(rows) - places)

    def paint(self, painter: QPainter, viewport: Viewport, spots: Floats, y: Labels) -> None:
        theme = self.theme
        for place, label in enumerate(self.classes if self.frame.view.shading else ()):
            strip = QRectF(viewport.pixel(0, 0.44 - place), viewport.pixel(1, -0.44 - place))
            gradient = QLinearGradient(strip.topLeft(), strip.topRight())
            for end, share in ((0, 0.04), (1, SHADE)):
                gradient.setColorAt(end, theme.tint(theme.class_color(label), share))
            painter.fillRect(strip, gradient)
