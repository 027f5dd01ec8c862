"""The search for the optimum: Newton's method, and a proof that it has arrived.

A level loss proves nothing, since it also levels out while the weights run off to infinity, or while one far
point is pushed aside. But in both of those each step still changes some score by about 1. A step that changes
no score shows that the optimum exists and has been reached: its residuals solve the dual problem.
"""

from collections.abc import Callable

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.features.design import Block
from lrgui.model.loss.objective import EPSILON, Evaluation, Objective
from lrgui.model.solvers.equations import Direction, NewtonEquations
from lrgui.model.solvers.newton import NewtonState, newton
from lrgui.model.solvers.step import LN2
from lrgui.model.training.conditioning import RobustEquations
from lrgui.model.training.optimum import Optimum, Outcome
from lrgui.model.training.separation import find_witness

_LEVEL_SLOPE = 1e-18  # this step would change the weights in their ninth digit
_SMALL_SLOPE = 2e-11  # and after an exact step this small, so would the one that follows it
_STILL_SCORE = 1e-3
_CERTAIN_SCORE = 750.0  # beyond it a probability is 0 or 1 in float64
_MOST_STEPS = 1_000  # a far point takes two steps for each digit of its distance
_STEPS_BETWEEN_WITNESSES = 10
_BLURRED_LOSS, _BLURRED_PROBABILITY = 1e-6, 1e-4


def level_direction(equations: NewtonEquations, current: Evaluation, last: Direction) -> Direction | None:
    """The last direction or the coming one, if it shows that further steps are too small to matter."""
    if last.slope <= _SMALL_SLOPE and not last.shortcut:
        return last
    coming = equations.direction(current)
    return coming if coming.slope <= _LEVEL_SLOPE else None


def find_optimum(
    equations: NewtonEquations, robust: Callable[[], RobustEquations], start: Evaluation, state: NewtonState
) -> Optimum:
    """On the solver's own numbers while they are well conditioned, and then in robust coordinates."""
    objective, current = equations.objective, start
    for _ in range(_MOST_STEPS):
        level = level_direction(equations, current, state.direction)
        if (level or equations.direction(current)).is_ill_conditioned or _splits_all(objective, current):
            break
        if level:
            if _has_arrived(objective, current, level):
                return Optimum(Outcome.FOUND, current.loss, current.weights)
            if objective.penalty.is_none:
                break
        current, state = newton(equations, current, state, None)
    if objective.penalty.l1 is not None:
        return Optimum(Outcome.IMPRECISE, current.loss, current.weights)
    return _robust_search(robust(), objective, current)


def _robust_search(equations: RobustEquations, solvers: Objective, start: Evaluation) -> Optimum:
    objective, state, outcome = equations.objective, NewtonState(), Outcome.IMPRECISE
    current, level_steps = equations.evaluate(equations.into @ start.weights), 0
    for _ in range(_MOST_STEPS if equations.is_in_range else 0):
        if (
            _splits_all(solvers, current)
            and find_witness(equations, current.weights, current.weights) is not None
        ):
            outcome = Outcome.SEPARABLE
            break
        candidate, state = newton(equations, current, state, None)
        direction, is_stuck = state.direction, state.t < EPSILON and not state.shrink
        if direction.slope <= _SMALL_SLOPE or is_stuck:
            if _has_arrived(objective, current, direction):
                current, outcome = candidate, Outcome.FOUND
                break
            is_stuck |= equations.is_gradient_rounding(current)
            is_due = is_stuck or level_steps % _STEPS_BETWEEN_WITNESSES == 0
            if is_due and solvers.penalty.is_none and _is_separable(equations, current, direction):
                outcome = Outcome.SEPARABLE
                break
            if is_stuck:
                break
            level_steps += 1
        current = candidate

    weights = equations.to_solver(current.weights)
    if outcome is not Outcome.FOUND:
        return Optimum(outcome, current.loss, weights)
    if _is_blurred(solvers, weights, objective, current):
        outcome = Outcome.IMPRECISE
    return Optimum(outcome, current.loss, weights, equations.flat if len(equations.flat) else None)


def _splits_all(objective: Objective, current: Evaluation) -> bool:
    """One point on its wrong side would cost ln 2 by itself."""
    least_count = 1.0 if objective.counts is None else objective.counts.min()
    return objective.penalty.is_none and current.loss * objective.n < LN2 * least_count


def _is_separable(equations: RobustEquations, current: Evaluation, direction: Direction) -> bool:
    guesses = [current.weights] if direction.d is None else [current.weights, -direction.d]
    return any(find_witness(equations, current.weights, guess) is not None for guess in guesses)


def _has_arrived(objective: Objective, current: Evaluation, direction: Direction) -> bool:
    """Whether the step changes no score, but those of points whose class is certain before and after it."""
    layout, d = objective.layout, direction.d
    if d is None:
        return False

    def is_still(block: Block) -> bool:
        changes = abs(layout.shaped(d).dot(block.columns))
        if changes.max() <= _STILL_SCORE:
            return True
        changes = np.atleast_2d(changes).max(axis=0)
        second, first = np.sort(layout.by_class(layout.shaped(current.weights) @ block.columns), axis=0)[-2:]
        return bool((changes <= np.maximum((first - second - _CERTAIN_SCORE) / 2, _STILL_SCORE)).all())

    return all(objective.design.map(is_still))


def _is_blurred(solvers: Objective, weights: Floats, robust: Objective, best: Evaluation) -> bool:
    """Whether the solver's own weights have too few digits to give the optimum's probabilities."""
    layout = solvers.layout
    for own, exact in zip(solvers.design.blocks, robust.design.blocks, strict=True):
        scores = layout.shaped(weights) @ own.columns, layout.shaped(best.weights) @ exact.columns
        if not abs(np.subtract(*map(layout.loss.probabilities, scores))).max() <= _BLURRED_PROBABILITY:
            return True
    return not abs(solvers.evaluate(weights).loss - best.loss) <= _BLURRED_LOSS
