"""Keeps Python's cycle collector from destroying Qt objects on a background thread, which crashes Qt.

The collector runs on whichever thread happens to allocate. It stays on, but on other threads than the GUI's
it only finds garbage and frees none. A later collection on the GUI thread finds that garbage again.
"""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Guard:
    """A callback for `gc.callbacks`. Collections never overlap, so it needs no lock."""

    def __init__(self) -> None:
        self.gui_thread = threading.get_ident()
        self._flags = self._garbage_count = 0

    def __call__(self, phase: str, info: dict[str, int]) -> None:
        if threading.get_ident() == self.gui_thread:
            return
        if phase == "start":
            self._flags, self._garbage_count = gc.get_debug(), len(gc.garbage)
            gc.set_debug(self._flags | gc.DEBUG_SAVEALL)  # lists garbage in `gc.garbage`, and frees none
        else:
            gc.set_debug(self._flags)
            del gc.garbage[self._garbage_count :]  # its own cycles keep it alive


_guard = _Guard()
_users: set[int] = set()


def guard(user: object) -> None:
    """Call it on the GUI thread. The guard is on until each user has called `unguard`."""
    if not _users:
        _guard.gui_thread = threading.get_ident()
        gc.callbacks.append(_guard)
    _users.add(id(user))


def unguard(user: object) -> None:
    """After the last user, the host program's collector is just as it was."""
    if _users == {id(user)}:
        gc.callbacks.remove(_guard)
    _users.discard(id(user))


@contextmanager
def paused() -> Iterator[None]:
    """For the launch, which makes many lasting objects: walking them for garbage is a tenth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # the two calls make them all old, and old objects are seldom walked
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()
