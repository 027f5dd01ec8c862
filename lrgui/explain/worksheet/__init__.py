"""One step of a solver, written out so that it can be followed with a calculator.

All that the solvers share is here. What follows the gradient and the Hessian is each solver's own working.
"""

from collections.abc import Iterator

from lrgui.common.arrays import Rows
from lrgui.common.messages import Message
from lrgui.explain.worksheet.derivatives import gradient, hessian
from lrgui.explain.worksheet.loss import loss, predictions
from lrgui.explain.worksheet.numbers import MOST_SELECTED, Numbers
from lrgui.explain.worksheet.scales import in_the_equation, inputs, way_back
from lrgui.explain.worksheet.tables import by_weight, whole
from lrgui.model.solvers.notation import Element, Vectors
from lrgui.model.solvers.step import Working
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording


def worksheet(problem: Problem, recording: Recording, iteration: int, selection: Rows) -> list[Element]:
    """The step that leaves this iteration, whether or not it has been recorded yet."""
    blocks: list[Element] = []
    with problem.computing():  # which also lets a diverged run be shown as it is
        numbers = Numbers(problem, recording, iteration, selection)
        for part in _parts(numbers, len(selection)):
            blocks += by_weight(numbers, part) if isinstance(part, Vectors) else [part]
    return blocks


def _parts(numbers: Numbers, selected: int) -> Working:
    working = numbers.solver.working(numbers.step)
    yield next(working)  # its formula
    yield from _summary(numbers)
    yield from _left_out(numbers, selected)
    for section in (inputs, predictions, loss, gradient):
        yield from section(numbers)
    if numbers.solver.uses_hessian:
        yield from hessian(numbers)
    if numbers.candidate:
        yield from working
        yield from way_back(numbers)
    yield Message(
        "The solver keeps about 16 digits, and what is shown is rounded. If you type in rounded "
        "numbers, your last digits may differ."
    )


def _summary(numbers: Numbers) -> Working:
    settings, current, candidate = numbers.settings, numbers.current, numbers.candidate
    if candidate:
        slope = Message("gradient"), numbers.step.g
        yield Vectors((Message("before"), current.weights), slope, (Message("after"), candidate.weights))
        yield Message(
            "The loss goes from {before:#.6g} to {after:#.6g}.", before=current.loss, after=candidate.loss
        )
    else:
        yield Vectors((Message("before"), current.weights), has_result=False)
        yield Message("This step cannot be taken: its numbers would be infinite or too large to work with.")
    yield from in_the_equation(numbers)
    start = settings.start_weights(numbers.layout.size)
    if (current.weights != start).any() and (current.weights == numbers.layout.without_shared(start)).all():
        yield Message(
            "The part of the start that all classes share is left out. It changes no probability, and on "
            "numbers this large it would take the digits of the rest."
        )
    if numbers.solver.default_rate:
        yield Message("The learning rate η is {rate:.12g}.", rate=settings.learning_rate)
    if settings.l1:
        yield Message("The L1 penalty λ₁ is {strength:.12g}.", strength=settings.l1)
    if settings.l2:
        yield Message("The L2 penalty λ₂ is {strength:.12g}.", strength=settings.l2)


def _left_out(numbers: Numbers, selected: int) -> Iterator[Element]:
    count, listed = whole(numbers.objective.n), len(numbers.rows)
    if numbers.recording.is_test is None:
        yield Message("There are n = {count:,} points.", count=count)
    else:
        yield Message("There are n = {count:,} training points. Test points are in no sum.", count=count)
    if numbers.batch is not None:
        yield Message(
            "The gradient sums only this batch of m = {size:,}. Epoch {epoch:,} has now used {used:,} rows.",
            size=whole(numbers.summed.n),
            epoch=numbers.new_state.epoch + 1,
            used=numbers.new_state.used,
        )
    if others := numbers.summed.rows - listed:
        yield Message(
            "The tables list {shown} and add up the other {others:,} in one line. "
            "Ctrl-click a point on the canvas to see it here.",
            shown=listed,
            others=others,
        )
    if selected > MOST_SELECTED and listed < len(numbers.dataset):
        yield Message("Only the first {most} selected points are added to the tables.", most=MOST_SELECTED)
    if not numbers.shows_all_terms:
        yield Message(
            "Only {shown} of the {count} weights are shown, but every result counts them all.",
            shown=(len(numbers.terms) + 1) * numbers.layout.row_count,
            count=numbers.layout.size,
        )
