"""What a presenter's clicker does. Its two main buttons send Page Down and Page Up."""

from lrgui.app.lessons.player import LessonPlayer
from lrgui.app.workspace import Workspace
from lrgui.ui.commands.command import Command, Menu
from lrgui.ui.translation import tr


def clicker_menu(workspace: Workspace, player: LessonPlayer) -> Menu:
    def forward() -> None:
        if not player.move_on() and workspace.frame.dataset.can_train:
            workspace.runs.step(1)

    def backward() -> None:
        frame = workspace.frame
        if player.step and frame.cursor <= player.step.iteration and not frame.is_seeking:
            player.go_to(player.place - 1)
        else:
            workspace.runs.step(-1)

    forward_tip = tr("One iteration forward, or on in a lesson once its step is done")
    backward_tip = tr("One iteration back, or from the start back in a lesson")
    return Menu(
        tr("Clicker"),
        Command("clicker_forward", tr("Forward"), forward_tip, forward, ("PgDown",)),
        Command("clicker_backward", tr("Backward"), backward_tip, backward, ("PgUp",)),
    )
