"""A pyqtgraph plot whose contents are layers painted in pixels."""

import math
from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QSinglePointEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem

from lrgui.explain.equation import RICH
from lrgui.explain.plane import Extent
from lrgui.ui import theme
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.view import Changed
from lrgui.ui.widgets.focus_policy import control

Painting = Callable[[QPainter, Viewport], None]

_RIGHT_MARGIN = 15  # a tick's number that would pass it is left out, rather than cut


class Layer(QGraphicsRectItem):
    def __init__(self, plot: "Plot", painting: Painting, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self._plot, self._painting = plot, painting
        self.setPen(Qt.PenStyle.NoPen)

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setFont(self._plot.theme.font())
        self._painting(painter, self._plot.area)


class Plot(pg.PlotWidget):
    """`figure` is true for a plot that is made to be exported, and is never on screen."""

    def __init__(self, name: str, title: str, tip: str, *, figure: bool = False) -> None:
        look = theme.current()
        axes = {side: _Axis(side) for side in ("left", "bottom")}
        super().__init__(background=look.surface, axisItems=axes, enableMenu=False)
        self.theme: theme.Theme = look
        self.is_figure = figure
        self.area = Viewport(Extent(0, 1, 0, 1), 1, 1)
        self._layers: list[Layer] = []
        self._titles_changed = Changed()
        self.setObjectName(name)
        control(self, title, tip)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setAttribute(
            Qt.WidgetAttribute.WA_OpaquePaintEvent
        )  # spares painting the card beneath
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(0, 8 * look.scale, _RIGHT_MARGIN * look.scale, 2)
        for axis in () if figure else axes.values():
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.box = self.plotItem.vb
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.box.sigResized.connect(self._follow_size)

    def add_layer(self, painting: Painting, *, cached: bool = False) -> Layer:
        """Later layers lie on top. A cached one is repainted only after its `update()`."""
        layer = Layer(self, painting, self.box)
        if cached and not self.is_figure:
            layer.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        layer.setRect(self.area.rect)
        self._layers.append(layer)
        return layer

    def set_extent(self, extent: Extent) -> None:
        if extent != self.area.extent:
            self.box.setRange(xRange=extent[:2], yRange=extent[2:], padding=0)
            self._set_viewport(self.area._replace(extent=extent))

    def set_titles(self, across: str, up: str) -> None:
        """In rich text; see `name_title` for the user's names."""
        if self._titles_changed(across, up):
            for side, title in (("bottom", across), ("left", up)):
                self.getAxis(side).set_title(title)

    def set_log(self, *, across: bool, up: bool) -> None:
        """On a log axis the extent is in powers of ten."""
        for side, is_log in (("bottom", across), ("left", up)):
            if self.getAxis(side).logMode != is_log:
                self.getAxis(side).setLogMode(is_log)

    def spot(self, event: QSinglePointEvent) -> QPointF:
        """Where a mouse event is, in the lens's pixels."""
        spot: QPointF = self.box.mapFromScene(self.viewportTransform().inverted()[0].map(event.position()))
        return spot

    def settle_layout(self) -> None:
        """For a figure. An axis learns how wide its numbers are only by painting them."""
        scratch = QImage(1, 1, QImage.Format.Format_RGB32)
        for _ in range(2):
            self.plotItem.layout.activate()
            with QPainter(scratch) as painter:
                self.getAxis("left").generateDrawSpecs(painter)
        self.plotItem.layout.activate()

    def area_changed(self) -> None:
        """For plots that prepare something for each view."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _follow_size(self) -> None:
        size: QRectF = self.box.rect()
        self._set_viewport(Viewport(self.area.extent, max(size.width(), 1), max(size.height(), 1)))

    def _set_viewport(self, viewport: Viewport) -> None:
        self.area = viewport
        for layer in self._layers:
            layer.setRect(viewport.rect)
            layer.update()
        self.area_changed()


def name_title(name: str) -> str:
    return RICH.name(name if len(name) <= 48 else name[:47] + "…")


class _Axis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        self._theme = look = theme.current()
        super().__init__(side, pen=look.border, textPen=look.muted, maxTickLength=0)
        self.setStyle(
            tickFont=look.font(11.5),
            maxTickLevel=0,
            maxTextLevel=0,
            tickTextOffset=5,
            hideOverlappingLabels=round(_RIGHT_MARGIN * look.scale),
        )
        self.enableAutoSIPrefix(False)
        self.label.setFont(look.font(12.5))
        self.least_spacing = 0.0  # 1 for an axis that counts
        self.most_letters = 99  # of a tick, on an axis of fixed width

    def _updateMaxTextSize(self, pixels: float) -> None:
        """Room for three characters at least, so that the plot stays put as ordinary ticks come and go."""
        super()._updateMaxTextSize(
            max(pixels, 26 * self._theme.scale) if self.orientation == "left" else pixels
        )

    def set_title(self, title: str) -> None:
        self.setLabel(title, color=self._theme.ink)

    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[float, float]]:
        room = (85 if self.orientation == "bottom" else 42) * self._theme.scale
        if max(abs(low), abs(high)) > 1e4 * (high - low):
            room *= 1.6  # for the many digits
        fewest = 3 if self.orientation == "bottom" else 4  # with four parts, there are two ticks at least
        parts = min(max(pixels / room, fewest), 10)
        wanted = max(abs(high - low) / parts, self.least_spacing, float(self.logMode), 1e-300)
        unit = 10.0 ** math.floor(math.log10(wanted))
        return [(unit * next(step for step in (1, 2, 5, 10) if unit * step * 1.25 >= wanted), 0)]

    def logTickValues(self, low: float, high: float, pixels: float, ticks: Any) -> Any:
        if high - low > 2:
            return ticks
        steps = (1, 2, 5) if high - low > 0.7 else range(1, 10)
        values = [
            power + math.log10(step) for power in range(math.floor(low), math.ceil(high)) for step in steps
        ]
        return [(1.0, [value for value in values if low <= value <= high])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            texts = [_tick_text(10.0**value, 10.0 ** math.floor(value + 1e-9)) for value in values]
            # On an axis that counts, 0 stands just left of 1.
            return ["0" if self.least_spacing and text == "0.5" else text for text in texts]
        texts = [_tick_text(value, spacing) for value in values]
        if _longest(texts) <= self.most_letters:
            return texts
        return min(texts, [_tick_text(value, spacing, as_power=True) for value in values], key=_longest)


def _longest(texts: list[str]) -> int:
    return max(map(len, texts), default=0)


def _tick_text(value: float, spacing: float, *, as_power: bool = False) -> str:
    """With as many digits as it takes to tell neighbors apart."""
    if abs(value) < spacing / 2:
        return "0"
    last_digit = math.floor(math.log10(spacing) + 1e-9)
    if -5 < last_digit < 6 and not as_power:
        return f"{value:{',' if abs(value) >= 1e4 or spacing >= 1e3 else ''}.{max(-last_digit, 0)}f}".replace(
            "-", "−"
        )
    mantissa, exponent = f"{value:.{max(math.floor(math.log10(abs(value)) + 1e-9) - last_digit, 0)}e}".split(
        "e"
    )
    return f"{mantissa}e{int(exponent)}".replace("-", "−")
