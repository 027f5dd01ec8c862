"""The View menu."""

from lrgui.common.messages import Message
from lrgui.ui import appearance
from lrgui.ui.commands.command import Command, Menu
from lrgui.ui.translation import LANGUAGES


def _view_switch(
    name: str, title: Message, tip: Message, short: Message | None = None, field: str = ""
) -> Command:
    field = field or name
    return Command(
        name,
        title,
        tip,
        lambda window: window.workspace.update_view(**{field: not getattr(window.workspace.view, field)}),
        checked=lambda frame: getattr(frame.view, field),
        short_title=short,
    )


def _look(field: str, value: str, title: Message | str) -> Command:
    return Command(
        f"{field}_{value}",
        title,
        Message("It is remembered for the next launch"),
        lambda window: window.change_appearance(**{field: value}),
        checked=lambda frame: getattr(appearance.current(), field) == value,
    )


VIEW = Menu(
    Message("&View"),
    (
        Command(
            "fit",
            Message("Fit the view"),
            Message("Show all of the points"),
            lambda window: window.workspace.fit_view(),
            ("F",),
        ),
        None,
        _view_switch(
            "log_iterations",
            Message("Log axis for iterations"),
            Message("Spread out the early iterations"),
            Message("log x"),
        ),
        _view_switch(
            "log_loss",
            Message("Log axis for the loss"),
            Message("Spread out the small losses"),
            Message("log y"),
        ),
        _view_switch(
            "expand",
            Message("Expand the tab"),
            Message("Give the tab the window's whole height"),
            field="expanded",
        ),
        Command(
            "side",
            Message("Fold or unfold the right column"),
            Message("Hide or show the loss curve and the tabs"),
            lambda window: window.screen_area.toggle_side(),
            ("T",),
        ),
        None,
        Command(
            "present",
            Message("Presentation mode"),
            Message("Full screen, with large type. Page Down and Page Up step; Esc leaves."),
            lambda window: window.change_appearance(is_presenting=not appearance.current().is_presenting),
            ("F5",),
            checked=lambda frame: appearance.current().is_presenting,
        ),
        Menu(
            Message("Theme"),
            (
                _look("theme", "system", Message("Follow the system")),
                _look("theme", "light", Message("Light")),
                _look("theme", "dark", Message("Dark")),
            ),
        ),
        Command(
            "blue_orange",
            Message("Blue and orange points"),
            Message("Colors that suit color-blind eyes"),
            lambda window: window.change_appearance(is_blue_orange=not appearance.current().is_blue_orange),
            checked=lambda frame: appearance.current().is_blue_orange,
        ),
        Menu(
            Message("Language / 语言"),
            (
                _look("language", "system", Message("Follow the system")),
                *(_look("language", code, name) for code, name in LANGUAGES.items()),
            ),
        ),
    ),
)
