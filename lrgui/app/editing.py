"""Commands that add to, remove or alter what the user made. Each is one undo step."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any

import numpy as np

from lrgui.app.background.jobs import INLINE_ROWS
from lrgui.app.workspace import Workspace
from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError, Message
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.edits import Insert, Remove, Update
from lrgui.model.training.settings import Settings


def delete_selected(workspace: Workspace) -> None:
    if len(workspace.view.selection):
        workspace.edit(Remove(workspace.view.selection))


def flip_selected(workspace: Workspace) -> None:
    """Gives each the next class, and the first after the last."""
    rows, dataset = workspace.view.selection, workspace.document.dataset
    if len(rows):
        labels = (dataset.y[rows] + 1) % len(dataset.class_names)
        workspace.edit(Update(rows, dataset.x.take(rows, axis=0), labels.astype(np.int8)))


def add_typed(workspace: Workspace, x: Floats, label: int) -> None:
    """Adds one point. Unlike a clicked one it may be out of sight, and then the view widens."""
    workspace.document.edit(Insert(x, np.array([label], np.int8)))
    view = workspace.view
    limits = (view.extent[:2], view.extent[2:])
    if not all(low <= x[0, axis] <= high for axis, (low, high) in zip(view.axes, limits, strict=False)):
        workspace.fit_view()


def pin(workspace: Workspace) -> None:
    if not workspace.runs.is_pinned:
        with workspace.attempt(), workspace.document.undo_step():
            workspace.runs.pin()


def change_model(workspace: Workspace, then: Callable[[Message | None], object], **changes: Any) -> None:
    """Takes another formula or condition, and tells `then` of any refusal. Many rows take a job."""
    document, table = workspace.document, workspace.document.dataset.table

    def select(settings: Settings) -> Dataset | None:
        """The caller holds these points, so that the table still knows them when they are asked for again."""
        with suppress(InputError):  # `take` meets it too
            settings = settings.updated(**changes)
            settings.check_fits(points := settings.points(table))
            return points
        return None

    def take(_: object) -> None:
        problem = None
        with workspace.attempt():
            try:
                settings = document.settings.updated_for(document.dataset, **changes)
                if settings != document.settings:
                    with document.undo_step():
                        document.set_settings(settings)
            except InputError as error:
                problem = error.message
        then(problem)

    if table.row_count <= INLINE_ROWS:
        take(None)
    else:
        workspace.load(partial(select, document.settings), take, Message("Selecting the points"))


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
