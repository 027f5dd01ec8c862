"""The window's actions on an open table, and the longest that any of them holds the GUI thread."""

from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit
from sklearn.datasets import load_digits

from lrgui.ui.panels.tabs import PANELS
from tests.benchmarks.playing import Scene, play
from tests.benchmarks.timing import Row, points, printed_run
from tests.benchmarks.watching import painted, show, timed
from tests.driver import LEFT, wait_until

_HOLD_BUDGET = 0.1
_MIDDLE_ROWS = 100_000  # the most, for models with many weights


def rows(sizes, folder):
    for size in sizes:
        ui = show()
        timings = dict(actions(ui, table_of(*points(size)), folder))
        ui.close()
        yield from (Row(name, "window", size, ours, stall=stall) for name, (ours, stall) in timings.items())
        yield longest_hold("two classes", size, timings)
        yield checking(size)
        yield sweeping_degrees(min(size, _MIDDLE_ROWS))
    size = min(sizes[-1], _MIDDLE_ROWS)
    X, y = points(size)
    places = [f"place {each}" for each in np.random.default_rng(0).integers(100, size=size)]
    for name, table, settings in (
        ("ten classes", table_of(*points(size, classes=10)), {}),
        ("100 levels", table_of(X, y).assign(x1=places), {}),
        ("8x8 digits", table_of(*load_digits(return_X_y=True)), {"l2": 1}),
    ):
        ui = show()
        timings = dict(actions(ui, table, folder, **settings))
        yield Row(f"open, {name}", "window", len(table), timings["open"][0], stall=timings["open"][1])
        ours, stall = play(ui, Scene({"probability_view": table.shape[1] > 3}))
        ui.close()
        yield Row(f"frame, {name}", "window", len(table), ours, stall=stall)
        yield longest_hold(name, len(table), timings)


def longest_hold(data, size, timings):
    name = max(timings, key=lambda each: timings[each][1])
    return Row(f"longest hold, {data} ({name})", "window", size, timings[name][1], "budget", _HOLD_BUDGET)


def checking(size):
    ui, text = show(*points(size)), printed_run(*points(size))

    def check():
        ui.action("check_run").trigger()
        ui.control("Your weights", QPlainTextEdit).setPlainText(text)
        ui.press("Check")

    ours, stall = timed(ui, check, 1)
    assert ui.frame.checked.report.cause == "intercept-not-updated"
    ui.close()
    return Row("Check my run, 20 steps", "window", size, ours, stall=stall)


def sweeping_degrees(size):
    ui = show(*points(size))
    ui.tab("Compare")
    ui.choose("Speed", "Max")
    ours, stall = timed(ui, partial(first_steps, ui, "Sweep degrees"), 1)
    ui.close()
    return Row("sweep degrees, first steps", "window", size, ours, stall=stall)


def first_steps(ui, button):
    ui.press(button)
    wait_until(lambda: ui.frame.cursor >= 3 or not ui.frame.is_playing)
    ui.workspace.runs.pause()


def table_of(X, y):
    return pd.DataFrame(X.round(6)).rename(columns=lambda place: f"x{place + 1}").assign(label=y)


def actions(ui, table, folder, **settings):
    """Each one's name and timing. Each is done once, as the first time is the slowest."""
    path = folder / "table.csv"
    table.to_csv(path, index=False)

    def once(action, before=lambda: None):
        return timed(ui, action, 1, before)

    def command(name):
        return once(ui.action(name).trigger)

    def confirm():
        ui.settle()
        if ui.find("notes"):  # the import dialog
            ui.press("Open")
        ui.window.activateWindow()

    def rename():
        ui.action("names").trigger()
        painted()
        QTest.keyClicks(ui.control("label", QLineEdit), "led")
        ui.press("Rename")

    def name_files(*paths):
        for each in paths:
            painted()
            ui.name_file(each)

    yield "open", once(lambda: (ui.drop(path), confirm(), ui.workspace.update_settings(**settings)))
    assert len(ui.frame.dataset) == len(table)
    ui.choose("Speed", "Max")
    yield "first steps", once(partial(first_steps, ui, "Run"))
    for panel in reversed(PANELS.values()):
        yield f"open the {panel.title} tab", once(partial(ui.tab, str(panel.title)))
    yield "Along the step", once(partial(ui.press, "Along the step"))
    ui.press("Map")
    yield "switch the canvas's view", command("probability_view")
    ui.action("points_view").trigger()
    yield "copy the coefficients", command("copy_table_coefficients_markdown")
    yield "copy the confusion matrix", command("copy_table_matrix_spreadsheet")
    (out := folder / "predictions.csv").unlink(missing_ok=True)
    yield "predict new rows", once(partial(name_files, path, out), ui.action("predict_file").trigger)
    assert out.exists()
    yield "rename", once(rename)
    if ui.frame.can_fit_by_hand:
        yield "fit by hand", timed(ui, ui.action("hand_left").trigger)
    yield "Live fit", once(partial(ui.press, "Live fit"))
    ui.press("Live fit")
    ui.tab("Compare")
    yield "sweep penalties, first steps", once(partial(first_steps, ui, "Sweep penalties"))
    ui.press("Remove all")
    ui.press("Reset")
    yield "Choose columns", once(lambda: (ui.action("columns").trigger(), confirm()))
    ui.action("point").trigger()
    ui.action("add_class").trigger()
    spot = ui.canvas.rect().center() + QPoint(90, 40)
    yield "add a point of a new class", once(lambda: QTest.mouseClick(ui.canvas.viewport(), LEFT, pos=spot))
    assert len(ui.frame.dataset) == len(table) + 1
    ui.action("undo").trigger()
    yield "test on another file", once(partial(name_files, path), ui.action("test_file").trigger)
    yield "change the theme", once(lambda: (ui.action("theme_dark").trigger(), painted()))
    ui.action("theme_system").trigger()
    painted()
    ui.settle()
