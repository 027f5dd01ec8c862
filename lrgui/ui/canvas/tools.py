"""What a pressed mouse button does until it is released. One stroke is one undo step."""

import math

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from lrgui.app.document.gesture import Gesture
from lrgui.app.workspace import Workspace
from lrgui.common.arrays import Floats
from lrgui.common.cancellation import blocks
from lrgui.common.limits import MAX_CLASSES
from lrgui.model.data.edits import Edit, Insert, Remove, Update
from lrgui.ui.canvas.handles import Handles
from lrgui.ui.plots.viewport import Viewport

CLASS_COMMANDS = ("red", "green", *(f"class_{number}" for number in range(3, MAX_CLASSES + 1)))
BRUSH_PIXELS = 28
ERASER_PIXELS = 16
_SPRAY_EVERY_PIXELS = 7
_FIRST_SPRAY = 4


class Stroke:
    def __init__(self, workspace: Workspace, viewport: Viewport, start: QPointF) -> None:
        self.workspace, self.area, self.start = workspace, viewport, start
        self.plane = workspace.frame.plane
        self._gesture = Gesture(workspace.document)

    def move(self, spot: QPointF) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Most strokes have done everything by now."""

    def become(self, edit: Edit) -> None:
        with self.workspace.attempt():
            self._gesture.become(edit)

    def add(self, spots: Floats, label: int) -> None:
        self.become(Insert(self.plane.lift(*self.area.values(*spots.T)), np.full(len(spots), label, np.int8)))


class Pointer(Stroke):
    """A click adds a point. A drag moves the point that it began on, or else the view."""

    def __init__(
        self, workspace: Workspace, viewport: Viewport, start: QPointF, row: int | None, label: int | None
    ) -> None:
        super().__init__(workspace, viewport, start)
        self._row, self._label = row, label
        self._is_drag = False

    def move(self, spot: QPointF) -> None:
        shift = spot - self.start
        self._is_drag = self._is_drag or shift.manhattanLength() >= QApplication.startDragDistance()
        if self._is_drag:
            self.drag(shift)

    def drag(self, shift: QPointF) -> None:
        if self._row is None:
            self.workspace.update_view(extent=self.area.panned(-shift))
            return
        rows, dataset = np.array([self._row]), self.plane.dataset
        moved = self.area.pixels(*self.plane.coordinates(rows)) + np.array([shift.x(), shift.y()])
        moved = moved.clip(0, [self.area.width, self.area.height])
        x = self.plane.lift(*self.area.values(*moved.T), rest=dataset.x[self._row])
        with self.workspace.attempt():
            self.become(Update(rows, x, dataset.y[rows]))
            has_same_rows = len(self.workspace.document.dataset) == len(dataset)
            if has_same_rows and self.workspace.view.tab in ("points", "step"):
                self.workspace.update_view(selection=rows)

    def finish(self) -> None:
        if not self._is_drag and self._label is not None:
            self.add(np.array([[self.start.x(), self.start.y()]]), self._label)


class Selector(Pointer):
    """A click selects a point, or none. A drag moves the view, and never a point."""

    def __init__(self, workspace: Workspace, viewport: Viewport, start: QPointF, row: int | None) -> None:
        super().__init__(workspace, viewport, start, None, None)
        self._rows = np.array([] if row is None else [row], dtype=np.intp)

    def finish(self) -> None:
        if not self._is_drag:
            self.workspace.update_view(selection=self._rows)


class HandleDrag(Pointer):
    """A drag moves a handle of the boundary. A click adds a point, as it does anywhere."""

    def __init__(
        self, workspace: Workspace, start: QPointF, label: int | None, handles: Handles, name: str
    ) -> None:
        super().__init__(workspace, handles.viewport, start, None, label)
        self.handles = self._pressed = handles
        self.name, self._undo_group = name, object()

    def drag(self, shift: QPointF) -> None:
        before, now = self._pressed.frame, self.workspace.frame
        if now.dataset is before.dataset and now.settings.model == before.settings.model:
            self.handles = self._pressed.dragged(self.name, np.array([shift.x(), shift.y()]))
            self.workspace.fit_by_hand(self.handles.model(), self._undo_group)


class Brush(Stroke):
    def __init__(self, workspace: Workspace, viewport: Viewport, start: QPointF, label: int) -> None:
        super().__init__(workspace, viewport, start)
        self._label, self._last = label, np.array([start.x(), start.y()])
        self._random = np.random.default_rng([len(self.plane.dataset)])
        self._spots = np.empty((0, 2))
        self._spray(np.tile(self._last, (_FIRST_SPRAY, 1)))

    def move(self, spot: QPointF) -> None:
        last, now = self._last, np.array([spot.x(), spot.y()])
        if count := int(math.dist(last, now) / _SPRAY_EVERY_PIXELS):
            self._last = now
            self._spray(np.linspace(last, now, count + 1)[1:])

    def _spray(self, centers: Floats) -> None:
        radius = BRUSH_PIXELS * np.sqrt(self._random.random(len(centers)))
        angle = self._random.uniform(0, 2 * np.pi, len(centers))
        spots = centers + radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
        inside = ((spots >= 0) & (spots <= [self.area.width, self.area.height])).all(axis=1)
        if inside.any():
            self._spots = np.vstack([self._spots, spots[inside]])
            self.add(self._spots, self._label)


class Eraser(Stroke):
    def __init__(self, workspace: Workspace, viewport: Viewport, start: QPointF) -> None:
        super().__init__(workspace, viewport, start)
        self._last = start
        self._erased = np.zeros(len(self.plane.dataset), dtype=bool)
        self.move(start)

    def move(self, spot: QPointF) -> None:
        """Erases along the line from the last spot, so that a quick drag leaves no gaps."""
        ends = np.array([[self._last.x(), self._last.y()], [spot.x(), spot.y()]])
        self._last, way = spot, ends[1] - ends[0]
        low, high = ends.min(axis=0) - ERASER_PIXELS, ends.max(axis=0) + ERASER_PIXELS
        (left, right), (top, bottom) = self.area.values(*np.array([low, high]).T)
        before = np.count_nonzero(self._erased)
        for block in blocks(len(self._erased), 50_000):
            across, up = self.plane.coordinates(block)
            near = np.flatnonzero((across >= left) & (across <= right) & (up >= bottom) & (up <= top))
            offsets = self.area.pixels(across[near], up[near]) - ends[0]
            offsets -= np.outer((offsets @ way / max(way @ way, 1e-9)).clip(0, 1), way)
            self._erased[block][near[np.vecdot(offsets, offsets) <= ERASER_PIXELS**2]] = True
        if np.count_nonzero(self._erased) > before:
            self.become(Remove(np.flatnonzero(self._erased)))
