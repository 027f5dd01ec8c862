"""Whether the rows tell the learning rate, or a run at another rate would have printed them too.

With few digits and no numbers, rows may show only the rate times the iterations between them. A run that
hardly moves, or that is at rest by its first row, may not even show that.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lrgui.explain.check.conventions import Convention
from lrgui.explain.check.fitting import FAR, Free, first_clear_row, refined, with_first_rate
from lrgui.explain.check.trial import NEAR, SLACK, Trial

_SAME_RATE = 0.05  # a smaller difference is not worth a warning
_OTHER_STRIDE = 1.4


def fits_another_rate(found: Trial, conventions: list[Convention], *, is_numbered: bool) -> bool:
    worst = found.worst_miss()
    allowed = min(max(worst, min(10 * worst, SLACK), 1e-3), FAR)
    for rival, free in _rivals(found, conventions, is_numbered):
        free += ("l2",) * (found.l2 > 0)
        rival, misses = refined(rival, free, first_clear_row(rival))
        if rival.share_missed(misses) < NEAR / 10:
            rival, _ = refined(rival, free, rival.last)
            if abs(rival.rate / found.rate - 1) > _SAME_RATE and rival.worst_miss() <= allowed:
                return True
    return False


def _rivals(found: Trial, conventions: list[Convention], is_numbered: bool) -> Iterator[tuple[Trial, Free]]:
    """Each with the numbers that are yet to be fitted."""
    for factor in (1 + 2 * _SAME_RATE, 1 - 2 * _SAME_RATE):
        yield replace(found, rate=found.rate * factor), ()
    stride = int(found.gaps.max())
    strides = {math.ceil(stride * _OTHER_STRIDE), math.floor(stride / _OTHER_STRIDE)} - {0}
    for other in () if is_numbered else strides:
        gaps = (found.gaps * other / stride).round().astype(np.intp)
        gaps[0] = 1 if found.gaps[0] == 1 < stride else gaps[0]  # the first step stays a single one
        yield replace(found, gaps=gaps, rate=found.rate * stride / other), ("rate",)
    for convention in conventions:
        rows, rounding = (
            convention.ours(found.convention.theirs(each)) for each in (found.rows, found.rounding)
        )
        rescaled = replace(found, convention=convention, rows=rows, rounding=abs(rounding))
        if convention.surface is not found.convention.surface and (
            rival := with_first_rate(rescaled, first_clear_row(rescaled), ("rate",))
        ):
            yield rival, ("rate",)
