"""The Help menu."""

from functools import partial
from typing import TYPE_CHECKING

from lrgui.common.messages import Message
from lrgui.ui.commands.record import Command, Menu

if TYPE_CHECKING:
    from lrgui.ui.window import MainWindow


def _show(window: "MainWindow", page: str) -> None:
    from lrgui.ui.dialogs.manual import show_manual

    show_manual(window, page)


HELP = Menu(
    Message("&Help"),
    (
        Command(
            "manual",
            Message("Manual"),
            Message("How to use lrgui"),
            partial(_show, page="quick-start"),
            ("F1",),
        ),
        Command(
            "shortcuts",
            Message("Keyboard shortcuts"),
            Message("What each key does"),
            partial(_show, page="shortcuts"),
            ("?",),
        ),
    ),
)
