import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from lrgui.files.experiment import saved as experiment
from lrgui.files.resources import ASSETS
from tests import oracles
from tests.driver import RIGHT, wait_until

ANSWER = QMessageBox.StandardButton


def start(ui, number):
    ui.action(f"lesson_{number}").trigger()
    ui.settle()
    return ui.window.lesson_player


def scribble(ui):
    ui.click((2, 2), RIGHT)
    ui.click((8, 8))
    ui.settle()


def spare_copies(ui):
    copies = ui.window.preferences.folder.glob("*/*.lrgui")
    return sorted(len(experiment.load(path).dataset) for path in copies)


def restyle(ui, **changes):
    before = ui.window.screen_area
    ui.window.change_appearance(**changes)
    wait_until(lambda: ui.window.screen_area is not before)
    ui.settle()


def test_only_the_first_plain_launch_offers_lesson_1(show):
    first, second = show(), show()
    assert not second.find("lesson_offer").isVisible() and not first.frame.notices
    first.press("Try lesson 1")
    first.settle()
    assert "Why not a straight line?" in first.texts() and not first.find("lesson_offer").isVisible()


def test_there_is_no_offer_beside_the_users_data(show):
    assert not show(*oracles.clouds()).find("lesson_offer").isVisible()


@pytest.mark.parametrize("way_out", ["lesson_close", "undo"])
def test_the_users_work_comes_back_as_it_was(ui, way_out):
    ui.click((5, 5))
    ui.type("Learning rate", "0.2")
    ui.run_to_end()
    before = ui.frame
    lesson_player = start(ui, 4)
    start(ui, 10)
    ui.run_to_end()
    assert spare_copies(ui) == [101] and not ui.frame.is_modified
    for _ in range(7):
        ui.action(way_out).trigger() if lesson_player.lesson else None
    ui.settle()
    after = ui.frame
    for name in ("dataset", "source", "settings", "recording", "cursor", "speed", "is_modified"):
        assert getattr(after, name) == getattr(before, name), name
    assert after.is_modified and after.view.to_saved() == before.view.to_saved()
    assert spare_copies(ui) == [101] and not ui.find("lesson").isVisible()
    ui.action("undo").trigger()
    assert len(ui.frame.dataset) == 100


def test_live_fit_and_the_runs_that_wait_behind_it_come_back(ui):
    ui.run_to_end()
    ui.tab("Compare")
    ui.press("Pin this run")
    pinned = ui.frame.compared_runs
    ui.press("Live fit")
    start(ui, 7).close()
    ui.settle()
    assert ui.frame.is_live and ui.frame.view.tab == "compare"
    ui.press("Live fit")
    ui.settle()
    assert len(pinned) == 1 and ui.frame.compared_runs == pinned


def test_points_placed_in_a_lesson_are_work_like_any_other(ui, tmp_path):
    ui.click((5, 5))
    ui.window.files.saving.save(tmp_path / "mine.lrgui")
    ui.settle()
    start(ui, 4)
    scribble(ui)
    placed = ui.frame.dataset
    assert ui.window.isWindowModified() and spare_copies(ui) == [2]
    ui.press("Close the lesson")
    ui.settle()
    assert not ui.window.isWindowModified() and ui.window.windowTitle().startswith("mine.lrgui")
    assert "Undo brings back" in ui.texts() and spare_copies(ui) == [2]
    ui.press("Undo")
    assert ui.frame.dataset is placed and ui.window.isWindowModified()


def test_a_lesson_that_was_only_played_asks_nothing_on_quitting(ui):
    start(ui, 6)
    ui.workspace.runs.race([ui.frame.settings.updated(learning_rate=1)])
    assert ui.window.close()


def test_quitting_asks_about_the_lessons_points_and_then_the_users_own(ui, tmp_path):
    ui.click((5, 5))
    mine = ui.window.data()[0]
    lesson_player = start(ui, 4)
    scribble(ui)
    assert not ui.window.close()
    ui.find("unsaved").button(ANSWER.Cancel).click()
    assert lesson_player.lesson and not ui.window.close()
    assert "Lesson points" in ui.find("unsaved").text()
    ui.find("unsaved").button(ANSWER.Discard).click()
    assert "101 points" in ui.find("unsaved").text()
    ui.find("unsaved").button(ANSWER.Save).click()
    ui.name_file(tmp_path / "mine.lrgui")
    np.testing.assert_array_equal(experiment.load(tmp_path / "mine.lrgui").dataset.x, mine)
    assert not ui.window.isVisible()


