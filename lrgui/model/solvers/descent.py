"""Gradient descent, on all points or on a batch of them."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lrgui.common.arrays import Rows
from lrgui.common.messages import Message
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.notation import Math, Rule
from lrgui.model.solvers.step import NoState, Options, TakenStep, Working


def gradient_descent(
    objective: Objective, current: Evaluation, state: NoState, options: Options
) -> tuple[Evaluation, NoState]:
    rate = options.learning_rate
    weights = current.weights - rate * current.gradient
    weights = objective.penalty.soft_threshold(weights, rate)  # for L1
    return objective.evaluate(weights), state


def descent_working(step: TakenStep[Any]) -> Working:
    move = step.rate * step.g
    if not step.l1:
        yield Rule("w′ = w − η g")
        yield from step.update(("g", step.g), ("η g", move))
        return
    yield Rule("w′ = soft(w − η g, [η λ_1;n])")
    yield from step.update(("g", step.g), ("η g", move), ("w − η g", step.weights - move))
    yield Message("The soft threshold moves every weight but b this far toward 0, and stops at 0:")
    yield Math("η λ_1 / n = # · # = #", step.rate, step.l1, step.rate * step.l1)


class BatchState(NamedTuple):
    epoch: int = 0
    used: int = 0  # how many points of this epoch have been in a batch
    batch: Rows | None = None


def mini_batch_descent(
    objective: Objective, current: Evaluation, state: BatchState, options: Options
) -> tuple[Evaluation, BatchState]:
    rate = options.learning_rate
    epoch, used, batch = next_batch(objective.rows, state.epoch, state.used, options)
    g = objective.of_rows(batch).evaluate(current.weights).gradient
    weights = current.weights - rate * g
    weights = objective.penalty.soft_threshold(weights, rate)  # for L1
    return objective.evaluate(weights), BatchState(epoch, used, batch)


def next_batch(rows: int, epoch: int, used: int, options: Options) -> tuple[int, int, Rows]:
    """`epoch` and `used` after the next batch, and that batch. Each epoch takes the points in a new order."""
    if used == rows:
        epoch, used = epoch + 1, 0
    batch = _shuffled(rows, options.seed, epoch)[used : used + options.batch_size]
    return epoch, used + len(batch), batch


@lru_cache(maxsize=2)
def _shuffled(rows: int, seed: int, epoch: int) -> Rows:
    return np.random.default_rng([seed, epoch]).permutation(rows)
