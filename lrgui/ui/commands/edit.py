"""The Edit menu."""

from functools import partial

from PySide6.QtGui import QGuiApplication

from lrgui.app import editing
from lrgui.app.workspace import Workspace
from lrgui.common.limits import MAX_CLASSES
from lrgui.explain.equation import LATEX, TEXT, Notation
from lrgui.model.data.class_words import ColorWord, class_word
from lrgui.ui.canvas.tools import CLASS_COMMANDS
from lrgui.ui.commands.command import Command, Key, Menu, Window, can_train
from lrgui.ui.commands.table_exports import COPY_FORMATS, TABLES
from lrgui.ui.figures.views import VIEWS
from lrgui.ui.translation import tr, words


def edit_menu(window: Window) -> Menu:
    workspace, exports = window.workspace, window.exports

    def copy_picture(view: str) -> Command:
        copy, keys = partial(exports.copy_picture, view), (Key.Copy,) if view == "canvas" else ()
        title, tip = words(VIEWS[view]), tr("Copy the picture")
        return Command(f"copy_{view}", title, tip, copy, keys, short_title=tr("Copy picture"))

    def copy_table(name: str) -> Menu:
        table, tip = TABLES[name], tr("Put the table on the clipboard")
        commands = (
            Command(
                f"copy_table_{name}_{form}",
                words(title),
                tip,
                partial(exports.copy_table, name, as_text),
                enabled=table.is_available,
            )
            for form, (title, as_text) in COPY_FORMATS.items()
        )
        return Menu(words(table.title), *commands)

    def copy_equation(name: str, title: str, notation: Notation) -> Command:
        tip = tr("The whole equation, with more digits")
        return Command(name, title, tip, partial(exports.copy_equation, notation), enabled=can_train)

    def rename() -> None:
        from lrgui.ui.dialogs.names import NamesDialog

        NamesDialog(window, workspace).open()

    def tool(name: str, title: str, tip: str, key: str) -> Command:
        choose = partial(workspace.update_view, tool=name, probability_view=False)
        return Command(name, title, tip, choose, (key,), checked=lambda frame: frame.view.tool == name)

    return Menu(
        tr("&Edit"),
        Command(
            "undo",
            tr("Undo"),
            tr("Undo the last change, and bring back the run that it replaced"),
            workspace.undo,
            (Key.Undo,),
            lambda frame: frame.can_undo,
        ),
        Command(
            "redo",
            tr("Redo"),
            tr("Redo the change that was undone"),
            workspace.redo,
            (Key.Redo, "Ctrl+Y"),
            lambda frame: frame.can_redo,
        ),
        None,
        Menu(
            tr("Copy"),
            Menu(tr("Picture"), *map(copy_picture, VIEWS)),
            Menu(tr("Table"), *map(copy_table, TABLES)),
            copy_equation("copy_equation", tr("Equation as text"), TEXT),
            copy_equation("copy_latex", tr("Equation as LaTeX"), LATEX),
        ),
        Command(
            "paste",
            tr("Paste cells"),
            tr("Take the points from cells copied in a spreadsheet"),
            lambda: window.files.take_in(QGuiApplication.clipboard().mimeData()),
            (Key.Paste,),
        ),
        Command(
            "delete",
            tr("Delete selected points"),
            tr("Remove the selected points"),
            partial(editing.delete_selected, workspace),
            (Key.Delete, "Backspace"),
            lambda frame: len(frame.view.selection),
        ),
        Command(
            "names",
            tr("Rename axes and classes…"),
            tr("Change the names that plots, tables and exports show"),
            rename,
        ),
        Command(
            "clear",
            tr("Clear all points"),
            tr("Start from an empty canvas. It can be undone."),
            workspace.clear,
            short_title=tr("Clear"),
        ),
        None,
        Menu(
            tr("Class to add"),
            _class_choice(workspace, 0, "R"),
            _class_choice(workspace, 1, "G"),
            *(_class_choice(workspace, label) for label in range(2, MAX_CLASSES)),
            None,
            Command(
                "add_class",
                tr("Add a class"),
                tr("Another class, with a color and a shape of its own"),
                lambda: _choose_class(workspace, workspace.frame.offered_classes),
                enabled=lambda frame: frame.offered_classes < MAX_CLASSES,
            ),
        ),
        Menu(
            tr("Tool"),
            tool("select", tr("Select"), tr("Click to select a point; drag to move the view"), "V"),
            tool("point", tr("Point"), tr("Click to add a point; drag to move a point or the view"), "P"),
            tool("brush", tr("Brush"), tr("Drag to spray points"), "B"),
            tool("erase", tr("Erase"), tr("Drag to remove points"), "E"),
        ),
    )


def _class_choice(workspace: Workspace, label: int, *letters: str) -> Command:
    return Command(
        CLASS_COMMANDS[label],
        *_class_wording(ColorWord(label)),
        partial(_choose_class, workspace, label),
        (*letters, str((label + 1) % 10)),
        lambda frame: label <= frame.offered_classes,
        checked=lambda frame: frame.view.adds_label == label and frame.view.tool != "select",
        short_title=words(ColorWord(label, is_capitalized=True)),
        wording=lambda dataset: _class_wording(class_word(dataset, label)),
    )


def _class_wording(name: str | ColorWord) -> tuple[str, str]:
    return tr("Add {color} points", color=name), tr("Click adds {color} points", color=name)


def _choose_class(workspace: Workspace, label: int) -> None:
    """Picking a class means that the user is about to add points."""
    frame = workspace.frame
    workspace.update_view(
        adds_label=label,
        offered_classes=max(frame.offered_classes, label + 1),
        tool="point" if frame.view.tool in ("select", "erase") else frame.view.tool,
        probability_view=False,
    )
