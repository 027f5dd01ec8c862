"""Remakes the pictures of the README and the manual with the app itself: python3 run.py screenshots"""

import os
import tempfile
from contextlib import closing

import numpy as np
from PIL import Image, ImageQt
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


def learning(ui):
    """Gives a picture of each of these iterations, which make an animation."""
    go_to(ui, 0)
    last = ui.find("timeline").maximum()
    for iteration in np.unique(np.geomspace(1, last + 1, 40).astype(int)) - 1:
        ui.find("timeline").setValue(int(iteration))
        yield picture_of(ui)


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


def results(ui):
    choose_data(ui, "Penguins, with categories")
    ui.press("Results")
    for formula in ("sex ~ body_mass_g", "sex ~ body_mass_g + species"):
        if "+" in formula:
            ui.press("Pin this model")
        ui.workspace.update_settings(formula=formula)
        ui.settle()
    ui.workspace.drop_notice("news")


def this_step(ui):
    choose_data(ui, "Five points")
    ui.workspace.update_settings(standardize=False)
    ui.tab("This step")


def compare(ui):
    ui.tab("Compare")
    ui.choose("Speed", "Max")
    ui.press("Race solvers")


def check_my_run(ui):
    """Gradient descent that computes its gradient once, before the loop."""
    X, y = ui.window.data()
    X = np.column_stack([(X - X.mean(axis=0)) / X.std(axis=0), np.ones(len(y))])
    gradient = X.T @ (0.5 - y) / len(y)
    check(ui.workspace, "\n".join(f"step {step}: {-0.5 * step * gradient}" for step in range(40)))
    ui.settle()
    ui.press("Show the numbers")


SCENES = (learning, results, three_classes, sigmoid, this_step, compare, check_my_run)


def picture_of(ui):
    ui.settle()
    ui.window.grab()  # a plot that has just been shown lays out its margins after its first painting
    ui.settle()
    return ImageQt.fromqpixmap(ui.window.grab()).convert("RGB")


def photograph(scene):
    path = FOLDER / scene.__name__.replace("_", "-")
    with closing(drive(lrgui.show(block=False), (1280, 760))) as ui:
        if frames := list(scene(ui) or ()):
            frames = [frame.resize((1024, 608), Image.Resampling.LANCZOS) for frame in frames]
            colors = frames[len(frames) // 2].quantize(255)  # one palette, so that only what moves is stored
            first, *later = (frame.quantize(palette=colors, dither=Image.Dither.NONE) for frame in frames)
            pauses = [900, *[130] * (len(later) - 1), 2000]
            first.save(path.with_suffix(".gif"), save_all=True, append_images=later, duration=pauses, loop=0)
        else:
            picture_of(ui).save(path.with_suffix(".png"), optimize=True)


os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.25", LANGUAGE="en")
with tempfile.TemporaryDirectory() as scratch:
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
    Preferences().set("theme", "light")
    lrgui.show(block=False).close()  # the first launch, with its offer of a lesson
    for scene in SCENES:
        photograph(scene)
