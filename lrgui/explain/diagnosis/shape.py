"""A shape that the degree is too low for, found by fitting higher ones and scoring them on unseen points."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lrgui.common.arrays import Flags, Floats
from lrgui.common.messages import InputError, Message
from lrgui.explain.diagnosis.finding import Diagnosis, Fix
from lrgui.explain.diagnosis.trend import trend_of
from lrgui.explain.diagnosis.trials import Trials
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording
from lrgui.model.training.settings import Settings

_DEGREES = (2, 3, 5, 7)
_MOST_WEIGHTS = 70  # so that the trials stay quick
_FOLDS = 5
_FEWEST_OF_A_CLASS = 10
_OUTLIERS = 0.06  # this share of the points may be outliers, which are no reason to bend the boundary
_LEAST_GAIN = 0.04  # in the share of points that are called right
_LOSS_LEFT = 0.65  # the most of the present loss that a higher degree may leave
_LIGHT_L2 = 0.01


class _Score(NamedTuple):
    loss: float
    errors: float


def underfit(run: Recording, iteration: int, trials: Trials) -> Diagnosis | None:
    is_poor = trend_of(run, iteration).is_near_best and not _explains_most(run)
    if not (is_poor and (fix := trials.cached(_higher_degree))):
        return None
    if run.settings.degree == 1 and not run.transform.terms.functions:
        message = Message("A straight boundary cannot fit this shape. A curved one can.")
    else:
        message = Message("Degree {degree} cannot bend enough to fit this shape.", degree=run.settings.degree)
    return Diagnosis("underfit", message, fix)


def _explains_most(run: Recording) -> bool:
    """Measured against the loss of guessing from the classes' sizes alone (McFadden's R squared)."""
    assert run.optimum is not None
    counts = np.array([count for count in run.split.training.class_counts if count])
    shares = counts / counts.sum()
    return bool(run.optimum.loss < -(shares @ np.log(shares)) / 3)


def _higher_degree(trials: Trials) -> Fix | None:
    try:
        degree = _better_degree(trials)
    except InputError:  # the values are too large or too small to raise to a power
        return None
    return _working_fix(trials, degree) if degree else None


def _better_degree(trials: Trials) -> int | None:
    sample = trials.sample
    own = Settings(degree=trials.settings.degree, l2=_LIGHT_L2)
    if not (_has_enough(sample, trials) and (added := _degrees_within_reach(trials))):
        return None
    losses, _ = _losses_and_mistakes(sample, sample, own)
    if not (degrees := _promising(sample, own, added, float(np.average(losses, weights=sample.counts)))):
        return None
    core = sample.subset(np.sort(losses.argsort()[: round(len(sample) * (1 - _OUTLIERS))]))
    if not _has_enough(core, trials):
        return None
    present = _cross_validated(core, own)
    if present.errors < _LEAST_GAIN:
        return None
    scores = {degree: _cross_validated(core, replace(own, degree=degree)) for degree in degrees}
    fewest = min(score.errors for score in scores.values())
    for degree, (loss, errors) in scores.items():
        is_better = errors <= min(present.errors - _LEAST_GAIN, present.errors / 2) and loss < present.loss
        if is_better and errors <= fewest + _LEAST_GAIN:
            return degree
    return None


def _has_enough(points: Dataset, trials: Trials) -> bool:
    return all(np.count_nonzero(points.y == label) >= _FEWEST_OF_A_CLASS for label in trials.layout.classes)


def _degrees_within_reach(trials: Trials) -> dict[int, int]:
    """Each higher degree that has few enough terms, and how many weights it adds."""
    terms, own = trials.transform.terms, trials.settings.degree
    numbers = sum(len(term) == 1 and terms.is_number(term[0].feature) for term in terms.products)
    added = {each: math.comb(numbers + each, each) - math.comb(numbers + own, own) for each in _DEGREES}
    room = min(_MOST_WEIGHTS, len(trials.sample) // 2) - trials.layout.width
    return {
        each: count * (len(trials.layout.classes) - 1) for each, count in added.items() if 0 < count <= room
    }


def _promising(sample: Dataset, own: Settings, degrees: dict[int, int], loss: float) -> list[int]:
    """The degrees worth cross-validating, which takes five fits where this takes one.

    Each must cut the loss by enough, and by more than its added weights would on noise alone (Akaike's rule).
    """
    promising: list[int] = []
    for degree, added in reversed(degrees.items()):
        if (goal := loss - added / sum(sample.class_counts)) <= 0:
            continue
        losses, _ = _losses_and_mistakes(sample, sample, replace(own, degree=degree))
        if (reached := np.average(losses, weights=sample.counts)) > _LOSS_LEFT * loss:
            break  # and a lower degree can only do worse
        if reached < goal:
            promising.insert(0, degree)
    return promising


def _working_fix(trials: Trials, degree: int) -> Fix | None:
    """The user's solver may be too slow for the higher degree, and their penalty may forbid the bend."""
    changes: dict[str, Any] = {"degree": degree}
    if not isinstance(trials.settings.start, str):
        changes["start"] = trials.settings.updated_for(trials.dataset, degree=degree).start
    if not (before := trials.run(solver="newton")):
        return None
    for fix in (
        Fix(Message("Use degree {degree}", degree=degree), changes),
        Fix(Message("Use degree {degree} and Newton", degree=degree), {**changes, "solver": "newton"}),
    ):
        after = trials.run(**fix.changes)
        if after and not trend_of(after).is_unstable and after.loss[-1] < _LOSS_LEFT * before.loss[-1]:
            return fix
    return None


def _cross_validated(dataset: Dataset, settings: Settings) -> _Score:
    folds, each_point = np.empty(len(dataset), dtype=np.intp), np.empty((2, len(dataset)))
    folds[dataset.y.argsort(kind="stable")] = np.arange(len(dataset)) % _FOLDS
    for is_held in (folds == fold for fold in range(_FOLDS)):
        losses, is_wrong = _losses_and_mistakes(dataset.subset(~is_held), dataset.subset(is_held), settings)
        # Capped, because a polynomial can be wildly sure of one point beyond those it has seen.
        each_point[:, is_held] = np.fmin(losses, 4), is_wrong
    return _Score(*np.average(each_point, axis=1, weights=dataset.counts))


def _losses_and_mistakes(training: Dataset, scored: Dataset, settings: Settings) -> tuple[Floats, Flags]:
    """Each scored point's loss, and whether it is called wrong."""
    problem = Problem(training, settings)
    predictor = Predictor(problem.transform, problem.layout, problem.optimum().weights)
    z = predictor.scores(scored.x)
    return predictor.losses(z, scored.y), predictor.predicted(z) != scored.y
