"""Whether a frame shows what a lesson's step asks for."""

import math
from typing import Any

from lrgui.app.background.jobs import INLINE_ROWS
from lrgui.app.frame import Frame
from lrgui.common.messages import Message
from lrgui.files.lessons.lesson import Goal, Step
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.scores import scores_of
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.settings import Settings


def is_done(step: Step, frame: Frame, opening_points: Dataset) -> bool:
    goal = step.goal
    if goal is None or other_change(step, frame):
        return False
    if settings_to_make(goal, frame) or view_to_make(goal, frame):
        return False
    red, green, *_ = frame.dataset.class_counts
    return (
        red >= goal.red
        and green >= goal.green
        and frame.iteration >= goal.iteration
        and len(frame.compared_runs) + 1 >= goal.runs
        and goal.live in (None, frame.is_live)
        and not (goal.edited and frame.dataset.table is opening_points.table)
        and (goal.ended is None or has_ended(frame, goal.ended))
        and start_loss(frame) <= goal.start_loss_at_most
        and (not goal.mistakes or mistakes(frame) >= goal.mistakes)
    )


def other_change(step: Step, frame: Frame) -> Message | None:
    """What the user has changed beyond what was asked, which would make the step's numbers false."""
    if step.is_free or not (step.goal or step.question):
        return None
    if frame.dataset.table is not step.points.dataset.table:
        return Message("The points have changed, so this step's numbers no longer hold.")
    if _has_other_settings(step, frame):
        return Message("A setting has changed, so this step's numbers no longer hold.")
    return None


def _has_other_settings(step: Step, frame: Frame) -> bool:
    settings, goal = frame.settings, step.goal or Goal()
    if not goal.has_threshold and frame.view.threshold != step.view["threshold"]:
        return True
    if step.live and not (frame.is_live or goal.needs_a_run or goal.live is False):
        return True
    is_by_hand = step.view["by_hand"] or goal.start_loss_at_most < math.inf
    if not _are_alike(settings, step.settings, *goal.settings, *["start"] * is_by_hand):
        return True
    changes = frame.recording.changes if frame.recording else ()
    return not all(_are_alike(settings, change.settings, "iterations") for change in changes)


def settings_to_make(goal: Goal, frame: Frame) -> dict[str, Any]:
    """A formula or a condition counts by what it selects, however it was ticked or typed."""
    present, wanted = vars(frame.settings), goal.settings
    if goal.points is not None:
        present, wanted = present | _selection(frame.dataset), wanted | _selection(goal.points)
    return {name: value for name, value in goal.settings.items() if present[name] != wanted[name]}


def _selection(dataset: Dataset) -> dict[str, object]:
    model, query = (dataset.formula.outcome, set(map(frozenset, dataset.formula.terms))), dataset.query
    where, test_where = (query.where, query.test_where) if query else (None, None)
    return {"formula": model, "interactions": model, "where": where, "test_where": test_where}


def view_to_make(goal: Goal, frame: Frame) -> dict[str, Any]:
    threshold = min(max(frame.view.threshold, goal.threshold_at_least), goal.threshold_at_most)
    wanted = {"threshold": threshold, "tab": goal.tab or frame.view.tab}
    return {name: value for name, value in wanted.items() if getattr(frame.view, name) != value}


def _are_alike(settings: Settings, other: Settings, *apart_from: str) -> bool:
    if settings is other:
        return True
    unused = ("learning_rate",) if SOLVERS[settings.solver].default_rate is None else ()
    ignored = dict.fromkeys((*apart_from, *unused))
    return vars(settings) | ignored == vars(other) | ignored


def has_ended(frame: Frame, status: str) -> bool:
    ending = frame.ending_status
    return ending is not None and frame.cursor >= frame.horizon and status in ("any", ending)


def start_loss(frame: Frame) -> float:
    """That of the user's own line, when they fit by hand."""
    return float(frame.recording.loss[0]) if frame.recording and not frame.is_live else math.inf


def mistakes(frame: Frame) -> float:
    dataset, predictor = frame.dataset, frame.predictor
    if not (frame.recording and predictor) or predictor.is_undecided or len(dataset) > INLINE_ROWS:
        return 0
    return sum(side.mistakes for side in scores_of(predictor, frame.recording.split, frame.view.threshold))
