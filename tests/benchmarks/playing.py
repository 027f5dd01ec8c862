"""Frames while a run plays: in each view, with few points and with many."""

import time
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd
from PySide6.QtCore import QEventLoop, QTimer

from lrgui.app.training import pacing
from lrgui.ui.panels.tabs import PANELS
from tests.benchmarks.timing import Row, best_of, plain_loop, points
from tests.benchmarks.watching import ENDLESS, frames, matplotlib_redraw, show

PLAIN, RECORDED = "frame at Max", "frame, run recorded before"
_WATCHABLE = 100.0  # iterations a second


class Scene(NamedTuple):
    """A way to play a run. No tab gets frames unless the view names one."""

    view: dict = {}  # noqa: RUF012
    data: str = "two classes"
    baseline: str = PLAIN
    speed: float = pacing.MAX
    compared_runs: int = 0


SCENES = {
    PLAIN: Scene(),
    "frame, Sigmoid": Scene({"probability_view": True}),
    "frame, sized by loss": Scene({"loss_sizes": True}),
    "frame, three classes": Scene(data="three classes"),
    "frame, Probabilities": Scene({"probability_view": True}, "three classes", "frame, Sigmoid"),
    "frame, a category and counts": Scene(data="a category"),
    **{f"frame, {panel.title} tab": Scene({"tab": name}) for name, panel in PANELS.items()},
    "frame, Along the step": Scene({"tab": "landscape", "along_step": True}),
    "frame, eight runs": Scene(compared_runs=7),
    RECORDED: Scene(speed=_WATCHABLE),
    "frame, worker running ahead": Scene(speed=_WATCHABLE, baseline=RECORDED),
}


def rows(sizes):
    """All scenes take turns, three times, since a shared machine's speed drifts."""
    yield from map(pace, sizes)
    windows, turns = {size: windows_of(size) for size in sizes}, defaultdict(list)
    for _ in range(3):
        for name, scene in SCENES.items():
            for size in sizes:
                turns[name, size].append(play(windows[size][scene.data], scene, name == RECORDED))
    mean = {key: np.median(each, axis=0)[0] for key, each in turns.items()}
    for size in sizes:
        for ui in windows[size].values():
            ui.close()
        for name, scene in SCENES.items():
            ours, stall = mean[name, size], np.max(turns[name, size])
            if name == PLAIN:
                yield Row(
                    name, "window", size, ours, "matplotlib redraw", matplotlib_redraw(*points(size)), stall
                )
            elif name != RECORDED:
                yield Row(name, "window", size, ours, scene.baseline, mean[scene.baseline, size], stall)
            if size != sizes[0] and name != RECORDED:
                yield Row(
                    name, "window", size, ours, f"the same at {sizes[0]:,}", mean[name, sizes[0]], stall
                )


def pace(size, seconds=2.0):
    """The time for each iteration of a run that plays at Max, beside a loop that draws nothing."""
    X, y = points(size)
    ui, ours, steps = show(X, y, **ENDLESS), [], max(30, 3_000_000 // size)
    ui.workspace.runs.set_speed(pacing.MAX)
    for _ in range(3):
        ui.press("Reset")
        ui.settle()
        loop, began = QEventLoop(), time.perf_counter()
        ui.press("Run")
        QTimer.singleShot(int(1000 * seconds), loop.quit)
        loop.exec()
        ours.append((time.perf_counter() - began) / ui.frame.cursor)
        ui.workspace.runs.pause()
    ui.close()
    peer = best_of(lambda: plain_loop(X, y, steps))[0] / steps
    return Row("an iteration at Max", "window", size, np.median(ours), "plain NumPy loop", peer)


def windows_of(size):
    (X, y), random = points(size), np.random.default_rng(0)
    levels = pd.DataFrame({"level": pd.Categorical(random.integers(0, 5, size)), "x": X[:, 1]})
    return {
        "two classes": show(X, y, **ENDLESS),
        "three classes": show(*points(size, classes=3), **ENDLESS | {"iterations": 500_000}),
        "a category": show(
            levels, y, counts=random.integers(1, 50, size), **ENDLESS | {"iterations": 500_000}
        ),
    }


def play(ui, scene, is_recorded=False):
    workspace, runs, tabs = ui.workspace, ui.workspace.runs, ui.find("tabs").parent()
    plain = {"probability_view": False, "loss_sizes": False, "along_step": False}
    ui.window.raise_()
    ui.press("Reset")
    workspace.update_view(**plain | scene.view)
    runs.set_speed(scene.speed)
    if is_recorded:
        workspace.update_settings(iterations=int(_WATCHABLE))
        runs.seek(int(_WATCHABLE))
        ui.settle()
        runs.seek(0)
    ui.settle()
    if "tab" not in scene.view:
        tabs.show_frame = lambda frame: None
    if scene.compared_runs:
        rates = 1e-3 / 2 ** np.arange(1.0, scene.compared_runs + 1)
        runs.race([ui.frame.settings.updated(learning_rate=rate) for rate in rates])
    else:
        ui.press("Run")
    result = frames(ui)
    runs.pause()
    runs.keep_compared([])
    runs.reset()
    if is_recorded:
        workspace.update_settings(iterations=ENDLESS["iterations"])
    vars(tabs).pop("show_frame", None)
    ui.settle()
    return result
