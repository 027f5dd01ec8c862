"""The Help menu."""

from lrgui.ui.commands.command import Command, Menu, Window
from lrgui.ui.translation import tr


def help_menu(window: Window) -> Menu:
    def show(page: str) -> None:
        from lrgui.ui.dialogs.manual import show_manual

        show_manual(window, page)

    return Menu(
        tr("&Help"),
        Command("manual", tr("Manual"), tr("How to use lrgui"), lambda: show("quick-start"), ("F1",)),
        Command(
            "shortcuts", tr("Keyboard shortcuts"), tr("What each key does"), lambda: show("shortcuts"), ("?",)
        ),
    )
