"""Closing at any moment, unexpected errors, Ctrl+C and leaks. LRGUI_LAUNCHES and LRGUI_CYCLES add more."""

import gc
import os
import signal
import subprocess
import sys
import tracemalloc
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from lrgui.model.training.loop import Trainer
from lrgui.model.training.recording import Recording
from lrgui.ui.startup.event_loop import run_until_closed
from tests import oracles

CLOSING = """
import random, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from lrgui.files.request import FileRequest
from lrgui.ui.startup.event_loop import run_until_closed
from lrgui.ui.launch import launch

table, seed = Path(sys.argv[1]), int(sys.argv[2])
window = launch(FileRequest(table), {"iterations": 400, "tolerance": 0}, block=False)
workspace = window.workspace

def begin(frame):
    if frame.recording:
        workspace.frame_changed.disconnect(begin)
        workspace.runs.run()
        files, exports = window.files, window.exports
        files.ask_for_name = lambda _, kinds, ending, take: take(table.parent / f"out{[*kinds.values()][0]}")
        (exports.animation, exports.points, lambda: exports.picture("all"), files.save_as, int)[seed % 5]()

workspace.frame_changed.connect(begin)
QTimer.singleShot(int(1500 * random.Random(seed).random() ** 2), window.close)
run_until_closed(window)
"""
WAITING = """
import lrgui
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
application = QApplication([])
QTimer.singleShot(0, lambda: print("ready", flush=True))
try:
    lrgui.show()
except KeyboardInterrupt:
    raise SystemExit(130 + any(each.isVisible() for each in application.topLevelWidgets()))
"""


@pytest.fixture
def alone(tmp_path):
    return os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("endurance") / "points.csv"
    np.savetxt(path, np.column_stack(oracles.clouds(150_000)), "%.5f,%.5f,%d")
    return path


@pytest.mark.parametrize("seed", range(1, 1 + int(os.environ.get("LRGUI_LAUNCHES", "3"))))
def test_closing_at_any_moment_exits_cleanly(table, alone, seed):
    done = subprocess.run(
        [sys.executable, "-c", CLOSING, table, str(seed)],
        env=alone,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, [line for line in done.stderr.splitlines() if "This plugin" not in line]) == (
        0,
        [],
    )
    assert not list(table.parent.glob(".*"))


@pytest.mark.skipif(os.name == "nt", reason="Windows sends Ctrl+C to the whole console")
def test_ctrl_c_closes_the_window_and_reaches_the_caller(alone):
    with subprocess.Popen([sys.executable, "-c", WAITING], env=alone, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


def test_an_error_on_the_worker_is_shown_and_the_points_are_safe(ui, monkeypatch):
    ui.click((5, 5))
    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "advance", lambda *given: 1 / 0)
        ui.run_to_end()
    ui.press("Copy details")
    assert "ZeroDivisionError" in QGuiApplication.clipboard().text() and len(ui.window.data()[1]) == 101
    ui.run_to_end()
    assert ui.window.result().status == "converged"


def test_a_run_that_could_not_begin_is_not_said_to_be_preparing(show, monkeypatch):
    monkeypatch.setattr(Trainer, "starting", lambda *given: 1 / 0)
    ui = show()
    assert ui.frame.predictor is None and "Paused" in ui.texts() and "Preparing" not in ui.texts()


@pytest.mark.qt_no_exception_capture
def test_an_error_on_the_gui_thread_is_shown(ui, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", lambda *given: None)
    said = []
    QTimer.singleShot(0, lambda: 1 / 0)
    QTimer.singleShot(0, lambda: said.append(ui.texts()) or ui.window.close())
    run_until_closed(ui.window)
    assert "ZeroDivisionError" in said[0]


def test_an_idle_window_has_no_timer_running(ui):
    ui.run_to_end()
    assert ui.workspace.is_idle
    assert not [
        timer for timer in ui.window.findChildren(QTimer) if timer.isActive() and not timer.isSingleShot()
    ]


def test_no_stray_window_flashes_up(show, tmp_path):
    shown = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                shown.append(type(watched).__name__)
            return False

    (tmp_path / "wide.csv").write_text("1,2,3,0\n4,5,7,1\n")
    QApplication.instance().installEventFilter(watcher := Watcher())
    ui = show()
    for title in ("This step", "Scores", "Compare", "Points"):
        ui.tab(title)
    ui.drop(tmp_path / "wide.csv")
    QApplication.instance().removeEventFilter(watcher)
    assert shown == ["MainWindow", "ImportDialog"]


def leaks(ui, cycles):
    """What has grown over that many run-and-reset cycles."""

    def measure_after(count):
        for _ in range(count):
            ui.run_to_end()
            ui.press("Reset")
        ui.settle()
        gc.collect()
        return {
            "bytes": tracemalloc.get_traced_memory()[0],
            "Qt objects": len(ui.window.findChildren(QObject)),
            "recordings": sum(type(each) is Recording for each in gc.get_objects()),
        }

    ui.choose("Solver", "Newton")
    tracemalloc.start()
    before, after = measure_after(2), measure_after(cycles)
    tracemalloc.stop()
    allowed = {"bytes": 300_000, "Qt objects": 0, "recordings": 2}  # caches hold a few
    return {name for name in before if after[name] - before[name] > allowed[name]}


def test_memory_is_flat_over_run_and_reset_cycles(ui):
    assert not leaks(ui, int(os.environ.get("LRGUI_CYCLES", "8")))


def test_the_leak_check_finds_each_kind_of_leak(ui):
    kept = []
    ui.workspace.frame_changed.connect(
        lambda frame: kept.append((frame, np.ones(10_000), QObject(ui.window)))
    )
    assert leaks(ui, 3) == {"bytes", "Qt objects", "recordings"}


def test_undo_frees_the_points_that_it_replaced(show, qtbot):
    x = np.random.default_rng(0).normal(size=(3000, 2))
    ui = show(x, x[:, 0] > x[::-1, 1])
    for action in (lambda: ui.press("Step"), lambda: ui.click((2.5, -2.5)), lambda: ui.press("Step")):
        action()
        ui.settle()
    edited = weakref.ref(ui.frame.dataset)
    assert len(edited()) == 3001
    ui.press("Undo")
    ui.settle()
    qtbot.waitUntil(lambda: edited() is None, timeout=20_000)  # the worker lets go on its own thread
