"""The loss for two classes.

A point's score z is its log-odds of class 1, so p = sigmoid(z), and y is 0 or 1.
X has a column for each point.

    each point's loss   log(1 + exp(z)) - y z,  which is -log of its own class's probability
    its derivative      p - y,                  the residual
    the Hessian         X diag(p (1 - p)) X'
"""

import numpy as np

from lrgui.common.arrays import Floats, Labels
from lrgui.model.loss.products import gram, sum_of_logs


def sigmoid(z: Floats) -> Floats:
    with np.errstate(over="ignore"):  # an overflow rightly gives 0
        p: Floats = 1.0 / (1.0 + np.exp(-z))
    return p


def logit(p: float) -> float:
    return float(np.log(p / (1 - p)))


def probabilities(z: Floats) -> Floats:
    """A row for each class."""
    return np.array([sigmoid(-z), sigmoid(z)])


def targets(y: Labels, classes: int) -> Floats:
    """The labels as `losses_and_residuals` takes them: +1 for class 0 and -1 for class 1."""
    return 1.0 - 2.0 * y


def losses_and_residuals(z: Floats, signs: Floats) -> tuple[Floats, Floats]:
    """Both come from the odds of the wrong class, which keeps their digits where p is nearly y."""
    log_odds = signs * z
    odds = np.exp(np.minimum(log_odds, 700.0))  # exp overflows soon after
    losses = np.log1p(odds)
    np.maximum(losses, log_odds, out=losses)  # out there, the loss is the log-odds
    residuals = signs * odds
    residuals /= 1.0 + odds
    return losses, residuals


def total_loss_and_residuals(z: Floats, signs: Floats) -> tuple[float, Floats] | None:
    """The same with the losses summed, in half the time. None where that would cost digits."""
    odds = np.exp(signs * z)
    divisors = 1.0 + odds
    total = sum_of_logs(divisors)
    odds *= signs
    odds /= divisors
    return None if total is None else (total, odds)


def hessian_root(X: Floats, z: Floats) -> Floats:
    """B such that the Hessian is B B'."""
    e = np.exp(-0.5 * abs(z))
    root: Floats = X * (e / (1.0 + e * e))  # that factor is sqrt(p (1 - p))
    return root


def hessian(X: Floats, z: Floats) -> Floats:
    return gram(hessian_root(X, z))
