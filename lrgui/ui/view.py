"""What every view is, and its ways of skipping work."""

from collections.abc import Callable, Mapping
from typing import Protocol

import numpy as np
from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Slot
from PySide6.QtGui import QAction

from lrgui.app.frame import Frame

Actions = Mapping[str, QAction]  # by the command's name
NUMBERS_MILLISECONDS = 50  # between changes of a readout while a run plays; nobody reads 60 a second


class View(Protocol):
    def show_frame(self, frame: Frame) -> None: ...


class Changed:
    """Lets a view skip work: true when called with other values than the last time."""

    def __init__(self) -> None:
        self._last: tuple[object, ...] | None = None

    def __call__(self, *values: object) -> bool:
        last, self._last = self._last, values
        return last is None or not all(map(_is_same, last, values))


class Throttle(QObject):
    """Spaces out a view's redraws. A request that comes too soon is put off, and never lost."""

    def __init__(self, view: QObject, redraw: Callable[[], object]) -> None:
        super().__init__(view)
        self._redraw = redraw
        self._since_redraw = QElapsedTimer()
        self._since_redraw.start()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._run)

    def request(self, milliseconds: int) -> None:
        """Redraws now if this long has passed since the last time, and so always with 0.

        Else a later request does, so that the view is painted along with the others. The timer is for when
        none comes: painting between frames takes a pass of its own, and competes with the workers.
        """
        if self._since_redraw.elapsed() < milliseconds:
            self._timer.start(milliseconds)
        else:
            self._run()

    @Slot()
    def _run(self) -> None:
        self._timer.stop()
        self._since_redraw.restart()
        self._redraw()


def _is_same(old: object, new: object) -> bool:
    if old is new:
        return True
    return not isinstance(old, np.ndarray) and not isinstance(new, np.ndarray) and old == new
