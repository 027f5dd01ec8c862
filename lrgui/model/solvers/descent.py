"""Solvers that follow the gradient g."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from lrgui.common.arrays import Rows
from lrgui.model.loss.objective import Objective, Point
from lrgui.model.solvers.step import Notes, Step

if TYPE_CHECKING:
    from lrgui.model.training.settings import Settings

BETA = 0.9  # how much of the earlier gradients is kept
BETA_SQUARES = 0.999
EPSILON = 1e-8


def gradient_descent(objective: Objective, here: Point, memory: Notes, settings: "Settings") -> Step:
    rate = settings.learning_rate
    return objective.at(objective.toward_zero(here.weights - rate * here.gradient, rate)), {}


def mini_batch_descent(objective: Objective, here: Point, memory: Notes, settings: "Settings") -> Step:
    batch, place = next_batch(objective.rows, memory, settings)
    g = objective.of_rows(batch).at(here.weights).gradient
    rate = settings.learning_rate
    there = objective.at(objective.toward_zero(here.weights - rate * g, rate))
    return there, {**place, "batch": batch, "g": g}


def momentum(objective: Objective, here: Point, memory: Notes, settings: "Settings") -> Step:
    v = BETA * memory.get("v", 0.0) + here.gradient
    return objective.at(here.weights - settings.learning_rate * v), {"v": v}


def adam(objective: Objective, here: Point, memory: Notes, settings: "Settings") -> Step:
    """Kingma and Ba, 2015, algorithm 1."""
    g, k = here.gradient, int(memory.get("k", 0)) + 1
    m = BETA * memory.get("m", 0.0) + (1 - BETA) * g
    v = BETA_SQUARES * memory.get("v", 0.0) + (1 - BETA_SQUARES) * g**2
    m_hat, v_hat = m / (1 - BETA**k), v / (1 - BETA_SQUARES**k)
    there = objective.at(here.weights - settings.learning_rate * m_hat / (np.sqrt(v_hat) + EPSILON))
    return there, {"k": k, "m": m, "v": v, "m_hat": m_hat, "v_hat": v_hat}


def next_batch(rows: int, place: Notes, settings: "Settings") -> tuple[Rows, Notes]:
    """The next rows of this epoch's shuffle, and the place in it after them."""
    epoch, used = int(place.get("epoch", 0)), int(place.get("used", 0))
    if used == rows:
        epoch, used = epoch + 1, 0
    batch = _shuffled(rows, settings.seed, epoch)[used : used + settings.batch_size]
    return batch, {"epoch": epoch, "used": used + len(batch)}


@lru_cache(maxsize=2)
def _shuffled(rows: int, seed: int, epoch: int) -> Rows:
    return np.random.default_rng([seed, epoch]).permutation(rows)
