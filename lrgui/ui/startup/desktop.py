"""Tells the desktop which program this is, so that it shows lrgui's name and icon, and not Python's."""

import ctypes
import re
import sys
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QGuiApplication, QIcon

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
