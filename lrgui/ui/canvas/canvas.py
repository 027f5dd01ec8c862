"""The canvas in the window: its plot, with the mouse and the keys."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import (
    QCursor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QGestureEvent, QPinchGesture

from lrgui.app.document.view_state import NO_ROWS
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common.arrays import Floats
from lrgui.ui.canvas import captions, tools
from lrgui.ui.canvas.handles import Handles
from lrgui.ui.canvas.model_painting import trace_evenly
from lrgui.ui.canvas.plot import CanvasPlot
from lrgui.ui.canvas.point_card import card_lines, draw_card
from lrgui.ui.canvas.points_painting import PreparedPoints
from lrgui.ui.plots.markers import Marker
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.view import on_change

_ZOOM_PER_WHEEL_UNIT = 1.0015
_NATIVE_ZOOM = Qt.NativeGestureType.ZoomNativeGesture
_REACH_PIXELS = 9
_REST_MILLISECONDS = 300
_PAN_KEYS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1.25, Qt.Key.Key_Equal: 1.25, Qt.Key.Key_Minus: 0.8}


class Canvas(CanvasPlot):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("canvas", workspace.jobs)
        self._workspace = workspace
        self._stroke: tools.Stroke | None = None
        self._is_near_line = False
        self._dropped: list[Floats] = []  # where a drag left the handles that turn the line
        self._resting_row: int | None = None
        self._resting = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        handles = "frame.is_by_hand", "frame.is_playing", "_is_near_line", "_stroke"
        self.add_layer(self._paint_overlay, "frame.predictor", "frame.view", "points", "card_row", *handles)
        self._resting.timeout.connect(self.refresh)  # which then finds the point's card
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setProperty("has_resting_focus", True)
        self.setAcceptDrops(False)  # the window takes them
        self.viewport().setAcceptDrops(False)
        self.viewport().grabGesture(Qt.GestureType.PinchGesture)

    def show_frame(self, frame: Frame, prepared: PreparedPoints | None = None) -> None:
        self.hint = captions.hint(frame)
        if frame.recording or not frame.is_by_hand:
            self.headline = captions.hand_caption(frame)
        self._follow_view(frame)
        super().show_frame(frame, prepared)

    def adjust_line(self, change: Callable[[Handles], Handles]) -> None:
        """Fit by hand, from the keyboard. Key presses are one undo step, until the line is trained."""
        frame = self._workspace.frame
        if not frame.is_by_hand:
            self._workspace.document.history.end_group()
        if handles := Handles.of(frame, self.area._replace(extent=frame.view.extent)):
            self._workspace.fit_by_hand(change(handles).model(), "keys")

    @property
    def handles(self) -> Handles | None:
        """Those that show: while one is dragged, near the pointer, and while the line is the user's own."""
        frame = self._workspace.frame
        if isinstance(self._stroke, tools.HandleDrag):
            return self._stroke.handles
        is_wanted = frame.is_by_hand or (self._is_near_line and not frame.is_playing)
        return self._offered_handles() if is_wanted else None

    @property
    def card_row(self) -> int | None:
        """The point that the pointer rests on, or else the one that is selected."""
        if self._resting_row is not None and not self._resting.isActive():
            return self._resting_row
        selection = self.frame.view.selection if self.frame else NO_ROWS
        return int(selection[0]) if len(selection) == 1 and not self._stroke else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        spot, workspace, frame = self.spot_at(event.position()), self._workspace, self._workspace.frame
        if not self.area.rect.contains(spot):
            return
        self._rest_on(None)
        self.refresh()
        modifiers, row, handles = event.modifiers(), self._row_at(spot), self.handles
        is_right = event.button() == Qt.MouseButton.RightButton
        is_other = is_right or modifiers & Qt.KeyboardModifier.ShiftModifier
        label = frame.other_label if is_other else frame.view.adds_label
        if self.chart or (frame.view.tool == "point" and modifiers & Qt.KeyboardModifier.ControlModifier):
            tools.Selector(workspace, self.area, spot, row).finish()
        elif event.button() not in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            self._stroke = tools.Pointer(workspace, self.area, spot, None, None)
        elif frame.view.tool == "select" and not (handles and handles.under(spot)):
            self._stroke = tools.Selector(workspace, self.area, spot, row)
        elif frame.view.tool == "brush":
            self._stroke = tools.Brush(workspace, self.area, spot, label)
        elif frame.view.tool == "erase":
            self._stroke = tools.Eraser(workspace, self.area, spot)
        elif handles and (name := handles.under(spot)):
            self._stroke = tools.HandleDrag(
                workspace, spot, label if frame.view.tool == "point" else None, handles, name
            )
        else:
            self._stroke = tools.Pointer(workspace, self.area, spot, row, label)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot = self.spot_at(event.position())
        if self._stroke:
            self._stroke.move(spot)
        else:
            self._hover(spot)
        self._workspace.point_at(self.area.value(spot) if self.area.rect.contains(spot) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        stroke, self._stroke = self._stroke, None
        if isinstance(stroke, tools.HandleDrag):
            self._dropped = [stroke.handles.first, stroke.handles.second]
        if stroke:
            stroke.finish()
            self.refresh()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """The focus rests here whenever nothing else has it, which is no reason to show the switches."""
        reasons = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
        self.setProperty("has_resting_focus", event.reason() not in reasons)
        super().focusInEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(QPointF(-1, -1))
        self._workspace.point_at(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(self.spot_at(event.position()), _ZOOM_PER_WHEEL_UNIT ** event.angleDelta().y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, viewport = Qt.Key(event.key()), self.area
        if key in _ZOOM_KEYS:
            self._zoom(viewport.rect.center(), _ZOOM_KEYS[key])
        elif key in _PAN_KEYS and not self.chart and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._workspace.update_view(extent=viewport.panned(QPointF(*_PAN_KEYS[key]) * 40))
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        """Pinching zooms: a touchpad sends a native gesture, and a touch screen one of Qt's."""
        pinch = isinstance(event, QGestureEvent) and event.gesture(Qt.GestureType.PinchGesture)
        if isinstance(pinch, QPinchGesture):
            self._stroke = None
            self._zoom(self.spot_at(self.viewport().mapFromGlobal(pinch.centerPoint())), pinch.scaleFactor())
            return True
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == _NATIVE_ZOOM:
            self._zoom(self.spot_at(event.position()), 1 + event.value())
            return True
        return bool(super().viewportEvent(event))

    @on_change("dataset", "view.extent", "view.axes", "view.tool", "shows_probabilities")
    def _follow_view(self, frame: Frame) -> None:
        """Whatever was under the pointer may have moved away."""
        self._rest_on(None)
        self._show_cursor(frame.view.tool, frame.shows_probabilities, False)

    def _zoom(self, about: QPointF, factor: float) -> None:
        if self._stroke is None and not self.chart and factor > 0:
            extent = self.area.zoomed(about, factor)
            if self._workspace.frame.plane.is_curve:  # probabilities stay between 0 and 1
                extent = self.area.extent._replace(left=extent.left, right=extent.right)
            self._workspace.update_view(extent=extent)

    def _offered_handles(self) -> Handles | None:
        frame = self._workspace.frame
        suits_tool = frame.view.tool == "point" or (frame.is_by_hand and frame.view.tool == "select")
        return Handles.of(frame, self.area, self._dropped) if suits_tool and not self.chart else None

    def _hover(self, spot: QPointF) -> None:
        frame, is_inside = self._workspace.frame, self.area.rect.contains(spot)
        has_line = frame.is_by_hand or (frame.predictor and not frame.predictor.is_undecided)
        handles = self._offered_handles() if is_inside and has_line else None
        self._is_near_line = handles is not None and handles.is_near(spot, are_shown=self._is_near_line)
        is_on_handle = bool(handles and handles.under(spot))
        row = self._row_at(spot) if is_inside and not is_on_handle else None
        self._rest_on(row if self.chart or frame.view.tool in ("select", "point") else None)
        self._show_cursor(frame.view.tool, frame.shows_probabilities, row is not None or is_on_handle)
        self.refresh()

    def _rest_on(self, row: int | None) -> None:
        if row != self._resting_row:
            self._resting_row = row
            (self._resting.stop if row is None else self._resting.start)()

    def _paint_overlay(self, painter: QPainter, viewport: Viewport) -> None:
        if handles := self.handles:
            dragged = self._stroke.name if isinstance(self._stroke, tools.HandleDrag) else None
            handles.paint(painter, self.theme, dragged)
        if (row := self.card_row) is None or not (self.frame and self.points):
            return
        spot, others = self.spots_of(np.array([row]))[0], self.marker_spots()
        if viewport.rect.contains(QPointF(*np.nan_to_num(spot, nan=-1))):
            if self.chart:
                emphasized = self.chart.paint_emphasis(painter, viewport, spot, self.frame.dataset.y[row])
                others = np.vstack([others, emphasized])
            elif self.frame.predictor:
                others = np.vstack([others, *trace_evenly(self.frame.predictor, self.frame, viewport)])
            draw_card(painter, viewport, self.theme, card_lines(self.frame, row), spot, others)

    def _row_at(self, spot: QPointF) -> int | None:
        """The row under the pointer, unless an edit has renumbered the rows since its marker was drawn."""
        if self.points is None or self.frame is None:
            return None
        distances = np.hypot(*(self.marker_spots() - [spot.x(), spot.y()]).T)
        near = np.flatnonzero(distances <= np.maximum(self.points.radii(self.frame), _REACH_PIXELS))[::-1]
        if not len(near):
            return None
        row = int(self.points.grid.marked[near[distances[near].argmin()]])
        shown, actual = self.points.grid.plane.dataset, self._workspace.frame.dataset
        is_same = row < len(actual) and np.array_equal(shown.x[row], actual.x[row], equal_nan=True)
        return row if is_same else None

    @on_change()
    def _show_cursor(self, tool: str, is_chart: bool, is_on_something: bool) -> None:
        radius = {"brush": tools.BRUSH_PIXELS, "erase": tools.ERASER_PIXELS}.get(tool)
        if is_chart or radius is None:
            shape = Qt.CursorShape.OpenHandCursor if is_on_something else Qt.CursorShape.CrossCursor
            self.viewport().setCursor(Qt.CursorShape.ArrowCursor if is_chart or tool == "select" else shape)
            return
        pixmap = QPixmap(2 * radius + 4, 2 * radius + 4)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            Marker(radius, None, self.theme.muted, 1.5).draw(painter, QPointF(radius + 2, radius + 2))
        self.viewport().setCursor(QCursor(pixmap))
