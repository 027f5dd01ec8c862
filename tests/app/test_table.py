"""The table is part of the user's work: edits change it, formulas only select from it, and Save keeps it."""

import zipfile
from dataclasses import replace

import numpy as np
import pytest

from lrgui.app import editing
from lrgui.app.renaming import renamed
from lrgui.common.messages import InputError
from lrgui.files.columns.choice import select
from lrgui.files.columns.options import Choice
from lrgui.files.columns.roles import with_role
from lrgui.files.request import FileRequest
from lrgui.model.data.edits import Insert, Remove, Update
from tests.pupils import PUPILS

TABLE = PUPILS.assign(
    name=[f"Pupil {n}" for n in PUPILS.index], secret=PUPILS.index * 1.37, sleep=PUPILS.index % 7 + 3
)


@pytest.fixture
def pupils(app, tmp_path):
    TABLE.to_csv(path := tmp_path / "pupils.csv", index=False)
    app.do(app.opening.open, FileRequest(path, Choice("y", ("hours", "sleep"), unused=("secret",))))
    return app


def set_model(app, **changes):
    problems = []
    app.do(editing.change_model, app.workspace, problems.append, **changes)
    return str(problems[0] or "")


def choose_again(app, column, role):
    asked = []
    app.opening.needs_choice.connect(lambda source, _: asked.append(source))
    app.opening.choose_again()
    [source] = asked
    choice = with_role(source.table, source.choice, source.table.names.index(column), role)
    app.do(app.opening.take, replace(source, choice=choice), select(source.table, choice))


def test_leaving_a_column_out_and_bringing_it_back_changes_no_edit(pupils):
    pupils.do(pupils.workspace.edit, Update(np.array([0]), np.array([[1.25, 99.0]]), np.array([1])))
    pupils.do(pupils.workspace.edit, Remove(np.array([1, 2])))
    pupils.add_point((3.0, 42.0))
    edited = pupils.frame.dataset
    set_model(pupils, formula="y ~ hours")
    assert pupils.frame.dataset.x.tolist() == edited.x[:, :1].tolist()
    pupils.do(pupils.workspace.edit, Remove(np.array([0])))
    set_model(pupils, formula="y ~ hours + sleep")
    assert pupils.frame.dataset.x.tolist() == edited.x[1:].tolist()
    for _ in range(6):
        pupils.undo()
    assert pupils.frame.dataset.x.tolist() == TABLE[["hours", "sleep"]].to_numpy().tolist()


def test_a_saved_file_holds_the_unticked_columns_but_no_names_and_no_unused_one(pupils, tmp_path):
    pupils.save(tmp_path / "work.lrgui")
    assert "also holds the unticked columns: school" in str(pupils.frame.notices[0].lines[0])
    with zipfile.ZipFile(tmp_path / "work.lrgui") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert b"west" in content and not any(
        each in content for each in (b"Pupil ", b"secret", TABLE.secret[7:8].to_numpy().tobytes())
    )
    pupils.open(tmp_path / "work.lrgui")
    assert set_model(pupils, formula="y ~ .") == "" and pupils.frame.dataset.feature_names == (
        "hours",
        "school",
        "sleep",
    )


@pytest.mark.parametrize("is_reopened", [False, True])
def test_choose_columns_keeps_pinned_runs_the_threshold_and_the_files_name(pupils, tmp_path, is_reopened):
    pupils.train()
    pupils.do(editing.pin, pupils.workspace)
    pupils.workspace.update_view(threshold=0.3)
    pupils.save(tmp_path / "work.lrgui")
    if is_reopened:
        pupils.open(tmp_path / "work.lrgui")
    choose_again(pupils, "school", "category")
    frame = pupils.frame
    assert (frame.title, frame.view.threshold, frame.is_modified) == ("work.lrgui", 0.3, True)
    assert [run.dataset.feature_names for run in frame.runs] == [
        ("hours", "sleep", "school"),
        ("hours", "sleep"),
    ]


def test_a_dropped_column_comes_back_beside_the_rows_that_are_left(pupils):
    pupils.do(pupils.workspace.edit, Remove(np.arange(3)))
    choose_again(pupils, "secret", "number")
    assert pupils.frame.dataset.x[:, 2].tolist() == pytest.approx(TABLE.secret[3:].tolist())


