"""What every view is, and its ways of skipping work."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np
from PySide6.QtGui import QAction

from lrgui.app.frame import Frame

Actions = Mapping[str, QAction]  # by the command's name


class View(Protocol):
    def show_frame(self, frame: Frame) -> None: ...


class Changed:
    """Lets a view skip work: true when called with other values than the last time."""

    def __init__(self) -> None:
        self._last: tuple[object, ...] | None = None

    def __call__(self, *values: object) -> bool:
        last, self._last = self._last, values
        return last is None or not all(map(_is_same, last, values))


def _is_same(old: object, new: object) -> bool:
    if old is new:
        return True
    return not isinstance(old, np.ndarray) and not isinstance(new, np.ndarray) and old == new
