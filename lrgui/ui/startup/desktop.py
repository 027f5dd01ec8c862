"""Tells the desktop which program this is, so that it shows lrgui's name and icon, and takes its files."""

import ctypes
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QStandardPaths
from PySide6.QtGui import QFileOpenEvent, QGuiApplication, QIcon

from lrgui.files.resources import ASSETS

APP_ID = "lrgui"
_ICON = ASSETS / "icons" / "lrgui.svg"


def register_with_desktop(application: QGuiApplication) -> None:
    if sys.platform == "win32":
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(APP_ID)
    elif sys.platform == "darwin":
        application.setWindowIcon(QIcon(str(_ICON)))  # for the Dock
    elif application.platformName().startswith("wayland"):
        with suppress(OSError):  # only the icon is lost
            _write_desktop_entry()
        application.setDesktopFileName(APP_ID)


class FinderFiles(QObject):
    """An event filter for the application. macOS names a file to open in an event, not as an argument."""

    def __init__(self, parent: QObject, open_path: Callable[[Path], object]) -> None:
        super().__init__(parent)
        self._open_path = open_path
        self._arguments = {Path(word).absolute() for word in sys.orig_argv}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return False
        if (path := Path(event.file())) in self._arguments:  # macOS sends each of those once, too
            self._arguments.remove(path)
        else:
            self._open_path(path)
        return True


def _write_desktop_entry() -> None:
    """Wayland takes a window's icon from the desktop entry that is named after its app id.

    This one shows in no menu. An entry that the user or a packager wrote is left alone.
    """
    place, name = QStandardPaths.StandardLocation.ApplicationsLocation, f"{APP_ID}.desktop"
    head = "# Written by lrgui\n[Desktop Entry]\nType=Application\nName=lrgui\nNoDisplay=true\n"
    program = re.sub(r'(["`$])', r"\\\\\1", sys.executable).replace("%", "%%")
    arguments = "" if getattr(sys, "frozen", False) else " -m lrgui"
    entry = f'{head}Icon={_ICON}\nExec="{program}"{arguments}\n'.encode(errors="surrogateescape")
    if found := QStandardPaths.locate(place, name):
        old = Path(found).read_bytes()
        if old == entry or not old.startswith(head.encode()):
            return
    folder = Path(QStandardPaths.writableLocation(place))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(entry)
