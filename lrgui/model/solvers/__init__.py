"""The table of solvers. Menus, options and tests all read it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lrgui.common.messages import Message
from lrgui.model.loss.objective import Evaluation
from lrgui.model.solvers.adam import AdamState, adam, adam_working
from lrgui.model.solvers.descent import BatchState, descent_working, gradient_descent, mini_batch_descent
from lrgui.model.solvers.direction import NewtonState
from lrgui.model.solvers.lbfgs import LbfgsState, lbfgs, lbfgs_working
from lrgui.model.solvers.momentum import MomentumState, momentum, momentum_working
from lrgui.model.solvers.newton import (
    newton,
    newton_working,
    normalized_newton,
    normalized_newton_working,
    plain_newton,
    plain_newton_working,
)
from lrgui.model.solvers.step import NoState, Options, TakenStep, Working

_OVERSHOOTS_ZERO = Message("its memory carries a weight past 0, so none would stay exactly 0")
_NEEDS_SMOOTH = Message("it needs a smooth loss, and L1 has a corner at 0")


@dataclass(frozen=True)
class Solver:
    title: Message
    summary: Message
    step: Callable[[Any, Evaluation, Any, Options], tuple[Evaluation, Any]]
    working: Callable[[TakenStep[Any]], Working]
    state: Callable[..., Any] = NoState
    default_rate: float | None = None  # None: it has no learning rate
    remembers: tuple[str, ...] = ()  # the fields of its state that the next step needs
    uses_batches: bool = False
    uses_hessian: bool = False
    takes_shortcuts: bool = False  # on large data, an estimate of H will do
    comes_to_rest: bool = False  # its steps vanish so fast that it can stop on their size
    why_no_l1: Message | None = None

    def l1_refusal(self) -> Message | None:
        return self.why_no_l1 and Message(
            "{solver} cannot take an L1 penalty: {reason}. Gradient descent, SGD and Newton can.",
            solver=self.title,
            reason=self.why_no_l1,
        )


SOLVERS = {
    "gd": Solver(
        Message("Gradient descent"),
        Message("Steps downhill by the learning rate times the gradient."),
        gradient_descent,
        descent_working,
        default_rate=0.5,
    ),
    "sgd": Solver(
        Message("Mini-batch SGD"),
        Message("Gradient descent on a few points at a time: cheap, noisy steps."),
        mini_batch_descent,
        descent_working,
        BatchState,
        default_rate=0.2,
        remembers=("epoch", "used"),
        uses_batches=True,
    ),
    "momentum": Solver(
        Message("Momentum"),
        Message("Keeps most of its last step, so it gathers speed along a valley."),
        momentum,
        momentum_working,
        MomentumState,
        default_rate=0.2,
        remembers=("v",),
        why_no_l1=_OVERSHOOTS_ZERO,
    ),
    "adam": Solver(
        Message("Adam"),
        Message("Momentum with a step size of its own for each weight."),
        adam,
        adam_working,
        AdamState,
        default_rate=0.1,
        remembers=("k", "m", "v"),
        why_no_l1=_OVERSHOOTS_ZERO,
    ),
    "lbfgs": Solver(
        Message("L-BFGS"),
        Message("Estimates Newton's step from the last ten gradients."),
        lbfgs,
        lbfgs_working,
        LbfgsState,
        remembers=("s", "y"),
        why_no_l1=_NEEDS_SMOOTH,
    ),
    "newton": Solver(
        Message("Newton"),
        Message("Uses the curvature, and shortens a step that would overshoot."),
        newton,
        newton_working,
        NewtonState,
        uses_hessian=True,
        takes_shortcuts=True,
        comes_to_rest=True,
    ),
    "newton-plain": Solver(
        Message("Newton, plain"),
        Message("Takes the full Newton step every time, so it can blow up from a poor start."),
        plain_newton,
        plain_newton_working,
        NewtonState,
        uses_hessian=True,
        comes_to_rest=True,
        why_no_l1=_NEEDS_SMOOTH,
    ),
    "newton-normalized": Solver(
        Message("Newton, normalized"),
        Message("Divides the Newton step by its smallest component, so it often hovers and never settles."),
        normalized_newton,
        normalized_newton_working,
        NewtonState,
        uses_hessian=True,
        why_no_l1=_NEEDS_SMOOTH,
    ),
}
