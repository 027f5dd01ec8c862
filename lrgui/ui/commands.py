"""Every command, in the order of the menus. Menus, keys, buttons and the list of shortcuts all read this."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication, QKeySequence

from lrgui.app import editing
from lrgui.app.frame import Frame
from lrgui.model.messages import Message
from lrgui.model.recipes import RECIPES, Recipe

if TYPE_CHECKING:
    from lrgui.ui.window import MainWindow

Key = QKeySequence.StandardKey
Run = Callable[["MainWindow"], object]


@dataclass(frozen=True)
class Command:
    name: str  # its Qt object name
    title: Message
    tip: Message
    run: Run
    keys: tuple[str | Key, ...] = ()
    enabled: Callable[[Frame], object] | None = None
    checked: Callable[[Frame], bool] | None = None
    short_title: Message | None = None  # for its button
    disabled_tip: Message | None = None


@dataclass(frozen=True)
class Menu:
    title: Message
    entries: "tuple[Command | Menu | None, ...]"  # None is a separator
    name: str = ""


def _view_choice(
    name: str, title: Message, tip: Message, key: str, field: str, value: object, short: Message
) -> Command:
    def choose(window: "MainWindow") -> None:
        # Picking a color means that the user is about to add points.
        tool = {"tool": "point"} if field == "adds_green" and window.workspace.view.tool == "erase" else {}
        window.workspace.update_view(**{field: value}, **tool)

    return Command(
        name,
        title,
        tip,
        choose,
        (key,),
        checked=lambda frame: getattr(frame.view, field) == value,
        short_title=short,
    )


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


def _recipe(recipe: Recipe, window: "MainWindow") -> None:
    window.workspace.apply_recipe(recipe)


def _run_or_pause(window: "MainWindow") -> None:
    runs = window.workspace.runs
    (runs.pause if runs.playback.is_playing else runs.run)()


def _can_train(frame: Frame) -> bool:
    return frame.dataset.has_both_classes


_NEEDS_BOTH = Message("Training needs at least one red and one green point")

FILE = Menu(
    Message("&File"),
    (
        Command(
            "open",
            Message("Open…"),
            Message("Open a table of points or an experiment"),
            lambda window: window.files.open(),
            (Key.Open,),
        ),
        Menu(Message("Open recent"), (), "recent"),
        Command(
            "columns",
            Message("Choose columns…"),
            Message("Choose another label, other classes or other features"),
            lambda window: window.files.choose_columns(window.workspace.document.source),
            enabled=lambda frame: frame.source.table,
        ),
        None,
        Command(
            "save",
            Message("Save"),
            Message("Save the points, the settings and the run"),
            lambda window: window.files.save(),
            (Key.Save,),
        ),
        Command(
            "save_as",
            Message("Save as…"),
            Message("Save under another name"),
            lambda window: window.files.save_as(),
            (Key.SaveAs,),
        ),
        None,
        Command(
            "export_points",
            Message("Export points…"),
            Message("The points and their probabilities, as CSV"),
            lambda window: window.files.export_points(),
            enabled=lambda frame: len(frame.dataset),
        ),
        Command(
            "export_history",
            Message("Export history…"),
            Message("The loss and the weights of each iteration, as CSV"),
            lambda window: window.files.export_history(),
            enabled=_can_train,
        ),
        None,
        Command(
            "quit",
            Message("Quit"),
            Message("Close the window"),
            lambda window: window.close(),
            (Key.Quit, "Ctrl+Q"),
        ),
    ),
)

EDIT = Menu(
    Message("&Edit"),
    (
        Command(
            "undo",
            Message("Undo"),
            Message("Undo the last change to the points"),
            lambda window: window.workspace.undo(),
            (Key.Undo,),
            lambda frame: frame.can_undo,
        ),
        Command(
            "redo",
            Message("Redo"),
            Message("Redo the change that was undone"),
            lambda window: window.workspace.redo(),
            (Key.Redo, "Ctrl+Y"),
            lambda frame: frame.can_redo,
        ),
        None,
        Command(
            "paste",
            Message("Paste cells"),
            Message("Take the points from cells copied in a spreadsheet"),
            lambda window: window.files.take_in(QGuiApplication.clipboard().mimeData()),
            (Key.Paste,),
        ),
        Command(
            "delete",
            Message("Delete selected points"),
            Message("Remove the selected points"),
            lambda window: editing.delete_selected(window.workspace),
            (Key.Delete, "Backspace"),
            lambda frame: len(frame.view.selection),
        ),
        Command(
            "clear",
            Message("Clear all points"),
            Message("Start from an empty canvas. It can be undone."),
            lambda window: window.workspace.clear(),
            short_title=Message("Clear"),
        ),
        None,
        _view_choice(
            "red",
            Message("Add red points"),
            Message("Click adds red points"),
            "R",
            "adds_green",
            False,
            Message("Red"),
        ),
        _view_choice(
            "green",
            Message("Add green points"),
            Message("Click adds green points"),
            "G",
            "adds_green",
            True,
            Message("Green"),
        ),
        None,
        _view_choice(
            "point",
            Message("Point"),
            Message("Click to add a point; drag to move a point or the view"),
            "P",
            "tool",
            "point",
            Message("Point"),
        ),
        _view_choice(
            "brush", Message("Brush"), Message("Drag to spray points"), "B", "tool", "brush", Message("Brush")
        ),
        _view_choice(
            "erase",
            Message("Erase"),
            Message("Drag to remove points"),
            "E",
            "tool",
            "erase",
            Message("Erase"),
        ),
    ),
)

TRAIN = Menu(
    Message("&Train"),
    (
        Command(
            "run",
            Message("Run or pause"),
            Message("Run or pause"),
            _run_or_pause,
            ("Space",),
            _can_train,
            short_title=Message("Run"),
            disabled_tip=_NEEDS_BOTH,
        ),
        Command(
            "step",
            Message("Step"),
            Message("One iteration forward"),
            lambda window: window.workspace.runs.step(1),
            ("Right", "PgDown"),
            _can_train,
            disabled_tip=_NEEDS_BOTH,
        ),
        Command(
            "back",
            Message("Back"),
            Message("One iteration back"),
            lambda window: window.workspace.runs.step(-1),
            ("Left", "PgUp"),
            lambda frame: frame.cursor,
        ),
        Command(
            "reset",
            Message("Reset"),
            Message("Back to the start weights"),
            lambda window: window.workspace.runs.reset(),
            ("Home",),
            _can_train,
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
        None,
        *(
            Command(f"recipe_{name}", recipe.title, recipe.description, partial(_recipe, recipe))
            for name, recipe in RECIPES.items()
        ),
    ),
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
            Message("The loss curve and the tabs"),
            lambda window: window.screen_area.toggle_side(),
            ("T",),
        ),
    ),
)

MENUS = (FILE, EDIT, TRAIN, VIEW)
