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
            kept = kept[_extremes(loss[kept], _STRETCHES.searchsorted(kept, "right"))]
        self._of, self._kept = identity, kept
        return kept


def by_column(spots: Floats) -> Floats:
    """Of the pixels of a curve, those that can be seen."""
    return spots[_extremes(spots[:, 1], spots[:, 0] // _COLUMN_PIXELS)]


def _extremes(values: Floats, stretches: Floats | Rows) -> Rows:
    """The places of both ends, and of each stretch's lowest and highest value, so that no spike is lost."""
    starts = np.flatnonzero(np.append(True, np.diff(stretches)))
    sizes = np.diff(starts, append=len(values))
    is_kept = (sizes <= 2).repeat(sizes)
    is_kept[[0, -1]] = True
    for extreme in (np.minimum, np.maximum):
        hits = np.flatnonzero(values == extreme.reduceat(values, starts).repeat(sizes))
        is_kept[hits[hits.searchsorted(starts)]] = True
    return np.flatnonzero(is_kept)
