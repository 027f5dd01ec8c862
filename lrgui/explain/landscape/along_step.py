"""The loss along one step, beside what a solver believes of it.

t is the share of the step: 0 is now and 1 is next. With the step s, the gradient g and the Hessian H,

    the tangent          loss + t g's                  which gradient descent trusts
    Newton's parabola    loss + t g's + t^2 s'Hs / 2

Solvers take an L1 penalty as it is, so both of these have its corners.
"""

from copy import copy
from typing import Any, NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.explain.landscape.sample import shared_sample
from lrgui.model.features.design import Block
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers import SOLVERS
from lrgui.model.solvers.step import StepError
from lrgui.model.training.loop import state_at, take_step
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording

_BEHIND, _AHEAD, _FARTHEST = -0.3, 2.6, 20.0  # in steps
_NODES = 81
_ROUNDING = 1e-13  # of the loss


class NextStep(NamedTuple):
    weights: Floats  # where it lands
    loss: float
    tried: list[Evaluation]  # what a line search evaluated on the way


class StepProfile(NamedTuple):
    """Heights are changes from the loss now."""

    loss_now: float
    t: Floats
    loss: Floats
    tangent: Floats
    parabola: Floats
    change: float  # at t = 1
    trials: Floats  # a row of t and height for each trial that the line search did not take
    sampled_rows: int | None  # how many gave the curve its shape, unless all did


def next_step(problem: Problem, run: Recording, iteration: int) -> NextStep | None:
    """The one that leaves this iteration, whether or not it is recorded. None if it cannot be taken."""
    settings, tried = run.settings_at(iteration), []
    if iteration < run.last and SOLVERS[settings.solver].default_rate:  # then there is no line search
        return NextStep(run.weights[iteration + 1], float(run.loss[iteration + 1]), [])
    with problem.computing():
        objective: Any = copy(problem.objective)
        current, state = state_at(objective, run, iteration)

        def evaluate_and_note(weights: Floats) -> Evaluation:
            tried.append(problem.objective.evaluate(weights))
            return tried[-1]

        objective.evaluate = evaluate_and_note
        try:
            following, _ = take_step(objective, current, state, settings)
        except StepError:
            return None
    return NextStep(following.weights, following.loss, [each for each in tried if each is not following])


def profile_of(problem: Problem, weights: Floats, step: NextStep) -> StepProfile | None:
    """None if the step is too small to change the loss by more than its rounding."""
    whole, sample, s = problem.objective, shared_sample(problem), step.weights - weights
    with problem.computing():
        now = whole.evaluate(weights)
        change, slope = step.loss - now.loss, float(now.gradient @ s)
        if not max(abs(change), abs(slope)) > _ROUNDING * now.loss:
            return None
        trials = _trials_in_line(now, s, step.tried)
        end = min(max(_AHEAD, 1.1 * trials[:, 0].max(initial=0)), _FARTHEST)
        t = np.union1d(np.linspace(_BEHIND * end / _AHEAD, end, _NODES), np.linspace(0, 1, 11))
        line, l1 = weights + np.outer(t, s), whole.penalty.l1
        corners = 0.0 if l1 is None else (abs(line) - abs(weights)) @ l1
        tangent = slope * t + corners
        # How far the loss bends away from the tangent. A sample's is scaled to be exact where the step lands.
        own = sample.evaluate(weights)
        losses = np.array([sample.evaluate(each).loss for each in line])
        bend = losses - own.loss - own.gradient @ s * t - corners
        if sample is not whole and (sampled := bend[t == 1]) > _ROUNDING * now.loss:
            bend *= (change - tangent[t == 1]) / sampled
        parabola = tangent + _curvature(whole, weights, s) * t**2 / 2
    rows = None if sample is whole else sample.rows
    return StepProfile(now.loss, t, tangent + bend, tangent, parabola, change, trials, rows)


def _trials_in_line(now: Evaluation, s: Floats, tried: list[Evaluation]) -> Floats:
    """Where Newton gives up its direction and shrinks the weights, its first trials lie on another line."""
    trials = []
    for each in tried:
        move = each.weights - now.weights
        t = move @ s / (s @ s)
        if np.linalg.norm(move - t * s) < 1e-6 * np.linalg.norm(move) and np.isfinite(each.loss):
            trials.append((t, each.loss - now.loss))
    return np.array(trials).reshape(-1, 2)


def _curvature(objective: Objective, weights: Floats, s: Floats) -> float:
    """s'Hs without H: for each point, the variance of its scores' changes under its own probabilities."""
    layout, counts, l2 = objective.layout, objective.counts, objective.penalty.l2

    def block_sum(block: Block) -> float:
        p = layout.loss.probabilities(layout.shaped(weights) @ block.columns)
        changes = layout.by_class(layout.shaped(s) @ block.columns)
        variances = (p * (changes - (p * changes).sum(axis=0)) ** 2).sum(axis=0)
        return float(variances.sum() if counts is None else variances @ counts[block.rows])

    return sum(objective.design.map(block_sum)) / objective.n + (0.0 if l2 is None else float(l2 @ s**2))
