"""Jobs, and the cycle collector beside them."""

import gc
import threading
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QObject

from lrgui.app.background import collector
from lrgui.app.background.jobs import Latest
from lrgui.app.document.gesture import Gesture
from lrgui.app.training.runs import Runs
from lrgui.model.data.arrays import dataset_from_arrays
from lrgui.model.data.edits import Insert
from lrgui.model.training.settings import Settings


class Cycle:
    """Garbage that only the collector can free. It notes the thread on which its Qt object is destroyed."""

    def __init__(self, threads):
        self.itself, self.owned = self, QObject()
        self.owned.destroyed.connect(lambda: threads.append(threading.current_thread()))


@pytest.mark.parametrize("is_enabled", [True, False])
def test_a_launch_leaves_the_collector_as_it_was_even_if_it_fails(is_enabled):
    (gc.enable if is_enabled else gc.disable)()
    has_frozen = gc.get_freeze_count() > 0
    try:
        with pytest.raises(ZeroDivisionError), collector.paused():
            assert not gc.isenabled()
            raise ZeroDivisionError
        assert (gc.isenabled(), gc.get_freeze_count() > 0) == (is_enabled, has_frozen)
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("classes", "levels", "is_at_once"), [(2, 2, True), (3, 2, True), (10, 2, False), (2, 100, False)]
)
def test_a_live_fit_with_many_weights_is_left_to_the_worker(qapp, classes, levels, is_at_once):
    random = np.random.default_rng(0)
    X = np.column_stack([random.integers(levels, size=2000), random.normal(size=2000)])
    runs = Runs(dataset_from_arrays(X, random.integers(classes, size=2000), [0], None), Settings())
    runs.set_live(True)
    runs.recorder.jobs.close()
    assert (runs.recording is not None) == is_at_once


def test_the_collector_stays_on_but_destroys_qt_objects_only_on_the_gui_thread(app):
    threads, seen, cycles = [], [], []
    cycles.append(Cycle(threads))

    def collect():
        cycles.clear()
        gc.collect()
        return gc.isenabled()

    app.do(app.workspace.jobs.start, collect, seen.append)
    gc.collect()
    assert seen == [True] and threads == [threading.main_thread()] and not gc.garbage


def test_the_collector_is_as_it_was_after_the_last_window(start):
    before = list(gc.callbacks), gc.get_debug(), gc.isenabled()
    first, last = start(), start()
    first.close()
    assert gc.callbacks != before[0]
    last.runs.run()
    last.close()
    assert (gc.callbacks, gc.get_debug(), gc.isenabled()) == before


@pytest.mark.parametrize("is_stroke", [True, False])
def test_edits_free_the_points_before_them_without_the_collector(app, is_stroke):
    """Neither an undo step nor the error that ends cancelled work may hold on to a copy of the points."""
    app.race()
    gesture, earlier = Gesture(app.document), []
    edit = gesture.become if is_stroke else app.document.edit

    def edit_twice_while_busy():
        for _ in range(2):
            dataset, count = app.document.dataset, len(earlier) + 1
            earlier.append(weakref.ref(dataset))
            task = app.workspace.jobs.start(lambda dataset=dataset: len(dataset) / 0, print)
            edit(Insert(np.ones((count, 2)), np.ones(count, np.int8)))
            task.cancel()

    gc.disable()
    try:
        for _ in range(5):
            app.do(edit_twice_while_busy)
        alive = sum(dataset() is not None for dataset in earlier)
    finally:
        gc.enable()
    assert alive <= 2  # those that the stroke began on, and those that the worker is just letting go of


def test_a_cancelled_job_gives_no_result_and_a_failed_one_a_notice(app):
    jobs, results = app.workspace.jobs, []
    jobs.start(lambda: 1, results.append, afterward=lambda: results.append("ended")).cancel()
    app.do(jobs.start, lambda: 1 / 0, results.append)
    assert results == ["ended"] and "ZeroDivisionError" in app.frame.notices[0].details


def test_of_requests_that_wait_only_the_newest_is_answered(app):
    results = []
    latest = Latest(app.workspace.jobs, app.workspace, results.append)
    for number in range(4):
        latest.request(lambda number=number: number)
    app.do(latest.request, lambda: "newest")
    assert results == [0, "newest"]
