"""Starts the installed app in a real window, on X11 or Windows, clicks points with the mouse, and trains."""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QWidget

import lrgui
from lrgui.files.samples import SAMPLES

SCRATCH = Path(tempfile.mkdtemp())
os.environ.update(XDG_CONFIG_HOME=str(SCRATCH), LANGUAGE="en")
IS_WINDOWS = sys.platform == "win32"
POINTS = [(2, 2, 0), (3, 5, 0), (6, 5, 0), (4, 4, 1), (7, 8, 1), (8, 4, 1)]


def wait_until(condition):
    alarm = QTimer(singleShot=True)
    alarm.start(60_000)
    while not condition():
        assert alarm.isActive(), "the window never got there"
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def click(widget, place, is_left=True):
    x, y = widget.mapToGlobal(place).toTuple()
    if IS_WINDOWS:
        ctypes.windll.user32.SetCursorPos(x, y)
        for event in (0x02, 0x04) if is_left else (0x08, 0x10):  # the button goes down, then up
            ctypes.windll.user32.mouse_event(event, 0, 0, 0, 0)
    else:
        subprocess.run(
            f"xdotool mousemove {x} {y} click {1 if is_left else 3}".split(), check=True, timeout=60
        )


def output_of(*arguments):
    return subprocess.check_output([Path(sys.executable).with_name("lrgui"), *arguments], encoding="utf-8")


def rendered_with(name):
    table, picture = SCRATCH / "named.csv", SCRATCH / "named.png"
    table.write_text("\n".join([f"{name},x2,y", *(",".join(map(str, row)) for row in POINTS)]), "utf-8")
    output_of("render", table, "-o", picture, "--view", "canvas")
    assert name in output_of("fit", table)
    return picture.read_bytes()


def press(name):
    widget = next(
        each for each in window.findChildren(QWidget) if each.accessibleName() == name and each.isVisible()
    )
    click(widget, widget.rect().center())


assert IS_WINDOWS or "site-packages" in lrgui.__file__
window = lrgui.show(block=False)
assert QApplication.platformName() == ("windows" if IS_WINDOWS else "xcb")
wait_until(window.windowHandle().isExposed)
assert not window.windowIcon().pixmap(32).isNull()
assert window.screen().geometry().contains(window.geometry())

press("Clear")
wait_until(lambda: not len(window.data()[1]))
canvas = window.findChild(QWidget, "canvas")
for count, (x1, x2, label) in enumerate(POINTS, 1):
    click(canvas, canvas.mapFromScene(canvas.getViewBox().mapViewToScene(QPointF(x1, x2))), label == 1)
    wait_until(lambda count=count: len(window.data()[1]) == count)
np.testing.assert_allclose(np.column_stack(window.data()), POINTS, atol=0.05)
assert window.findChild(QAction, "run").isEnabled()

press("Run")
wait_until(lambda: window.workspace.frame.ending_status)
assert window.result().status == "converged"
assert abs(window.result().loss - lrgui.fit(*window.data()).loss) <= 1e-6
window.close_now()

report = output_of("fit", SAMPLES[1].path, "--positive", "versicolor", "--json")
assert json.loads(report)["status"] == "converged"
assert rendered_with("年 ab") != rendered_with("年 cd"), "the letters are drawn as boxes"
print("The installed app took clicks and trained in a real window.")
