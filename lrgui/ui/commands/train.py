"""The Train menu."""

from functools import partial

from lrgui.model.training.recipes import RECIPES
from lrgui.ui.commands.by_hand import by_hand_menu
from lrgui.ui.commands.command import Command, Menu, Window, can_train
from lrgui.ui.translation import tr, words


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
        by_hand_menu(window),
        training(
            "check_run",
            tr("Check my run…"),
            tr("Compare the weights that your own code printed with the right run"),
            check_run,
        ),
        None,
        *map(recipe, RECIPES),
    )
