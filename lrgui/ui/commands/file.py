"""The File menu."""

from functools import partial

from lrgui.app.frame import Frame
from lrgui.common.messages import Message
from lrgui.ui.commands.command import Command, Key, Menu, Window, can_train
from lrgui.ui.commands.tables import EXPORT_TABLE
from lrgui.ui.figures.views import VIEWS


def _has_run(frame: Frame) -> bool:
    return can_train(frame) and not frame.is_live


def _export_picture(view: str, window: Window) -> None:
    window.exports.picture(view)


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
            Message("Choose the label, its classes, and the role of each other column"),
            lambda window: window.files.choose_columns(window.workspace.document.source),
            enabled=lambda frame: frame.source.table,
        ),
        Command(
            "test_file",
            Message("Test on another file…"),
            Message("Score the model on the rows of a second table"),
            lambda window: window.files.test(),
            enabled=can_train,
        ),
        Command(
            "predict_file",
            Message("Predict new rows…"),
            Message("Write a table of new rows with the model's probabilities beside them, as CSV"),
            lambda window: window.exports.predictions(),
            enabled=lambda frame: frame.predictor and not frame.predictor.is_undecided,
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
            lambda window: window.exports.points(),
            enabled=lambda frame: len(frame.dataset),
        ),
        Command(
            "export_history",
            Message("Export history…"),
            Message("The loss and the weights of each iteration, as CSV"),
            lambda window: window.exports.history(),
            enabled=_has_run,
        ),
        EXPORT_TABLE,
        Menu(
            Message("Export picture"),
            tuple(
                Command(
                    f"export_{name}",
                    title,
                    Message("As PNG, SVG or PDF"),
                    partial(_export_picture, name),
                    short_title=Message("Export…"),
                )
                for name, title in VIEWS.items()
            ),
        ),
        Command(
            "export_animation",
            Message("Export animation…"),
            Message("The whole run, as a GIF"),
            lambda window: window.exports.animation(),
            enabled=_has_run,
        ),
        Command(
            "export_script",
            Message("Export NumPy script…"),
            Message("A short program that repeats the run up to this iteration"),
            lambda window: window.exports.script(),
            enabled=_has_run,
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
