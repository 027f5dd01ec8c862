"""Every choice that shapes a run. The window, the command line and `lrgui.fit` share this record."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lrgui.model import limits
from lrgui.model.arrays import Floats
from lrgui.model.messages import InputError
from lrgui.model.solvers import SOLVERS

DEFAULT_TOLERANCE = 1e-6
NAMED_STARTS = ("zeros", "ones", "random")

Start = str | tuple[float, ...]


@dataclass(frozen=True)
class Settings:
    solver: str = "newton"
    learning_rate: float = 0.5
    iterations: int = 1000
    start: Start = "zeros"
    standardize: bool = True
    tolerance: float = DEFAULT_TOLERANCE  # 0: never stop early
    seed: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.solver, str) or self.solver not in SOLVERS:
            raise InputError(
                "There is no solver {name!r}. Choose from {names}.",
                name=self.solver,
                names=", ".join(SOLVERS),
            )
        if self.standardize not in (True, False):
            raise InputError("Standardize must be True or False, not {value!r}.", value=self.standardize)
        # Values may arrive as text or as NumPy scalars; they are kept as plain numbers.
        vars(self).update(
            learning_rate=_number("The learning rate", self.learning_rate, 1e-300, limits.MAX_LEARNING_RATE),
            iterations=_whole("Iterations", self.iterations, 0, limits.MAX_ITERATIONS),
            tolerance=_number("The tolerance", self.tolerance, 0, 1),
            seed=_whole("The seed", self.seed, 0, 2**32 - 1),
            start=_start(self.start),
            standardize=bool(self.standardize),
        )

    def check_fits(self, features: int) -> None:
        weights = features + 1
        limits.check_recording_size(self.iterations, weights)
        if not isinstance(self.start, str) and len(self.start) != weights:
            raise InputError(
                "The start has {given} weights, but {needed} are needed: one for each feature, then the "
                "intercept.",
                given=len(self.start),
                needed=weights,
            )

    def start_weights(self, count: int) -> Floats:
        match self.start:
            case "zeros":
                return np.zeros(count)
            case "ones":
                return np.ones(count)
            case "random":
                return np.random.default_rng(self.seed).normal(size=count)
            case typed:
                return np.array(typed, dtype=np.float64)


def _number(name: str, value: Any, lowest: float, highest: float) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError("{name} must be a number, not {value!r}.", name=name, value=value) from None
    if lowest <= number <= highest:
        return number
    if number <= 0 < lowest:
        raise InputError("{name} must be above 0, not {value}.", name=name, value=value)
    raise InputError(
        "{name} must be from {lowest:,.10g} to {highest:,.10g}, not {value}.",
        name=name,
        lowest=lowest,
        highest=highest,
        value=value,
    )


def _whole(name: str, value: Any, lowest: int, highest: int) -> int:
    number = _number(name, value, lowest, highest)
    if not number.is_integer():
        raise InputError("{name} must be a whole number, not {value}.", name=name, value=value)
    return int(number)


def _start(start: Any) -> Start:
    if isinstance(start, str) and start in NAMED_STARTS:
        return start
    parts = start.replace(",", " ").replace("，", " ").split() if isinstance(start, str) else start
    if not isinstance(parts, Iterable) or (isinstance(start, str) and len(parts) < 2):  # type: ignore[arg-type]
        raise InputError(
            "The start must be zeros, ones, random or weights such as 1, -2, 0.5, not {value!r}.", value=start
        )
    return tuple(_number("A start weight", part, -limits.MAX_VALUE, limits.MAX_VALUE) for part in parts)
