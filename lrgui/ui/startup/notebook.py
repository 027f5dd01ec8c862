"""Keeps a window alive between the cells of Jupyter or IPython."""

import sys

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

_QT_MILLISECONDS = 20  # the longest that a cell waits to start
_KERNEL_SECONDS = 0.002


def keep_live(window: QWidget) -> None:
    """Does nothing outside IPython."""
    ipython = sys.modules.get("IPython")
    shell = ipython and ipython.get_ipython()
    if not shell or getattr(shell, "active_eventloop", None) in ("qt", "qt6"):
        return
    if hasattr(shell, "kernel"):
        _take_turn_soon(window)
    else:
        shell.enable_gui("qt")


def _take_turns(window: QWidget) -> None:
    """Runs Qt's event loop and the kernel's by turns, until the window is closed.

    ipykernel's own `%gui qt` now and then misses a cell and hangs, and `%matplotlib inline` switches it off.
    """
    loop = QEventLoop()
    QTimer.singleShot(_QT_MILLISECONDS, loop, loop.quit)
    loop.exec()
    if isValid(window) and window.isVisible():
        _take_turn_soon(window)


def _take_turn_soon(window: QWidget) -> None:
    import asyncio  # slow to import, and only a kernel needs it

    asyncio.get_running_loop().call_later(_KERNEL_SECONDS, _take_turns, window)
