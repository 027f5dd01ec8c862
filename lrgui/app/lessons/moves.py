"""The next thing that a step wants done: which control does it, and how to do it for the user."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from lrgui.app import editing
from lrgui.app.lessons import goals
from lrgui.app.workspace import Workspace
from lrgui.explain.plane import jitter
from lrgui.files.lessons.lesson import Goal
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.edits import Insert
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.comparisons import other_rates, other_solvers

_MOST_CLICKS = 20  # more points are sprayed
_MOST_SINGLE_STEPS = 3  # a farther iteration is reached in one move


class Move(NamedTuple):
    controls: tuple[str, ...]  # their object names
    make: Callable[[], object]
    is_setting: bool = False


def next_move(goal: Goal, workspace: Workspace, opening_points: Dataset) -> Move | None:
    """None if nothing more can be done toward the goal."""
    frame, runs = workspace.frame, workspace.runs
    if view := goals.view_to_make(goal, frame):
        controls = ("tabs",) if "tab" in view else ("threshold",)
        return Move(controls, partial(workspace.update_view, **view), is_setting=True)
    if settings := goals.settings_to_make(goal, frame):
        return Move(tuple(settings), partial(workspace.update_settings, **goal.settings), is_setting=True)
    if goal.live not in (None, frame.is_live):
        return Move(("live",), partial(runs.set_live, bool(goal.live)))
    lacking = np.ceil(np.subtract([goal.red, goal.green], frame.dataset.class_counts[:2]).clip(0)).astype(int)
    if lacking.any():
        colors = tuple(name for name, count in zip(("red", "green"), lacking, strict=True) if count)
        wants_brush = lacking.sum() > _MOST_CLICKS and frame.view.tool != "brush"
        return Move(("brush",) if wants_brush else colors, partial(_add_points, workspace, lacking.tolist()))
    if goal.edited and frame.dataset.table is opening_points.table:
        return Move((), partial(_add_strays, workspace, max(goal.mistakes, 1)))
    if not frame.dataset.can_train:
        return Move(("red", "green"), partial(_add_points, workspace, [3, 3]))
    if goals.start_loss(frame) > goal.start_loss_at_most:
        return Move((), partial(_improve_the_start, workspace))
    if len(frame.compared_runs) + 1 < goal.runs:
        return _comparison(goal.runs, workspace)
    if (steps := goal.iteration - frame.cursor) > 0:
        if steps <= _MOST_SINGLE_STEPS:
            return Move(("step",), partial(runs.step, 1))
        return Move(("run",), partial(runs.step, steps))
    if (goal.ended or (goal.mistakes and not frame.is_live)) and not goals.has_ended(frame, "any"):
        return Move((), partial(runs.seek, frame.horizon)) if frame.is_playing else Move(("run",), runs.run)
    if goals.mistakes(frame) < goal.mistakes:
        return Move((), partial(_add_strays, workspace, goal.mistakes))
    return None


def _comparison(count: int, workspace: Workspace) -> Move:
    settings = workspace.frame.settings
    if count == 2:
        return Move(("pin",), partial(editing.pin, workspace))
    has_rates = SOLVERS[settings.solver].default_rate and len(other_rates(settings)) + 1 >= count
    others = other_rates(settings) if has_rates else other_solvers(settings)

    def race() -> None:
        workspace.update_view(log_iterations=True)
        editing.race(workspace, others)

    return Move(("sweep_rates" if has_rates else "race",), race)


def _add_points(workspace: Workspace, counts: list[int]) -> None:
    """So many of the first class at the bottom left, and of the second at the top right."""
    frame, labels = workspace.frame, np.repeat(np.array([0, 1], np.int8), counts)
    rows, (left, right, bottom, top) = np.arange(len(labels)), frame.view.extent
    across, up = (0.3 + 0.4 * labels + 0.15 * jitter(rows, side) for side in (0, 1))
    workspace.edit(
        Insert(frame.plane.lift(left + across * (right - left), bottom + up * (top - bottom)), labels)
    )


def _add_strays(workspace: Workspace, count: int) -> None:
    """Points of the first class, in the midst of the second."""
    dataset, plane = workspace.frame.dataset, workspace.frame.plane
    places = (side[dataset.y == 1] for side in plane.coordinates())
    middle = (np.full(count, side.mean() if len(side) else 5.0) for side in places)
    workspace.edit(Insert(plane.lift(*middle), np.zeros(count, np.int8)))


def _improve_the_start(workspace: Workspace) -> None:
    run = workspace.frame.recording
    if run and run.optimum:
        workspace.update_settings(start=(0.3 * run.weights[0] + 0.7 * run.optimum.weights).tolist())
