"""Starts the installed app in a real X window, clicks points with xdotool, and trains."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

os.environ["XDG_CONFIG_HOME"] = tempfile.mkdtemp()
os.environ["LANGUAGE"] = "en"

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QWidget

import lrgui
from lrgui.files.samples import SAMPLES

POINTS = [(2, 2, 0), (3, 5, 0), (6, 5, 0), (4, 4, 1), (7, 8, 1), (8, 4, 1)]


def wait_until(condition):
    alarm = QTimer(singleShot=True)
    alarm.start(60_000)
    while not condition():
        assert alarm.isActive(), "the window never got there"
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def xdotool(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True, timeout=60)


def click(widget, place, button=1):
    spot = widget.mapToGlobal(place)
    xdotool("mousemove", spot.x(), spot.y(), "click", button)


def press(name):
    widget = next(
        each for each in window.findChildren(QWidget) if each.accessibleName() == name and each.isVisible()
    )
    click(widget, widget.rect().center())


assert "site-packages" in lrgui.__file__
window = lrgui.show(block=False)
assert QApplication.platformName() == "xcb"
wait_until(window.windowHandle().isExposed)
assert not window.windowIcon().pixmap(32).isNull()
assert window.screen().geometry().contains(window.geometry())

press("Clear")
wait_until(lambda: not len(window.data()[1]))
canvas = window.findChild(QWidget, "canvas")
for x1, x2, label in POINTS:
    click(canvas, canvas.mapFromScene(canvas.getViewBox().mapViewToScene(QPointF(x1, x2))), 1 if label else 3)
wait_until(lambda: len(window.data()[1]) == len(POINTS))
np.testing.assert_allclose(np.column_stack(window.data()), POINTS, atol=0.05)
assert window.findChild(QAction, "run").isEnabled()

press("Run")
wait_until(lambda: window.workspace.frame.ending_status)
assert window.result().status == "converged"
assert abs(window.result().loss - lrgui.fit(*window.data()).loss) <= 1e-6
window.close_now()

command = [
    Path(sys.executable).with_name("lrgui"),
    "fit",
    SAMPLES[1].path,
    "--positive",
    "versicolor",
    "--json",
]
assert json.loads(subprocess.check_output(command))["status"] == "converged"
print("The installed app took clicks and trained in a real window.")
