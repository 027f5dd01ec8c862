"""How fast the cursor moves while a run plays."""

import math

AUTO = 0.0
MAX = math.inf
SPEEDS = (AUTO, 1.0, 2.0, 5.0, 10.0, 30.0, 100.0, 1000.0, MAX)  # iterations a second

_AUTO_SECONDS = 6.0
_SLOWEST_STEP_SECONDS = 0.75
_SLOW_ITERATIONS = 4.0  # about this many pass before Auto gathers speed


def auto_seconds(length: int) -> float:
    return min(_AUTO_SECONDS, _SLOWEST_STEP_SECONDS * max(length, 1))


def moved(position: float, seconds: float, speed: float, length: int) -> float:
    """Auto moves in proportion to the iterations behind it, so early and late ones both get their time."""
    if speed == MAX:
        return math.inf
    if speed != AUTO:
        return position + speed * seconds
    growth: float = (1 + max(length, 1) / _SLOW_ITERATIONS) ** (seconds / auto_seconds(length))
    return (position + _SLOW_ITERATIONS) * growth - _SLOW_ITERATIONS
