"""What a presenter's clicker does. Its two main buttons send Page Down and Page Up."""

from lrgui.common.messages import Message
from lrgui.ui.commands.command import Command, Menu, Window


def _forward(window: Window) -> None:
    if not window.lesson_player.move_on() and window.workspace.frame.dataset.can_train:
        window.workspace.runs.step(1)


def _backward(window: Window) -> None:
    frame, lesson_player = window.workspace.frame, window.lesson_player
    if lesson_player.step and frame.cursor <= lesson_player.step.iteration and not frame.is_seeking:
        lesson_player.go_to(lesson_player.place - 1)
    else:
        window.workspace.runs.step(-1)


CLICKER = Menu(
    Message("Clicker"),
    (
        Command(
            "clicker_forward",
            Message("Forward"),
            Message("One iteration forward, or on in a lesson once its step is done"),
            _forward,
            ("PgDown",),
        ),
        Command(
            "clicker_backward",
            Message("Backward"),
            Message("One iteration back, or from the start back in a lesson"),
            _backward,
            ("PgUp",),
        ),
    ),
)
