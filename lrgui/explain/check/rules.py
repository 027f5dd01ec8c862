"""The steps that a hand-written loop may take: the right ones, and the known slips.

Each is a function from the weights w to their change. They share no code with lrgui's solvers, since they
must step many runs at once, each at a rate of its own.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.common.messages import Message
from lrgui.explain.check.conventions import Points
from lrgui.model.loss.binary import sigmoid


@dataclass
class Loop:
    """What a step may read."""

    points: Points
    order: Rows
    start: Floats
    rate: Floats | float
    l2: Floats | None  # for each weight, on the mean loss
    count: int = 0  # of the steps so far

    def penalized(self, w: Floats, g: Floats) -> Floats:
        return g if self.l2 is None else g + self.l2 * w


def descent(loop: Loop, w: Floats) -> Floats:
    points = loop.points
    return -loop.rate * loop.penalized(w, points.mean(points.probabilities(points.scores(w)) - points.y))


def point_by_point(loop: Loop, w: Floats) -> Floats:
    X, y = loop.points.X, loop.points.y
    one = slice(place := loop.count % X.shape[1], place + 1)
    residual = loop.points.probabilities(loop.points.scores(w, X[:, one])) - y[..., one]
    return -loop.rate * loop.penalized(w, (residual * X[:, place]).reshape(w.shape))


def newton(loop: Loop, w: Floats) -> Floats:
    H = loop.points.hessian(w) + (0 if loop.l2 is None else loop.l2[..., None] * np.eye(w.shape[-1]))
    # A diagonal of ones keeps the digits. Softmax's H is singular, and scaling would change its solution.
    scale = (H.diagonal(0, -2, -1) + 1e-300) ** -0.5 if loop.points.is_binary else np.ones_like(w)
    scaled = np.nan_to_num(H * scale[..., None] * scale[..., None, :])
    inverse = np.linalg.pinv(np.where(abs(scaled) < 1e30, scaled, 0), 1e-13, hermitian=True)
    return np.asarray(scale * np.vecdot(inverse, (scale * descent(loop, w))[..., None, :]))


def normalized_newton(loop: Loop, w: Floats) -> Floats:
    change = newton(loop, w)
    return np.asarray(change / abs(change[..., loop.order].max(axis=-1, keepdims=True)))


def intercept_penalized(loop: Loop, w: Floats) -> Floats:
    return descent(loop if loop.l2 is None else replace(loop, l2=loop.l2[..., :1]), w)


def in_turn(loop: Loop, w: Floats, groups: Floats) -> Floats:
    """Each row of `groups` marks weights that move before the next ones' gradient is computed."""
    change = np.zeros_like(w)
    for group in groups:
        change = change + group * descent(loop, w + change)
    return change


def intercept_apart(loop: Loop, w: Floats) -> Floats:
    is_first = loop.points.is_term == loop.points.is_term[loop.order[0]]
    return in_turn(loop, w, np.array([is_first, ~is_first]))


class Rule(NamedTuple):
    step: Callable[[Loop, Floats], Floats]
    cause: str | None = None  # None: the step is right
    solver: str = "gd"
    has_rate: bool = True
    needs_two_classes: bool = False

    @property
    def is_newton(self) -> bool:
        return self.solver.startswith("newton")


def _with_residuals(cause: str, residuals: Callable[[Floats, Floats, Floats], Floats]) -> Rule:
    """Descent with another function than p - y of the scores z, the labels y and the points' shares s."""

    def step(loop: Loop, w: Floats) -> Floats:
        points = loop.points
        g = points.mean(residuals(points.scores(w), points.y, points.shares))
        return -loop.rate * loop.penalized(w, g)

    return Rule(step, cause, needs_two_classes=True)


RIGHT = (
    Rule(descent),
    Rule(newton, solver="newton-plain", has_rate=False),
    Rule(normalized_newton, solver="newton-normalized", has_rate=False),
    Rule(point_by_point, solver="sgd"),
    Rule(newton, solver="newton-plain"),
)
SLIPS = (
    Rule(lambda loop, w: np.trunc(w + descent(loop, w)) - w, "integer-weights"),
    Rule(lambda loop, w: -descent(loop, w), "wrong-sign"),
    Rule(lambda loop, w: descent(loop, loop.start) + 0 * w, "stale-gradient"),
    Rule(lambda loop, w: descent(loop, w) * loop.points.is_term, "intercept-not-updated"),
    Rule(intercept_penalized, "intercept-penalized"),
    _with_residuals("no-sigmoid", lambda z, y, s: z - y),
    _with_residuals("signed-labels", lambda z, y, s: sigmoid(z) - (2 * y - 1)),
    _with_residuals("mirrored-sigmoid", lambda z, y, s: sigmoid(-z) - y),
    _with_residuals("squared-error", lambda z, y, s: (sigmoid(z) - y) * sigmoid(z) * sigmoid(-z)),
    _with_residuals("broadcast", lambda z, y, s: sigmoid(z) - y @ s),
    _with_residuals("broadcast", lambda z, y, s: (sigmoid(z) @ s)[..., None] - y),
    Rule(lambda loop, w: in_turn(loop, w, np.eye(w.shape[-1])[loop.order]), "not-simultaneous"),
    Rule(intercept_apart, "not-simultaneous"),
    Rule(lambda loop, w: -newton(loop, w), "wrong-sign", "newton-plain", has_rate=False),
    Rule(lambda loop, w: newton(loop, w) / loop.points.n, "mean-and-sum", "newton-plain", has_rate=False),
)
ADVICE = {
    "integer-weights": Message("The weights are cut to whole numbers. Start from floats, as in np.zeros(n)."),
    "wrong-sign": Message("Each step goes uphill. With the gradient of p − y, subtract; with y − p, add."),
    "stale-gradient": Message(
        "Every step is the same: the gradient is never recomputed. Move it, and p, inside the loop."
    ),
    "intercept-not-updated": Message("The intercept is never updated. Step it too, by the mean of p − y."),
    "intercept-penalized": Message("The penalty also shrinks the intercept. Leave the intercept out of it."),
    "no-sigmoid": Message("The sigmoid is missing: the gradient uses z − y. Use p = 1 / (1 + exp(−z))."),
    "signed-labels": Message("The labels are −1 and +1, but p − y needs 0 and 1. Use (y + 1) / 2."),
    "mirrored-sigmoid": Message("The sigmoid has exp(z) where it needs exp(−z). Use p = 1 / (1 + exp(−z))."),
    "broadcast": Message(
        "p − y is an n × n table, as one is a column and the other a row. Give them one shape, with ravel()."
    ),
    "squared-error": Message("The gradient is that of the squared error. Leave out the factor p (1 − p)."),
    "not-simultaneous": Message(
        "Some weights move before the others' gradient is computed. Compute the whole gradient first."
    ),
    "mean-and-sum": Message("The gradient is a mean but the Hessian is a sum. Divide both by n, or neither."),
    "default-penalty": Message(
        "These are the weights under scikit-learn's default penalty, C = 1. "
        "For the plain fit, use LogisticRegression(C=np.inf). "
        "To get yours here, set L2 to 1 and, if your features are raw, turn Standardize off."
    ),
}
