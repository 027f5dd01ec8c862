"""The Lessons menu."""

from functools import partial

from PySide6.QtGui import QGuiApplication

from lrgui.app.notice import Notice
from lrgui.common.messages import Message
from lrgui.files.lessons import shipped_lessons
from lrgui.ui.commands.command import Command, Menu, Window
from lrgui.ui.lessons.wording import answer_sheet
from lrgui.ui.translation import tr, words

# A title for each file in assets/lessons, so that none is read at launch.
GROUPS = {
    Message("The model and its loss"): (
        Message("Why not a straight line?"),
        Message("Odds and log-odds"),
        Message("The loss: beat the computer"),
        Message("Place points and fit a line"),
    ),
    Message("How it learns"): (
        Message("One descent step by hand"),
        Message("The learning rate"),
        Message("Why scaling matters"),
        Message("Newton against descent"),
    ),
    Message("Using it well"): (
        Message("Separable data and the penalty"),
        Message("Curves and overfitting"),
        Message("Imbalance and the threshold"),
        Message("Reading a coefficient table"),
        Message("From the sigmoid to softmax"),
        Message("How sure is the line?"),
    ),
}
TITLES = tuple(title for titles in GROUPS.values() for title in titles)


def lessons_menu(window: Window) -> Menu:
    player, paths = window.lesson_player, shipped_lessons()

    def lesson(title: Message) -> Command:
        index = TITLES.index(title)
        return Command(
            f"lesson_{index + 1}",
            tr("{number}. {title}", number=index + 1, title=title),
            tr("Start this lesson. Your own work comes back when you close it."),
            lambda: player.open(paths[index]),
            checked=lambda frame: player.progress.is_done(paths[index].stem),
        )

    def copy_answers() -> None:
        if player.lesson:
            QGuiApplication.clipboard().setText(answer_sheet(player.lesson, player.records))
            window.workspace.tell(
                Notice((Message("Your answers are on the clipboard, to paste and hand in."),))
            )

    in_lesson = partial(Command, enabled=lambda frame: player.lesson)
    return Menu(
        tr("&Lessons"),
        *(Menu(words(heading), *map(lesson, titles)) for heading, titles in GROUPS.items()),
        Command(
            "lesson_open",
            tr("Open a lesson…"),
            tr("Open a lesson file of your own"),
            window.files.open_lesson,
        ),
        None,
        Menu(
            tr("This lesson"),
            in_lesson(
                "lesson_next",
                tr("Next part of the lesson"),
                tr("Go on in the lesson"),
                lambda: player.go_to(player.place + 1),
                ("N",),
            ),
            Command(
                "lesson_back",
                tr("Previous part of the lesson"),
                tr("Go back in the lesson"),
                lambda: player.go_to(player.place - 1),
                ("Shift+N",),
                lambda frame: player.lesson and player.place > 0,
            ),
            in_lesson(
                "lesson_everything",
                tr("Show everything"),
                tr("The whole window, or only what this step uses"),
                lambda: player.show_everything(not player.shows_everything),
                checked=lambda frame: player.shows_everything,
            ),
            in_lesson("lesson_answers", tr("Copy my answers"), tr("As text, to hand in"), copy_answers),
            in_lesson(
                "lesson_over",
                tr("Start over"),
                tr("Forget this lesson's ticks and answers"),
                player.start_over,
            ),
            in_lesson(
                "lesson_close",
                tr("Close the lesson"),
                tr("Close the lesson, and return to your own work"),
                player.close,
            ),
        ),
        name="lessons_menu",
    )
