"""A pyqtgraph plot whose contents are layers painted in pixels."""

from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QWidget

from lrgui.explain.equation import RICH
from lrgui.explain.plane import Extent
from lrgui.ui import theme
from lrgui.ui.plots.axis import RIGHT_MARGIN, Axis
from lrgui.ui.plots.legend import Entry, Legend
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import short_name
from lrgui.ui.view import on_change, values_at
from lrgui.ui.widgets.focus_policy import control, focus_canvas

Painting = Callable[[QPainter, Viewport], None]

_TOP_MARGIN = 8


class Layer(QGraphicsRectItem):
    """A function that paints part of a plot, again whenever one of its `inputs` has changed.

    The inputs are all the plot's attributes that it reads, as paths such as "frame.view.threshold".
    A `cached` layer keeps its pixels while the others are painted.
    """

    def __init__(
        self, plot: "Plot", painting: Painting, parent: QGraphicsItem, *inputs: str, cached: bool = False
    ) -> None:
        super().__init__(parent)
        if cached:
            plot.cache(self)
        if plot.is_figure and parent is plot.plotItem:  # or an SVG keeps the plot's clip, and hides it
            self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsToShape)
        self._plot, self._painting, self._inputs = plot, painting, inputs
        self.setPen(Qt.PenStyle.NoPen)
        plot.layers.append(self)

    def refresh(self) -> None:
        self._repaint(*values_at(self._plot, self._inputs))

    @on_change()
    def _repaint(self, *inputs: object) -> None:
        self.update()

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self._painting(painter, self._plot.area)


class Plot(pg.PlotWidget):
    """Axes around an `area` in which layers paint. A `figure` is made for export, and is never on screen."""

    def __init__(self, name: str, title: str, tip: str, *, figure: bool = False) -> None:
        look = theme.current()
        axes = {side: Axis(side) for side in ("left", "bottom")}
        super().__init__(background=look.surface, axisItems=axes, enableMenu=False)
        self.theme: theme.Theme = look
        self.is_figure = figure
        self.area = Viewport(Extent(0, 1, 0, 1), 1, 1)
        self.layers: list[Layer] = []
        self._cached: list[QGraphicsItem] = []
        self.headline = ""  # takes the place of the legend
        self._margins = dict.fromkeys(("left", "top", "right", "bottom"), 0.0)
        self._legend_entries: Sequence[Entry] = ()
        self._legend = Legend((), look, 0)
        self._switch_size = QSize(0, 0)
        self.setObjectName(name)
        control(self, title, tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # which brings up its switches
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # spares the card beneath
        self.plotItem.hideButtons()
        self.set_margins(
            left=6 * figure, top=_TOP_MARGIN * look.scale, right=RIGHT_MARGIN * look.scale, bottom=2
        )
        for axis in axes.values():
            self.cache(axis)
        self.box = self.plotItem.vb
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.box.sigResized.connect(self._follow_size)
        self._legend_layer = Layer(
            self, self._paint_legend, self.plotItem, "_legend", "headline", cached=True
        )
        self.plotItem.geometryChanged.connect(self._place_legend)

    def add_layer(self, painting: Painting, *inputs: str, cached: bool = False) -> Layer:
        """Later layers lie on top."""
        layer = Layer(self, painting, self.box, *inputs, cached=cached)
        layer.setRect(self.area.rect)
        return layer

    def refresh(self) -> None:
        """Repaints the layers whose inputs have changed."""
        for layer in self.layers:
            layer.refresh()

    def cache(self, item: QGraphicsItem) -> None:
        """Keeps its pixels between frames, except in a figure, which must stay a vector drawing."""
        if not self.is_figure:
            self._cached.append(item)
            item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def set_extent(self, extent: Extent) -> None:
        if extent != self.area.extent:
            self.box.setRange(xRange=extent[:2], yRange=extent[2:], padding=0)
            self._set_viewport(self.area._replace(extent=extent))

    @on_change()
    def set_titles(self, across: str, up: str) -> None:
        """In rich text; see `name_title` for the user's names."""
        for side, title in (("bottom", across), ("left", up)):
            self.getAxis(side).setLabel(title, color=self.theme.ink)
            self.getAxis(side).resizeEvent()  # or a title of another length is left off center
        self.getAxis("left").fit_width()

    def show_legend(self, entries: Sequence[Entry]) -> None:
        """In rows above the plot, where it covers no data."""
        self._legend_entries = entries
        self._place_legend()

    def make_room_for(self, switches: QWidget) -> None:
        """They lie at the top left, and the legend beside them."""
        switches.adjustSize()
        self._switch_size = switches.size()
        self._place_legend()

    def set_margins(self, **pixels: float) -> None:
        """Any of left, top, right and bottom, around the axes."""
        if self._margins | pixels != self._margins:
            self._margins |= pixels
            self.plotItem.layout.setContentsMargins(*self._margins.values())
            self.viewport().update()  # Qt may leave a moved layer's old pixels behind

    def spot_at(self, position: QPoint | QPointF) -> QPointF:
        """A position in the widget, such as the mouse's, in the pixels of `area`."""
        spot: QPointF = self.box.mapFromScene(self.viewportTransform().inverted()[0].map(QPointF(position)))
        return spot

    def area_changed(self) -> None:
        """Called when the extent or the size has changed."""

    def viewportEvent(self, event: QEvent) -> bool:
        """The tooltip shows over the axes only, never over the data."""
        if isinstance(event, QHelpEvent) and self.area.rect.contains(self.spot_at(event.pos())):
            return True
        return bool(super().viewportEvent(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        focus_canvas(self)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()  # pyqtgraph's scene saw no press

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _place_legend(self) -> None:
        self._lay_out_legend(self._legend_entries, self.plotItem.rect().width(), self._switch_size)

    @on_change()
    def _lay_out_legend(self, entries: Sequence[Entry], width: float, taken: QSize) -> None:
        self._legend = Legend(entries, self.theme, max(width - taken.width(), 100))
        height = max(self._legend.height, taken.height())
        self.set_margins(top=max(height + 4, _TOP_MARGIN * self.theme.scale))
        self._legend_layer.setRect(QRectF(taken.width(), 0, width - taken.width(), height))
        self._legend_layer.refresh()

    def _paint_legend(self, painter: QPainter, viewport: Viewport) -> None:
        rect = self._legend_layer.rect()
        if self.headline:
            painter.setFont(self.theme.font(13))
            painter.setPen(QColor(self.theme.accent_ink))
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self.headline)
            return
        top = rect.center().y() - self._legend.height / 2
        self._legend.draw(painter, top, rect.left(), flush_right=rect.left() > 0)

    def _follow_size(self) -> None:
        size: QRectF = self.box.rect()
        # Of a resized item that reaches past the plot's edge, as an axis does, Qt keeps the old pixels.
        for item in self._cached:
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
            item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._set_viewport(Viewport(self.area.extent, max(size.width(), 1), max(size.height(), 1)))

    def _set_viewport(self, viewport: Viewport) -> None:
        self.area = viewport
        for layer in self.layers:
            if layer.parentItem() is self.box:
                layer.setRect(viewport.rect)
            layer.update()
        self.getAxis("left").fit_width()
        self.area_changed()


def name_title(name: str) -> str:
    """One of the user's names as an axis's title, in rich text."""
    return RICH.name(short_name(name, 48))
