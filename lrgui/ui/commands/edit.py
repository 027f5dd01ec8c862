"""The Edit menu."""

from functools import partial

from PySide6.QtGui import QGuiApplication

from lrgui.app import editing
from lrgui.common.limits import MAX_CLASSES
from lrgui.common.messages import Message
from lrgui.explain.equation import LATEX, TEXT
from lrgui.model.data.class_words import ColorWord, class_word
from lrgui.ui.canvas.tools import CLASS_COMMANDS
from lrgui.ui.commands.command import Command, Key, Menu, Window, can_train
from lrgui.ui.commands.tables import COPY_TABLE
from lrgui.ui.figures.views import VIEWS


def _choose_class(label: int, window: Window) -> None:
    """Picking a class means that the user is about to add points."""
    frame = window.workspace.frame
    window.workspace.update_view(
        adds_label=label,
        offered_classes=max(frame.offered_classes, label + 1),
        tool="point" if frame.view.tool == "erase" else frame.view.tool,
        probability_view=False,
    )


def _class_wording(name: str | ColorWord) -> tuple[Message, Message]:
    return Message("Add {color} points", color=name), Message("Click adds {color} points", color=name)


def _class_choice(label: int, *letters: str) -> Command:
    return Command(
        CLASS_COMMANDS[label],
        *_class_wording(ColorWord(label)),
        partial(_choose_class, label),
        (*letters, str((label + 1) % 10)),
        lambda frame: label <= frame.offered_classes,
        checked=lambda frame: frame.view.adds_label == label,
        short_title=ColorWord(label, is_capitalized=True),
        wording=lambda dataset: _class_wording(class_word(dataset, label)),
    )


def _tool(name: str, title: Message, tip: Message, key: str) -> Command:
    return Command(
        name,
        title,
        tip,
        lambda window: window.workspace.update_view(tool=name, probability_view=False),
        (key,),
        checked=lambda frame: frame.view.tool == name,
    )


def _rename(window: Window) -> None:
    from lrgui.ui.dialogs.names import NamesDialog

    NamesDialog(window, window.workspace).open()


def _copy_picture(view: str, window: Window) -> None:
    window.exports.copy_picture(view)


EDIT = Menu(
    Message("&Edit"),
    (
        Command(
            "undo",
            Message("Undo"),
            Message("Undo the last change, and bring back the run that it replaced"),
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
                    short_title=Message("Copy picture"),
                )
                for name, title in VIEWS.items()
            ),
        ),
        COPY_TABLE,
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
            "names",
            Message("Rename axes and classes…"),
            Message("Change the names that plots, tables and exports show"),
            _rename,
        ),
        Command(
            "clear",
            Message("Clear all points"),
            Message("Start from an empty canvas. It can be undone."),
            lambda window: window.workspace.clear(),
            short_title=Message("Clear"),
        ),
        None,
        _class_choice(0, "R"),
        _class_choice(1, "G"),
        Menu(Message("More classes"), tuple(map(_class_choice, range(2, MAX_CLASSES)))),
        Command(
            "add_class",
            Message("Add a class"),
            Message("Another class, with a color and a shape of its own"),
            lambda window: _choose_class(window.workspace.frame.offered_classes, window),
            enabled=lambda frame: frame.offered_classes < MAX_CLASSES,
        ),
        None,
        _tool(
            "point", Message("Point"), Message("Click to add a point; drag to move a point or the view"), "P"
        ),
        _tool("brush", Message("Brush"), Message("Drag to spray points"), "B"),
        _tool("erase", Message("Erase"), Message("Drag to remove points"), "E"),
    ),
)
