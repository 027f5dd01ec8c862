"""Check my run: checks what the user's code printed in a job, and then shows it beside the right run."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lrgui.app.notice import Notice
from lrgui.app.training.checked_run import CheckedRun
from lrgui.app.workspace import Workspace
from lrgui.common import limits
from lrgui.common.arrays import Floats, Rows
from lrgui.common.cancellation import part_of_progress
from lrgui.common.messages import InputError, Message
from lrgui.explain.check import check_run
from lrgui.explain.check.report import Check
from lrgui.files.weights import parse_weights, read_weights
from lrgui.model.data.dataset import Dataset
from lrgui.model.features.transform import Transform
from lrgui.model.training.given import terms_and_split
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording
from lrgui.model.training.settings import Settings

_SHOWN_ROWS = 600  # about; more would not show on a plot


class _Answer(NamedTuple):
    checked: CheckedRun
    right: Recording
    is_same_method: bool  # the window can take the very steps that the user meant to


def check(workspace: Workspace, printed: Path | str, **stated: Any) -> None:
    """`printed` is a file, or pasted text. `stated` holds the settings that the user has given for it."""
    work = partial(_answer, workspace.document.dataset, workspace.document.settings, printed, stated)
    workspace.jobs.start(work, partial(_show, workspace), Message("Checking your run"))


def remove_checked(workspace: Workspace) -> None:
    with workspace.attempt(), workspace.document.undo_step():
        workspace.runs.checked = None


def _answer(dataset: Dataset, own: Settings, printed: Path | str, stated: dict[str, Any]) -> _Answer:
    read = partial(read_weights, printed) if isinstance(printed, Path) else partial(parse_weights, printed)
    with part_of_progress(0, 0.8):
        report, guess, series = check_run(dataset, read, terms_and_split(own) | stated)
    shown, theirs = _shown_rows(guess.steps, report), guess.points.transform
    values = series.values[-len(guess.steps) :][shown]
    weights = np.zeros((len(shown), len(guess.start))) if guess.cost else guess.placed(values)
    model = replace(own, standardize=report.scaling != "raw", l2=report.l2, l1=0.0, start="zeros")
    problem = Problem.shared(dataset, model)
    layout = problem.layout
    rows = layout.shaped(guess.points.sign * np.vstack([guess.start, weights]))
    start, *ours = (rows @ theirs.conversion_to(problem.transform).T).reshape(len(rows), -1)
    settings = _of_right_run(model, report, start)
    with problem.computing():
        loss = (
            values[:, 0] / guess.cost.factor
            if guess.cost
            else [problem.objective.evaluate(w).loss for w in ours]
        )
    loss = np.nan_to_num(loss, nan=limits.MAX_WEIGHT).clip(0, limits.MAX_WEIGHT)
    raw = theirs.written(rows[1:]).reshape(len(shown), -1)
    has_same_step = report.solver == "gd" or report.learning_rate is None
    is_same = has_same_step and report.intercept != "none" and _is_same_scaling(theirs, problem.transform)
    with part_of_progress(0.8, 1):
        right = Trainer.starting(problem, settings).finish()
    return _Answer(
        CheckedRun.of(dataset, report, settings, guess.steps[shown], raw, loss),
        right,
        is_same or not report.solver,
    )


def _of_right_run(model: Settings, report: Check, start: Floats) -> Settings:
    """The settings that come nearest to the run that the report describes."""
    if not (report.solver and report.iterations):
        return model.updated(solver="newton")
    most = min(limits.MAX_ITERATIONS, limits.MAX_ITERATIONS_TIMES_WEIGHTS // len(start))
    settings = replace(
        model,
        solver=report.solver,
        start=tuple(start.tolist()) if start.any() else "zeros",
        iterations=min(report.iterations, most),
        early_stop=False,
        batch_size=1 if report.solver == "sgd" else model.batch_size,
    )
    rate = report.learning_rate if report.solver in ("gd", "sgd") else None
    return replace(settings, learning_rate=min(rate, limits.MAX_LEARNING_RATE)) if rate else settings


def _shown_rows(iterations: Rows, report: Check) -> list[int]:
    """The first rows, the first difference, and an even choice of the rest."""
    count, different = len(iterations), np.flatnonzero(iterations == report.first_difference).tolist()
    spread = range(0, count, 1 + count // _SHOWN_ROWS)
    return sorted({*range(min(count, 100)), *different, *spread, count - 1})


def _is_same_scaling(theirs: Transform, ours: Transform) -> bool:
    conversion = theirs.conversion_to(ours)
    return np.allclose(conversion, np.eye(len(conversion)))


def _show(workspace: Workspace, answer: _Answer) -> None:
    document, (checked, right, is_same_method) = workspace.document, answer
    # This step shows the right step, which tells nothing where the rows are far apart or are costs.
    report, offers = checked.report, []
    step = report.first_difference if report.every == 1 and report.rows > 2 else None
    lines = [report.headline, report.advice if report.verdict == "undecided" else report.conventions]
    if not is_same_method:
        lines.append(
            Message("The window cannot train in just that way, so it plays the nearest run that it has.")
        )
    with workspace.attempt():
        if right.dataset is not document.dataset:
            raise InputError("The points have changed. Check your run again.")
        cursor = min(step - 1, right.last) if step else right.last
        document.runs.pause()
        runs = replace(document.runs.state, main=right, cursor=cursor, is_live=False, previous_loss=None)
        document.revise(replace(document.work, settings=right.settings, runs=replace(runs, checked=checked)))
        workspace.update_view(tab="step" if step else "compare", by_time=False, by_hand=False)
        if step:
            offers.append((Message("Show the numbers"), partial(workspace.update_view, tab="compare")))
        workspace.drop_notice("news")  # such as what was wrong with the last attempt
    if workspace.runs.checked is checked:
        workspace.tell(Notice(tuple(lines), tuple(offers), topic="check"))
