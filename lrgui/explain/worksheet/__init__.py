"""One step of a solver, written out so that it can be followed with a calculator."""

from collections.abc import Callable, Iterator

import numpy as np

from lrgui.common.arrays import Rows
from lrgui.common.messages import Message
from lrgui.explain.worksheet import derivatives, descent, newton, scales
from lrgui.explain.worksheet.blocks import Block, Rule, by_weight
from lrgui.explain.worksheet.working import MOST_SELECTED, Working, work_out
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording

# For each solver, its rule and the working that follows the gradient.
_UPDATES: dict[str, tuple[str, Callable[[Working], Iterator[Block]]]] = {
    "gd": ("w′ = w − η g", descent.gradient_descent),
    "sgd": ("w′ = w − η g", descent.gradient_descent),
    "momentum": ("w′ = w − η v′", descent.momentum),
    "adam": ("w′ = w − η [m̂;√v̂ + ε]", descent.adam),
    "lbfgs": ("w′ = w − t d,   d ≈ H^{−1} g", newton.lbfgs),
    "newton": ("w′ = w − t d,   H d = g", newton.newton),
    "newton-plain": ("w′ = w − d,   H d = g", newton.plain_newton),
    "newton-normalized": ("w′ = w − [d;|min d|],   H d = g", newton.normalized_newton),
}


def worksheet(problem: Problem, recording: Recording, iteration: int, selection: Rows) -> list[Block]:
    """The step that leaves this iteration, whether or not it has been recorded yet."""
    with np.errstate(all="ignore"):  # a diverged run is shown as it is
        working = work_out(problem, recording, iteration, selection)
        return [
            *_summary(working),
            *_left_out(working, len(selection)),
            *scales.inputs(working),
            *derivatives.predictions(working),
            *derivatives.gradient(working),
            *_UPDATES[working.settings.solver][1](working),
            *scales.way_back(working),
            Message(
                "The solver keeps about 16 digits, and what is shown is rounded. If you type in rounded "
                "numbers, your last digits may differ."
            ),
        ]


def _summary(working: Working) -> Iterator[Block]:
    settings, here, there = working.settings, working.here, working.there
    has_rate = SOLVERS[settings.solver].default_rate is not None
    if "shrink" in working.notes:
        yield Rule("w′ = f w")
    elif settings.l1:
        yield Rule("w′ = soft(w − η g, [η λ_1;n])" if has_rate else "w′ = w − t d")
    else:
        yield Rule(_UPDATES[settings.solver][0])
    weights = [(Message("before"), here.weights), *([(Message("after"), there.weights)] if there else [])]
    yield by_weight(working, *weights, result=there is not None)
    if there:
        yield Message("The loss goes from {before:#.6g} to {after:#.6g}.", before=here.loss, after=there.loss)
    else:
        yield Message("This step cannot be taken: its numbers would be infinite or too large to work with.")
    if has_rate:
        yield Message("The learning rate η is {rate:.12g}.", rate=settings.learning_rate)
    if settings.standardize:
        yield Message("These weights are for the standardized numbers below.")
    if settings.l1:
        yield Message("The L1 penalty λ₁ is {strength:.12g}.", strength=settings.l1)
    if settings.l2:
        yield Message("The L2 penalty λ₂ is {strength:.12g}.", strength=settings.l2)


def _left_out(working: Working, selected: int) -> Iterator[Block]:
    count, tests = working.training_count, len(working.recording.dataset) - working.training_count
    if tests:
        yield Message("There are n = {count:,} training points. Test points are in no sum.", count=count)
    else:
        yield Message("There are n = {count:,} points.", count=count)
    if "batch" in working.notes:
        yield Message(
            "Only this batch of m = {size:,} is summed. With it, epoch {epoch:,} has used {used:,} of them.",
            size=working.summed_count,
            epoch=working.notes["epoch"] + 1,
            used=working.notes["used"],
        )
    if others := working.summed_count - working.shown_count:
        yield Message(
            "The tables list {shown} and add up the other {others:,} in one line. "
            "Ctrl-click a point on the canvas to see it here.",
            shown=working.shown_count,
            others=others,
        )
    if selected > MOST_SELECTED and working.shown_count < len(working.recording.dataset):
        yield Message("Only the first {most} selected points are added to the tables.", most=MOST_SELECTED)
    if not working.shows_all_weights:
        yield Message(
            "Only {shown} of the {count} weights are shown, but every result counts them all.",
            shown=len(working.shown_weights),
            count=len(working.here.weights),
        )
