"""A loss on few enough points to be worked out thousands of times for one picture."""

from weakref import WeakKeyDictionary

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.model.loss.objective import Objective
from lrgui.model.training.problem import Problem

MOST_ROWS = 2000

_samples: WeakKeyDictionary[Problem, Objective] = WeakKeyDictionary()


def shared_sample(problem: Problem) -> Objective:
    """Drawn once, and kept for as long as the problem is."""
    if problem not in _samples:
        _samples[problem] = _sample_of(problem.objective)
    return _samples[problem]


def _sample_of(whole: Objective) -> Objective:
    """The objective itself if it is small. Else each class keeps its share, and a rare one all its rows.

    Rows are drawn in proportion to their counts, so that one which stands for many is never missed.
    """
    if whole.rows <= MOST_ROWS:
        return whole
    by_class = (np.flatnonzero(whole.y == label) for label in range(len(whole.layout.classes)))
    classes = sorted(by_class, key=len)
    random, room, drawn = np.random.default_rng(0), MOST_ROWS, []
    for place, members in enumerate(classes):
        draws = min(len(members), room // (len(classes) - place))
        room -= draws
        drawn.append(_drawn(members, draws, whole.counts, random))
    rows, counts = map(np.concatenate, zip(*drawn, strict=True))
    return Objective(whole.design.take(rows), whole.y[rows], counts, whole.layout, whole.penalty)


def _drawn(
    members: Rows, draws: int, counts: Floats | None, random: np.random.Generator
) -> tuple[Rows, Floats]:
    """Some of these rows, and how many points each then stands for."""
    if counts is None:
        return random.choice(members, draws, replace=False), np.full(draws, len(members) / draws)
    if draws == len(members):
        return members, counts[members]
    reached = counts[shuffled := random.permutation(members)].cumsum()
    each = reached[-1] / draws
    picks = shuffled[reached.searchsorted((np.arange(draws) + 0.5) * each)]
    rows, times = np.unique(picks, return_counts=True)
    return rows, times * each