def test_an_interrupt_keeps_the_users_points_and_those_placed_in_the_lesson(ui):
    ui.click((5, 5))
    start(ui, 4)
    scribble(ui)
    ui.window.close_now(keep_copy=True)
    assert spare_copies(ui) == [2, 101]


def test_numbers_are_not_claimed_of_another_scene(ui):
    lesson_player = start(ui, 6)
    ui.key(Qt.Key.Key_N)
    ui.press("Step")
    ui.settle()
    ui.type("Learning rate", "3")  # one step late
    ui.run_to_end()
    assert ui.frame.ending_status == "converged" and not lesson_player.is_done
    ui.press("Set the scene again")
    ui.press("Set it for me")
    ui.run_to_end()
    assert lesson_player.is_done and lesson_player.place == 1
    ui.press("Previous part of the lesson")
    ui.settle()
    assert (lesson_player.place, lesson_player.is_done, ui.frame.settings.learning_rate) == (0, False, 0.01)
    ui.press("Show everything")
    ui.press("Point")
    ui.click((5, 5))
    ui.run_to_end()
    assert not lesson_player.is_done and "The points have changed" in ui.texts()


def test_the_strip_survives_a_new_look(ui):
    lesson_player = start(ui, 4)
    restyle(ui, is_blue_orange=True)
    assert "three or more blue points" in ui.texts()
    start(ui, 5)
    ui.press("Step")
    ui.settle()
    restyle(ui, language="zh_CN", theme="dark", is_presenting=True)
    assert lesson_player.step.then["zh_CN"] in ui.texts() and ui.find("tabs").isVisible()


def test_a_small_window_shows_the_control_and_then_the_loss(ui):
    ui.window.resize(1024, 540)
    start(ui, 9).go_to(2)
    ui.settle()
    wait_until(lambda: not ui.control("L2 penalty").visibleRegion().isEmpty())
    ui.type("L2 penalty", "1")
    ui.settle()
    assert ui.find("weights_plot").isVisible() and ui.window.height() == 540
    lesson_player = start(ui, 8)
    wait_until(lambda: ui.find("along_step") and ui.find("along_step").isVisible())
    lesson_player.go_to(1)
    ui.settle()
    assert ui.find("loss_plot").height() > 200 and not ui.find("landscape").isVisible()
    ui.press("Show everything")
    ui.tab("Landscape")
    assert ui.find("landscape").height() > 200 and not ui.find("loss_plot").isVisible()
    lesson_player.close()
    ui.key(Qt.Key.Key_T)
    ui.settle()
    assert ui.find("landscape").isVisible() and ui.find("loss_plot").isVisible()


def test_the_manuals_example_can_be_dropped_and_played(ui, tmp_path):
    manual = (ASSETS / "manual" / "lessons.md").read_text(encoding="utf-8")
    (path := tmp_path / "xor.toml").write_text(re.search("```toml\n(.*?)```", manual, re.S)[1], "utf-8")
    ui.drop(path)
    ui.run_to_end()
    assert "No line can." in ui.texts()
    ui.press("Next part of the lesson")
    ui.choose("Degree", "2")
    ui.run_to_end()
    assert "tells the corners apart" in ui.texts()


def test_a_teachers_own_points_and_a_bad_file(ui, tmp_path):
    path = tmp_path / "mine.toml"
    good = "title = '<b>{课}'\n[[step]]\npoints = { red = [[1, 2]], green = [[3, 4.5]] }\nsay.zh_CN = '看'\n"
    path.write_text(good, "utf-8")
    ui.action("lesson_open").trigger()
    ui.name_file(path)
    assert "<b>{课}" in ui.texts() and "看" in ui.texts()
    path.write_text(good + "tab = 'nope'", "utf-8")
    ui.drop(path)
    assert "mine.toml, step 1: tab must be one of" in ui.texts() and "看" in ui.texts()
    assert [each.tolist() for each in ui.window.data()] == [[[1, 2], [3, 4.5]], [0, 1]]


def opened(ui, folder, *steps):
    text = "version = 2\ntitle = 'T'\n" + "".join(f"[[step]]\nsay = 'Say.'\n{step}\n" for step in steps)
    (path := folder / "mine.toml").write_text(text, "utf-8")
    ui.drop(path)
    return ui.window.lesson_player


