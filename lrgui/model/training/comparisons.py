"""Settings to compare with the user's own."""

from contextlib import suppress
from dataclasses import replace

from lrgui.common import limits
from lrgui.common.messages import InputError
from lrgui.model.data.dataset import Dataset
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.settings import Settings

MAX_COMPARED_RUNS = 7
_RATE_FACTORS = (0.01, 0.1, 0.3, 3, 10, 100)
_PENALTY_FACTORS = (0, 0.01, 0.1, 1, 10, 100, 1000)


def other_solvers(settings: Settings) -> list[Settings]:
    """All that can take this model."""
    return [
        settings.updated(solver=name)
        for name, solver in SOLVERS.items()
        if name != settings.solver and not (settings.l1 and solver.why_no_l1)
    ]


def other_rates(settings: Settings) -> list[Settings]:
    rates = (float(f"{settings.learning_rate * factor:.3g}") for factor in _RATE_FACTORS)
    return [
        replace(settings, learning_rate=rate) for rate in rates if 1e-300 <= rate <= limits.MAX_LEARNING_RATE
    ]


def other_penalties(settings: Settings) -> list[Settings]:
    """Multiples of L1 if that is on, else of L2, and of 1 where there is no penalty."""
    name, own = ("l1", settings.l1) if settings.l1 else ("l2", settings.l2)
    amounts = (float(f"{(own or 1) * factor:.3g}") for factor in _PENALTY_FACTORS if factor != bool(own))
    return [settings.updated(**{name: amount}) for amount in amounts if amount <= limits.MAX_PENALTY]


def other_degrees(settings: Settings, dataset: Dataset) -> list[Settings]:
    """All that stay within the limits on this dataset."""
    others = []
    for degree in sorted(set(range(1, limits.MAX_DEGREE + 1)) - {settings.degree}):
        with suppress(InputError):
            other = settings.updated_for(dataset, degree=degree)
            other.check_fits(dataset)
            others.append(other)
    if not others:
        raise InputError("With this much data, any other degree is past the limits.")
    return others
