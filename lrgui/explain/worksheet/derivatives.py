"""From each point's z to the gradient and the Hessian."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.explain.worksheet.blocks import (
    Block,
    Cell,
    Formula,
    Heading,
    Line,
    Rule,
    Table,
    by_weight,
    indexed,
    weight_names,
)
from lrgui.explain.worksheet.scales import input_letter, point_lines
from lrgui.explain.worksheet.working import Working
from lrgui.model.loss.binary import sigmoid


def predictions(working: Working) -> Iterator[Block]:
    letter, weights = input_letter(working), working.here.weights
    yield Heading(Message("Each point's prediction"))
    yield Rule(f"z = w · {letter} + b,   p = [1;1 + e^{{−z}}]")
    if working.shows_all_weights:
        factors = np.column_stack([weights[:-1], working.inputs[0, :-1]]).ravel()
        markup = f"{indexed('z', working.rows[0])} = {'# · # + ' * (len(weights) - 1)}# = #"
        yield Formula(markup, *factors, weights[-1], working.z[0])
    labels = working.recording.dataset.y[working.rows].tolist()
    columns = zip(map(int, labels), working.z, sigmoid(working.z), working.residuals, strict=True)
    head: list[Cell] = [Message("point"), *map(Formula, ("y", "z", "p", "p − y"))]
    yield Table(head, point_lines(working, list(map(list, columns))), labels=2)
    is_test = working.recording.is_test
    for row in working.rows[working.shown_count :].tolist():
        if is_test is not None and is_test[row]:
            yield Message("Point {number} is a test point, so it is in no sum.", number=row + 1)
        else:
            yield Message("Point {number} is not in this batch, so it is in no sum.", number=row + 1)


def gradient(working: Working) -> Iterator[Block]:
    letter, shown, count = (
        input_letter(working),
        working.shown_weights,
        "m" if "batch" in working.notes else "n",
    )
    l2 = working.settings.l2
    yield Heading(Message("The gradient"))
    yield Rule(f"g = [1;{count}] Σ (p − y) {letter}" + (" + [λ_2;n] w" if l2 else ""))
    yield Message("There is a column for each weight. The last is for b, whose input is always 1.")
    names = [*(f"(p − y) {indexed(letter, index)}" for index in shown[:-1]), "p − y"]
    terms = working.residuals[:, None] * working.inputs[:, shown]
    yield _summed(working, names, terms, working.mean_gradient[shown], count)
    if l2:
        penalty = np.append(l2 / working.training_count * working.here.weights[:-1], 0.0)
        yield Message("The L2 penalty is added for every weight but b.")
        yield by_weight(
            working, (f"Σ / {count}", working.mean_gradient), ("λ_2 w / n", penalty), ("g", working.gradient)
        )


def hessian(working: Working) -> Iterator[Block]:
    letter, shown, l2 = input_letter(working), working.shown_weights, working.settings.l2
    yield Heading(Message("The Hessian"))
    yield Rule(f"H_{{j k}} = [1;n] Σ h {letter}_j {letter}_k,   h = p (1 − p)")
    yield Table(
        [Message("point"), Formula("h")],
        point_lines(working, working.curvatures[: working.shown_count, None].tolist()),
    )
    few = [*shown[:-1][:2], shown[-1]]
    pairs = list(combinations_with_replacement(few, 2))
    names = [
        " ".join(["h", *(indexed(letter, index) for index in pair if index != shown[-1])]) for pair in pairs
    ]
    left, right = np.transpose(pairs)
    terms = working.curvatures[:, None] * working.inputs[:, left] * working.inputs[:, right]
    yield _summed(working, names, terms, working.mean_hessian[left, right], "n")
    if len(few) < len(shown):
        yield Message("The other entries are summed in the same way.")
    if l2:
        yield Message("The L2 penalty adds this to the diagonal, but not for b:")
        yield Formula("λ_2 / n = #", l2 / working.training_count)
    rows = zip(weight_names(working), working.hessian[shown], strict=True)
    matrix = by_weight(working, *rows, result=False)
    yield matrix._replace(head=[Formula("H"), *matrix.head[1:]])


def _summed(working: Working, names: list[str], terms: Floats, means: Floats, count: str) -> Table:
    terms, sums = terms[: working.shown_count], means * working.summed_count
    lines = point_lines(working, terms.tolist())
    if working.shown_count < working.summed_count:
        lines.append(Line([Message("others"), *(sums - terms.sum(axis=0))]))
    lines += [Line([Formula("Σ"), *sums]), Line([Formula(f"Σ / {count}"), *means], is_result=True)]
    return Table([Message("point"), *map(Formula, names)], lines)
