"""The Lessons menu."""

from functools import partial

from lrgui.common.messages import Message
from lrgui.files.lessons import shipped_lessons
from lrgui.ui.commands.command import Command, Menu, Window

# One for each file in assets/lessons, so that none is read at launch.
TITLES = (
    Message("Why not a straight line?"),
    Message("Odds and log-odds"),
    Message("The loss: beat the computer"),
    Message("Place points and fit a line"),
    Message("One descent step by hand"),
    Message("The learning rate"),
    Message("Why scaling matters"),
    Message("Newton against descent"),
    Message("Separable data and the penalty"),
    Message("Curves and overfitting"),
    Message("Imbalance and the threshold"),
    Message("Reading a coefficient table"),
    Message("From the sigmoid to softmax"),
)


def _start(index: int, window: Window) -> None:
    window.lesson_player.open(shipped_lessons()[index])


def _turn(steps: int, window: Window) -> None:
    window.lesson_player.go_to(window.lesson_player.place + steps)


LESSONS = Menu(
    Message("&Lessons"),
    (
        *(
            Command(
                f"lesson_{index + 1}",
                Message("{number}. {title}", number=index + 1, title=title),
                Message("Start this lesson. Your own work comes back when you close it."),
                partial(_start, index),
            )
            for index, title in enumerate(TITLES)
        ),
        None,
        Command(
            "lesson_open",
            Message("Open a lesson…"),
            Message("Open a lesson file of your own"),
            lambda window: window.files.open_lesson(),
        ),
        None,
        Command(
            "lesson_next",
            Message("Next part of the lesson"),
            Message("Go on in the lesson"),
            partial(_turn, 1),
            ("N",),
        ),
        Command(
            "lesson_back",
            Message("Previous part of the lesson"),
            Message("Go back in the lesson"),
            partial(_turn, -1),
            ("Shift+N",),
        ),
        Command(
            "lesson_close",
            Message("Close the lesson"),
            Message("Close the lesson, and return to your own work"),
            lambda window: window.lesson_player.close(),
        ),
    ),
)
