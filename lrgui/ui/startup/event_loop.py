"""Runs Qt until a window closes, with Ctrl+C working and unexpected errors shown."""

import gc
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType

from PySide6.QtCore import QCoreApplication, QEventLoop, QSocketNotifier

from lrgui.ui.startup.desktop import FinderFiles
from lrgui.ui.window import MainWindow


def run_until_closed(window: MainWindow) -> None:
    loop = QEventLoop()
    window.closed.connect(loop.quit)
    if sys.platform == "darwin" and (application := QCoreApplication.instance()):
        application.installEventFilter(FinderFiles(window, lambda path: window.files.open_path(path)))
    gc.freeze()  # or each full collection would walk all of Qt's and NumPy's objects, for several frames
    try:
        with _errors_shown(window), _interrupt_quits(window):
            loop.exec()
    finally:
        gc.unfreeze()


@contextmanager
def _errors_shown(window: MainWindow) -> Iterator[None]:
    before, shown = sys.excepthook, set()

    def show(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        before(kind, error, trace)
        if repr(error) not in shown:  # showing it repaints, which may well raise it again
            shown.add(repr(error))
            window.workspace.report(error)

    sys.excepthook = show
    try:
        yield
    finally:
        sys.excepthook = before


@contextmanager
def _interrupt_quits(window: MainWindow) -> Iterator[None]:
    """Ctrl+C closes the window, and then raises KeyboardInterrupt in the caller.

    Python handles a signal only while it runs, so a socket wakes it. A timer would never let it idle.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
    is_interrupted = False

    def wake() -> None:
        nonlocal is_interrupted
        if reader.recv(1)[0] == signal.SIGINT:
            is_interrupted = True
            window.close_now(keep_copy=True)

    notifier.activated.connect(wake)
    old_socket = signal.set_wakeup_fd(writer.fileno())
    old_handler = signal.signal(signal.SIGINT, lambda number, frame: None)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, old_handler)
        signal.set_wakeup_fd(old_socket)
        notifier.setEnabled(False)
        reader.close()
        writer.close()
    if is_interrupted:
        raise KeyboardInterrupt
