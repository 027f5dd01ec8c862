"""What a presenter's clicker does. Its two main buttons send Page Down and Page Up."""

from lrgui.app.lessons.player import LessonPlayer
from lrgui.app.workspace import Workspace
from lrgui.ui.commands.command import Command, Menu
from lrgui.ui.translation import tr

_MOST_STEPS_BACK = 10  # from further on in a lesson, one press sets the step's scene again


def clicker_menu(workspace: Workspace, player: LessonPlayer) -> Menu:
    def forward() -> None:
        if player.lesson:
            player.move_on()
        elif workspace.frame.dataset.can_train:
            workspace.update_view(page="train")
            workspace.runs.step(1)

    def backward() -> None:
        frame = workspace.frame
        if player.step and frame.cursor <= player.step.iteration and not frame.is_seeking:
            player.go_to(player.place - 1)
        elif player.step and frame.cursor > player.step.iteration + _MOST_STEPS_BACK:
            player.go_to(player.place)
        else:
            workspace.runs.step(-1)

    forward_tip = tr("One iteration forward, or in a lesson whatever its step asks for next")
    backward_tip = tr("One iteration back, or from the start back in a lesson")
    return Menu(
        tr("Clicker"),
        Command("clicker_forward", tr("Forward"), forward_tip, forward, ("PgDown",)),
        Command("clicker_backward", tr("Backward"), backward_tip, backward, ("PgUp",)),
    )
