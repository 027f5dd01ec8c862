"""Keeps a window alive in Jupyter or IPython, which can run Qt's event loop between cells."""

import sys

from PySide6.QtCore import Qt, SignalInstance


def keep_live_until(closed: SignalInstance) -> None:
    """Does nothing outside IPython."""
    ipython = sys.modules.get("IPython")
    shell = ipython and ipython.get_ipython()
    if not shell:
        return

    def run_qt_between_cells(result: object = None) -> None:
        if not getattr(shell, "active_eventloop", None):
            shell.enable_gui("qt")

    # After every cell, because `%matplotlib inline` switches the event loop off again.
    shell.events.register("post_run_cell", run_qt_between_cells)
    closed.connect(
        lambda: shell.events.unregister("post_run_cell", run_qt_between_cells),
        Qt.ConnectionType.SingleShotConnection,
    )
