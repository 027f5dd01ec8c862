"""A plot of curves, each named at its end in a margin of its own, so that no legend covers them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen

from lrgui.common.arrays import Floats
from lrgui.explain.plane import Extent
from lrgui.ui.plots.axis import RIGHT_MARGIN
from lrgui.ui.plots.downsampling import by_column
from lrgui.ui.plots.drawing import quick_pen, thinned
from lrgui.ui.plots.legend import draw_entry
from lrgui.ui.plots.plot import Layer, Plot
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.view import on_change

_NOISY_HEIGHTS = 4  # a curve that climbs and falls the plot this many times is noise
_FONT_PIXELS, _SWATCH_PIXELS = 10.5, 20
_MOST_MARGIN_SHARE = 0.4


class Curve(NamedTuple):
    """Points from left to right, in the plot's coordinates, which on a log axis are powers of ten."""

    across: Floats
    up: Floats
    pen: QPen
    name: str = ""


class _CurveItem(pg.PlotCurveItem):
    def boundingRect(self) -> QRectF:
        """No larger than the plot: of a larger item that has changed, Qt keeps the old cached pixels."""
        whole: QRectF = super().boundingRect()
        return whole.intersected(self.parentItem().rect())

    @on_change()
    def place(self, plot: Plot, area: Viewport, across: bytes, up: bytes, pen: QPen, is_on_top: bool) -> None:
        """Takes its points in pixels, and only as many as can be told apart. Bytes compare by value."""
        spots = area.pixels(np.frombuffer(across), np.frombuffer(up)).clip(-50, area.width + area.height)
        spots = thinned(by_column(spots), 3)
        climbs = np.abs(np.diff(spots[:, 1])).sum() / area.height
        if climbs > _NOISY_HEIGHTS:  # a wide or dashed pen would blot the noise out, and slowly
            hides_others = climbs > 4 * _NOISY_HEIGHTS and not is_on_top
            pen = plot.theme.pen(pen.color(), 1, alpha=0.14 if hides_others else 1)
        self.setData(*spots.T, pen=pen if plot.is_figure else quick_pen(spots, pen))


class CurvePlot(Plot):
    def __init__(self, name: str, title: str, tip: str, *, figure: bool = False) -> None:
        super().__init__(name, title, tip, figure=figure)
        self._curves: Sequence[Curve] = ()
        self._items: list[_CurveItem] = []
        self._metrics = QFontMetrics(self.theme.font(_FONT_PIXELS))
        self._labels: list[tuple[QPen, str]] = []
        self._ends: list[int] = []  # the height in pixels at which each named curve ends
        self._names = Layer(self, self._paint_names, self.plotItem, "_labels", "_ends", cached=True)
        self.plotItem.geometryChanged.connect(self._place_names)

    def show_curves(self, curves: Sequence[Curve], extent: Extent | None = None) -> None:
        """Later curves lie on top. They are placed again whenever the extent or the size changes."""
        self._curves = curves
        if extent and extent != self.area.extent:
            self.set_extent(extent)
        else:
            self.area_changed()

    def area_changed(self) -> None:
        self._place_curves()
        self._place_names()

    def _place_curves(self) -> None:
        while len(self._items) < len(self._curves):
            self._items.append(item := _CurveItem(parent=self.box, antialias=True, skipFiniteCheck=True))
            item.setZValue(-1)
            self.cache(item)
        for place, item in enumerate(self._items):
            item.setVisible(place < len(self._curves))
        for item, curve in zip(self._items, self._curves, strict=False):
            across, up = (np.asarray(values, np.float64).tobytes() for values in curve[:2])
            item.place(self, self.area, across, up, curve.pen, curve is self._curves[-1])

    def _place_names(self) -> None:
        named = [curve for curve in reversed(self._curves) if curve.name]
        self._ends = [round(self.area.pixel(0, curve.up[-1]).y()) for curve in named]
        self._labels = [(curve.pen, curve.name) for curve in named]
        self._make_margin(self._labels, self.plotItem.rect())
        self._names.refresh()

    @on_change()
    def _make_margin(self, labels: list[tuple[QPen, str]], whole: QRectF) -> None:
        scale = self.theme.scale
        widths = [_SWATCH_PIXELS * scale + self._metrics.horizontalAdvance(name) + 1 for _, name in labels]
        margin = min(max(widths, default=RIGHT_MARGIN * scale), round(_MOST_MARGIN_SHARE * whole.width()))
        self.set_margins(right=margin)
        self._names.setRect(QRectF(whole.width() - margin, 0, margin, whole.height()))

    def _paint_names(self, painter: QPainter, viewport: Viewport) -> None:
        if not self._labels:
            return
        painter.setFont(self.theme.font(_FONT_PIXELS))
        margin, swatch = self._names.rect(), _SWATCH_PIXELS * self.theme.scale
        line = min(self._metrics.height(), viewport.height / len(self._labels))
        for (pen, name), middle in zip(
            self._labels, _spread(np.array(self._ends), line, viewport.height), strict=True
        ):
            text = self._metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, int(margin.width() - swatch))
            place = QRectF(margin.left(), self.box.y() + middle - line, margin.width(), 2 * line)
            draw_entry(painter, self.theme, (pen, text), place, swatch)


def _spread(wanted: Floats, gap: float, height: float) -> Floats:
    """Places near the wanted ones and in the same order, at least `gap` apart and within the height."""
    order, gaps = wanted.argsort(kind="stable"), gap * np.arange(len(wanted))
    places = np.empty(len(wanted))
    places[order] = gaps + np.maximum.accumulate(wanted[order] - gaps).clip(0, height - gaps[-1] - gap / 2)
    return places
