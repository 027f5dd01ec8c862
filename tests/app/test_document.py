"""Undo, the star, and the settings that follow the user to other data."""

from dataclasses import replace

import numpy as np
import pytest

from lrgui.app import editing
from lrgui.app.document.gesture import Gesture
from lrgui.app.document.source import Generated
from lrgui.model.data.edits import Insert, Remove, Update
from lrgui.model.training.recipes import RECIPES
from lrgui.model.training.settings import Settings

REPLACEMENTS = {
    "a stray point": lambda app, table: app.add_point(),
    "erasing a class": lambda app, table: app.do(
        app.workspace.edit, Remove(np.flatnonzero(app.frame.dataset.y))
    ),
    "clear": lambda app, table: app.do(app.workspace.clear),
    "a generator": lambda app, table: app.do(app.workspace.generate, Generated(seed=4)),
    "a file": lambda app, table: app.open(table),
}


@pytest.mark.parametrize("replacement", REPLACEMENTS)
@pytest.mark.parametrize("made", ["train", "race"])
def test_undo_brings_back_the_runs_and_redo_what_took_their_place(start, table, made, replacement):
    app = start(degree=2, l2=0.5)
    getattr(app, made)()
    app.do(app.runs.seek, 7)
    before = app.content
    REPLACEMENTS[replacement](app, table)
    after = app.content
    app.undo()
    assert app.content == before != after and app.frame.cursor == 7
    assert all(run.dataset is app.frame.dataset for run in (app.frame.recording, *app.frame.compared_runs))
    app.do(app.workspace.redo)
    assert app.content == after


@pytest.mark.parametrize("is_live", [False, True])
def test_undo_brings_back_compared_runs_that_were_removed_or_raced_over(app, is_live):
    app.race()
    app.do(app.runs.set_live, is_live)
    before = app.content
    for command, argument, left in (
        (editing.remove_compared, 0, [2]),
        (editing.remove_compared, None, []),
        (editing.race, [app.frame.settings.updated(learning_rate=7)], [7]),
    ):
        app.do(command, app.workspace, argument)
        assert [run.settings.learning_rate for run in app.runs.state.compared] == left
        app.undo()
        assert app.content == before


def test_a_run_that_came_back_goes_on_as_if_never_interrupted(start):
    interrupted, plain = start(solver="adam"), start(solver="adam")
    interrupted.do(interrupted.runs.seek, 9)
    interrupted.add_point()
    interrupted.undo()
    for app in (interrupted, plain):
        app.train()
    assert interrupted.content == plain.content and plain.frame.cursor == 20


def test_undoing_an_edit_keeps_what_was_chosen_since(app):
    app.add_point()
    app.do(app.workspace.update_settings, degree=3)
    app.do(app.runs.set_live, True)
    app.undo()
    assert (len(app.frame.dataset), app.frame.recording.settings.degree, app.frame.is_live) == (100, 3, True)


def test_an_edit_leaves_typed_start_weights_as_typed(start):
    app = start(start="1, -2, 0.5")
    app.add_point((40.0, -30.0))
    assert app.frame.recording.weights[0].tolist() == [1, -2, 0.5]


def test_any_change_can_be_made_one_undo_step(app):
    app.train()
    before = app.content
    for slope in (1, 2, 3):
        with app.document.undo_step(group="one drag"):
            app.document.update_settings(start=(slope, 1, 0))
    app.undo()
    assert app.content == before and not app.frame.can_undo
    app.do(app.workspace.redo)
    assert app.frame.settings.start == (3, 1, 0)


def test_a_gesture_is_one_step_and_undo_ends_it(app):
    before, gesture = app.content, Gesture(app.document)
    for count in (1, 2, 3):
        gesture.become(Insert(np.ones((count, 2)), np.ones(count, np.int8)))
    assert len(app.frame.dataset) == 103
    app.undo()
    gesture.become(Insert(np.ones((4, 2)), np.ones(4, np.int8)))
    assert app.content == before and not app.frame.can_undo


