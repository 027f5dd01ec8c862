"""The View menu."""

from functools import partial
from operator import attrgetter

from lrgui.app.lessons.player import LessonPlayer
from lrgui.app.workspace import Workspace
from lrgui.ui import appearance
from lrgui.ui.commands.command import Command, Menu, Window, can_train
from lrgui.ui.translation import LANGUAGES, tr

_MOST_STEPS_BACK = 10  # from further on in a lesson, one press sets the step's scene again


def view_menu(window: Window) -> Menu:
    workspace, look = window.workspace, appearance.current()  # a new look brings new menus

    def toggle(field: str) -> None:
        workspace.update_view(**{field: not getattr(workspace.view, field)})

    def switch(name: str, title: str, tip: str, short_title: str = "", field: str = "") -> Command:
        """Turns a field of the ViewState on or off. By default the field has the command's name."""
        field = field or name
        run, is_on = partial(toggle, field), attrgetter(f"view.{field}")
        return Command(name, title, tip, run, checked=is_on, short_title=short_title)

    def choice(field: str, value: str, title: str) -> Command:
        """Gives a field of the Appearance this value."""
        choose = partial(window.change_appearance, **{field: value})
        tip = tr("It is remembered for the next launch")
        return Command(
            f"{field}_{value}", title, tip, choose, checked=lambda frame: getattr(look, field) == value
        )

    def page(name: str, title: str, tip: str, key: str, short_title: str) -> Command:
        def show() -> None:
            workspace.runs.pause()
            workspace.update_view(page=name)

        return Command(
            f"{name}_page",
            title,
            tip,
            show,
            (key,),
            checked=lambda frame: frame.view.page == name,
            short_title=short_title,
        )

    return Menu(
        tr("&View"),
        page("train", tr("Train page"), tr("Watch a solver reach the fit"), "Ctrl+1", tr("Train")),
        page(
            "results",
            tr("Results page"),
            tr("What the best fit says, and how sure it is"),
            "Ctrl+2",
            tr("Results"),
        ),
        None,
        Command(
            "points_view",
            tr("Boundary"),
            tr("Each point at its features"),
            lambda: workspace.update_view(probability_view=False),
            checked=lambda frame: not frame.shows_probabilities,
        ),
        Command(
            "probability_view",
            tr("Sigmoid or Probabilities"),
            tr("Each point where the model puts it"),
            lambda: toggle("probability_view"),
            ("S",),
            can_train,
            checked=lambda frame: frame.shows_probabilities,
        ),
        Menu(
            tr("On the canvas"),
            switch("shading", tr("Shading"), tr("Which class, and how sure the model is")),
            switch("dashed_lines", tr("Dashed lines"), tr("Where the model is 90% sure")),
            switch("rings", tr("Rings"), tr("Around the points that are predicted wrong")),
            switch("earlier_boundaries", tr("Earlier boundaries"), tr("Where the line has been")),
            switch("other_samples", tr("Other samples"), tr("Where the boundary falls for resampled points")),
            switch("loss_sizes", tr("Size points by their loss"), tr("See which points pull the most")),
        ),
        Command("fit", tr("Fit the view"), tr("Show all of the points"), workspace.fit_view, ("F",)),
        None,
        Menu(
            tr("In the loss plot"),
            switch("weights", tr("Weights"), tr("Plot the weights in place of the loss, or the loss again")),
            switch(
                "log_iterations",
                tr("Log axis for iterations"),
                tr("Spread out the early iterations"),
                tr("log x"),
            ),
            switch("log_loss", tr("Log axis for the loss"), tr("Spread out the small losses"), tr("log y")),
        ),
        switch(
            "expand", tr("Expand the tab"), tr("Give the tab the window's whole height"), field="expanded"
        ),
        Command(
            "side",
            tr("Fold or unfold the right column"),
            tr("Hide or show the loss curve and the tabs"),
            lambda: window.screen_area.toggle_side(),
            ("T",),
        ),
        None,
        Command(
            "present",
            tr("Presentation mode"),
            tr("Full screen, with large type. Page Down and Page Up step; Esc leaves."),
            lambda: window.change_appearance(is_presenting=not look.is_presenting),
            ("F5",),
            checked=lambda frame: look.is_presenting,
        ),
        _clicker_menu(workspace, window.lesson_player),
        Menu(
            tr("Theme"),
            choice("theme", "system", tr("Follow the system")),
            choice("theme", "light", tr("Light")),
            choice("theme", "dark", tr("Dark")),
            None,
            Command(
                "blue_orange",
                tr("Blue and orange points"),
                tr("Colors that suit color-blind eyes"),
                lambda: window.change_appearance(is_blue_orange=not look.is_blue_orange),
                checked=lambda frame: look.is_blue_orange,
            ),
        ),
        Menu(
            tr("Language / 语言"),
            choice("language", "system", tr("Follow the system")),
            *(choice("language", code, name) for code, name in LANGUAGES.items()),
        ),
    )


def _clicker_menu(workspace: Workspace, player: LessonPlayer) -> Menu:
    """The two main buttons of a presenter's clicker send Page Down and Page Up."""

    def forward() -> None:
        if player.lesson:
            player.move_on()
        elif workspace.frame.dataset.can_train:
            workspace.update_view(page="train")
            workspace.runs.step(1)

    def backward() -> None:
        frame = workspace.frame
        if player.step and frame.cursor <= player.step.iteration and not frame.is_seeking:
            player.go_to(player.place - 1)
        elif player.step and frame.cursor > player.step.iteration + _MOST_STEPS_BACK:
            player.go_to(player.place)
        else:
            workspace.runs.step(-1)

    forward_tip = tr("One iteration forward, or in a lesson whatever its step asks for next")
    backward_tip = tr("One iteration back, or from the start back in a lesson")
    return Menu(
        tr("Clicker"),
        Command("clicker_forward", tr("Forward"), forward_tip, forward, ("PgDown",)),
        Command("clicker_backward", tr("Backward"), backward_tip, backward, ("PgUp",)),
    )
