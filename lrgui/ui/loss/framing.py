"""Where the loss curves lie on their plot, and what part of them is in view."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPen

from lrgui.common.arrays import Floats, Rows
from lrgui.explain.plane import Extent
from lrgui.model.training.recording import Recording
from lrgui.ui.plots.curves import Curve

_ROUND_ENDS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
_LABEL_PIXELS, _DOT_PIXELS = 17, 6  # room for "best possible" below, and for the cursor above
_TINY = 1e-300
_NO_RUN_LOSSES = np.array([0.7, 0.1])  # what an empty plot has room for


class Scales(NamedTuple):
    """What the two axes measure. A log axis counts powers of ten."""

    log_across: bool
    log_loss: bool
    by_time: bool  # across are milliseconds of computing, and not iterations

    def across(self, iterations: Rows, run: Recording | None = None) -> Floats:
        """A log axis has no place for iteration 0, so it stands just left of the first step."""
        across, first = iterations.astype(np.float64), 1.0
        if run and self.by_time:
            across, first = 1000 * run.seconds[iterations], 1000 * run.seconds[min(1, run.last)] or 1.0
        return np.log10(np.maximum(across, first / 2)) if self.log_across else across

    def up(self, loss: Floats) -> Floats:
        return np.log10(np.maximum(loss, _TINY)) if self.log_loss else loss


def range_across(curves: list[Curve], scales: Scales) -> tuple[float, float]:
    """It ends on a round number, so that the axis seldom moves as a run grows."""
    left = min(float(curve.across[0]) for curve in curves)
    right = max(float(curve.across[-1]) for curve in curves)
    if scales.log_across:
        right = max(math.ceil(4 * right) / 4, left + 1)
    else:
        right = max(right, 1e-3 if scales.by_time else 5)
        unit = 10.0 ** math.floor(math.log10(right))
        right = unit * next(end for end in _ROUND_ENDS if unit * end >= right * (1 - 1e-9))
    margin = 0.025 * (right - left)
    return left - margin, right + margin


def extent_of(
    own: list[Curve], compared_runs: list[Curve], best: float | None, scales: Scales, pixels: float
) -> Extent:
    """The part of the losses in view."""
    curves = own + compared_runs or [Curve(scales.across(np.arange(2)), scales.up(_NO_RUN_LOSSES), QPen())]
    low = min([float(curve.up.min()) for curve in curves] + ([] if best is None else [best]))
    high = max(float(curve.up.max()) for curve in own or curves)
    if compared_runs:  # one that blows up may leave the plot, rather than flatten the others
        start = max(float(curve.up[0]) for curve in curves)
        high = min(max(float(curve.up.max()) for curve in curves), start + 0.4 * (start - low))
    low = math.floor(10 * low) / 10 if scales.log_loss else 0.0 if best is None else low
    span = max(high - low, 0.35 if scales.log_loss else 0.05 * high, 1e-12)
    inner = max(pixels - _LABEL_PIXELS - _DOT_PIXELS, _LABEL_PIXELS)
    below = 0.04 if best is None else max(0.13, _LABEL_PIXELS / inner)
    above = max(0.06, _DOT_PIXELS / inner)
    return Extent(*range_across(curves, scales), low - below * span, low + (1 + above) * span)