def test_sliding_the_noise_is_one_step_but_a_run_in_between_is_not_lost(app):
    for noise in (0.6, 0.7):
        app.do(app.workspace.generate, Generated(noise=noise))
    app.train()
    trained = app.content
    app.do(app.workspace.generate, Generated(noise=0.8))
    app.undo()
    assert app.content == trained
    app.undo()
    assert app.frame.source.generated == Generated() and not app.frame.can_undo


CHANGES = {
    "train": lambda app: app.train(),
    "race": lambda app: app.race(),
    "pin": lambda app: app.do(app.runs.pin),
    "point": lambda app: app.add_point(),
    "setting": lambda app: app.do(app.workspace.update_settings, l2=1),
    "live fit": lambda app: app.do(app.runs.set_live, True),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_since_saving_is_unsaved(app, tmp_path, change):
    app.save(tmp_path / "work.lrgui")
    assert not app.frame.is_modified
    CHANGES[change](app)
    assert app.frame.is_modified and len(app.document.unsaved) == 1
    app.save(tmp_path / "work.lrgui")
    assert not app.frame.is_modified and not app.document.unsaved


@pytest.mark.parametrize("change", CHANGES)
def test_a_sample_is_unsaved_only_with_points_or_comparisons_of_the_users(app, change):
    CHANGES[change](app)
    assert app.frame.is_modified == (change in ("point", "pin", "race"))


def test_looking_around_is_no_change_and_undo_returns_to_saved(app, tmp_path):
    app.train()
    app.save(tmp_path / "work.lrgui")
    app.do(app.runs.seek, 3)
    app.workspace.update_view(log_loss=True)
    app.add_point()
    app.undo()
    assert not app.frame.is_modified and app.frame.title == "work.lrgui"


def test_other_data_starts_from_the_default_model(start, table):
    app = start(solver="adam", degree=3, l2=2, test_fraction=0.3, start="ones", seed=5, tolerance=0.01)
    app.open(table)
    assert app.frame.settings == Settings.of(solver="adam", iterations=20)


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_does_not_follow_the_user_to_other_data(app, table, recipe):
    app.do(app.workspace.apply_recipe, RECIPES[recipe])
    app.open(table)
    assert app.frame.settings == Settings.of(solver="gd")
    assert not [notice for notice in app.frame.notices if notice.topic == "recipe"]


def test_a_variation_of_the_same_data_keeps_the_model(start):
    app = start(degree=3, l2=2)
    settings = app.frame.settings
    app.do(app.workspace.generate, replace(app.frame.source.generated, noise=0.9, seed=1))
    app.do(app.workspace.clear)
    assert app.frame.settings == settings


def test_a_line_moved_just_after_an_edit_is_not_shown_beside_runs_on_the_earlier_points(app):
    app.race()
    app.workspace.edit(Insert(np.ones((1, 2)), np.ones(1, np.int8)))
    app.workspace.fit_by_hand(app.frame.predictor, "drag")
    assert all(run.dataset is app.frame.dataset for run in app.frame.runs)
    app.do(app.workspace.publish)
    assert len(app.frame.runs) == 3


def test_a_pinned_run_outlives_a_run_that_cannot_begin(app, monkeypatch):
    app.train()
    app.runs.pin()
    pinned = app.frame.compared_runs
    with monkeypatch.context() as patch:
        patch.setattr("lrgui.model.training.loop.Trainer.starting", lambda *given: 1 / 0)
        app.do(app.workspace.update_settings, degree=2)
    assert app.frame.notices[0].is_error
    app.train()
    assert app.frame.compared_runs == pinned and app.frame.iteration == 20


def test_another_undo_step_ends_a_drag(app):
    gesture, rows = Gesture(app.document), np.array([0])
    first = app.frame.dataset
    gesture.become(Update(rows, np.array([[1.0, 1.0]]), first.y[rows]))
    app.do(app.workspace.fit_by_hand, app.frame.predictor, "keys")
    gesture.become(Update(rows, np.array([[2.0, 2.0]]), first.y[rows]))
    app.undo()
    assert app.frame.dataset.x[0].tolist() == [1, 1]
    app.undo()
    np.testing.assert_array_equal(app.frame.dataset.x, first.x)
