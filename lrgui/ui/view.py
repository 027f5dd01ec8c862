"""What every view is, and its ways of skipping work."""

from collections.abc import Callable, Mapping
from functools import reduce, wraps
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Slot
from PySide6.QtGui import QAction

from lrgui.app.frame import Frame

Method = TypeVar("Method", bound=Callable[..., None])

Actions = Mapping[str, QAction]  # by the command's name
NUMBERS_MILLISECONDS = 50  # between changes of a readout while a run plays; nobody reads 60 a second


class View(Protocol):
    def show_frame(self, frame: Frame) -> None: ...


def on_change(*fields: str) -> Callable[[Method], Method]:
    """Declares all that a view's method depends on. The method is skipped while that stays the same.

    Its inputs are its arguments, which `fields` such as "view.threshold" narrow down for a Frame.
    """

    def decorate(method: Method) -> Method:
        @wraps(method)
        def run_if_changed(view: object, *arguments: object) -> None:
            inputs = [
                value
                for each in arguments
                for value in (values_at(each, fields) if fields and isinstance(each, Frame) else [each])
            ]
            last, _last_inputs(view)[method] = _last_inputs(view).get(method), inputs
            if last is None or not all(map(_is_same, last, inputs)):
                method(view, *arguments)
                _last_inputs(view).setdefault(method, inputs)  # in case it has called `forget_inputs`

        return cast(Method, run_if_changed)

    return decorate


def forget_inputs(view: object) -> None:
    """Has each of the view's other `on_change` methods run at its next call."""
    _last_inputs(view).clear()


def values_at(owner: object, paths: tuple[str, ...]) -> list[Any]:
    """The attributes at these dotted paths. A path through None gives None."""

    def attribute(value: object, name: str) -> object:
        return None if value is None else getattr(value, name)

    return [reduce(attribute, path.split("."), owner) for path in paths]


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


def _last_inputs(view: object) -> dict[object, list[Any]]:
    inputs: dict[object, list[Any]] = vars(view).setdefault("_last_inputs", {})
    return inputs


def _is_same(old: object, new: object) -> bool:
    if old is new:
        return True
    return not isinstance(old, np.ndarray) and not isinstance(new, np.ndarray) and old == new
