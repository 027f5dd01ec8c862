"""Loss curves, reduced to what a few hundred pixels can show."""

from typing import NamedTuple

import numpy as np

from lrgui.app.document.view_state import ViewState
from lrgui.common.arrays import Floats, Rows

# Stretches of iterations, each half a percent longer than the last: about a pixel on either kind of axis.
_STRETCHES = np.geomspace(1, 2e6, 2900).astype(np.intp)
_COLUMN_PIXELS = 2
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


class Downsampler:
    """The iterations that give a curve its look. As a run grows, only its new iterations are read."""

    def __init__(self) -> None:
        self._of: object = None
        self._kept: Rows = np.empty(0, dtype=np.intp)

    def of(self, loss: Floats, identity: object) -> Rows:
        """`identity` is the same object for as long as the curve only grows."""
        is_grown = identity is self._of and self._kept[-1] < len(loss)
        kept = self._kept if is_grown else np.zeros(1, dtype=np.intp)
        if kept[-1] < len(loss) - 1:
            kept = np.concatenate([kept, np.arange(kept[-1] + 1, len(loss))])
            kept = kept[_extremes(loss[kept], kept.searchsorted(_STRETCHES))]
        self._of, self._kept = identity, kept
        return kept


def by_column(spots: Floats) -> Floats:
    """Of the pixels of a curve, those that can be seen."""
    columns = spots[:, 0] // _COLUMN_PIXELS
    return spots[_extremes(spots[:, 1], np.flatnonzero(np.diff(columns)) + 1)]


def _extremes(values: Floats, starts: Rows) -> Rows:
    """Both ends, and the lowest and highest of each stretch, so that one spike in a million survives."""
    starts = _distinct(np.append(0, starts[starts < len(values)]))
    sizes = np.diff(starts, append=len(values))
    chosen = [np.array([0, len(values) - 1])]
    for extreme in (np.minimum, np.maximum):
        hits = np.flatnonzero(values == extreme.reduceat(values, starts).repeat(sizes))
        chosen.append(hits[hits.searchsorted(starts)])
    return _distinct(np.concatenate(chosen))


def _distinct(values: Rows) -> Rows:
    """np.unique is slower on these, and its first call imports for longer than a frame."""
    ordered = np.sort(values)
    return ordered.compress(np.append(True, ordered[1:] > ordered[:-1]))
