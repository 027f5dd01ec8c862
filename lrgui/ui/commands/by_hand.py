"""Fit by hand, from the menu and the keyboard."""

from collections.abc import Callable

import numpy as np

from lrgui.app.frame import Frame
from lrgui.ui.canvas.handles import Handles
from lrgui.ui.commands.command import Command, Menu, Window
from lrgui.ui.translation import tr

_PIXELS, _DEGREES, _FACTOR = 6, 2, 1.12  # of one key press


def by_hand_menu(window: Window) -> Menu:
    def command(
        name: str,
        title: str,
        key: str,
        run: Callable[[], object],
        checked: Callable[[Frame], bool] | None = None,
    ) -> Command:
        tip = tr("Place the line yourself. Run then starts from it.")
        needs = tr("It takes two classes, a straight boundary and numbers on the axes")
        return Command(
            name, title, tip, run, (key,), lambda frame: frame.can_fit_by_hand, checked, disabled_tip=needs
        )

    def adjust(change: Callable[[Handles], Handles]) -> None:
        window.screen_area.canvas_card.canvas.adjust_line(change)

    def adjustment(name: str, title: str, key: str, change: Callable[[Handles], Handles]) -> Command:
        return command(f"hand_{name}", title, key, lambda: adjust(change))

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
        command("by_hand", tr("Show the handles"), "H", toggle, lambda frame: frame.is_by_hand),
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
