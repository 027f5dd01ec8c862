"""The Train menu."""

from functools import partial

from lrgui.common.messages import Message
from lrgui.model.training.recipes import RECIPES, Recipe
from lrgui.ui.commands.by_hand import BY_HAND
from lrgui.ui.commands.command import Command, Menu, Window, can_train


def _recipe(recipe: Recipe, window: Window) -> None:
    window.workspace.apply_recipe(recipe)


def _run_or_pause(window: Window) -> None:
    runs = window.workspace.runs
    (runs.pause if runs.playback.is_playing else runs.run)()


def _check_run(window: Window) -> None:
    from lrgui.ui.dialogs.check import CheckDialog

    CheckDialog(window, window.workspace).open()


_NEEDS_BOTH = Message("Training needs points of both colors")

TRAIN = Menu(
    Message("&Train"),
    (
        Command(
            "run",
            Message("Run or pause"),
            Message("Run or pause"),
            _run_or_pause,
            ("Space",),
            can_train,
            short_title=Message("Run"),
            disabled_tip=_NEEDS_BOTH,
        ),
        Command(
            "step",
            Message("Step"),
            Message("One iteration forward"),
            lambda window: window.workspace.runs.step(1),
            ("Right",),
            can_train,
            disabled_tip=_NEEDS_BOTH,
        ),
        Command(
            "back",
            Message("Back"),
            Message("One iteration back"),
            lambda window: window.workspace.runs.step(-1),
            ("Left",),
            lambda frame: frame.cursor or frame.is_seeking,
        ),
        Command(
            "reset",
            Message("Reset"),
            Message("Back to the start weights"),
            lambda window: window.workspace.runs.reset(),
            ("Home",),
            can_train,
        ),
        None,
        Command(
            "live",
            Message("Live fit"),
            Message("Show the best fit at once, after every change to the points"),
            lambda window: window.workspace.runs.set_live(not window.workspace.runs.is_live),
            ("L",),
            checked=lambda frame: frame.is_live,
        ),
        BY_HAND,
        Command(
            "check_run",
            Message("Check my run…"),
            Message("Compare the weights that your own code printed with the right run"),
            _check_run,
            enabled=can_train,
            disabled_tip=_NEEDS_BOTH,
        ),
        None,
        *(
            Command(f"recipe_{name}", recipe.title, recipe.description, partial(_recipe, recipe))
            for name, recipe in RECIPES.items()
        ),
    ),
)
