"""Means over all points, which are what the steps of a guess are made of.

A search takes thousands of steps, too many to visit a million points for each. But the steps are much alike:
on a sample, the values that one needs are nearly a linear combination of those that earlier ones needed. The
same combination of their exact means then gives its mean. (This is a reduced basis method.)
"""

from collections.abc import Callable

import numpy as np

from lrgui.common.arrays import Floats, Labels
from lrgui.model.features.design import Block
from lrgui.model.loss.objective import Objective

Values = Callable[[Floats, Labels], Floats]  # from the scores z and the labels y, an array shaped like z

MANY_POINTS = 30_000
_SAMPLE_ROWS = 2_000
_MOST_REMEMBERED = 100  # far fewer than the sample's rows, so that a fit to those holds for all points
_UNEXPLAINED = 1e-7  # the most of the values that may be left to the sample alone


class Means:
    def __init__(self, objective: Objective) -> None:
        self._objective = objective

    def of(self, values: Values, weights: Floats) -> Floats:
        """The mean of `values` times each term. The last term, the intercept's, is 1."""
        objective = self._objective
        shaped = objective.layout.shaped(weights)

        def total(block: Block) -> Floats:
            each = values(shaped.dot(block.columns), objective.y[block.rows])
            counted = each if objective.counts is None else each * objective.counts[block.rows]
            return np.asarray(counted.dot(block.columns.T))

        return np.ravel(sum(objective.design.map(total)) / objective.n)


class EstimatedMeans(Means):
    """The same to about eight digits. It visits all points only for values unlike any that it remembers."""

    def __init__(self, objective: Objective) -> None:
        super().__init__(objective)
        # Far points, and those of a rare level or class, are drawn more often and count for less.
        boosts = np.concatenate(objective.design.map(_squared_distances))
        counts = 1.0 if objective.counts is None else objective.counts
        boosts /= np.bincount(objective.y, counts * boosts)[objective.y]  # each class is drawn as often
        chances = counts * boosts / np.sum(counts * boosts)
        rows = np.random.default_rng(0).choice(len(chances), _SAMPLE_ROWS, p=chances)
        self._X = np.hstack([block.columns for block in objective.design.take(rows).blocks])
        self._y = objective.y[rows]
        self._shares = 1 / boosts[rows] / np.sum(1 / boosts[rows])
        self._basis = np.empty((0, _SAMPLE_ROWS))  # orthonormal rows of values on the sample
        self._corrections = np.empty((0, len(self._X)))  # for each: its exact means less the sample's

    def of(self, values: Values, weights: Floats) -> Floats:
        sampled = np.atleast_2d(values(self._objective.layout.shaped(weights) @ self._X, self._y))
        parts = sampled @ self._basis.T
        rest, allowed = sampled - parts @ self._basis, _UNEXPLAINED * np.linalg.norm(sampled)
        estimate = (sampled * self._shares) @ self._X.T + parts @ self._corrections
        if not np.linalg.norm(rest) > allowed:  # also if a guess has overflowed
            return np.ravel(estimate)
        exact = super().of(values, weights)
        self._remember(rest, exact.reshape(estimate.shape) - estimate, allowed / 10)
        return exact

    def _remember(self, rest: Floats, correction: Floats, least: float) -> None:
        """`rest` is what the basis lacked of some values, and `correction` is what their estimate lacked."""
        if len(self._basis) >= _MOST_REMEMBERED:  # the search has moved on to other guesses
            self._basis, self._corrections = self._basis[:0], self._corrections[:0]
            return
        parts = rest @ self._basis.T  # what rounding has left of the first subtraction
        U, sizes, rows = np.linalg.svd(rest - parts @ self._basis, full_matrices=False)
        corrections = U.T @ (correction - parts @ self._corrections) / sizes[:, None]
        self._basis = np.vstack([self._basis, rows[sizes > least]])
        self._corrections = np.vstack([self._corrections, corrections[sizes > least]])


def _squared_distances(block: Block) -> Floats:
    """Of each point from the block's center, in standard deviations, plus 1."""
    offsets, variances = block.columns - block.columns.mean(axis=1, keepdims=True), block.columns.var(axis=1)
    return np.asarray(1 + (1 / np.where(variances, variances, 1)) @ offsets**2)
