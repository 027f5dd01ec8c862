"""The search for the optimum: Newton's method, and a proof that it was reached.

A level loss proves nothing, since it also levels out while the weights grow forever, or while one far
point is pushed aside. But in both of those each step still changes some score by about 1. A step that changes
no score shows that the optimum exists and has been reached: its residuals solve the dual problem.
"""

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.features.design import Block
from lrgui.model.loss.objective import EPSILON, Evaluation, Objective
from lrgui.model.solvers.direction import Direction, NewtonState
from lrgui.model.solvers.fallback import RobustObjective, in_robust_coordinates
from lrgui.model.solvers.newton import newton, newton_direction, step_along
from lrgui.model.solvers.step import LN2
from lrgui.model.training.optimum import Optimum, SearchOutcome
from lrgui.model.training.separation import has_witness

_LEVEL_SLOPE = 1e-18  # this step would change the weights in their ninth digit
_SMALL_SLOPE = 2e-11  # after an exact step this small, the next one is level
_STILL_SCORE = 1e-3  # a score that changes by less counts as unchanged
_FAR_SCORE = 3.0  # a change this large can shrink a point's share of H by e^3
_CERTAIN_SCORE = 750.0  # beyond it a probability is 0 or 1 in float64
_GRADIENT_ROUNDINGS = 1e4  # large scores round more than the gradient's own sum does
_MOST_STEPS = 1_000  # a far point takes two steps for each digit of its distance
_STEPS_BETWEEN_WITNESSES = 10  # a search for a separating boundary costs several steps
_LOSS_ERROR, _PROBABILITY_ERROR = 1e-6, 1e-4  # the most that rounding the solver's weights may cause


def vanishing_direction(objective: Objective, current: Evaluation, state: NewtonState) -> Direction | None:
    """The last direction or the coming one, if it shows that further steps are too small to matter."""
    last = state.direction
    if last.slope <= _SMALL_SLOPE and not last.shortcut:
        return last
    # A level step needs a gradient this small, so an ordinary run gets past here only at its end.
    gradient = objective.penalty.subgradient(current.weights, current.gradient)
    unitless = objective.layout.shaped(gradient) / objective.design.sizes
    if np.vdot(unitless, unitless) > _LEVEL_SLOPE:
        return None
    coming = newton_direction(objective, current, state)
    return coming if coming.slope <= _LEVEL_SLOPE else None


def find_optimum(objective: Objective, current: Evaluation, state: NewtonState) -> Optimum:
    """Searches on the solver's own numbers while they are well conditioned, then in robust coordinates."""
    for _ in range(_MOST_STEPS):
        if _gets_all_right(objective, current):
            break
        if vanishing := vanishing_direction(objective, current, state):
            if _is_stale(objective, current, vanishing):  # then only the exact H proves anything
                vanishing = newton_direction(objective, current)
            if vanishing.is_ill_conditioned:
                break
            if _changes_no_score(objective, current, vanishing) or _is_lasso_optimum(objective, current):
                return Optimum(SearchOutcome.FOUND, current.loss, current.weights)
            if objective.penalty.is_none:
                break
        candidate, state = newton(objective, current, state, None)
        if state.direction.is_ill_conditioned:
            break
        current = candidate
    if objective.penalty.l1 is not None:  # L1 does not carry over to other coordinates
        return Optimum(SearchOutcome.IMPRECISE, current.loss, current.weights)

    in_robust = in_robust_coordinates(objective)
    outcome, end = _robust_search(in_robust, objective, current)
    weights = in_robust.to_solver(end.weights)
    if outcome is not SearchOutcome.FOUND:
        return Optimum(outcome, end.loss, weights)
    if _lacks_digits(objective, weights, in_robust.objective, end):
        outcome = SearchOutcome.IMPRECISE
    return Optimum(outcome, end.loss, weights, in_robust.flat if len(in_robust.flat) else None)


def _robust_search(
    robust: RobustObjective, original: Objective, start: Evaluation
) -> tuple[SearchOutcome, Evaluation]:
    """How the search ends, and where, in robust coordinates."""
    current, level_steps = robust.evaluate(robust.into @ start.weights), 0

    def is_separable(*guesses: Floats | None) -> bool:
        return original.penalty.is_none and any(
            has_witness(robust, current.weights, guess) for guess in guesses if guess is not None
        )

    for _ in range(_MOST_STEPS if robust.is_in_range else 0):
        if _gets_all_right(original, current) and is_separable(current.weights):
            return SearchOutcome.SEPARABLE, current
        direction = robust.direction(current)
        candidate, t, shrink = step_along(robust, current, direction.d, direction.slope)
        is_stuck = t < EPSILON and not shrink
        if direction.slope <= _SMALL_SLOPE or is_stuck:
            if _changes_no_score(robust.objective, current, direction):
                # Saturated points have zero gradient, so a small gradient alone does not prove convergence.
                outcome = SearchOutcome.SEPARABLE if is_separable(current.weights) else SearchOutcome.FOUND
                return outcome, candidate
            is_stuck |= robust.is_gradient_rounding(current)
            is_due = is_stuck or level_steps % _STEPS_BETWEEN_WITNESSES == 0
            if is_due and is_separable(current.weights, None if direction.d is None else -direction.d):
                return SearchOutcome.SEPARABLE, current
            if is_stuck:
                break
            level_steps += 1
        current = candidate
    return SearchOutcome.IMPRECISE, current


def _is_stale(objective: Objective, current: Evaluation, direction: Direction) -> bool:
    """Whether the scores have moved far since an estimate of H was summed. A stale H can hide separation."""
    shortcut = direction.shortcut
    if shortcut is None or shortcut.summed_at is current.weights:
        return False
    return objective.largest_score_change(current.weights - shortcut.summed_at) > _FAR_SCORE


def _gets_all_right(objective: Objective, current: Evaluation) -> bool:
    """Whether a loss with no penalty is below ln 2, which one point on its wrong side would cost alone."""
    least_count = 1.0 if objective.counts is None else float(objective.counts.min())
    return objective.penalty.is_none and current.loss * objective.n < LN2 * least_count


def _is_lasso_optimum(objective: Objective, current: Evaluation) -> bool:
    """Whether L1 balances the gradient. Where many weights do so, rounding keeps the steps moving."""
    weights, _, g = current
    if objective.penalty.l1 is None:
        return False
    excess = abs(objective.penalty.subgradient(weights, g))
    return bool((excess <= _GRADIENT_ROUNDINGS * objective.gradient_rounding(weights)).all())


def _changes_no_score(objective: Objective, current: Evaluation, direction: Direction) -> bool:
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


def _lacks_digits(original: Objective, weights: Floats, robust: Objective, best: Evaluation) -> bool:
    """Whether the solver's own weights have too few digits to give the optimum's probabilities."""
    layout = original.layout
    for own, exact in zip(original.design.blocks, robust.design.blocks, strict=True):
        scores = layout.shaped(weights) @ own.columns, layout.shaped(best.weights) @ exact.columns
        if not abs(np.subtract(*map(layout.loss.probabilities, scores))).max() <= _PROBABILITY_ERROR:
            return True
    return not abs(original.evaluate(weights).loss - best.loss) <= _LOSS_ERROR