def test_a_number_is_asked_for_and_revealed_only_afterward(ui, tmp_path):
    lesson_player = opened(ui, tmp_path, "points = 'empty'\nask = { answer = 0.25 }\nthen = 'Because.'")
    ui.type("Your answer", "a quarter")
    assert "must be a number" in ui.texts() and not re.search("0.25|Because", ui.texts())
    for tries, said in (
        (["0,251"], "✓\nRight: 0.25."),
        (["1", "1/4"], "✓\nRight"),
        (["1", "0.26"], "✗\nYou said 0.26. The answer: 0.25."),
    ):
        lesson_player.start_over()
        ui.settle()
        for place, typed in enumerate(tries):
            assert "Because" not in ui.texts() and ("Try once more" in ui.texts()) == (place == 1)
            QTest.keyClicks(ui.window.focusWidget(), typed)  # with no click on the field
            ui.key(Qt.Key.Key_Return)
        assert said in ui.texts() and "Because." in ui.texts()
    lesson_player.start_over()
    ui.press("Show the answer")
    assert "The answer: 0.25. Because." in ui.texts()


def test_a_prediction_is_judged_once_the_step_is_done(ui, tmp_path):
    ask = "ask = { choices = ['Up & away', { en = 'Down' }], answer = 2 }\nthen = 'So.'"
    opened(ui, tmp_path, f"points = {{ generator = 'xor' }}\ndone = {{ iteration = 1 }}\n{ask}")
    for choice in ("Down", "Up & away", "Up & away"):
        ui.press(choice)
    assert ui.control("Up & away").isChecked() and not ui.control("Down").isChecked()
    assert "Down" not in ui.texts()
    ui.press("Step")
    ui.settle()
    assert "You said Up & away. The answer: Down. So." in ui.texts()


def test_a_lesson_uses_the_table_beside_it_and_says_what_it_skipped(ui, tmp_path):
    table = tmp_path / "exam.csv"
    table.write_text("hours,shoe,result\n1,40,fail\n2,41,pass\n,39,fail\n4,38,fail\n5,44,pass\n", "utf-8")
    opened(ui, tmp_path, "points = { file = 'exam.csv', features = ['hours'], positive = 'fail' }")
    assert [each.tolist() for each in ui.window.data()] == [[[1], [2], [4], [5]], [1, 0, 1, 0]]
    assert "line 4" in ui.texts() and ui.frame.source.tables == (table,) and not ui.frame.is_modified


def test_a_lesson_of_the_first_release_keeps_its_defaults_and_its_ticks(ui, tmp_path):
    step = "points = { generator = 'two-clouds' }\nsay = 'a'\ndone = { ended = 'converged' }\nthen = 'b'"
    (path := tmp_path / "old.toml").write_text(f"title = 'T'\n[[step]]\n{step}", "utf-8")
    ui.drop(path)
    ui.run_to_end()
    assert ui.window.lesson_player.is_done and ui.frame.settings.iterations == 1000
    assert ui.frame.iteration == 297  # as that release's own lesson said


def test_a_lessons_line_is_drawn_until_other_points_come(ui, tmp_path):
    def is_drawn():
        return any(ui.color_at((x, 0.5 * x + 1)) @ [-1, 0, 1] > 100 for x in np.linspace(2, 3, 9))

    opened(ui, tmp_path, "points = { red = [[0, 9]], green = [[9, 0]] }\nview = { line = [0.5, 1] }")
    assert is_drawn()
    ui.action("clear").trigger()
    assert not is_drawn()


def test_a_question_about_a_scene_that_was_changed_offers_it_again(ui):
    start(ui, 2)
    assert not ui.control("Set the scene again").isVisible()
    ui.click((9, 0.3))
    assert len(ui.frame.dataset) == 20  # a stray click changes nothing
    ui.action("point").trigger()
    ui.click((9, 0.3))
    ui.press("Set the scene again")
    assert len(ui.frame.dataset) == 20


def test_no_view_is_left_a_frame_behind_when_a_scene_hides_a_field_being_typed_in(ui):
    ui.window.resize(1024, 540)
    ui.settle()
    is_current = []
    ui.workspace.frame_changed.connect(lambda frame: is_current.append(ui.canvas.frame is ui.frame))
    ui.action("lesson_7").trigger()
    ui.type("Iterations", "77", enter=False)  # while the lesson is being read
    ui.settle()
    assert not ui.control("Iterations").isVisible() and all(is_current)
