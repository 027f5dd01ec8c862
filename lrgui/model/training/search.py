"""The search for the optimum: Newton's method, and a proof that it has arrived.

A level loss proves nothing, since it also levels out while the weights run off to infinity, or while one far
point is pushed aside. But in both of those each step still changes some score by about 1. A step that changes
no score shows that the optimum exists and has been reached: its residuals solve the dual problem.
"""

from collections.abc import Callable
from copy import copy
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.features.design import Block
from lrgui.model.loss.objective import EPSILON, Evaluation, Objective
from lrgui.model.solvers.equations import LEVEL_SLOPE, Direction, NewtonEquations
from lrgui.model.solvers.newton import NewtonState, newton
from lrgui.model.solvers.step import LN2
from lrgui.model.training.conditioning import RobustEquations
from lrgui.model.training.optimum import Optimum, Outcome
from lrgui.model.training.separation import has_witness

_SMALL_SLOPE = 2e-11  # after an exact step this small, the next one is level
_STILL_SCORE = 1e-3
_CERTAIN_SCORE = 750.0  # beyond it a probability is 0 or 1 in float64
_GRADIENT_ROUNDINGS = 1e4  # large scores round more than the gradient's own sum does
_MOST_STEPS = 1_000  # a far point takes two steps for each digit of its distance
_STEPS_BETWEEN_WITNESSES = 10
_BLURRED_LOSS, _BLURRED_PROBABILITY = 1e-6, 1e-4


class NewtonRun(NamedTuple):
    """Where a run of Newton's method stands."""

    equations: NewtonEquations
    current: Evaluation
    state: NewtonState = NewtonState()


def vanishing_direction(equations: NewtonEquations, current: Evaluation, last: Direction) -> Direction | None:
    """The last direction or the coming one, if it shows that further steps are too small to matter."""
    if last.slope <= _SMALL_SLOPE and not last.shortcut:
        return last
    coming = equations.direction(current)
    return coming if coming.slope <= LEVEL_SLOPE else None


def find_optimum(run: NewtonRun, robust: Callable[[], RobustEquations]) -> Optimum:
    """Searches on the solver's own numbers while they are well conditioned, then in robust coordinates."""
    equations, current, state = run
    equations, objective = copy(equations), equations.objective  # the run must not learn from the search
    for _ in range(_MOST_STEPS):
        vanishing = vanishing_direction(equations, current, state.direction)
        direction = vanishing or equations.direction(current)
        if vanishing and vanishing.shortcut:
            direction = equations.confirmed_direction(current)
        if direction.is_ill_conditioned or _gets_all_right(objective, current):
            break
        if vanishing:
            if _has_arrived(objective, current, direction) or _is_lasso_optimum(objective, current):
                return Optimum(Outcome.FOUND, current.loss, current.weights)
            if objective.penalty.is_none:
                break
        current, state = newton(equations, current, state, None)
    if objective.penalty.l1 is not None:  # L1 does not carry over to other coordinates
        return Optimum(Outcome.IMPRECISE, current.loss, current.weights)

    in_robust = robust()
    outcome, end = _robust_search(in_robust, objective, current)
    weights = in_robust.to_solver(end.weights)
    if outcome is not Outcome.FOUND:
        return Optimum(outcome, end.loss, weights)
    if _is_blurred(objective, weights, in_robust.objective, end):
        outcome = Outcome.IMPRECISE
    return Optimum(outcome, end.loss, weights, in_robust.flat if len(in_robust.flat) else None)


def _robust_search(
    equations: RobustEquations, original: Objective, start: Evaluation
) -> tuple[Outcome, Evaluation]:
    """How the search ends, and where, in robust coordinates."""
    current, state, level_steps = equations.evaluate(equations.into @ start.weights), NewtonState(), 0

    def is_separable(*guesses: Floats | None) -> bool:
        return original.penalty.is_none and any(
            has_witness(equations, current.weights, guess) for guess in guesses if guess is not None
        )

    for _ in range(_MOST_STEPS if equations.is_in_range else 0):
        if _gets_all_right(original, current) and is_separable(current.weights):
            return Outcome.SEPARABLE, current
        candidate, state = newton(equations, current, state, None)
        direction, is_stuck = state.direction, state.t < EPSILON and not state.shrink
        if direction.slope <= _SMALL_SLOPE or is_stuck:
            if _has_arrived(equations.objective, current, direction):
                # Points that a start or a long step has made certain no longer pull, so they prove nothing.
                return Outcome.SEPARABLE if is_separable(current.weights) else Outcome.FOUND, candidate
            is_stuck |= equations.is_gradient_rounding(current)
            is_due = is_stuck or level_steps % _STEPS_BETWEEN_WITNESSES == 0
            if is_due and is_separable(current.weights, None if direction.d is None else -direction.d):
                return Outcome.SEPARABLE, current
            if is_stuck:
                break
            level_steps += 1
        current = candidate
    return Outcome.IMPRECISE, current


def _gets_all_right(objective: Objective, current: Evaluation) -> bool:
    """Whether a loss with no penalty is below ln 2, which one point on its wrong side would cost alone."""
    least_count = 1.0 if objective.counts is None else float(objective.counts.min())
    return objective.penalty.is_none and current.loss * objective.n < LN2 * least_count


def _is_lasso_optimum(objective: Objective, current: Evaluation) -> bool:
    """Whether L1 balances the gradient. Where many weights do so, rounding keeps the steps moving."""
    weights, g, l1 = current.weights, current.gradient, objective.penalty.l1
    if l1 is None:
        return False
    excess = np.where(weights == 0, abs(g) - l1, abs(g + l1 * np.sign(weights)))
    return bool((excess <= _GRADIENT_ROUNDINGS * objective.gradient_rounding(weights)).all())


def _has_arrived(objective: Objective, current: Evaluation, direction: Direction) -> bool:
    """Whether the step changes no score, but those of points whose class is certain before and after it."""
    layout, d = objective.layout, direction.d
    if d is None:
        return False
    d = layout.centered(d)  # to move all classes' scores alike is no change

    def is_still(block: Block) -> bool:
        changes = abs(layout.shaped(d).dot(block.columns))
        if changes.max() <= _STILL_SCORE:
            return True
        changes = np.atleast_2d(changes).max(axis=0)
        scores = layout.by_class(layout.shaped(current.weights) @ block.columns)
        second, first = np.sort(scores, axis=0)[-2:]
        room = (first - second - _CERTAIN_SCORE) / 2  # by which both may move and leave the class certain
        return bool((changes <= np.maximum(room, _STILL_SCORE)).all())

    design = objective.design
    return bool(abs(d).sum() * design.largest <= _STILL_SCORE) or all(design.map(is_still))


def _is_blurred(original: Objective, weights: Floats, robust: Objective, best: Evaluation) -> bool:
    """Whether the solver's own weights have too few digits to give the optimum's probabilities."""
    layout = original.layout
    for own, exact in zip(original.design.blocks, robust.design.blocks, strict=True):
        scores = layout.shaped(weights) @ own.columns, layout.shaped(best.weights) @ exact.columns
        if not abs(np.subtract(*map(layout.loss.probabilities, scores))).max() <= _BLURRED_PROBABILITY:
            return True
    return not abs(original.evaluate(weights).loss - best.loss) <= _BLURRED_LOSS
