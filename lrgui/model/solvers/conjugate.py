"""Newton's direction for very many weights with an L2 penalty, found without forming H.

Conjugate gradients need only products Hv (Nocedal and Wright, Numerical Optimization, algorithms 5.2 and
7.1). They solve Hd = g roughly while the optimum is far, and more closely as it nears. SciPy has them too,
but takes ten times as long to import as such a fit takes.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import check_cancelled
from lrgui.common.messages import Message
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.direction import Direction, NewtonState, Shortcut

_LEAST_L2 = 1e-6  # divided by n; the rounding of single precision would drown a weaker one


def is_wide_ridge(objective: Objective, state: NewtonState) -> bool:
    """Whether L2 keeps H from being singular, and some forty products cost less than to sum and solve it."""
    (l2, l1), last = objective.penalty, state.direction.shortcut
    is_ridge = l1 is None and l2 is not None and l2[0] >= _LEAST_L2 and objective.design.is_standardized
    has_needed_matrix = last is not None and last.H.size > 0
    return is_ridge and objective.layout.size**2 >= 4 * objective.rows and not has_needed_matrix


def conjugate_direction(objective: Objective, current: Evaluation) -> Direction | None:
    """The d of Hd = g, or None if it takes more rounds than H itself would cost."""
    g, l2 = objective.layout.centered(current.gradient), objective.penalty.l2
    assert l2 is not None
    times_hessian, size = _hessian_product(objective, current.weights), float(np.linalg.norm(g))
    # The error in d is at most the residual divided by the penalty, so it need not get smaller than this.
    tolerance = max(size * min(0.1, size**0.5), 1e-7 * min(l2[0], 1e-3))
    d, residual, search = np.zeros_like(g), g, g
    for rounds in range(len(g) // 3):
        squared = residual @ residual
        if squared <= tolerance**2:
            words = Message(
                "To save time, d comes from conjugate gradients (rounds: {rounds}), which never form H. "
                "It is shown here only to check d by.",
                rounds=rounds,
            )
            return Direction(d, float(g @ d), shortcut=Shortcut(words, np.empty(0), current, current.weights))
        product = times_hessian(search) + l2 * search
        alpha = squared / (search @ product)
        d, residual = d + alpha * search, residual - alpha * product
        beta = residual @ residual / squared
        search = residual + beta * search
    return None


def _hessian_product(objective: Objective, weights: Floats) -> Callable[[Floats], Floats]:
    """The function from v to Hv, in single precision and without the penalty.

    A change v of the weights changes the scores by u = v X, and so the residuals by p (u - sum(p u)), where
    the sum is over the rows of weights. For two classes that is p (1 - p) u.
    """
    layout, X = objective.layout, objective.design.in_single_precision
    z: Any = layout.shaped(weights).astype(np.float32) @ X
    p = layout.loss.probabilities(z)[-layout.row_count :]
    shares = (p * (1 if objective.counts is None else objective.counts) / objective.n).astype(np.float32)

    def times(v: Floats) -> Floats:
        check_cancelled()
        u = v.reshape(len(p), -1).astype(np.float32) @ X
        product: Floats = np.ravel((shares * (u - (p * u).sum(axis=0))) @ X.T)
        return product

    return times
