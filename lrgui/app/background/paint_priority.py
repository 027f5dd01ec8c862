"""Lets the GUI thread draw a frame undisturbed.

Painting gives up the GIL hundreds of times, and a busy worker makes it wait for each. That doubles a frame's
time, so background work stands still for the few milliseconds that a frame takes.
"""

import threading

from PySide6.QtCore import QTimer

_LONGEST_WAIT_SECONDS = 0.012  # so that slow frames cannot starve the work

_is_clear = threading.Event()
_is_clear.set()


def claim_until_painted() -> None:
    """On the GUI thread. A change is painted two turns of the event loop later."""
    _is_clear.clear()
    QTimer.singleShot(0, lambda: QTimer.singleShot(0, _is_clear.set))


def give_way() -> None:
    if not _is_clear.is_set() and threading.current_thread() is not threading.main_thread():
        _is_clear.wait(_LONGEST_WAIT_SECONDS)
        _is_clear.set()
