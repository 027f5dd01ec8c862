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
from lrgui.explain.check.guess import NEAR, SLACK, Guess

_SAME_RATE = 0.05  # a smaller difference is not worth a warning
_OTHER_STRIDE = 1.4


def fits_another_rate(found: Guess, conventions: list[Convention], *, is_numbered: bool) -> bool:
    worst = found.worst_miss()
    allowed = min(max(worst, min(10 * worst, SLACK), 1e-3), FAR)
    for other, free in _others(found, conventions, is_numbered):
        free += ("l2",) * (found.l2 > 0)
        other, misses = refined(other, free, first_clear_row(other))
        if other.share_missed(misses) < NEAR / 10:
            other, _ = refined(other, free, other.last)
            if abs(other.rate / found.rate - 1) > _SAME_RATE and other.worst_miss() <= allowed:
                return True
    return False


def _others(found: Guess, conventions: list[Convention], is_numbered: bool) -> Iterator[tuple[Guess, Free]]:
    """Each with the numbers that are yet to be fitted."""
    for factor in (1 + 2 * _SAME_RATE, 1 - 2 * _SAME_RATE):
        yield replace(found, rate=found.rate * factor), ()
    stride = int(found.gaps.max())
    strides = {math.ceil(stride * _OTHER_STRIDE), math.floor(stride / _OTHER_STRIDE)} - {0}
    for each in () if is_numbered else strides:
        gaps = (found.gaps * each / stride).round().astype(np.intp)
        gaps[0] = 1 if found.gaps[0] == 1 < stride else gaps[0]  # the first step stays a single one
        yield replace(found, gaps=gaps, rate=found.rate * stride / each), ("rate",)
    for convention in conventions:
        if convention.surface is not found.convention.surface:
            rows, rounding = convention.ours(found.convention.theirs(np.array([found.rows, found.rounding])))
            rescaled = replace(found, convention=convention, rows=rows, rounding=abs(rounding))
            if other := with_first_rate(rescaled, first_clear_row(rescaled), ("rate",)):
                yield other, ("rate",)
