"""Settings to compare with the user's own."""

from dataclasses import replace

from lrgui.common import limits
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.settings import Settings

MAX_COMPARED_RUNS = 7
_RATE_FACTORS = (0.01, 0.1, 0.3, 3, 10, 100)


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
