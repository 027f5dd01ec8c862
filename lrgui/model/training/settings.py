"""Every choice that shapes a run. The window, the command line and `lrgui.fit` share this record."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError, Message
from lrgui.common.ranges import Range
from lrgui.model.features.polynomial import weight_count
from lrgui.model.solvers import SOLVERS

DEFAULT_TOLERANCE = 1e-6
NAMED_STARTS = ("zeros", "ones", "random")
KNOBS = frozenset({"learning_rate", "batch_size", "tolerance"})  # may change in the middle of a run
_SEPARATORS = str.maketrans(",，;()[]−", "       -")

Start = str | tuple[float, ...]


@dataclass(frozen=True)
class Settings:
    """Values may arrive as text or as NumPy scalars; they are checked and kept as plain numbers."""

    solver: str = "newton"
    learning_rate: float = 0.5
    iterations: int = 1000
    start: Start = "zeros"
    standardize: bool = True
    tolerance: float = DEFAULT_TOLERANCE  # 0: never stop early
    batch_size: int = 20
    seed: int = 0
    degree: int = 1
    l2: float = 0.0
    l1: float = 0.0
    test_fraction: float = 0.0

    def __post_init__(self) -> None:
        values = vars(self)
        for name, allowed in _RANGES.items():
            value = values[name]
            if not (type(value) is allowed.kind and allowed.lowest <= value <= allowed.highest):
                values[name] = allowed.parse(value)
        if self.standardize not in (True, False):
            raise InputError("Standardize must be True or False, not {value!r}.", value=self.standardize)
        values.update(start=_start(self.start), standardize=bool(self.standardize))
        if not isinstance(self.solver, str) or self.solver not in SOLVERS:
            raise InputError(
                "There is no solver {name!r}. Choose from {names}.",
                name=self.solver,
                names=", ".join(SOLVERS),
            )
        if self.l1 and (refusal := SOLVERS[self.solver].l1_refusal()):
            raise InputError(refusal.template, **refusal.arguments)

    @classmethod
    def of(cls, **choices: Any) -> "Settings":
        """The defaults, among them the solver's own learning rate, with these choices."""
        if unknown := choices.keys() - vars(_DEFAULTS).keys():
            raise InputError(
                "There is no option {name!r}. Choose from {names}.",
                name=min(unknown),
                names=", ".join(vars(_DEFAULTS)),
            )
        return _DEFAULTS.updated(**choices) if choices else _DEFAULTS

    def updated(self, **changes: Any) -> "Settings":
        """A new solver brings its own default learning rate, unless the user has chosen one."""
        old, new = SOLVERS[self.solver], SOLVERS.get(str(changes.get("solver")))
        # A solver with no learning rate carries along that of the solver before it.
        defaults = (
            [old.default_rate] if old.default_rate else [each.default_rate for each in SOLVERS.values()]
        )
        if new and new.default_rate and self.learning_rate in defaults:
            changes = {"learning_rate": new.default_rate, **changes}
        return replace(self, **changes)

    def updated_for(self, features: int, **changes: Any) -> "Settings":
        """Like `updated`, but typed start weights follow a new degree: higher terms come at 0, or go."""
        settings = self.updated(**changes)
        if "start" in changes or isinstance(self.start, str) or settings.degree == self.degree:
            return settings
        *terms, intercept = self.start
        count = min(weight_count(features, settings.degree), limits.MAX_WEIGHTS) - 1
        return replace(settings, start=(*(terms + [0.0] * count)[:count], intercept))

    @property
    def is_penalized(self) -> bool:
        return bool(self.l2 or self.l1)

    @property
    def model(self) -> tuple[object, ...]:
        """Equal for settings that have the same loss surface."""
        return (
            self.standardize,
            self.degree,
            self.l2,
            self.l1,
            self.test_fraction,
            self.test_fraction and self.seed,
        )

    def check_fits(self, rows: int, features: int) -> None:
        weights = weight_count(features, self.degree)
        if self.degree > 1 and weights > limits.MAX_WEIGHTS:
            raise InputError(
                "Degree {degree} on {features} features needs {weights:,} weights; the limit is {limit:,}.",
                degree=self.degree,
                features=features,
                weights=weights,
                limit=limits.MAX_WEIGHTS,
            )
        limits.check_table_size(rows, weights - 1)
        limits.check_recording_size(self.iterations, weights)
        if not isinstance(self.start, str) and len(self.start) != weights:
            raise InputError(
                "The start has {given} weights, but {needed} are needed: the terms, then the intercept.",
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


_RANGES = {
    "learning_rate": Range(Message("The learning rate"), float, 1e-300, limits.MAX_LEARNING_RATE),
    "iterations": Range(Message("Iterations"), int, 0, limits.MAX_ITERATIONS),
    "tolerance": Range(Message("The tolerance"), float, 0, 1),
    "batch_size": Range(Message("The batch size"), int, 1, limits.MAX_ROWS),
    "seed": Range(Message("The seed"), int, 0, 2**32 - 1),
    "degree": Range(Message("The degree"), int, 1, limits.MAX_DEGREE),
    "l2": Range(Message("The L2 penalty"), float, 0, limits.MAX_PENALTY),
    "l1": Range(Message("The L1 penalty"), float, 0, limits.MAX_PENALTY),
    "test_fraction": Range(Message("The test fraction"), float, 0, 0.9),
}
_START_WEIGHT = Range(Message("A start weight"), float, -limits.MAX_VALUE, limits.MAX_VALUE)


def _start(start: Any) -> Start:
    if isinstance(start, str):
        if start in NAMED_STARTS:
            return start
        parts = start.translate(_SEPARATORS).split()
    else:
        parts = list(start) if np.iterable(start) else []
    if len(parts) < 2:
        raise InputError(
            "The start must be zeros, ones, random or weights such as 1, -2, 0.5, not {value!r}.", value=start
        )
    return tuple(map(_START_WEIGHT.parse, parts))


_DEFAULTS = Settings()
