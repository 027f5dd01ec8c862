"""What must hold, whatever the user has done."""

from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget
from scipy.special import logsumexp

import lrgui
from lrgui.app.persistence.experiments import experiment_of
from lrgui.files.experiment import saved as experiment
from lrgui.model.data.points import points_of
from lrgui.ui.plots.plot import Plot
from lrgui.ui.view import Throttle, forget_inputs
from lrgui.ui.widgets.layout import Fold
from tests.app.contents import content, loaded
from tests.driver import LEFT, wait_until


def all_is_well(user):
    """Checked after every action."""
    ui, frame = user.ui, user.ui.frame
    details = [notice.details for notice in frame.notices if notice.details]
    assert not details, details[0]
    experiment.save(path := user.folder / "now.lrgui", experiment_of(ui.workspace.document.work))
    loaded(path)  # a spare copy may be written at any moment, and must open
    is_training = frame.view.page == "train"  # or else its views are sent no frames
    assert (ui.canvas.frame is frame or not is_training) and frame.dataset is ui.workspace.document.dataset
    if frame.recording:
        assert frame.recording.dataset is frame.dataset
        assert all(run.dataset.table is frame.dataset.table for run in frame.compared_runs)
        assert frame.recording.settings == frame.settings
        assert ui.window.result().iterations == frame.iteration
        assert ui.find("timeline").value() == frame.cursor or not is_training
        _the_loss_is_that_of_the_model_on_the_canvas(frame, ui.window.result().loss)


@contextmanager
def no_run_is_lost(user):
    """Compared and checked runs go only by a step that Undo or Redo can take back."""
    document = user.ui.workspace.document
    before, steps = document.runs.state, list(document.history.undo_steps)
    yield
    if document.history.undo_steps == steps:
        assert len(document.runs.state.compared) >= len(before.compared)
        assert document.runs.checked is before.checked


def _the_loss_is_that_of_the_model_on_the_canvas(frame, loss):
    is_moderate = frame.settings.standardize and np.abs(frame.predictor.weights).max() < 1e4
    if is_moderate and not frame.settings.is_penalized:
        rows, layout = frame.recording.split.training, frame.recording.layout
        rows = rows if rows.counts is None else rows.subset(rows.counts > 0)
        z = layout.by_class(frame.predictor.scores(rows.x))
        own = z[np.searchsorted(layout.classes, rows.y), np.arange(len(rows))]
        expected = np.average(logsumexp(z, axis=0) - own, weights=rows.counts)
        assert loss == pytest.approx(expected, rel=1e-4, abs=1e-6), (
            loss,
            expected,
            frame.settings,
            frame.predictor,
        )


def an_unedited_run_agrees_with_fit(user):
    user.rest()
    user.command("reset")
    user.ui.workspace.runs.seek(5)
    user.ui.settle()
    frame = user.rest()
    dataset = frame.dataset
    has_only_numbers = not (any(each.levels for each in dataset.features) or dataset.fills_missing)
    has_plain_rows = dataset.counts is None and dataset.is_test is None and not dataset.placed
    has_plain_model = not (frame.settings.formula or frame.settings.where or frame.settings.test_where)
    if (
        frame.recording
        and has_only_numbers
        and has_plain_rows
        and has_plain_model
        and all(dataset.class_counts)
    ):
        if frame.settings.test_fraction and len(frame.recording.split.training) == len(dataset):
            return  # only the window takes a split that holds out no row
        X, y = user.ui.window.data()
        options = vars(frame.settings) | {"iterations": frame.iteration, "reference": None}
        table, y = pd.DataFrame(X, columns=dataset.feature_names), pd.Series(y, name="label")
        expected = lrgui.fit(table, y, categorical=[y.name] * (len(dataset.class_names) > 2), **options)
        # The last digits may depend on how many threads BLAS had.
        np.testing.assert_allclose(
            user.ui.window.result().history.weights, expected.history.weights, 1e-6, 1e-9
        )


def saving_and_reopening_is_exact(user):
    def shown(frame):
        colors = frame.compared_styles[: len(frame.compared_runs)]
        return frame.settings, frame.cursor, frame.view.to_saved(), colors

    ui, before, path = user.ui, user.rest(), user.new_path(".lrgui")
    saved = content(ui.workspace.document.work)
    ui.window.files.saving.save(path)
    ui.settle()
    ui.drop(path)
    assert shown(ui.frame) == shown(before)
    assert content(ui.workspace.document.work) == saved and not ui.frame.is_modified
    user.command("step")
    ui.settle()
    the_star_and_the_disk_agree(user)


