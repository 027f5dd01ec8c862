"""The Train menu."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lrgui.model.training.recipes import RECIPES
from lrgui.ui.canvas.handles import Handles
from lrgui.ui.commands.command import Command, Menu, Window, can_train
from lrgui.ui.translation import tr, words

_PIXELS, _DEGREES, _FACTOR = 6, 2, 1.12  # by which a key moves, turns or steepens the line


def train_menu(window: Window) -> Menu:
    workspace, runs = window.workspace, window.workspace.runs
    training = partial(Command, enabled=can_train, disabled_tip=tr("Training needs points of both colors"))

    def run_or_pause() -> None:
        (runs.pause if runs.playback.is_playing else runs.run)()

    def check_run() -> None:
        from lrgui.ui.dialogs.check import CheckDialog

        CheckDialog(window, workspace).open()

    def recipe(name: str) -> Command:
        recipe = RECIPES[name]
        apply = partial(workspace.apply_recipe, recipe)
        return Command(f"recipe_{name}", words(recipe.title), words(recipe.description), apply)

    return Menu(
        tr("&Train"),
        training(
            "run", tr("Run or pause"), tr("Run or pause"), run_or_pause, ("Space",), short_title=tr("Run")
        ),
        training("step", tr("Step"), tr("One iteration forward"), lambda: runs.step(1), ("Right",)),
        Command(
            "back",
            tr("Back"),
            tr("One iteration back"),
            lambda: runs.step(-1),
            ("Left",),
            lambda frame: frame.cursor or frame.is_seeking,
        ),
        Command("reset", tr("Reset"), tr("Back to the start weights"), runs.reset, ("Home",), can_train),
        None,
        Command(
            "live",
            tr("Live fit"),
            tr("Show the best fit at once, after every change to the points"),
            lambda: runs.set_live(not runs.is_live),
            ("L",),
            checked=lambda frame: frame.is_live,
        ),
        _by_hand_menu(window),
        training(
            "check_run",
            tr("Check my run…"),
            tr("Compare the weights that your own code printed with the right run"),
            check_run,
        ),
        None,
        *map(recipe, RECIPES),
    )


def _by_hand_menu(window: Window) -> Menu:
    tip = tr("Place the line yourself. Run then starts from it.")
    needs = tr("It takes two classes, a straight boundary and numbers on the axes")
    command = partial(Command, enabled=lambda frame: frame.can_fit_by_hand, disabled_tip=needs)

    def adjust(change: Callable[[Handles], Handles]) -> None:
        window.screen_area.canvas_card.canvas.adjust_line(change)

    def adjustment(name: str, title: str, key: str, change: Callable[[Handles], Handles]) -> Command:
        return command(f"hand_{name}", title, tip, lambda: adjust(change), (key,))

    def move(name: str, title: str, right: int, down: int) -> Command:
        shift = _PIXELS * np.array([right, down], dtype=np.float64)
        return adjustment(name, title, f"Alt+{name.capitalize()}", lambda line: line.dragged("move", shift))

    def toggle() -> None:
        if window.workspace.frame.is_by_hand:
            window.workspace.update_view(by_hand=False)
        else:
            if window.workspace.view.tool != "select":
                window.workspace.update_view(tool="point")
            adjust(lambda line: line)

    return Menu(
        tr("Fit by hand"),
        command(
            "by_hand", tr("Show the handles"), tip, toggle, ("H",), checked=lambda frame: frame.is_by_hand
        ),
        None,
        move("left", tr("Move the line left"), -1, 0),
        move("right", tr("Move the line right"), 1, 0),
        move("up", tr("Move the line up"), 0, -1),
        move("down", tr("Move the line down"), 0, 1),
        adjustment("turn_left", tr("Turn the line left"), "[", lambda line: line.turned(-_DEGREES)),
        adjustment("turn_right", tr("Turn the line right"), "]", lambda line: line.turned(_DEGREES)),
        adjustment("flatter", tr("Make it less steep"), "<", lambda line: line.steeper(1 / _FACTOR)),
        adjustment("steeper", tr("Make it steeper"), ">", lambda line: line.steeper(_FACTOR)),
    )
