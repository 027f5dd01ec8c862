"""Saving, opening and spare copies."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QLockFile

from lrgui.app import editing
from lrgui.app.checking import check
from lrgui.app.document.source import Generated
from lrgui.app.renaming import renamed
from lrgui.files.columns.choice import select
from lrgui.files.columns.options import Choice
from lrgui.files.experiment import saved as experiment
from lrgui.files.request import FileRequest
from lrgui.files.runs import finished_run
from lrgui.model.data.edits import Insert, Remove
from tests.app.contents import content, loaded


def test_runs_pinned_before_live_fit_are_saved(start, tmp_path):
    app, other = start(), start()
    app.train()
    app.runs.pin()
    pinned = app.frame.compared_runs[0]
    app.do(app.runs.set_live, True)
    app.save(tmp_path / "work.lrgui")
    other.open(tmp_path / "work.lrgui")
    assert other.frame.is_live and not other.frame.is_modified
    other.do(other.runs.set_live, False)
    np.testing.assert_array_equal(other.frame.compared_runs[0].weights, pinned.weights)


def test_compared_runs_are_saved_while_a_class_is_missing(start, tmp_path):
    app, other = start(interactions=["x1:x2"]), start()
    app.race()
    app.do(app.workspace.edit, Remove(np.flatnonzero(app.frame.dataset.y)))
    app.save(tmp_path / "work.lrgui")
    other.open(tmp_path / "work.lrgui")
    other.add_point()
    assert [run.settings.learning_rate for run in other.frame.compared_runs] == [0.1, 2]


def test_a_compared_run_keeps_its_color_on_reopening(start, tmp_path):
    app, other = start(), start()
    app.race()
    app.do(editing.remove_compared, app.workspace, 0)
    app.save(tmp_path / "work.lrgui")
    other.open(tmp_path / "work.lrgui")
    assert other.frame.compared_styles[0] == app.frame.compared_styles[0] == 1


def test_a_checked_run_is_saved_after_its_features_were_renamed(start, tmp_path):
    app = start(interactions=["x1:x2"])
    app.do(check, app.workspace, "1 2 3 4")
    app.do(app.document.revise, renamed(app.document.work, ["age", "dose", "y"], ["0", "1"]))
    app.save(tmp_path / "work.lrgui")
    assert loaded(tmp_path / "work.lrgui").runs.checked.report.yours == [1, 2, 3, 4]


@pytest.fixture
def coded(app, tmp_path):
    """A table whose 999 stands for a missing value, open, with its classes renamed each to the other."""
    path = tmp_path / "coded.csv"
    path.write_text("age,dose,y\n1,2,no\n3,4,yes\n2,5,no\n999,1,yes\n3,3,no\n2,3,yes\n1,1,yes\n")
    app.do(app.opening.open, FileRequest(path, Choice(missing=("age=999",))))
    app.do(app.document.revise, renamed(app.document.work, ["years", "dose", "y"], ["yes", "no"]))
    return path


@pytest.mark.parametrize("is_reopened", [False, True])
def test_a_second_table_is_read_as_the_first_was(app, coded, tmp_path, is_reopened):
    if is_reopened:
        app.save(tmp_path / "work.lrgui")
        app.open(tmp_path / "work.lrgui")
    first = app.frame.dataset
    app.do(app.opening.test_on, coded)
    second = app.frame.dataset.subset(app.frame.dataset.is_test)
    assert len(first) == 6 and (second.x.tolist(), second.y.tolist()) == (first.x.tolist(), first.y.tolist())


def test_the_command_line_too_knows_an_experiments_missing_codes(app, coded, tmp_path):
    app.save(tmp_path / "work.lrgui")
    dataset = finished_run(FileRequest(tmp_path / "work.lrgui", test=coded), {}).recording.dataset
    assert dataset.is_test.sum() == 6 and dataset.x.max() == 5


def test_an_experiment_less_a_feature_still_finds_its_columns(app, coded, tmp_path):
    app.save(tmp_path / "work.lrgui")
    app.open(tmp_path / "work.lrgui")
    app.do(app.opening.leave_out, 0, lambda: None)
    app.do(app.opening.test_on, coded)
    # The row whose gap was in that feature is back, among the test rows too.
    assert app.frame.dataset.x[:, 0].tolist() == [2, 4, 5, 1, 3, 3, 1] * 2


def test_names_and_edits_outlive_another_choice_of_columns(app, coded):
    app.add_point((7.0, 9.0))
    app.do(app.workspace.edit, Insert(np.array([[8.0, 1.0]]), np.array([2], np.int8)))
    before = app.frame.dataset
    app.do(app.opening.leave_out, 1, lambda: None)
    after = app.frame.dataset
    assert (after.feature_names, after.class_names) == (("years",), before.class_names)
    assert (after.x[:, 0].tolist(), after.y.tolist()) == (before.x[:, 0].tolist(), before.y.tolist())


def test_a_test_file_leaves_the_compared_runs_and_the_threshold(start, table):
    app = start()
    app.open(table)
    app.workspace.update_settings(test_fraction=0.4)
    app.race()
    app.workspace.update_view(threshold=0.3, axes=(1, 0))
    app.do(app.opening.test_on, table)
    assert (app.frame.view.threshold, app.frame.view.axes) == (0.3, (1, 0))
    shown = [(run.settings.learning_rate, len(run.split.training)) for run in app.frame.compared_runs]
    assert shown == [(0.1, 6), (2, 6)]


def test_a_saved_work_is_unsaved_once_its_test_file_is_read_again(app, table, tmp_path):
    app.open(table)
    app.do(app.opening.test_on, table)
    assert not app.frame.is_modified  # both files could give these points again
    app.save(tmp_path / "work.lrgui")
    app.do(app.opening.test_on, table)
    assert app.frame.is_modified


def test_options_wait_for_the_choice_of_columns_and_apply_once(app, tmp_path):
    path, asked = tmp_path / "unclear.csv", []
    path.write_text("a,b,c\n1.5,0,2.5\n3.5,1,4.5\n2.5,0,5.5\n4.5,1,1.5\n")
    app.opening.needs_choice.connect(lambda source, why: asked.append(source))
    app.do(app.opening.open, FileRequest(path, Choice(label="none")), {"l2": 3})
    [source] = asked
    app.do(app.opening.take, source, select(source.table, Choice(label="b")))
    assert (app.frame.settings.l2, len(app.frame.dataset)) == (3, 4)
    app.workspace.update_settings(l2=1)
    app.opening.choose_again()
    app.do(app.opening.take, asked[1], select(asked[1].table, Choice(label="b", features=("a",))))
    assert app.frame.settings.l2 == 1


def test_the_spare_copy_of_unedited_points_follows_their_test_file(app, table, copies):
    app.open(table)
    app.do(app.runs.pin)
    app.do(app.opening.test_on, table)
    assert [len(loaded(path).dataset) for path in copies.glob("*.lrgui")] == [12]


def test_undo_brings_back_a_checked_run_that_another_formula_ended(app, table):
    app.open(table)
    app.add_point()
    app.do(check, app.workspace, "1 2 3")
    app.do(app.opening.leave_out, 0, lambda: None)
    assert app.frame.checked is None
    app.undo()
    assert app.frame.checked and app.frame.dataset.feature_names == ("a", "b")


def test_a_save_just_after_an_edit_keeps_the_boundary(app, tmp_path):
    app.train()
    app.workspace.edit(Insert(np.ones((1, 2)), np.ones(1, np.int8)))
    app.save(tmp_path / "work.lrgui")
    assert content(loaded(tmp_path / "work.lrgui")) == app.content


def test_of_two_quick_saves_the_later_one_stays(app, tmp_path):
    app.saving.save(path := tmp_path / "work.lrgui")
    app.workspace.update_settings(l2=3)
    assert app.workspace.jobs.outputs == [path]
    app.save(path)
    assert loaded(path).settings.l2 == 3 and not app.frame.is_modified
    assert not app.saving.was_changed_elsewhere(app.document.file_of(app.document.work))


@pytest.mark.parametrize("is_moved", [False, True])
def test_a_reopened_experiment_still_protects_its_table(start, table, tmp_path, is_moved):
    app, other, folder = start(), start(), tmp_path
    app.open(table)
    app.save(tmp_path / "work.lrgui")
    if is_moved:
        (folder := tmp_path / "moved").mkdir()
        for name in ("work.lrgui", table.name):
            shutil.move(tmp_path / name, folder)
    other.open(folder / "work.lrgui")
    other.do(other.saving.write, folder / table.name, lambda: (folder / table.name).write_text(""))
    assert (folder / table.name).read_text() and "another name" in str(other.frame.notices[0].lines[0])


@pytest.mark.parametrize("junk", [7, [7, None], [{"solver": "none"}, {"a": 1}, {"start": [1, 2]}, "\0"]])
def test_nonsense_in_a_files_window_state_is_passed_over(app, tmp_path, junk):
    window = dict.fromkeys(("view", "speed", "live", "pending_runs", "styles", "origin", "tables"), junk)
    saved = experiment.Experiment(app.frame.dataset, app.frame.settings, window=window)
    experiment.save(tmp_path / "odd.lrgui", saved)
    app.open(tmp_path / "odd.lrgui")
    app.save(tmp_path / "again.lrgui")
    assert app.frame.title == "again.lrgui" and not app.frame.notices and not app.frame.compared_runs


def test_each_unsaved_work_has_its_own_spare_copy_with_its_runs(start, copies):
    app, made = start(), []
    for generated in (Generated(count=10), Generated(count=20)):
        app.do(app.workspace.generate, generated)
        app.add_point()
        app.race()
        made.append(app.content)
    assert sorted(content(loaded(path)) for path in copies.glob("*.lrgui")) == sorted(made)

    app.close(keep_copies=True)
    again, restored = start(), []
    for _ in made:
        again.accept("Restore it")
        restored.append(again.content)
    assert sorted(restored) == sorted(made) and len(again.document.unsaved) == 2
    assert not again.frame.notices and len(list(copies.glob("*.lrgui"))) == 2


@pytest.mark.parametrize("fate", ["saved", "undone", "closed"])
def test_a_spare_copy_goes_once_it_is_not_needed(app, copies, tmp_path, fate):
    app.add_point()
    assert list(copies.glob("*.lrgui"))
    {"saved": lambda: app.save(tmp_path / "work.lrgui"), "undone": app.undo, "closed": app.close}[fate]()
    assert not list(copies.iterdir())


def test_an_offer_stays_until_it_is_answered(start, copies):
    app = start()
    app.add_point()
    app.close(keep_copies=True)
    start().close()
    start().accept("Discard")
    assert not list(copies.iterdir())


def an_hour_old(path):
    os.utime(path, (path.stat().st_mtime - 3600,) * 2)


def test_a_lock_left_by_another_machine_does_not_block_recovery(start, copies):
    app = start()
    app.add_point()
    app.close(keep_copies=True)
    lock = next(copies.iterdir()).with_suffix(".lock")
    lock.write_text("4242\npython\nanother-machine\n0123456789abcdef\nfedcba9876543210\n")
    assert not QLockFile(str(lock)).tryLock(0)
    an_hour_old(lock)
    again = start()
    again.accept("Restore it")
    assert len(again.frame.dataset) == 101


def test_the_copy_of_a_window_that_has_long_been_open_is_not_on_offer(start, copies):
    start().add_point()
    an_hour_old(next(copies.glob("*.lock")))
    assert not start().frame.notices


def test_a_run_that_release_0_2_checked_opens_with_its_rows_and_its_cause():
    """Twelve rows of a loop whose gradient, (-1/12, -1/12, 0), was never worked out again."""
    checked = loaded(Path(__file__).parents[1] / "files/experiment/version-2-checked.lrgui").runs.checked
    assert checked.weights == pytest.approx(np.outer(range(12), [0.1 / 12, 0.1 / 12, 0]), abs=1e-8)
    assert (checked.report.cause, checked.report.first_difference) == ("stale-gradient", 2)
    assert "never recomputed" in str(checked.report)
