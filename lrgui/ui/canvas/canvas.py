"""The canvas in the window: its plot, with the mouse and the keys."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent, QNativeGestureEvent, QPainter, QPixmap, QWheelEvent
from PySide6.QtWidgets import QGestureEvent, QPinchGesture

from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.ui.canvas import captions, tools
from lrgui.ui.canvas.plot import CanvasPlot
from lrgui.ui.canvas.points_painting import PreparedPoints
from lrgui.ui.plots.markers import Marker
from lrgui.ui.view import Changed
from lrgui.ui.widgets.focus_policy import focus_canvas

_ZOOM_PER_WHEEL_UNIT = 1.0015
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
        self._tool_changed = Changed()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(False)  # the window takes them
        self.viewport().setAcceptDrops(False)
        self.viewport().grabGesture(Qt.GestureType.PinchGesture)

    def show_frame(self, frame: Frame, points: PreparedPoints | None = None) -> None:
        self.hint = captions.hint(frame)
        super().show_frame(frame, points)
        if self._tool_changed(frame.view.tool):
            self._show_cursor(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        focus_canvas(self)
        spot, workspace, view = self.spot(event), self._workspace, self._workspace.view
        if not self.area.rect.contains(spot):
            return
        is_other = event.button() == Qt.MouseButton.RightButton or bool(
            event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        )
        is_green = view.adds_green != is_other
        if event.button() not in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            self._stroke = tools.Pointer(workspace, self.area, spot, None, None)
        elif view.tool == "brush":
            self._stroke = tools.Brush(workspace, self.area, spot, is_green)
        elif view.tool == "erase":
            self._stroke = tools.Eraser(workspace, self.area, spot)
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            row = self._row_at(spot)
            workspace.update_view(selection=np.array([] if row is None else [row], dtype=np.intp))
        else:
            self._stroke = tools.Pointer(workspace, self.area, spot, self._row_at(spot), is_green)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot = self.spot(event)
        if self._stroke:
            self._stroke.move(spot)
        else:
            self._show_cursor(self._row_at(spot))
        self._workspace.point_at(self.area.value(spot) if self.area.rect.contains(spot) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        stroke, self._stroke = self._stroke, None
        if stroke:
            stroke.finish()

    def leaveEvent(self, event: QEvent) -> None:
        self._workspace.point_at(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(self.spot(event), _ZOOM_PER_WHEEL_UNIT ** event.angleDelta().y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, viewport = Qt.Key(event.key()), self.area
        if key in _ZOOM_KEYS:
            self._zoom(viewport.rect.center(), _ZOOM_KEYS[key])
        elif key in _PAN_KEYS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._workspace.update_view(
                extent=viewport.showing(viewport.rect.translated(QPointF(*_PAN_KEYS[key]) * 40))
            )
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self._zoom(self.spot(event), 1 + event.value())
            return True
        if isinstance(event, QGestureEvent) and isinstance(
            pinch := event.gesture(Qt.GestureType.PinchGesture), QPinchGesture
        ):
            self._stroke = None
            center = self.mapToScene(self.viewport().mapFromGlobal(pinch.centerPoint().toPoint()))
            self._zoom(self.box.mapFromScene(center), pinch.scaleFactor())
            return True
        return bool(super().viewportEvent(event))

    def _zoom(self, about: QPointF, factor: float) -> None:
        if self._stroke is None and factor > 0:
            extent = self.area.zoomed(about, factor)
            if self._workspace.frame.plane.is_curve:  # probabilities stay between 0 and 1
                extent = self.area.extent._replace(left=extent.left, right=extent.right)
            self._workspace.update_view(extent=extent)

    def _row_at(self, spot: QPointF) -> int | None:
        """The row under the pointer, unless an edit has renumbered the rows since its marker was drawn."""
        if self.points is None or (row := self.points.nearest(self.area, spot)) is None:
            return None
        shown, actual = self.points.grid.plane.dataset, self._workspace.frame.dataset
        return row if row < len(actual) and np.array_equal(shown.x[row], actual.x[row]) else None

    def _show_cursor(self, row: int | None) -> None:
        radius = {"brush": tools.BRUSH_PIXELS, "erase": tools.ERASER_PIXELS}.get(self._workspace.view.tool)
        if radius is None:
            self.viewport().setCursor(
                Qt.CursorShape.CrossCursor if row is None else Qt.CursorShape.OpenHandCursor
            )
            return
        pixmap = QPixmap(2 * radius + 4, 2 * radius + 4)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            Marker(radius, None, self.theme.muted, 1.5).draw(painter, radius + 2, radius + 2)
        self.viewport().setCursor(QCursor(pixmap))
