"""The ways in which right programs differ: how they scale the features, order the weights and sum the cost.

Weights may have leading axes here, so that one call serves many runs.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.common.cancellation import report_progress
from lrgui.common.messages import Message
from lrgui.model.features.scaling import Scaling
from lrgui.model.training.problem import Problem


def _standardized(terms: Floats, counts: Floats, ddof: int = 0) -> tuple[Floats, Floats]:
    mean = terms @ counts / counts.sum()
    return mean, np.sqrt((terms - mean[:, None]) ** 2 @ counts / (counts.sum() - ddof))


_BY_SAMPLE = Message("features standardized with the sample deviation (n − 1)")
SCALINGS: dict[str, tuple[Callable[[Floats, Floats], tuple[Floats, Floats]], Message]] = {
    "raw": (lambda terms, _: (np.zeros(len(terms)), np.ones(len(terms))), Message("raw features")),
    "standardized": (_standardized, Message("standardized features")),
    "sample": (lambda terms, counts: _standardized(terms, counts, ddof=1), _BY_SAMPLE),
    "min-max": (lambda terms, _: (terms.min(1), np.ptp(terms, 1)), Message("features scaled from 0 to 1")),
}


class Effort:
    """Counts the work done, in about seconds, so that a search can end without depending on a clock."""

    spent = _reported = 0.0

    def add(self, seconds: float) -> None:
        self.spent += seconds
        if self.spent > self._reported + 0.01:
            self._reported = self.spent
            report_progress(self.spent / (self.spent + 1))


class Points:
    """Every k-th training point, as a program may hold them. `sign` is -1 where two classes are swapped."""

    def __init__(
        self, raw: Problem, scaling: str, sign: int, has_intercept: bool, effort: Effort, k: int = 1
    ):
        self.scaling, self.sign, self.has_intercept, self.effort = scaling, sign, has_intercept, effort
        self.layout, self.is_binary, self.is_term = raw.layout, raw.layout.is_binary, raw.layout.is_term()
        X = raw.transform.columns(raw.training.x)  # a column for each point
        counts = np.ones(len(raw.training)) if raw.training.counts is None else raw.training.counts
        center, scale = SCALINGS[scaling][0](X[:-1], counts)
        self.transform = raw.transform._replace(scaling=Scaling(center, np.where(scale > 0, scale, 1.0)))
        self.transform.scaling.apply_in_place(X[:-1])
        X[-1] = has_intercept  # without one, its weight has no effect and is never printed
        classes = (raw.training.y[::k] == np.array(raw.layout.classes)[:, None]).astype(np.float64)
        self.X, self.y = X[:, ::k].copy(), classes[int(sign > 0)] if self.is_binary else classes
        self.n, self.shares = float(counts.sum()), counts[::k] / counts[::k].sum()
        self.curvature = float((self.X**2).sum(axis=0) @ self.shares) / 4  # about the most that the loss has
        self._averager, self._seconds_each = (self.X * self.shares).T, 2e-10 * (10 + len(X))
        fewer = 1 + len(self.shares) // 3_000  # enough to rank guesses by
        self.sample = Points(raw, scaling, sign, has_intercept, effort, fewer) if fewer > 1 else self

    def scores(self, w: Floats, X: Floats | None = None) -> Floats:
        z: Floats = (w if self.is_binary else self.layout.shaped(w)) @ (self.X if X is None else X)
        self.effort.add(self._seconds_each * z.size + 5e-6)
        return z

    def probabilities(self, z: Floats) -> Floats:
        odds = -z if self.is_binary else np.minimum(z, 700.0)
        np.exp(odds, out=odds)  # in place: on many points, a new array takes longer than the arithmetic
        if self.is_binary:
            return np.reciprocal(np.add(odds, 1.0, out=odds), out=odds)
        return np.asarray(odds / odds.sum(axis=-2, keepdims=True))

    def mean(self, residuals: Floats) -> Floats:
        """Of the residuals times each term."""
        means: Floats = residuals @ self._averager
        return means if self.is_binary else means.reshape(*means.shape[:-2], -1)

    def hessian(self, w: Floats) -> Floats:
        p = self.probabilities(self.scores(w))
        self.effort.add(1e-4 + 2e-9 * w.size * p.shape[-1])
        weighted = (p[..., None, :] * self.X).reshape(*w.shape, -1)
        same_class = np.kron(np.eye(self.layout.row_count), np.ones((len(self.X), len(self.X))))
        own = same_class * np.tile(weighted @ self._averager, self.layout.row_count)
        return np.asarray(own - (weighted * self.shares) @ weighted.swapaxes(-1, -2))

    def loss(self, w: Floats, epsilon: float = 0.0) -> Floats:
        """The mean, without a penalty. Some programs add an `epsilon` to each probability."""
        p = self.probabilities(self.scores(w) * (2 * self.y - 1 if self.is_binary else 1))
        own = p if self.is_binary else (p * self.y).sum(axis=-2)
        return np.asarray(-np.log(own + (epsilon + 1e-300)) @ self.shares)

    def orders(self) -> list[Rows]:
        """For each way to print the weights: the place, in lrgui's order, of each printed one."""
        last = np.arange(self.layout.size).reshape(-1, self.layout.width)
        matrices = [np.roll(last, 1, axis=1), last] if self.has_intercept else [last[:, :-1]]
        if self.is_binary:
            return [matrix.ravel() for matrix in matrices]
        # A matrix may be printed by class or by term, and may come before the intercepts.
        apart = [np.append(last[:, :-1], last[:, -1])] * self.has_intercept
        return [each.ravel() for matrix in matrices for each in (matrix, matrix.T)] + apart


class Cost(NamedTuple):
    """How a printed cost comes from the mean loss."""

    factor: float  # 1 or n, and negative for a log-likelihood
    has_penalty: bool = True
    epsilon: float = 0.0

    def of(self, points: Points, w: Floats, l2: Floats | float) -> Floats:
        """With a last axis of one, like a row of weights."""
        penalty = self.has_penalty * (l2 / 2 * points.is_term * w * w).sum(axis=-1)
        return np.asarray(self.factor * (points.loss(w, self.epsilon) + penalty))[..., None]
