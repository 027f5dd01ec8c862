"""Solvers that follow the gradient g."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.step import NoState, Options

BETA = 0.9  # how much of the earlier gradients is kept
BETA_SQUARES = 0.999
EPSILON = 1e-8


def gradient_descent(
    objective: Objective, current: Evaluation, state: NoState, options: Options
) -> tuple[Evaluation, NoState]:
    rate = options.learning_rate
    weights = current.weights - rate * current.gradient
    return objective.evaluate(objective.penalty.soft_threshold(weights, rate)), state


class BatchState(NamedTuple):
    epoch: int = 0
    used: int = 0  # how many points of this epoch have been in a batch
    batch: Rows | None = None
    g: Floats | None = None  # the batch's gradient


def mini_batch_descent(
    objective: Objective, current: Evaluation, state: BatchState, options: Options
) -> tuple[Evaluation, BatchState]:
    rate = options.learning_rate
    epoch, used, batch = next_batch(objective.rows, state.epoch, state.used, options)
    g = objective.of_rows(batch).evaluate(current.weights).gradient
    weights = current.weights - rate * g
    return objective.evaluate(objective.penalty.soft_threshold(weights, rate)), BatchState(
        epoch, used, batch, g
    )


def next_batch(rows: int, epoch: int, used: int, options: Options) -> tuple[int, int, Rows]:
    """`epoch` and `used` after the next batch, and that batch. Each epoch takes the points in a new order."""
    if used == rows:
        epoch, used = epoch + 1, 0
    batch = _shuffled(rows, options.seed, epoch)[used : used + options.batch_size]
    return epoch, used + len(batch), batch


@lru_cache(maxsize=2)
def _shuffled(rows: int, seed: int, epoch: int) -> Rows:
    return np.random.default_rng([seed, epoch]).permutation(rows)


class MomentumState(NamedTuple):
    v: Floats | float = 0.0


def momentum(
    objective: Objective, current: Evaluation, state: MomentumState, options: Options
) -> tuple[Evaluation, MomentumState]:
    v = BETA * state.v + current.gradient
    return objective.evaluate(current.weights - options.learning_rate * v), MomentumState(v)


class AdamState(NamedTuple):
    k: int = 0  # steps taken
    m: Floats | float = 0.0
    v: Floats | float = 0.0
    m_hat: Floats | None = None
    v_hat: Floats | None = None


def adam(
    objective: Objective, current: Evaluation, state: AdamState, options: Options
) -> tuple[Evaluation, AdamState]:
    """Kingma and Ba, 2015, algorithm 1."""
    g, k = current.gradient, state.k + 1
    m = BETA * state.m + (1 - BETA) * g
    v = BETA_SQUARES * state.v + (1 - BETA_SQUARES) * g**2
    m_hat, v_hat = m / (1 - BETA**k), v / (1 - BETA_SQUARES**k)
    weights = current.weights - options.learning_rate * m_hat / (np.sqrt(v_hat) + EPSILON)
    return objective.evaluate(weights), AdamState(k, m, v, m_hat, v_hat)