def test_a_pinned_run_of_another_formula_outlives_edits_renaming_and_saving(pupils, tmp_path):
    set_model(pupils, formula="y ~ log(sleep) * school", where="hours > 1")
    pupils.train()
    pupils.do(editing.pin, pupils.workspace)
    set_model(pupils, formula="y ~ sleep + hours", where=None)
    pupils.do(
        pupils.workspace.edit, Update(np.array([0]), np.array([[-1.0, 5.0]]), pupils.frame.dataset.y[:1])
    )
    assert (
        "log(sleep) is undefined or too large" in str(pupils.frame.notices[0].lines[0])
        and not (pupils.frame.dataset.x < 0).any()
    )
    pupils.do(pupils.workspace.edit, Remove(np.flatnonzero(TABLE.hours > 9)))
    pupils.train()
    pupils.do(
        pupils.document.revise, renamed(pupils.document.work, ["night's sleep", "h", "y"], ["no", "yes"])
    )
    pupils.save(tmp_path / "work.lrgui")
    before = pupils.content
    pupils.open(tmp_path / "work.lrgui")
    [pinned] = pupils.frame.compared_runs
    assert pupils.content == before and len(pinned.dataset) == TABLE.hours.between(1, 9, "right").sum()
    assert pinned.transform.term_names()[0] == "log(night's sleep)" and pinned.settings.where == "h > 1"


def test_a_mistake_leaves_the_model_and_its_run(pupils):
    pupils.train()
    before = pupils.content
    for changes in (
        {"formula": "y ~ hour"},
        {"formula": "y ~ 1"},
        {"where": "hours > 99"},
        {"test_where": "hours > 99"},
    ):
        assert set_model(pupils, **changes) and pupils.content == before


def test_points_of_counted_events_are_edited_in_their_row(app, tmp_path):
    (tmp_path / "a.csv").write_text("dose,dead,total\n1,1,10\n2,4,10\n3,8,10\n")
    app.do(app.opening.open, FileRequest(tmp_path / "a.csv", Choice("dead", trials="total")))
    app.do(
        app.workspace.edit,
        Update(np.array([3]), np.array([[2.5]]), np.array([1]), np.array([5.0])),
    )
    app.do(app.workspace.edit, Insert(np.array([[4.0]]), np.array([1])))
    app.do(app.workspace.edit, Remove(np.array([0])))
    assert [column.numbers.tolist() for column in app.frame.dataset.table.columns] == [
        [2.5, 3, 4],
        [5, 8, 1],
        [11, 10, 1],
    ]


def test_a_changed_threshold_is_unsaved(app, tmp_path):
    app.save(tmp_path / "work.lrgui")
    app.workspace.update_view(threshold=0.3)
    assert app.frame.is_modified


def test_work_whose_file_now_holds_other_work_or_is_gone_is_unsaved(app, table, tmp_path):
    app.save(path := tmp_path / "work.lrgui")
    app.open(table)
    app.save(path)
    app.saving.forget_lost_saves()
    assert not app.document.unsaved
    path.unlink()
    app.saving.forget_lost_saves()
    assert len(app.document.unsaved) == 1
    app.save(path)
    app.undo()
    assert app.frame.is_modified and app.frame.source.generated


def test_an_eleventh_class_is_refused_even_if_some_are_not_in_use(app, tmp_path):
    TABLE.assign(y=[f"c{n % 10}" for n in TABLE.index]).to_csv(path := tmp_path / "ten.csv", index=False)
    app.do(app.opening.open, FileRequest(path, Choice("y", ("hours", "sleep"))))
    set_model(app, where='y != "c3"')
    with pytest.raises(InputError, match="already has 10 classes"):
        Insert(np.array([[1.0, 2.0]]), np.array([9])).splice(app.frame.dataset)


def test_undo_drops_a_reference_that_is_no_class_of_the_earlier_label(pupils):
    set_model(pupils, formula="school ~ hours")
    set_model(pupils, formula="factor(sleep) ~ hours")
    pupils.do(pupils.workspace.update_settings, reference="9")
    pupils.undo()
    assert (pupils.frame.dataset.label_name, pupils.frame.settings.reference) == ("school", None)
