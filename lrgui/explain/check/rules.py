"""The steps that a hand-written loop may take: the right ones, and the known slips.

Each is a function from the weights w to the next ones. To add a slip, write one and give it a row in SLIPS.
"""

from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.explain.check.conventions import Convention
from lrgui.explain.check.means import Values
from lrgui.model.loss.binary import sigmoid
from lrgui.model.loss.objective import Evaluation
from lrgui.model.loss.penalty import NO_PENALTY, Penalty
from lrgui.model.solvers import SOLVERS
from lrgui.model.solvers.equations import Direction, NewtonEquations
from lrgui.model.solvers.step import StepError
from lrgui.model.training.conditioning import RobustEquations


class Loop:
    """What a step may read. It also stands in for the objective and the options of lrgui's own descent."""

    penalty = NO_PENALTY  # that is, no L1

    def __init__(self, convention: Convention, start: Floats, learning_rate: float, l2: float) -> None:
        self.surface, self.order, self.start = convention.surface, convention.order, start
        self.learning_rate, self.n = learning_rate, self.surface.objective.n
        self.is_term, self.l2 = self.surface.is_term, l2 / self.n
        self.mean = self.surface.means.of

    def gradient(self, w: Floats) -> Floats:
        g = self.surface.gradient(w)
        return g + self.l2 * self.is_term * w if self.l2 else g

    def evaluate(self, w: Floats) -> Evaluation:
        """A solver calls this only to return its new weights, so nothing is computed."""
        return Evaluation(w, np.nan, w)

    def descend(self, w: Floats, g: Floats) -> Floats:
        stand_in: Any = self
        return SOLVERS["gd"].step(stand_in, Evaluation(w, np.nan, g), None, stand_in)[0].weights

    def descend_on(self, w: Floats, residuals: Values) -> Floats:
        """With `residuals(z, y)` in the place of p - y."""
        return self.descend(w, self.mean(residuals, w) + self.l2 * self.is_term * w)

    def newton_step(self, w: Floats, solver: str = "newton-plain") -> Floats:
        """The change in the weights that one of lrgui's Newton solvers makes."""
        surface, l2 = self.surface, self.l2 * self.is_term
        objective: Any = copy(surface.objective)
        objective.penalty, objective.evaluate = Penalty(l2 if l2.any() else None), self.evaluate
        objective.hessian = lambda weights: surface.hessian(weights) + np.diag(l2)

        def robust(weights: Floats) -> Direction:
            equations = RobustEquations(objective, surface.transform, surface.raw.training.x)
            return equations.solver_direction(weights)

        equations: Any = NewtonEquations(objective, robust, is_raw=True)
        current = Evaluation(w, np.nan, self.gradient(w))
        try:
            return SOLVERS[solver].step(equations, current, None, equations)[0].weights - w
        except (StepError, np.linalg.LinAlgError):
            return np.full_like(w, np.nan)


def descent(loop: Loop, w: Floats) -> Floats:
    return loop.descend(w, loop.gradient(w))


def newton(loop: Loop, w: Floats) -> Floats:
    return w + loop.learning_rate * loop.newton_step(w)


def normalized_newton(loop: Loop, w: Floats) -> Floats:
    return w + loop.newton_step(w, "newton-normalized")


def wrong_sign(loop: Loop, w: Floats) -> Floats:
    return loop.descend(w, -loop.gradient(w))


def no_sigmoid(loop: Loop, w: Floats) -> Floats:
    return loop.descend_on(w, lambda z, y: z - y)


def mirrored_sigmoid(loop: Loop, w: Floats) -> Floats:
    return loop.descend_on(w, lambda z, y: sigmoid(-z) - y)


def intercept_not_updated(loop: Loop, w: Floats) -> Floats:
    return loop.descend(w, loop.gradient(w) * loop.is_term)


def intercept_penalized(loop: Loop, w: Floats) -> Floats:
    return loop.descend(w, loop.gradient(w) + loop.l2 * (1 - loop.is_term) * w)


