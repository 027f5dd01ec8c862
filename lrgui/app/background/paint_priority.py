"""Lets the GUI thread draw a frame undisturbed.

Painting gives up the GIL hundreds of times, and a busy worker makes it wait for each. That doubles a frame's
time, so background work stands still for the few milliseconds that a frame takes.
"""

import threading

from PySide6.QtCore import QTimer

_LONGEST_WAIT_SECONDS = 0.012  # so that slow frames cannot starve the work

_may_work = threading.Event()
_may_work.set()


def claim_until_painted() -> None:
    """Holds background work for two turns of the event loop, after which a change has been painted."""
    _may_work.clear()
    QTimer.singleShot(0, lambda: QTimer.singleShot(0, _may_work.set))


def wait_for_painting() -> None:
    """Called often by background work. It returns at once unless a frame is about to be painted."""
    if not _may_work.is_set() and threading.current_thread() is not threading.main_thread():
        _may_work.wait(_LONGEST_WAIT_SECONDS)
        _may_work.set()
