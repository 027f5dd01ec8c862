"""The updates of the solvers that follow a direction d."""

from collections.abc import Iterator

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.explain.worksheet.blocks import Block, Formula, Heading, Line, Rule, Table, by_weight, indexed
from lrgui.explain.worksheet.derivatives import hessian
from lrgui.explain.worksheet.descent import update
from lrgui.explain.worksheet.working import Working


def newton(working: Working) -> Iterator[Block]:
    yield from _direction(working)
    if "shrink" in working.notes:
        yield Heading(Message("The step length"))
        yield Message(
            "The probabilities are so near 0 or 1 that H is a poor guide. Halving the weights until the "
            "loss stops falling does better than Newton's step, so the solver does that instead."
        )
        yield Formula("w′ = f w,   f = #", working.notes["shrink"])
        yield from update(working)
    else:
        yield from _line_search(working, working.direction)


def plain_newton(working: Working) -> Iterator[Block]:
    yield from _direction(working)
    if (d := working.direction) is not None:
        yield Message("The step length is always 1.")
        yield from update(working, ("d", d))


def normalized_newton(working: Working) -> Iterator[Block]:
    yield from _direction(working)
    if (d := working.direction) is not None:
        yield Heading(Message("The step length"))
        yield Formula("min d = #", d.min())
        if t := working.notes.get("t"):
            yield Formula("t = 1 / |min d| = 1 / # = #", abs(d.min()), t)
        if t is not None:
            yield from update(working, ("t d", t * d))


def lbfgs(working: Working) -> Iterator[Block]:
    notes, g = working.notes, working.gradient
    yield Heading(Message("The memory"))
    if not notes["d"].any():
        yield Message("The gradient is 0 but for rounding, so the weights stay.")
        yield from update(working)
        return
    if "loops" in notes:
        yield from _two_loops(working)
    else:
        yield Message("No earlier step is remembered, so d is the gradient, cut to a length of at most 1.")
        yield Formula("d = g / max(1, |g|),   |g| = #", float(np.linalg.norm(g)))
        yield by_weight(working, ("g", g), ("d", notes["d"]))
    yield from _line_search(working, notes["d"])


def _two_loops(working: Working) -> Iterator[Block]:
    notes, memory = working.notes | working.notes["loops"]._asdict(), working.memory
    yield Message("It remembers its last steps s, oldest first, and the change r that each made to g.")
    for letter, vectors in (("s", memory["s"]), ("r", memory["y"])):
        yield by_weight(
            working, *((indexed(letter, i), each) for i, each in enumerate(vectors)), result=False
        )
    yield Heading(Message("The direction"))
    yield Message("Begin with q = g, and go from the newest pair to the oldest:")
    yield Rule("α = [s · q;s · r],   q ← q − α r")
    yield Message("Scale by the newest pair:")
    yield Formula("d = γ q,   γ = (s · r) / (r · r) = #", notes["gamma"])
    yield Message("Then go from the oldest pair to the newest:")
    yield Rule("β = [r · d;s · r],   d ← d + (α − β) s")
    pairs = enumerate(zip(notes["curvatures"], notes["alpha"], notes["beta"], strict=True), 1)
    yield Table(
        [Message("pair"), *map(Formula, ("s · r", "α", "β"))], [Line([i, *values]) for i, values in pairs]
    )
    q = notes["q"]
    yield by_weight(
        working, ("g", working.gradient), ("q", q), ("γ q", notes["gamma"] * q), ("d", notes["d"])
    )


def _direction(working: Working) -> Iterator[Block]:
    yield from hessian(working)
    yield Heading(Message("The direction"))
    d, g, l1 = working.direction, working.gradient, working.settings.l1
    if d is None:
        yield Message("H is singular, or so near 0 that Hd = g has no usable solution.")
        return
    if _is_singular(working.hessian):
        yield Message(
            "H is singular, or nearly so, and a calculator may find another d or none. Where it must, the "
            "solver leaves out what the terms repeat of each other, or adds a little to H's diagonal."
        )
    product = working.hessian @ d
    if l1:
        yield Message("With L1, d is the lowest point of this lasso problem, in which b has no penalty:")
        yield Rule("[1;2] d · H d − g · d + [λ_1;n] Σ |w − d|")
        yield Formula("λ_1 / n = #", l1 / working.training_count)
        yield Message(
            "To check it: Hd − g is this number with the sign of w − d, no larger in size where w − d is 0, "
            "and 0 for b."
        )
        goal = working.here.weights - d
        excess = np.where(np.isclose(product, g, rtol=1e-11, atol=0), 0.0, product - g)  # b's is rounding
        checks = ("w − d", goal), ("H d", product), ("g", g), ("H d − g", excess)
        yield by_weight(working, ("d", d), *checks, result=False)
    elif not d.any():
        yield Message("The gradient is 0 but for rounding, so the weights stay.")
    else:
        yield Message("d solves Hd = g. To check it, multiply each row of H by d.")
        yield by_weight(working, ("d", d), ("H d", product), ("g", g), result=False)


def _line_search(working: Working, d: Floats | None) -> Iterator[Block]:
    if "t" not in working.notes:
        return
    t = working.notes["t"]
    yield Heading(Message("The step length"))
    if t == 1:
        yield Message("The full step passes the line search's test of the loss, so it is taken.")
    elif t:
        yield Message("The full step does not lower the loss enough, so it is shortened until it does.")
    else:
        yield Message("No step was found that lowers the loss, so the weights stay.")
    yield Formula("t = #", t)
    yield from update(working, *([] if d is None else [("t d", t * d)]))


def _is_singular(matrix: Floats) -> bool:
    """Whatever the features' units."""
    sizes = np.sqrt(matrix.diagonal())
    unitless = matrix / sizes / sizes[:, None]
    return not np.isfinite(unitless).all() or bool(np.linalg.eigvalsh(unitless)[0] < 1e-12)
