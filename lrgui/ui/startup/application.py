"""Starting Qt, or saying why it cannot start."""

import os
import sys
from typing import TYPE_CHECKING

from lrgui.ui.startup import preflight

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication


def start_qt(*, needs_display: bool) -> "QApplication":
    """Reuses a running QApplication."""
    os.environ.setdefault("PYQTGRAPH_QT_LIB", "PySide6")
    widgets = sys.modules.get("PySide6.QtWidgets")
    if widgets and (running := widgets.QApplication.instance()):
        return running  # type: ignore[no-any-return]
    (preflight.check_can_open_window if needs_display else preflight.check_can_draw)()

    from PySide6.QtWidgets import QApplication

    application = QApplication(["lrgui"] if needs_display else ["lrgui", "-platform", "offscreen"])
    application.setStyle("Fusion")
    return application