def stale_gradient(loop: Loop, w: Floats) -> Floats:
    return loop.descend(w, loop.gradient(loop.start))


def one_at_a_time(loop: Loop, w: Floats) -> Floats:
    for place in loop.order:
        w = np.where(np.arange(len(w)) == place, descent(loop, w), w)
    return w


def intercept_apart(loop: Loop, w: Floats) -> Floats:
    is_first = loop.is_term == loop.is_term[loop.order[0]]
    w = np.where(is_first, descent(loop, w), w)
    return np.where(is_first, w, descent(loop, w))


def integer_weights(loop: Loop, w: Floats) -> Floats:
    return np.trunc(descent(loop, w))


def signed_labels(loop: Loop, w: Floats) -> Floats:
    return loop.descend_on(w, lambda z, y: sigmoid(z) - (2 * y - 1))


def labels_averaged(loop: Loop, w: Floats) -> Floats:
    mean_label = loop.mean(lambda z, y: y.astype(np.float64), w)[-1]
    return loop.descend_on(w, lambda z, y: sigmoid(z) - mean_label)


def probabilities_averaged(loop: Loop, w: Floats) -> Floats:
    mean_probability = loop.mean(lambda z, y: sigmoid(z), w)[-1]
    return loop.descend_on(w, lambda z, y: mean_probability - y)


def squared_error(loop: Loop, w: Floats) -> Floats:
    return loop.descend_on(w, lambda z, y: (sigmoid(z) - y) * sigmoid(z) * sigmoid(-z))


def newton_wrong_sign(loop: Loop, w: Floats) -> Floats:
    return w - loop.newton_step(w)


def newton_mean_and_sum(loop: Loop, w: Floats) -> Floats:
    return w + loop.newton_step(w) / loop.n


class Rule(NamedTuple):
    step: Callable[[Loop, Floats], Floats]
    cause: str | None = None  # None: the step is right
    solver: str = "gd"
    rates: tuple[float, float] = (0.0, np.inf)  # the lowest and the highest that it may have
    needs_two_classes: bool = False


_FULL_STEP = (1.0, 1.0)

RIGHT = (
    Rule(newton, solver="newton-plain", rates=_FULL_STEP),
    Rule(descent),
    Rule(normalized_newton, solver="newton-normalized", rates=_FULL_STEP),
    Rule(newton, solver="newton-plain", rates=(0.1, 1.0)),
)
SLIPS = (
    Rule(integer_weights, "integer-weights"),
    Rule(wrong_sign, "wrong-sign"),
    Rule(stale_gradient, "stale-gradient"),
    Rule(intercept_not_updated, "intercept-not-updated"),
    Rule(intercept_penalized, "intercept-penalized"),
    Rule(no_sigmoid, "no-sigmoid", needs_two_classes=True),
    Rule(signed_labels, "signed-labels", needs_two_classes=True),
    Rule(mirrored_sigmoid, "mirrored-sigmoid", needs_two_classes=True),
    Rule(labels_averaged, "broadcast", needs_two_classes=True),
    Rule(probabilities_averaged, "broadcast", needs_two_classes=True),
    Rule(squared_error, "squared-error", needs_two_classes=True),
    Rule(one_at_a_time, "not-simultaneous"),
    Rule(intercept_apart, "not-simultaneous"),
    Rule(newton_wrong_sign, "wrong-sign", "newton-plain", _FULL_STEP),
    Rule(newton_mean_and_sum, "mean-and-sum", "newton-plain", _FULL_STEP),
)
ADVICE = {
    "integer-weights": Message(
        "The weights are cut to whole numbers. Start from floats, such as np.zeros(n)."
    ),
    "wrong-sign": Message("Each step goes uphill. With the gradient of p − y, subtract; with y − p, add."),
    "stale-gradient": Message(
        "Every step is the same: the gradient is never recomputed. Move it, and p, inside the loop."
    ),
    "intercept-not-updated": Message(
        "The intercept is never updated. Give it a step too, by the mean of p − y."
    ),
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
