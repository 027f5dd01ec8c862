"""Edits of the selected points."""

from lrgui.app.workspace import Workspace
from lrgui.model.data.edits import Remove, Update


def delete_selected(workspace: Workspace) -> None:
    if len(workspace.view.selection):
        workspace.edit(Remove(workspace.view.selection))


def flip_selected(workspace: Workspace) -> None:
    rows, dataset = workspace.view.selection, workspace.document.dataset
    if len(rows):
        workspace.edit(
            Update(rows, dataset.x.take(rows, axis=0), (1 - dataset.y[rows]).astype(dataset.y.dtype))
        )
