"""Each feature of the window, through real events."""

import shutil
import time
from functools import partial
from itertools import cycle

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

import lrgui
from lrgui.ui.panels.tabs import PANELS
from tests.benchmarks.timing import Row, best_of, points, write_table
from tests.benchmarks.watching import frames, matplotlib_redraw, painted, timed
from tests.driver import LEFT, drive, wait_until

ENDLESS = {"iterations": 1_000_000, "tolerance": 0, "learning_rate": 1e-3}
EDITS = ("click", "brush", "erase", "undo")  # these refit too, so a bare redraw is no baseline for them


def rows(sizes, folder):
    for size in sorted({*sizes, 1000, 100_000}):
        X, y = points(size)
        X[0] = X.max(axis=0)  # a point that stands alone, to drag
        ui = drive(lrgui.show(X, y, block=False, **ENDLESS))
        redraw = matplotlib_redraw(X, y)
        if size != 1000:
            yield from playing(ui, size, redraw)
        yield live_fit(ui, X, y, redraw)
        if size in sizes:
            for name, (ours, stall) in gestures(ui):
                peer = ("", None) if name in EDITS else ("matplotlib redraw", redraw)
                yield Row(name, "window", size, ours, *peer, stall)
            yield from files(ui, size, folder)
        ours, stall = quitting(ui)
        yield Row("quit mid-run", "window", size, ours, stall=stall)
        if size in sizes:
            yield from canvas_views(size)
    yield scrubbing()
    yield from digits()


def play(ui, start=None):
    ui.press("Reset")
    ui.choose("Speed", "Max")
    (start or (lambda: ui.press("Run")))()
    result = frames(ui)
    ui.workspace.runs.pause()
    ui.settle()
    return result


def play_with_no_tab(ui, start=None):
    tabs = ui.find("tabs").parent()
    tabs.isVisible = lambda: False  # it gets no frames, but the layout stays
    try:
        return play(ui, start)
    finally:
        del tabs.isVisible
        ui.workspace.runs.keep_compared([])


def in_turns(ours, baseline):
    """The medians of three turns, since a shared machine's speed drifts, and our longest frame."""
    own, other = np.array([(ours(), baseline()) for _ in range(3)]).transpose(1, 2, 0)
    return np.median(own[0]), np.median(other[0]), own[1].max()


def playing(ui, size, redraw):
    bare = partial(play_with_no_tab, ui)
    own, plain, stall = in_turns(partial(bare, lambda: ui.workspace.runs.race(compared_runs(ui))), bare)
    yield Row("frame at Max", "window", size, plain, "matplotlib redraw", redraw)
    yield Row("frame, eight runs", "window", size, own, "frame at Max", plain, stall)
    for panel in reversed(PANELS.values()):
        _, opening = timed(ui, lambda panel=panel: ui.tab(str(panel.title)), 1)
        own, plain, stall = in_turns(partial(play, ui), bare)
        yield Row(
            f"frame, {panel.title} tab", "window", size, own, "frame at Max", plain, max(stall, opening)
        )
    ui.press("Along the step")
    own, plain, stall = in_turns(partial(play, ui), bare)
    yield Row("frame, Along the step", "window", size, own, "frame at Max", plain, stall)
    ui.press("Map")


def canvas_views(size):
    """Each beside a plain window of two classes, with which it takes turns."""
    (X, y), random = points(size), np.random.default_rng(0)
    levels = pd.DataFrame({"level": pd.Categorical(random.integers(0, 5, size)), "x": X[:, 1]})
    plain = drive(lrgui.show(X, y, block=False, **ENDLESS))
    for name, data, options, switch in (
        ("three classes", points(size, classes=3), {}, None),
        ("a category and counts", (levels, y), {"counts": random.integers(1, 50, size)}, None),
        ("Sigmoid", (X, y), {}, "probability_view"),
        ("Probabilities", points(size, classes=3), {}, "probability_view"),
        ("sized by loss", (X, y), {}, "loss_sizes"),
    ):
        ui = drive(lrgui.show(*data, block=False, **options, **ENDLESS))
        if switch:
            ui.action(switch).trigger()
        own, two, stall = in_turns(partial(play_with_no_tab, ui), partial(play_with_no_tab, plain))
        ui.close()
        yield Row(f"frame, {name}", "window", size, own, "frame at Max", two, stall)
    plain.close()


def digits():
    X, y = load_digits(return_X_y=True)
    ui = drive(lrgui.show(X, y, block=False, l2=1, **ENDLESS | {"iterations": 30_000}))
    for view in ("Probabilities", "Points"):
        ui.action("points_view" if view == "Points" else "reset").trigger()
        own, stall = play(ui)
        yield Row(f"frame, 8x8 digits in {view}", "window", len(y), own, stall=stall)
    ui.close()


def compared_runs(ui):
    return [ui.frame.settings.updated(learning_rate=1e-3 / 2**step) for step in range(1, 8)]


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


def gestures(ui):
    viewport, middle, turns = ui.canvas.viewport(), ui.canvas.rect().center(), cycle([1, -1])

    def nudge(button):
        QTest.mousePress(viewport, button, pos=middle)
        painted()  # a hand's press and move never arrive in one turn of the event loop
        QTest.mouseMove(viewport, middle + QPoint(20 * next(turns), 0))
        QTest.mouseRelease(viewport, button, pos=middle)

    yield "click", timed(ui, lambda: QTest.mouseClick(viewport, LEFT, pos=middle))
    ui.press("Brush")
    yield "brush", timed(ui, lambda: nudge(LEFT))
    ui.press("Erase")
    yield "erase", timed(ui, lambda: nudge(LEFT), before=lambda: ui.press("Undo"))
    ui.press("Point")
    yield "undo", timed(ui, lambda: ui.press("Undo"))
    yield "pan", timed(ui, lambda: nudge(Qt.MouseButton.MiddleButton))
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
    yield alone("open", timed(ui, lambda: ui.drop(table), 3))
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
        ui = drive(lrgui.show(*points(100), block=False, **ENDLESS | {"iterations": length}))
        ui.run_to_end()
        places = cycle([length // 3, length // 2, length - 1])
        times.append(timed(ui, lambda ui=ui, places=places: ui.find("timeline").setValue(next(places)), 30))
        ui.close()
    return Row(
        "scrub 1,000,000 iterations", "window", 100, times[0][0], "100 iterations", times[1][0], times[0][1]
    )
