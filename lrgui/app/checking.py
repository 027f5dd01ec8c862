"""Check my run: checks the user's weights in a job, and then shows them beside the right run."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lrgui.app.notice import Notice
from lrgui.app.training.checked_run import CheckedRun
from lrgui.app.workspace import Workspace
from lrgui.common import limits
from lrgui.common.messages import InputError, Message
from lrgui.explain.check import Checked, check_run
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


def check(workspace: Workspace, weights: Path | str) -> None:
    """`weights` is a file, or pasted text."""
    work = partial(_answer, workspace.document.dataset, workspace.document.settings, weights)
    workspace.jobs.start(work, partial(_show, workspace), Message("Checking your run"))


def remove_checked(workspace: Workspace) -> None:
    with workspace.attempt(), workspace.document.undo_step():
        workspace.runs.checked = None


def _answer(dataset: Dataset, own: Settings, weights: Path | str) -> _Answer:
    read = partial(read_weights, weights) if isinstance(weights, Path) else partial(parse_weights, weights)
    checked = check_run(dataset, read, terms_and_split(own))
    report, theirs, iterations, rows = checked
    model = replace(own, standardize=report.scaling != "raw", l2=report.l2, l1=0.0, start="zeros")
    problem = Problem.shared(dataset, model)
    layout = problem.layout
    shown = _shown_rows(checked)
    ours = layout.shaped(rows[shown]) @ theirs.conversion_to(problem.transform).T
    ours = ours.reshape(len(shown), -1)
    settings = model.updated(solver="newton")
    if report.solver:
        start = tuple(ours[0].tolist()) if ours[0].any() else "zeros"
        most = min(limits.MAX_ITERATIONS, limits.MAX_ITERATIONS_TIMES_WEIGHTS // layout.size)
        length = min(int(iterations[-1]), most)
        settings = replace(model, solver=report.solver, start=start, iterations=length, early_stop=False)
    if report.solver == "gd" and report.learning_rate:
        settings = replace(settings, learning_rate=report.learning_rate)
    with problem.computing():
        loss = np.nan_to_num([problem.objective.evaluate(each).loss for each in ours], nan=limits.MAX_WEIGHT)
    raw = theirs.written(layout.shaped(rows[shown])).reshape(ours.shape)
    is_damped = report.solver != "gd" and report.learning_rate is not None
    return _Answer(
        CheckedRun.of(dataset, report, settings, iterations[shown], raw, loss.clip(max=limits.MAX_WEIGHT)),
        Trainer.starting(problem, settings).finish(),
        not report.solver or (_is_same_scaling(theirs, problem.transform) and not is_damped),
    )


def _shown_rows(checked: Checked) -> list[int]:
    """The first rows, the first difference, and an even choice of the rest."""
    count = len(checked.iterations)
    different = np.flatnonzero(checked.iterations == checked.report.first_difference).tolist()
    spread = range(0, count, 1 + count // _SHOWN_ROWS)
    return sorted({*range(min(count, 100)), *different, *spread, count - 1})


def _is_same_scaling(theirs: Transform, ours: Transform) -> bool:
    conversion = theirs.conversion_to(ours)
    return np.allclose(conversion, np.eye(len(conversion)))


def _show(workspace: Workspace, answer: _Answer) -> None:
    document, (checked, right, is_same_method) = workspace.document, answer
    step, offers = checked.report.first_difference, []
    lines = [checked.report.headline, checked.report.conventions]
    if not is_same_method:
        lines.append(
            Message("The window has no such step or scaling, so it plays the nearest run that it has.")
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
