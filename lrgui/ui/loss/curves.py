"""Loss curves, reduced to what a few hundred pixels can show."""

from typing import NamedTuple

import numpy as np

from lrgui.app.view_state import ViewState
from lrgui.model.arrays import Floats, Rows

_BUCKETS = 400
_TINY = 1e-300


class Curve(NamedTuple):
    """In the plot's coordinates, which on a log axis are powers of ten."""

    across: Floats
    up: Floats


def placed(iterations: Rows, loss: Floats, seconds: Floats | None, view: ViewState) -> Curve:
    """On a log axis iteration 0 has no place of its own, so it stands just left of the first step."""
    across = iterations.astype(np.float64) if seconds is None else 1000 * seconds[iterations]
    if view.log_iterations:
        first = 1.0 if seconds is None else 1000 * seconds[min(1, len(seconds) - 1)] or 1.0
        across = np.log10(np.maximum(across, first / 2))
    return Curve(across, height_of(loss[iterations], view))


def height_of(loss: Floats, view: ViewState) -> Floats:
    return np.log10(np.maximum(loss, _TINY)) if view.log_loss else loss


def telling_iterations(loss: Floats, *, log: bool) -> Rows:
    """The lowest and the highest of each stretch, so that a spike of one iteration in a million survives."""
    count = len(loss)
    if count <= 2 * _BUCKETS:
        return np.arange(count)
    size = -(-count // _BUCKETS)
    whole = count // size * size
    stretches = loss[:whole].reshape(-1, size)
    starts = np.arange(0, whole, size)
    ends = [whole + loss[whole:].argmin(), whole + loss[whole:].argmax()] if whole < count else []
    # Early iterations take up most of a log axis, and hold most of the fall on any.
    early = telling_iterations(loss[: size * (50 if log else 2)], log=log)
    chosen = (early, starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1), ends, [count - 1])
    return np.unique(np.concatenate(chosen).astype(np.intp))
