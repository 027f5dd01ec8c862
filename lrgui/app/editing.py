"""Commands that remove or alter what the user made. Each is one undo step."""

from contextlib import nullcontext

from lrgui.app.workspace import Workspace
from lrgui.model.data.edits import Remove, Update
from lrgui.model.training.settings import Settings


def delete_selected(workspace: Workspace) -> None:
    if len(workspace.view.selection):
        workspace.edit(Remove(workspace.view.selection))


def flip_selected(workspace: Workspace) -> None:
    rows, dataset = workspace.view.selection, workspace.document.dataset
    if len(rows):
        workspace.edit(
            Update(rows, dataset.x.take(rows, axis=0), (1 - dataset.y[rows]).astype(dataset.y.dtype))
        )


def race(workspace: Workspace, compared_runs: list[Settings]) -> None:
    """It takes the place of the runs that were compared. If there were none, there is nothing to undo."""
    step = workspace.document.undo_step() if workspace.runs.state.compared else nullcontext()
    with workspace.attempt(), step:
        workspace.runs.race(compared_runs)


def remove_compared(workspace: Workspace, index: int | None = None) -> None:
    """Removes one compared run, or all of them."""
    kept = [run for place, run in enumerate(workspace.runs.state.compared) if index not in (None, place)]
    with workspace.attempt(), workspace.document.undo_step():
        workspace.runs.keep_compared(kept)
