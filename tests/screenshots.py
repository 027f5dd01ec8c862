"""Remakes the pictures of the README and the manual with the app itself: python3 run.py screenshots"""

import os
import tempfile
from contextlib import closing

import numpy as np
from PIL import ImageQt
from PySide6.QtCore import QSettings

import lrgui
from lrgui.app.checking import check
from lrgui.app.persistence.preferences import Preferences
from lrgui.files.resources import ASSETS
from tests.driver import drive

FOLDER = ASSETS / "screenshots"


def go_to(ui, iteration):
    ui.run_to_end()
    ui.choose("Speed", "Auto")
    ui.find("timeline").setValue(iteration)


def choose_data(ui, title):
    ui.choose("Data", title)
    ui.settle()


def first_screen(ui):
    go_to(ui, 12)


def three_classes(ui):
    choose_data(ui, "Penguins, three species")
    ui.choose("Solver", "Newton")
    ui.run_to_end()
    ui.tab("Scores")


def sigmoid(ui):
    ui.action("probability_view").trigger()
    ui.choose("Solver", "Newton")
    go_to(ui, 1)
    ui.press("Along the step")


def coefficients(ui):
    choose_data(ui, "Penguins, with categories")
    ui.run_to_end()
    ui.tab("Scores")
    ui.action("expand").trigger()


def this_step(ui):
    choose_data(ui, "Five points")
    ui.press("Standardize features")
    ui.tab("This step")
    ui.action("expand").trigger()


def compare(ui):
    ui.tab("Compare")
    ui.choose("Speed", "Max")
    ui.press("Race solvers")


def check_my_run(ui):
    """Gradient descent that computes its gradient once, before the loop."""
    X, y = ui.window.data()
    X = np.column_stack([(X - X.mean(axis=0)) / X.std(axis=0), np.ones(len(y))])
    gradient = X.T @ (0.5 - y) / len(y)
    check(ui.workspace, "\n".join(str(-0.5 * step * gradient) for step in range(40)))
    ui.settle()
    ui.press("Show the numbers")


SCENES = (first_screen, three_classes, sigmoid, coefficients, this_step, compare, check_my_run)


def photograph(scene):
    with closing(drive(lrgui.show(block=False), (1280, 760))) as ui:
        scene(ui)
        ui.settle()
        ui.window.grab()  # a plot that has just been shown lays out its margins after its first painting
        ui.settle()
        picture = ImageQt.fromqpixmap(ui.window.grab()).convert("RGB")
    picture.save(FOLDER / f"{scene.__name__.replace('_', '-')}.png", optimize=True)


os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.25", LANGUAGE="en")
with tempfile.TemporaryDirectory() as scratch:
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
    Preferences().set("theme", "light")
    lrgui.show(block=False).close()  # the first launch, with its offer of a lesson
    for scene in SCENES:
        photograph(scene)
