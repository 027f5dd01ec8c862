"""Remakes the README's screenshot and animation with the app itself: python3 run.py screenshots"""

import os
import tempfile

import lrgui
from lrgui.files.resources import ASSETS

FOLDER = ASSETS / "screenshots"


def main():
    from PySide6.QtCore import QSettings

    from lrgui.app.persistence.preferences import Preferences
    from lrgui.ui.figures.background import AnimationExport
    from tests.driver import drive

    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
    Preferences().set("theme", "light")
    lrgui.show(block=False).close()  # the first launch, with its offer of a lesson
    ui = drive(lrgui.show(block=False), (1280, 760))
    ui.run_to_end()
    ui.choose("Speed", "Auto")
    ui.find("timeline").setValue(12)
    ui.settle()
    ui.window.grab().save(str(FOLDER / "window.png"))
    AnimationExport(ui.workspace, ui.window.files.saving, ui.frame, FOLDER / "run.gif")
    ui.settle()
    ui.close()


os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5", LANGUAGE="en")
with tempfile.TemporaryDirectory() as scratch:
    main()
