"""Each feature of the window, through real events."""

import shutil
import time
from itertools import cycle

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from sklearn.linear_model import LogisticRegression

from tests.benchmarks import actions, playing
from tests.benchmarks.timing import Row, best_of, points, write_table
from tests.benchmarks.watching import ENDLESS, matplotlib_redraw, show, timed
from tests.driver import LEFT, wait_until

_TWO_FRAMES = 2 / 60


def rows(sizes, folder):
    small_and_large = sorted({min(sizes), max(sizes)})
    yield from playing.rows(small_and_large)
    for size in sizes:
        X, y = points(size)
        X[0] = X.max(axis=0)  # a point that stands alone, to drag
        ui, redraw = show(X, y, **ENDLESS), matplotlib_redraw(X, y)
        yield live_fit(ui, X, y, redraw)
        for name, (ours, stall) in edits(ui, settle=False):
            yield Row(f"{name}, drawn", "window", size, ours, "two frames", _TWO_FRAMES, stall)
        for name, (ours, stall) in edits(ui, settle=True):
            yield Row(f"{name}, all settled", "window", size, ours, stall=stall)
        for name, (ours, stall) in gestures(ui):
            yield Row(name, "window", size, ours, "matplotlib redraw", redraw, stall)
        if size in small_and_large:
            yield from files(ui, size, folder)
        ours, stall = quitting(ui)
        yield Row("quit mid-run", "window", size, ours, stall=stall)
    yield scrubbing()
    yield from actions.rows(small_and_large, folder)


def live_fit(ui, X, y, redraw):
    ui.press("Live fit")
    ui.settle()
    viewport, spot, shifts = ui.canvas.viewport(), ui.pixel(X[0]), cycle([-20, -40])
    QTest.mousePress(viewport, LEFT, pos=spot)

    def drag():
        QTest.mouseMove(viewport, spot + QPoint(next(shifts), 20))
        wait_until(lambda: ui.frame.recording)

    ours, stall = timed(ui, drag, 9, settle=False)
    QTest.mouseRelease(viewport, LEFT, pos=spot)
    ui.press("Live fit")
    refit = best_of(lambda: LogisticRegression(C=np.inf, solver="newton-cholesky").fit(X, y))[0]
    return Row("drag with Live fit", "window", len(y), ours, "refit and redraw", refit + redraw, stall)


def press(ui, button=LEFT):
    QTest.mousePress(ui.canvas.viewport(), button, pos=ui.canvas.rect().center())


def move_and_release(ui, button=LEFT, pixels=20):
    spot = ui.canvas.rect().center() + QPoint(pixels, 0)
    QTest.mouseMove(ui.canvas.viewport(), spot)
    QTest.mouseRelease(ui.canvas.viewport(), button, pos=spot)


def edits(ui, settle):
    """Each until the canvas has the new points and their model or, with `settle`, the landscape too."""
    canvas = ui.canvas

    def edit(action, before=lambda: None):
        def until_drawn():
            action()
            wait_until(lambda: ui.frame.recording and canvas.points.grid.plane.dataset is ui.frame.dataset)

        return timed(ui, until_drawn, 3, before, settle)

    ui.press("Step")
    yield "click", edit(lambda: QTest.mouseClick(canvas.viewport(), LEFT, pos=canvas.rect().center()))
    ui.press("Brush")
    yield "brush", edit(lambda: move_and_release(ui), lambda: press(ui))
    ui.press("Erase")
    yield "erase", edit(lambda: move_and_release(ui), lambda: (ui.press("Undo"), press(ui)))
    ui.press("Point")
    yield "undo", edit(lambda: ui.press("Undo"))


def gestures(ui):
    viewport, middle, turns = ui.canvas.viewport(), ui.canvas.rect().center(), cycle([1, -1])
    wheel = Qt.MouseButton.MiddleButton
    yield "pan", timed(ui, lambda: move_and_release(ui, wheel, 20 * next(turns)), 5, lambda: press(ui, wheel))
    yield "zoom", timed(ui, lambda: ui.scroll(viewport, middle, next(turns)))
    yield "step", timed(ui, lambda: ui.press("Step"))
    yield "scrub", timed(ui, lambda: ui.find("timeline").setValue(2 + next(turns)))


def files(ui, size, folder):
    """Only one has a baseline, since no library call does the same job as the others."""

    def write(action, name):
        def ask():
            (folder / name).unlink(missing_ok=True)
            ui.action(action).trigger()

        return timed(ui, lambda: ui.name_file(folder / name), 2, ask)

    def alone(feature, timing):
        return Row(feature, "window", size, timing[0], stall=timing[1])

    table = write_table(folder / "points.csv", size)
    ui.drop(table)
    ui.workspace.update_settings(learning_rate=0.5, iterations=100)
    ui.run_to_end()
    yield alone("save", write("save_as", "work.lrgui"))
    shutil.copy(folder / "work.lrgui", folder / "again.lrgui")
    yield alone("reopen", timed(ui, lambda: ui.drop(folder / "again.lrgui"), 3))
    (X, y), result = ui.window.data(), ui.window.result()

    def export_with_numpy():
        np.savetxt(folder / "peer.csv", np.column_stack([X, y, result.predict_proba(X)]), "%.17g", ",")

    ours, stall = write("export_points", "out.csv")
    peer = best_of(export_with_numpy, budget=0)[0]
    yield Row("export points", "window", size, ours, "predict, numpy.savetxt", peer, stall)
    yield alone("export history", write("export_history", "out.csv"))
    yield alone("export script", write("export_script", "out.py"))
    for suffix in ("png", "svg", "pdf"):
        yield alone(f"export {suffix}", write("export_all", f"out.{suffix}"))
    yield alone("export gif", write("export_animation", "out.gif"))


def quitting(ui):
    ui.workspace.update_settings(**ENDLESS)
    ui.press("Run")
    wait_until(lambda: ui.frame.cursor > 0)
    start = time.perf_counter()
    ui.window.close_now()
    seconds = time.perf_counter() - start
    ui.close()
    return seconds, seconds


def scrubbing():
    times = []
    for length in (1_000_000, 100):
        ui = show(*points(100), **ENDLESS | {"iterations": length})
        ui.choose("Speed", "Max")
        ui.press("Run")
        for tenth in range(1, 11):  # in parts, since a wait gives up after a minute
            wait_until(lambda ui=ui, goal=length * tenth // 10: ui.frame.cursor >= goal)
        places = cycle([length // 3, length // 2, length - 1])
        times.append(timed(ui, lambda ui=ui, places=places: ui.find("timeline").setValue(next(places)), 30))
        ui.close()
    return Row(
        "scrub 1,000,000 iterations", "window", 100, times[0][0], "100 iterations", times[1][0], times[0][1]
    )
