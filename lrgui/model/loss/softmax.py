"""The loss for three or more classes.

z has a row of scores for each class and a column for each point, and p = softmax(z). Y is 1 in the row of a
point's own class and 0 in the others. X has a column for each point.

    each point's loss   logsumexp(z) - z[own class],  which is -log of its own class's probability
    its derivatives     p - Y,                        the residuals
    the Hessian         for the classes k and l, the block X diag(p_k ([k = l] - p_l)) X'
"""

import numpy as np

from lrgui.common.arrays import Floats, Labels
from lrgui.model.loss.products import gram, sum_of_logs


def probabilities(z: Floats) -> Floats:
    e = np.exp(z - z.max(axis=0))  # never overflows
    p: Floats = e / e.sum(axis=0)
    return p


def targets(y: Labels, classes: int) -> Floats:
    Y: Floats = np.equal.outer(np.arange(classes), y).astype(np.float64)
    return Y


def losses_and_residuals(z: Floats, Y: Floats) -> tuple[Floats, Floats]:
    """Both come from the sum over the wrong classes, which keeps their digits where p is nearly Y."""
    z = z - z.max(axis=0)  # so that exp never overflows
    own_z = (z * Y).sum(axis=0)
    wrong = np.exp(z) * (1.0 - Y)
    all_wrong, own = wrong.sum(axis=0), np.exp(own_z)
    return np.log1p(all_wrong + (own - 1.0)) - own_z, (wrong - Y * all_wrong) / (all_wrong + own)


def total_loss_and_residuals(z: Floats, Y: Floats) -> tuple[float, Floats] | None:
    """The same with the losses summed, in half the time. None where that would cost digits."""
    odds = np.exp(z - np.einsum("ki,ki->i", z, Y))  # of each class against the point's own
    odds -= Y
    all_wrong = odds.sum(axis=0)
    divisors = 1.0 + all_wrong
    total = sum_of_logs(divisors)
    odds -= Y * all_wrong
    odds /= divisors
    return None if total is None else (total, odds)


def hessian_root(X: Floats, z: Floats) -> Floats:
    """B such that the Hessian is B B'. It has a column for each point and each class but the last.

    A choice among all classes is a series of choices between two: class k, or one of the later classes.
    """
    p = probabilities(z)
    roots = np.zeros((len(p), len(p) - 1, X.shape[1]))
    for k in range(len(p) - 1):
        later = np.maximum(p[k + 1 :].sum(axis=0), 1e-300)
        roots[k, k] = np.sqrt(p[k] / (p[k] + later) * later)
        roots[k + 1 :, k] = -roots[k, k] * (p[k + 1 :] / later)
    B: Floats = roots[:, None] * X[:, None]
    return B.reshape(len(p) * len(X), -1)


def hessian(X: Floats, z: Floats) -> Floats:
    classes, width = len(z), len(X)
    stacked = (probabilities(z)[:, None] * X).reshape(classes * width, -1)
    H = -gram(stacked).reshape(classes, width, classes, width)
    # 1 - p_k is the sum of the other probabilities, so a block on the diagonal is minus the sum of its row.
    own = np.arange(classes)
    H[own, :, own] = 0.0
    H[own, :, own] = -H.sum(axis=2)
    return H.reshape(classes * width, -1)
