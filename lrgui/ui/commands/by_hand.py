"""Fit by hand, from the menu and the keyboard."""

from collections.abc import Callable

import numpy as np

from lrgui.common.messages import Message
from lrgui.ui.canvas.handles import Handles
from lrgui.ui.commands.command import Command, Menu, Window

_PIXELS, _DEGREES, _FACTOR = 6, 2, 1.12  # of one key press
_TIP = Message("Place the line yourself. Run then starts from it.")
_NEEDS_A_LINE = Message("It takes two classes, a straight boundary and numbers on the axes")


def _adjustment(name: str, title: Message, key: str, change: Callable[[Handles], Handles]) -> Command:
    return Command(
        f"hand_{name}",
        title,
        _TIP,
        lambda window: window.screen_area.canvas_card.canvas.adjust_line(change),
        (key,),
        lambda frame: frame.can_fit_by_hand,
        disabled_tip=_NEEDS_A_LINE,
    )


def _move(name: str, title: Message, right: int, down: int) -> Command:
    shift = _PIXELS * np.array([right, down], dtype=np.float64)
    return _adjustment(name, title, f"Alt+{name.capitalize()}", lambda line: line.dragged("move", shift))


def _toggle(window: Window) -> None:
    if window.workspace.frame.is_by_hand:
        window.workspace.update_view(by_hand=False)
    else:
        window.workspace.update_view(tool="point")
        window.screen_area.canvas_card.canvas.adjust_line(lambda line: line)


BY_HAND = Menu(
    Message("Fit by hand"),
    (
        Command(
            "by_hand",
            Message("Show the handles"),
            _TIP,
            _toggle,
            ("H",),
            lambda frame: frame.can_fit_by_hand,
            checked=lambda frame: frame.is_by_hand,
            disabled_tip=_NEEDS_A_LINE,
        ),
        None,
        _move("left", Message("Move the line left"), -1, 0),
        _move("right", Message("Move the line right"), 1, 0),
        _move("up", Message("Move the line up"), 0, -1),
        _move("down", Message("Move the line down"), 0, 1),
        _adjustment("turn_left", Message("Turn the line left"), "[", lambda line: line.turned(-_DEGREES)),
        _adjustment("turn_right", Message("Turn the line right"), "]", lambda line: line.turned(_DEGREES)),
        _adjustment("flatter", Message("Make it less steep"), "<", lambda line: line.steeper(1 / _FACTOR)),
        _adjustment("steeper", Message("Make it steeper"), ">", lambda line: line.steeper(_FACTOR)),
    ),
)
