"""The File menu."""

from collections.abc import Callable
from functools import partial

from lrgui.model.data.class_words import is_from_file
from lrgui.ui.commands.command import Command, Key, Menu, Window, can_train
from lrgui.ui.commands.table_exports import TABLES
from lrgui.ui.figures.views import VIEWS
from lrgui.ui.translation import tr, words


def file_menu(window: Window) -> Menu:
    files, exports = window.files, window.exports

    def export_run(name: str, title: str, tip: str, run: Callable[[], object]) -> Command:
        return Command(
            f"export_{name}", title, tip, run, enabled=lambda frame: can_train(frame) and not frame.is_live
        )

    def export_table(name: str) -> Command:
        return Command(
            f"export_table_{name}",
            words(TABLES[name].title),
            tr("As CSV, Markdown or LaTeX"),
            partial(exports.table, name),
            enabled=TABLES[name].is_available,
            short_title=tr("Export…"),
        )

    def export_picture(view: str) -> Command:
        title, export = words(VIEWS[view]), partial(exports.picture, view)
        return Command(f"export_{view}", title, tr("As PNG, SVG or PDF"), export, short_title=tr("Export…"))

    return Menu(
        tr("&File"),
        Command("open", tr("Open…"), tr("Open a table of points or an experiment"), files.open, (Key.Open,)),
        Menu(tr("Open recent")),
        Command(
            "columns",
            tr("Choose columns…"),
            tr("Choose the label, its classes, and the role of each other column"),
            files.opening.choose_again,
            enabled=lambda frame: is_from_file(frame.dataset),
        ),
        Command(
            "test_file",
            tr("Test on another file…"),
            tr("Score the model on the rows of a second table"),
            files.test,
            enabled=can_train,
        ),
        Command(
            "predict_file",
            tr("Predict new rows…"),
            tr("Write a table of new rows with the model's probabilities beside them, as CSV"),
            exports.predictions,
            enabled=can_train,
        ),
        None,
        Command("save", tr("Save"), tr("Save the points, the settings and the run"), files.save, (Key.Save,)),
        Command("save_as", tr("Save as…"), tr("Save under another name"), files.save_as, (Key.SaveAs,)),
        Command(
            "save_report",
            tr("Save report…"),
            tr("The best fit with its tables and pictures, as one HTML or PDF file"),
            exports.report,
            enabled=can_train,
        ),
        Menu(
            tr("Export"),
            Menu(tr("Picture"), *map(export_picture, VIEWS)),
            Menu(tr("Table"), *map(export_table, TABLES)),
            Command(
                "export_points",
                tr("Points…"),
                tr("The points and their probabilities, as CSV"),
                exports.points,
                enabled=lambda frame: len(frame.dataset),
            ),
            export_run(
                "history",
                tr("History…"),
                tr("The loss and the weights of each iteration, as CSV"),
                exports.history,
            ),
            export_run("animation", tr("Animation…"), tr("The whole run, as a GIF"), exports.animation),
            export_run(
                "script",
                tr("NumPy script…"),
                tr("A short program that repeats the run up to this iteration"),
                exports.script,
            ),
        ),
        None,
        Command("quit", tr("Quit"), tr("Close the window"), window.close, (Key.Quit, "Ctrl+Q")),
    )
