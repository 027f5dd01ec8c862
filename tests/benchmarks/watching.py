"""Timing a live window, and the same scene in matplotlib."""

import gc
import time

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QCoreApplication, Qt, QTimer
from scipy.special import expit

import lrgui
from tests.benchmarks.timing import best_of
from tests.driver import drive

ENDLESS = {"iterations": 1_000_000, "tolerance": 0, "learning_rate": 1e-3}


def show(*data, **options):
    ui = drive(lrgui.show(*data, block=False, **options))
    gc.freeze()  # as the app's own event loop does; or a collection would walk the peers' libraries too
    return ui


def painted():
    """A change reaches the screen in two turns of the event loop."""
    QCoreApplication.processEvents()
    QCoreApplication.processEvents()


def timed(ui, action, repeats=5, before=lambda: None, settle=True):
    """The median time until all of its effects are drawn, and the longest hold on the GUI thread."""
    times, beats = [], []
    heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    stall = 0
    for _ in range(repeats):
        before()
        ui.settle()
        painted()
        heart.start()
        beats[:] = [time.perf_counter()]
        action()
        if settle:
            ui.settle()
        painted()
        beats.append(time.perf_counter())
        heart.stop()
        times.append(beats[-1] - beats[0])
        stall = max(stall, np.diff(beats).max())
    return np.median(times), stall


def frames(ui, seconds=0.6):
    """From a run's start: the GUI thread's mean time for a frame that moved the cursor, and its longest."""
    times, began, before_the_first = [], time.perf_counter(), 0.0
    while (time.perf_counter() - began < seconds or not times) and ui.frame.is_playing:
        start, cursor = time.perf_counter(), ui.frame.cursor
        QCoreApplication.processEvents()
        if ui.frame.cursor != cursor:
            painted()
            times.append(time.perf_counter() - start)
        elif times and time.perf_counter() - start > 3e-4:  # a tab that caught up, or a late answer
            times[-1] += time.perf_counter() - start
        elif time.perf_counter() - start > 3e-4:
            before_the_first += time.perf_counter() - start
        else:
            time.sleep(3e-4)
    times[0] += before_the_first
    return np.mean(times), max(times)


def matplotlib_redraw(X, y):
    """Points, shading, three lines and a loss curve, with the artists reused."""
    figure = Figure(figsize=(10, 5.9), dpi=100)
    canvas, (scene, curve) = FigureCanvasAgg(figure), figure.subplots(1, 2, width_ratios=[5, 3])
    extent = X[:, 0].min(), X[:, 0].max(), X[:, 1].min(), X[:, 1].max()
    across, up = np.meshgrid(np.linspace(*extent[:2], 100), np.linspace(*extent[2:], 100))
    shading = scene.imshow(
        across, extent=extent, origin="lower", aspect="auto", vmin=0, vmax=1, cmap="RdYlGn"
    )
    for side, marker in enumerate("o^"):
        scene.plot(*X[y == side].T, marker)
    lines = [scene.plot(extent[:2], extent[2:], style)[0] for style in ("k-", "k--", "k--")]
    curve.plot(0.3 + 0.4 * np.exp(-np.arange(500) / 50))

    def redraw():
        shading.set_data(expit(across + up))
        for line in lines:
            line.set_ydata(extent[2:])
        canvas.draw()

    return best_of(redraw)[0]
