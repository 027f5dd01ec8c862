"""The Edit menu."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from lrgui.app import editing
from lrgui.common.messages import Message
from lrgui.explain.equation import LATEX, TEXT
from lrgui.ui.commands.record import Command, Key, Menu, can_train
from lrgui.ui.figures.views import VIEWS

if TYPE_CHECKING:
    from lrgui.ui.window import MainWindow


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


def _copy_picture(view: str, window: "MainWindow") -> None:
    window.exports.copy_picture(view)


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
        Menu(
            Message("Copy picture"),
            tuple(
                Command(
                    f"copy_{name}",
                    title,
                    Message("Copy the picture"),
                    partial(_copy_picture, name),
                    (Key.Copy,) * (name == "canvas"),
                )
                for name, title in VIEWS.items()
            ),
        ),
        Command(
            "copy_equation",
            Message("Copy equation as text"),
            Message("The whole equation, with more digits"),
            lambda window: window.exports.copy_equation(TEXT),
            enabled=can_train,
        ),
        Command(
            "copy_latex",
            Message("Copy equation as LaTeX"),
            Message("The whole equation, with more digits"),
            lambda window: window.exports.copy_equation(LATEX),
            enabled=can_train,
        ),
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