def undo_brings_back_what_was_replaced(user):
    ui, document = user.ui, user.ui.workspace.document
    was_modified, before, count = (
        user.rest().is_modified,
        content(document.work),
        len(document.history.undo_steps),
    )
    document.history.end_group()
    match user.pick(["click", "file", "sample", "command", "command"]):
        case "click":
            QTest.mouseClick(ui.canvas.viewport(), LEFT)
        case "file":
            ui.drop(user.folder / "one.txt")
        case "sample":
            user.choose_in(ui.find("source"))
        case "command":
            user.command(
                "clear", "lesson_1", "delete", "names", "test_file", "columns", "check_run", "hand_up"
            )
    user.rest()
    while len(document.history.undo_steps) > count:
        user.command("undo")
    assert user.rest().is_modified == was_modified
    assert content(document.work) == before


def renaming_keeps_the_run(user):
    before = user.rest()
    user.command("names")
    after = user.rest()
    assert after.iteration == before.iteration
    if before.predictor:
        np.testing.assert_array_equal(after.predictor.weights, before.predictor.weights)


def the_star_and_the_disk_agree(user):
    """Work with no star is in its file, or untouched. All other work has a spare copy."""
    document, frame = user.ui.workspace.document, user.rest()
    copies = user.ui.window.preferences.folder.glob("recovery/*.lrgui")
    kept = sorted((content(loaded(path), starts=False) for path in copies), key=repr)
    assert kept == sorted((content(work, starts=False) for work in document.unsaved), key=repr)
    assert user.ui.window.isWindowModified() == frame.is_modified
    if frame.is_modified:
        assert content(document.work, starts=False) in kept
    elif file := document.file_of(document.work):
        assert content(loaded(file.path), starts=False) == content(document.work, starts=False)
    elif (generated := frame.source.generated) and not frame.source.test:
        table = frame.dataset.table  # since a formula may use only some of its columns and rows
        assert not table.row_count or np.array_equal(points_of(table).x, generated.make().x)


def the_screen_equals_a_fresh_painting(user):
    """No view or layer may depend on anything but the inputs that it declares."""
    window = user.ui.window
    user.rest()
    user.ui.canvas.setFocus()  # since a text cursor blinks
    window.activateWindow()
    views = [window.menuBar(), *window.centralWidget().findChildren(QWidget)]
    plots = [view for view in views if isinstance(view, Plot) and view.isVisible()]

    def history():
        """A plot keeps its scale and contours for as long as they will do, and a card comes after a wait."""
        folds = [fold.is_open for fold in window.findChildren(Fold)]  # a lesson's step opens one, once
        traced = [plot.sample.contour_map.extent for plot in plots if getattr(plot, "sample", None)]
        return (
            [plot.area for plot in plots],
            traced,
            folds,
            user.ui.canvas.card_row,
            QApplication.focusWidget(),
        )

    cached, before = _pixels_on_screen(user), history()
    for view in views:
        forget_inputs(view)
    for item in (item for plot in plots for item in plot.scene().items()):
        forget_inputs(item)
        item.update()
    user.ui.workspace.publish()
    fresh = _pixels_on_screen(user)
    differs = np.abs(fresh - cached).max(axis=2) > 40  # more than antialiasing does
    if differs.sum() > 20 and history() == before:
        Image.fromarray(np.vstack([cached, fresh]).astype(np.uint8)[..., :3]).save(user.folder / "stale.png")
        rows, columns = np.nonzero(differs)
        pytest.fail(
            f"stale.png differs from ({columns.min()}, {rows.min()}) to ({columns.max()}, {rows.max()})"
        )


def _pixels_on_screen(user):
    """As they were last painted. A widget's own `grab` would paint them anew."""
    timers = [each.findChild(QTimer) for each in user.ui.window.findChildren(Throttle)]
    timers += user.ui.window.statusBar().findChildren(QTimer)  # which hides the progress bar
    for _ in range(3):  # a layout may follow a result, and a painting that layout
        wait_until(lambda: not any(timer.isActive() for timer in timers))
        user.ui.settle()
    image = user.ui.window.screen().grabWindow(user.ui.window.winId()).toImage()
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4).astype(int)


# How often each is tried, on the scale of ACTIONS.
PROMISES = {
    the_screen_equals_a_fresh_painting: 6,
    an_unedited_run_agrees_with_fit: 1,
    saving_and_reopening_is_exact: 2,
    undo_brings_back_what_was_replaced: 3,
    renaming_keeps_the_run: 1,
    the_star_and_the_disk_agree: 2,
}
