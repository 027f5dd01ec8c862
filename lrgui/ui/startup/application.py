"""Starting Qt, or saying why it cannot start."""

import os
import sys
from typing import TYPE_CHECKING

from lrgui.common.messages import InputError
from lrgui.ui.startup import preflight

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_OTHER_BINDINGS = ("PyQt5", "PyQt6", "PySide2")
# On Windows the offscreen platform has no fonts. The usual one draws there without showing anything.
_DRAWING_PLATFORM = "windows" if sys.platform == "win32" else "offscreen"


def start_qt(*, needs_display: bool) -> "QApplication":
    """The running QApplication, or else a new one."""
    _refuse_other_bindings()
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    widgets = sys.modules.get("PySide6.QtWidgets")
    if widgets and (running := widgets.QApplication.instance()):
        return running  # type: ignore[no-any-return]
    if needs_display:
        preflight.check_can_open_window()
    else:
        preflight.check_platform("offscreen")

    from PySide6.QtWidgets import QApplication

    from lrgui.ui.startup.desktop import register_with_desktop

    application = QApplication(["lrgui"] if needs_display else ["lrgui", "-platform", _DRAWING_PLATFORM])
    application.setStyle("Fusion")
    if needs_display:
        register_with_desktop(application)
    return application


def _refuse_other_bindings() -> None:
    """Two copies of Qt in one process fail to load, or crash later."""
    for binding in _OTHER_BINDINGS:
        if sys.modules.get(f"{binding}.QtCore"):
            raise InputError(
                "{binding} is already loaded, and lrgui's window needs PySide6, which cannot run beside it. "
                "Restart Python, and leave out what loads {binding}, such as %matplotlib qt.",
                binding=binding,
            )
