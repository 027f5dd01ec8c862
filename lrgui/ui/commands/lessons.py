"""The Lessons menu."""

from lrgui.common.messages import Message
from lrgui.files.lessons import shipped_lessons
from lrgui.ui.commands.command import Command, Menu, Window
from lrgui.ui.translation import tr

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


def lessons_menu(window: Window) -> Menu:
    player = window.lesson_player

    def lesson(index: int) -> Command:
        title = tr("{number}. {title}", number=index + 1, title=TITLES[index])
        tip = tr("Start this lesson. Your own work comes back when you close it.")
        return Command(f"lesson_{index + 1}", title, tip, lambda: player.open(shipped_lessons()[index]))

    return Menu(
        tr("&Lessons"),
        *map(lesson, range(len(TITLES))),
        None,
        Command(
            "lesson_open",
            tr("Open a lesson…"),
            tr("Open a lesson file of your own"),
            window.files.open_lesson,
        ),
        None,
        Command(
            "lesson_next",
            tr("Next part of the lesson"),
            tr("Go on in the lesson"),
            lambda: player.go_to(player.place + 1),
            ("N",),
            lambda frame: player.lesson,
        ),
        Command(
            "lesson_back",
            tr("Previous part of the lesson"),
            tr("Go back in the lesson"),
            lambda: player.go_to(player.place - 1),
            ("Shift+N",),
            lambda frame: player.lesson and player.place > 0,
        ),
        Command(
            "lesson_close",
            tr("Close the lesson"),
            tr("Close the lesson, and return to your own work"),
            player.close,
            enabled=lambda frame: player.lesson,
        ),
    )
