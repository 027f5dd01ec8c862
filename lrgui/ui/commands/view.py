"""The View menu."""

from lrgui.common.messages import Message
from lrgui.ui import appearance
from lrgui.ui.commands.clicker import CLICKER
from lrgui.ui.commands.command import Command, Menu, can_train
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
            "points_view",
            Message("Points"),
            Message("Each point at its features"),
            lambda window: window.workspace.update_view(probability_view=False),
            checked=lambda frame: not frame.shows_probabilities,
        ),
        Command(
            "probability_view",
            Message("Sigmoid or Probabilities"),
            Message("Each point where the model puts it"),
            lambda window: window.workspace.update_view(
                probability_view=not window.workspace.view.probability_view
            ),
            ("S",),
            can_train,
            checked=lambda frame: frame.shows_probabilities,
        ),
        Menu(
            Message("On the canvas"),
            (
                _view_switch(
                    "shading", Message("Shading"), Message("Which class, and how sure the model is")
                ),
                _view_switch("dashed_lines", Message("Dashed lines"), Message("Where the model is 90% sure")),
                _view_switch(
                    "rings", Message("Rings"), Message("Around the points that are predicted wrong")
                ),
                _view_switch(
                    "earlier_boundaries", Message("Earlier boundaries"), Message("Where the line has been")
                ),
                _view_switch(
                    "loss_sizes",
                    Message("Size points by their loss"),
                    Message("See which points pull the most"),
                ),
            ),
        ),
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
        CLICKER,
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
