"""The Help menu."""

from functools import partial

from lrgui.common.messages import Message
from lrgui.ui.commands.command import Command, Menu, Window


def _show(window: Window, page: str) -> None:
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
