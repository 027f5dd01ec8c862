"""Whether some boundary has no point on its wrong side, in which case no finite optimum exists.

A point's margin is its own class's score less another class's. The points are separable only with a witness:
weights that leave no margin below 0 by more than that margin's own rounding, and at least one clearly above.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from lrgui.common.arrays import Flags, Floats
from lrgui.model.solvers.fallback import RobustObjective
from lrgui.model.solvers.fallback.null_space import Rounded, null_space

_CLEARLY = 1e3  # times the rounding
_TIED = 10.0  # a margin that Newton's method has not pushed past this may lie on the boundary
_ROUNDS = 12


def has_witness(robust: RobustObjective, weights: Floats, guess: Floats) -> bool:
    """Whether one is found from the `weights` where Newton's method stalled, and a `guess` at their growth.

    Points on a separating boundary are the ones that still have a loss. The guess is made exactly 0 on those,
    and then on each point that it gets wrong, until it is a witness or nothing is left of it.
    """
    # A part of the weights that changes no margin would only add rounding, behind which wrong points hide.
    weights, guess = robust.reduced(weights), robust.reduced(guess)
    margins, rounding = _margins(robust, weights)
    if (margins > _CLEARLY * rounding).all():
        return True
    is_tied = margins < _TIED
    for _ in range(_ROUNDS):
        if is_tied.all():
            break
        null = null_space(partial(_tied_constraints, robust, is_tied), len(weights))
        candidate = np.linalg.lstsq(null.T, guess, rcond=None)[0] @ null
        margins, rounding = _margins(robust, candidate)
        is_wrong = margins < -rounding
        if not is_wrong.any():
            return bool((margins > _CLEARLY * rounding).any())
        if is_tied[is_wrong].all():
            break
        is_tied |= is_wrong
    return False


def _margins(robust: RobustObjective, weights: Floats) -> Floats:
    """A row of all margins, and a row of their rounding errors."""
    return np.hstack([[weights @ columns, abs(weights) @ errors] for columns, errors in _constraints(robust)])


def _constraints(robust: RobustObjective) -> Iterator[Rounded]:
    """A column for each point and each other class; the reduced weights times that column are the margin."""
    objective, classes = robust.objective, len(robust.layout.classes)
    has_row = np.eye(classes)[:, 1:]  # for each class, which row of the reduced weights is its own
    for block, rounded in zip(objective.design.blocks, robust.blocks(), strict=True):
        y = objective.y[block.rows]
        columns, errors = rounded.columns[robust.own_terms], rounded.errors[robust.own_terms]
        for offset in range(1, classes):
            signs = (has_row[y] - has_row[(y + offset) % classes]).T[:, None]
            yield Rounded((signs * columns).reshape(-1, len(y)), (abs(signs) * errors).reshape(-1, len(y)))


def _tied_constraints(robust: RobustObjective, is_tied: Flags) -> Iterator[Rounded]:
    start = 0
    for columns, errors in _constraints(robust):
        chosen, start = is_tied[start : start + columns.shape[1]], start + columns.shape[1]
        yield Rounded(columns[:, chosen], errors[:, chosen])
