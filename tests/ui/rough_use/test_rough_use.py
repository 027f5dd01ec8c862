"""The state machine: every action in any order, mid-run too. Each seed is one window and one test."""

import os
from random import Random

import pytest
from PySide6.QtWidgets import QAbstractButton

from lrgui.ui.theme import Theme
from tests.ui.rough_use import actions
from tests.ui.rough_use.promises import (
    PROMISES,
    all_is_well,
    no_run_is_lost,
    saving_and_reopening_is_exact,
    the_screen_equals_a_fresh_painting,
)
from tests.ui.rough_use.user import User

FIRST_SEED = int(os.environ.get("LRGUI_ROUGH_SEED", "0"))
WINDOWS = int(os.environ.get("LRGUI_ROUGH_RUNS", "2"))
ACTIONS_PER_WINDOW = 100
WEIGHTS = actions.ACTIONS | PROMISES
FIRST_ACTIONS = [actions.open_a_table] * 4 + [actions.go_on_in_a_lesson, saving_and_reopening_is_exact]


@pytest.fixture(autouse=True)
def solid_lines(monkeypatch):
    """Where Qt begins a line's dashes depends on which part of the window it repaints."""
    pen = Theme.pen
    monkeypatch.setattr(
        Theme, "pen", lambda self, color, width, dashes=(), alpha=1.0: pen(self, color, width, (), alpha)
    )


@pytest.mark.qt_log_ignore("Mouse event at", extend=True)  # on a control that is scrolled out of sight
@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + WINDOWS))
def test_any_actions_in_any_order(show, qtbot, tmp_path, seed):
    random = Random(seed)
    user = User(show(iterations=300), tmp_path, random)
    for fold in user.ui.window.findChildren(QAbstractButton):
        if fold.property("role") == "fold":
            fold.click()
    later = random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=ACTIONS_PER_WINDOW - 1)
    with qtbot.captureExceptions() as exceptions:
        for action in (random.choice(FIRST_ACTIONS), *later):
            print(action.__name__)
            with no_run_is_lost(user):
                action(user)
                user.note_points()
                user.answer_dialogs()
            assert not exceptions
            all_is_well(user)


def test_each_view_setting_repaints_what_it_changes(show, tmp_path):
    user = User(show(iterations=300), tmp_path, Random(0))
    user.ui.workspace.update_settings(test_fraction=0.3)
    for command in (
        "step",
        "loss_sizes",
        "step",
        "rings",
        "probability_view",
        "step",
        "weights",
        "back",
        "live",
    ):
        user.command(command)
        the_screen_equals_a_fresh_painting(user)
