"""Between data and pixels. Plots paint in pixels, because Qt's own transforms fail near 1e9 and 1e-9."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.explain.plane import Extent

_FAR_PIXELS = 1e6
_DEEPEST_ZOOM = 1e-13  # of the coordinates' size; float64 has no more digits


class Viewport(NamedTuple):
    extent: Extent
    width: float
    height: float

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    def pixels(self, across: Floats, up: Floats) -> Floats:
        """Shaped (points, 2)."""
        left, right, bottom, top = self.extent
        spots = np.empty((len(across), 2))
        with np.errstate(over="ignore"):
            spots[:, 0] = (across - left) * (self.width / (right - left))
            spots[:, 1] = (top - up) * (self.height / (top - bottom))
        return spots.clip(-_FAR_PIXELS, _FAR_PIXELS)

    def pixel(self, across: float, up: float) -> QPointF:
        return QPointF(*self.pixels(np.array([across]), np.array([up]))[0])

    def values(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        left, right, bottom, top = self.extent
        return left + x * ((right - left) / self.width), top - y * ((top - bottom) / self.height)

    def value(self, spot: QPointF) -> tuple[float, float]:
        across, up = self.values(np.array(spot.x()), np.array(spot.y()))
        return float(across), float(up)

    def panned(self, shift: QPointF) -> Extent:
        return self._showing(self.rect.translated(shift))

    def zoomed(self, about: QPointF, factor: float) -> Extent:
        return self._showing(QRectF(about * (1 - 1 / factor), self.rect.size() / factor))

    def _showing(self, rect: QRectF) -> Extent:
        """The extent of a rectangle of pixels, or the present one if that is past what numbers can show."""
        (left, top), (right, bottom) = self.value(rect.topLeft()), self.value(rect.bottomRight())
        for low, high in ((left, right), (bottom, top)):
            size = max(abs(low), abs(high))
            least = max(_DEEPEST_ZOOM * size, limits.MIN_SPREAD**2)
            if not (high - low > least and size < 10 * limits.MAX_VALUE):
                return self.extent
        return Extent(left, right, bottom, top)
