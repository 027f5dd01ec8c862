"""What a lesson's step shows and marks, what is remembered of it, and the clicker's way through."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from lrgui.files.lessons import shipped_lessons
from lrgui.ui.theme import LIGHT
from tests.driver import wait_until
from tests.ui.test_calm import control_names
from tests.ui.test_lessons import opened, restyle, start
from tests.ui.test_views import Shot

POINTS = "points = { generator = 'two-clouds' }\nthen = 'So.'\n"
PARTS = {"Data", "Solver", "Degree", "Seed", "Brush", "Run", "Landscape", "Scores", "Compare"}


def is_marked(ui, name):
    widget = ui.control(name)
    return Shot(ui, widget).count(LIGHT.warning, widget.rect(), tolerance=10) > 100


@pytest.mark.parametrize(
    ("keys", "parts", "has_loss", "marked"),
    [
        ("ask = { answer = 1 }\nlive = true", set(), False, None),
        ("ask = { answer = 1 }", {"Run"}, True, None),
        ("done = { ended = 'any' }\nfree = true", {"Data", "Solver", "Brush", "Run"}, True, "Run"),
        ("done = { ended = 'any' }", {"Run"}, True, "Run"),
        ("done = { iteration = 1 }\nhide = ['loss']", {"Run"}, False, "Step"),
        ("done = { settings = { degree = 2 }, ended = 'any' }", {"Degree", "Run"}, True, "Degree"),
        ("done = { settings = { standardize = false } }", {"Solver", "Run"}, True, "Standardize features"),
        ("done = { green = 60 }", {"Brush"}, False, "Green"),
        ("done = { threshold_at_most = 0.2 }\ntab = 'scores'", {"Scores"}, False, "Threshold"),
        ("done = { runs = 7 }\ntab = 'compare'", {"Compare", "Run"}, True, "Sweep rates"),
    ],
)
def test_a_step_shows_what_its_keys_use_and_marks_its_control(ui, tmp_path, keys, parts, has_loss, marked):
    opened(ui, tmp_path, POINTS + keys)
    wait_until(lambda: marked is None or marked in control_names(ui))
    assert PARTS & set(control_names(ui)) == parts and ui.find("loss_plot").isVisible() == has_loss
    assert not ui.find("verdict").isVisible() and (marked is None or is_marked(ui, marked))
    ui.press("Show everything")
    assert PARTS - {"Degree", "Seed"} < set(control_names(ui)) and ui.find("verdict").isVisible()


def test_the_mark_moves_on_to_the_next_control_and_then_goes(ui):
    start(ui, 6).go_to(1)
    assert is_marked(ui, "Learning rate") and not is_marked(ui, "Run")
    ui.type("Learning rate", "3")
    assert is_marked(ui, "Run") and not is_marked(ui, "Learning rate")
    ui.run_to_end()
    assert not is_marked(ui, "Run")


def test_no_caption_gives_an_answer_away(ui):
    start(ui, 8).go_to(4)
    wait_until(lambda: ui.find("along_step") and ui.find("along_step").picture.profile)
    assert "overshoots" not in ui.texts()
    ui.press("Show everything")
    ui.settle()
    assert "overshoots" in ui.texts()


def test_ticks_and_answers_outlast_the_window_and_are_handed_in(show):
    ui = show()
    player = start(ui, 1)
    ui.press("Yes")
    player.go_to(1)
    ui.run_to_end()
    player.go_to(2)
    ui.type("Your answer", "7")
    ui.type("Your answer", "21/", enter=False)
    restyle(ui, theme="dark")
    assert not ui.action("lesson_1").isChecked() and ui.control("Your answer").text() == "21/"
    ui.type("Your answer", "21/4")
    ui.close()
    ui = show()
    assert ui.action("lesson_1").isChecked() and not ui.action("lesson_2").isChecked()
    player = start(ui, 1)
    assert "✗ ✓ ✓" in ui.texts() and "You said Yes." in ui.texts()
    player.go_to(2)
    ui.press("Copy my answers")
    sheet = QGuiApplication.clipboard().text()
    assert sheet.startswith("Why not a straight line?") and player.step.say["en"] in sheet
    assert "My answer: Yes ✗" in sheet and "Done." in sheet and sheet.endswith("My answer: 7 ✗ → 21/4 ✓")
    ui.action("lesson_over").trigger()
    assert "○ ○ ○" in ui.texts() and not ui.action("lesson_1").isChecked()


def test_the_answer_box_has_the_focus_but_leaves_the_shortcuts_alone(ui):
    player = start(ui, 2)
    assert QApplication.focusWidget() is ui.control("Your answer")
    ui.key(Qt.Key.Key_N)
    assert player.place == 1


def test_an_answer_that_is_typed_and_not_entered_counts_once_the_task_is_done(ui):
    start(ui, 5)
    ui.type("Your answer", "1/25", enter=False)
    ui.press("Step")
    ui.settle()
    assert "Right: 0.04." in ui.texts()


def test_a_clicker_alone_does_every_step_of_every_lesson_in_a_few_presses(ui):
    player = start(ui, 1)
    restyle(ui, is_presenting=True)
    while player.lesson:
        step, presses = player.step, 0
        while player.step is step:
            was_done = player.is_done or not (step.goal or step.question)
            ui.key(Qt.Key.Key_PageDown)
            # A run is not waited for: the next press goes to its end.
            wait_until(lambda: ui.workspace.is_idle or (ui.frame.is_playing and ui.frame.recording))
            assert (presses := presses + 1) <= 5, step.say["en"]
        assert was_done, step.say["en"]
    assert all(ui.action(f"lesson_{number}").isChecked() for number in range(1, len(shipped_lessons()) + 1))


def test_a_clicker_gets_past_a_goal_that_cannot_be_reached(ui, tmp_path):
    player = opened(ui, tmp_path, POINTS + "speed = 'max'\ndone = { ended = 'separable' }", "")
    for _ in range(2):
        ui.key(Qt.Key.Key_PageDown)
        ui.settle()
    assert player.place == 1 and not player.records[0].is_done
