"""Long curves, reduced to what a few hundred pixels can show."""

import numpy as np

from lrgui.common.arrays import Floats, Rows

# Stretches of iterations, each half a percent longer than the last: about a pixel on either kind of axis.
_STRETCHES = np.geomspace(1, 2e6, 2900).astype(np.intp)
_COLUMN_PIXELS = 2


class Downsampler:
    """Picks the iterations that shape a loss curve. As a run grows, only its new iterations are read."""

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
    if sizes.max() <= 2:
        return np.arange(len(values))
    chosen = [np.array([0, len(values) - 1])]
    for extreme in (np.minimum, np.maximum):
        hits = np.flatnonzero(values == extreme.reduceat(values, starts).repeat(sizes))
        chosen.append(hits[hits.searchsorted(starts)])
    return _distinct(np.concatenate(chosen))


def _distinct(values: Rows) -> Rows:
    """As np.unique, whose first call imports for longer than a frame."""
    ordered = np.sort(values)
    return ordered.compress(np.append(True, ordered[1:] > ordered[:-1]))
