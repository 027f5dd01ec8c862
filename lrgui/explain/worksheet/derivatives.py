"""From each point's probabilities to the gradient and the Hessian."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.explain.worksheet.numbers import Numbers
from lrgui.explain.worksheet.scales import input_letter
from lrgui.explain.worksheet.tables import by_point, by_weight, class_names, counted, summed, weight_names
from lrgui.model.solvers.notation import Element, Heading, Line, Math, Rule, Vectors, WorkTable, indexed

_MOST_HESSIAN_ROWS = 12


def gradient(numbers: Numbers) -> Iterator[Element]:
    letter, l2 = input_letter(numbers), numbers.objective.penalty.l2
    count = "n" if numbers.batch is None else "m"
    yield Heading(Message("The gradient"))
    yield Rule(f"g = [1;{count}] Σ {counted(numbers)}(p − y) {letter}" + " + [λ_2;n] w" * (l2 is not None))
    yield Message("There is a column for each weight. The last is for b, whose input is always 1.")
    names = [f"(p − y) {indexed(letter, term)}" for term in numbers.terms]
    names.append("(p − y)" if counted(numbers) else "p − y")
    shown, residuals = [*numbers.terms, -1], numbers.predictions_of(numbers.rows).residuals
    inputs = numbers.inputs_of(numbers.rows).T[shown]
    for name, own_residuals, means in zip(
        class_names(numbers), residuals, numbers.mean_gradient, strict=True
    ):
        if not numbers.layout.is_binary:
            yield Message("For the weights of {name}, from its column of p − y:", name=name)
        yield summed(numbers, numbers.summed, names, own_residuals * inputs, means[shown])
    if l2 is not None:
        yield Message("The L2 penalty is added for every weight but b.")
        lines = (f"Σ / {count}", numbers.mean_gradient), ("λ_2 w / n", l2 * numbers.current.weights)
        yield from by_weight(numbers, Vectors(*lines, ("g", numbers.step.g)))


def hessian(numbers: Numbers) -> Iterator[Element]:
    letter, layout, last = input_letter(numbers), numbers.layout, numbers.layout.width - 1
    yield Heading(Message("The Hessian"))
    yield Rule(f"H_{{j k}} = [1;n] Σ {counted(numbers)}h {letter}_j {letter}_k,   h = p (1 − p)")
    if not layout.is_binary:
        yield Message(
            "That h is for two weights of one class, here {name}. For weights of two different classes, "
            "h is minus the product of their probabilities.",
            name=class_names(numbers)[0],
        )
    if numbers.shortcut:
        yield numbers.shortcut.description
        yield Message("H only steers. The loss and g are exact, so the answer loses no digit.")
        yield from _matrix(numbers)
        return
    p = numbers.predictions_of(numbers.rows).p
    h = p[0] * p[1:].sum(axis=0)  # the sum keeps the digits that 1 - p would lose
    yield by_point(numbers.rows, [Math("h")], [h])
    pairs = list(combinations_with_replacement([*numbers.terms[:2], last], 2))
    names = [" ".join(["h", *(indexed(letter, term) for term in pair if term != last)]) for pair in pairs]
    left, right = np.transpose(pairs)
    inputs = numbers.inputs_of(numbers.rows).T
    shares = h * inputs[left] * inputs[right]
    yield summed(numbers, numbers.objective, names, shares, numbers.mean_hessian[left, right])
    if layout.size > 3:
        yield Message("The other entries are summed in the same way.")
    if numbers.settings.l2:
        yield Message("The L2 penalty adds this to the diagonal, but not for b:")
        yield Math("λ_2 / n = #", numbers.settings.l2 / numbers.objective.n)
    yield from _matrix(numbers)
    if not layout.is_binary:
        yield Message(
            "Adding the same to every class's b changes no probability, so H is singular and many d solve "
            "Hd = g. The solver takes one that does not move all classes alike."
        )
    elif _is_singular(numbers.step.H):
        yield Message(
            "H is singular, or nearly so, and a calculator may find another d or none. Where it must, the "
            "solver leaves out what the terms repeat of each other, or adds a little to H's diagonal."
        )


def _matrix(numbers: Numbers) -> Iterator[Element]:
    """H, with a table for the columns of each class."""
    layout, names, shown = numbers.layout, weight_names(numbers), [*numbers.terms, -1]
    classes = class_names(numbers)[: max(_MOST_HESSIAN_ROWS // len(shown), 1)]
    if len(classes) < layout.row_count:
        yield Message(
            "H is shown for {shown} of the {count} classes.", shown=len(classes), count=layout.row_count
        )
    H = numbers.step.H.reshape(2 * (layout.row_count, layout.width))
    labels = [[Math(name) for name in names]]
    if not layout.is_binary:
        yield Math(",   ".join(f"({k}) = #" for k in range(1, len(classes) + 1)), *classes)
        labels = [[Math(f"{name}^{{({k})}}") for name in names] for k in range(1, len(classes) + 1)]
    for column, head in enumerate(labels):
        lines = [
            Line([label, *H[row, term, column, shown]])
            for row, own_labels in enumerate(labels)
            for term, label in zip(shown, own_labels, strict=True)
        ]
        yield WorkTable([Math("H"), *head], lines)


def _is_singular(matrix: Floats) -> bool:
    """Whether it is singular but for rounding, whatever the features' units."""
    sizes = np.sqrt(matrix.diagonal())
    unitless = matrix / sizes / sizes[:, None]
    return not np.isfinite(unitless).all() or bool(np.linalg.eigvalsh(unitless)[0] < 1e-12)
