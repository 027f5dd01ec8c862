"""Newton's shortcut on large data, where summing H would be most of a step's work.

H only steers. The loss and its gradient stay exact, so an estimate of H costs the optimum no digit. It is
summed now and then, in single precision and at first over a sample. In between, each step corrects it.
"""

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.direction import NewtonState, Shortcut

MOST_STEPS = 20  # a run that takes more is a hard one, and goes on with the exact H
_LARGE = 1_000_000  # points times weights squared
_SAMPLES = {0: 30, 4: 600}  # the steps that sum H over a sample, and its points for each weight
_WIDEST_STRIDE = 17  # a smaller sample would save little. A prime, since rows often repeat a pattern


def is_large(objective: Objective) -> bool:
    """Whether the shortcut pays. Never for L1 with three or more classes, which needs H exactly singular."""
    layout = objective.layout
    return objective.rows * layout.size**2 >= _LARGE and (layout.is_binary or objective.penalty.l1 is None)


def may_take_shortcut(objective: Objective, state: NewtonState) -> bool:
    """Whether the next step may. A run that has once needed the exact H keeps to it."""
    is_going_well = state.steps == 0 or (state.steps < MOST_STEPS and state.direction.shortcut is not None)
    return is_going_well and is_large(objective)


def estimated_hessian(objective: Objective, current: Evaluation, state: NewtonState) -> Shortcut | None:
    """The estimate for the next step, or None where H is too ill-conditioned for single precision."""
    last, w = state.direction.shortcut, current.weights
    if last and last.H.size and state.steps not in _SAMPLES and _did_well(objective, last.at, current, state):
        words = Message("To save time, H is the last step's, corrected by the change in g (BFGS).")
        return Shortcut(words, _corrected(objective, last.H, last.at, current), current, last.summed_at)
    sample = _SAMPLES.get(state.steps, np.inf) * len(w)
    stride = min(int(objective.rows // sample), _WIDEST_STRIDE)
    H = _summed(objective, w, stride) if stride > 1 else None
    # Standardized terms begin with like curvatures, unless the sample lacks a rare level or a far point.
    if H is not None and (state.steps or H.diagonal().max() < 3 * H.diagonal().min()):
        words = Message(
            "To save time, H is summed in single precision, over 1 point in {stride:,}.", stride=stride
        )
        return Shortcut(words, H, current, w)
    if (H := _summed(objective, w, 1)) is not None:
        return Shortcut(Message("To save time, H is summed in single precision."), H, current, w)
    return None


def _did_well(objective: Objective, before: Evaluation, after: Evaluation, state: NewtonState) -> bool:
    """Whether the last step was taken whole and, once past the samples, cut the gradient to a third."""
    old, new = (np.linalg.norm(objective.penalty.subgradient(w, g)) for w, _, g in (before, after))
    return state.t == 1 and (state.steps < max(_SAMPLES) or bool(new < old / 3))


def _summed(objective: Objective, weights: Floats, stride: int) -> Floats | None:
    """H, if each weight has enough curvature of its own for single precision to tell it from rounding."""
    H = objective.definite_hessian(weights, np.float32, stride)
    try:
        own_curvatures = np.linalg.cholesky(H).diagonal() ** 2
    except np.linalg.LinAlgError:
        return None
    return H if (own_curvatures > 1e-4 * H.diagonal() + 1e-30).all() else None


def _corrected(objective: Objective, H: Floats, before: Evaluation, after: Evaluation) -> Floats:
    """The nearest H with the right curvature along the step s (Nocedal and Wright, equation 6.19)."""
    s, y = after.weights - before.weights, after.gradient - before.gradient
    Hs = H @ s
    if not s @ y > 1e-6 * (s @ Hs) > 0:  # no step, or no curvature along it
        return H
    if s @ y > 1e-6:
        # y tells the mean curvature over a long step. A cubic through both losses tells that at its end.
        first, last = (each.loss - objective.penalty.l1_value(each.weights) for each in (before, after))
        bend = 6 * (first - last) + 3 * (before.gradient + after.gradient) @ s
        y = y * np.clip(1 + bend / (s @ y), 0.3, 2)
    # In all other directions H falls about as the loss does, since both vanish where p is 0 or 1.
    fall = min(after.loss / before.loss, 1.0)
    corrected: Floats = np.array([y / (s @ y), Hs * (-fall / (s @ Hs))]).T @ np.array([y, Hs])
    corrected += fall * H
    return corrected
