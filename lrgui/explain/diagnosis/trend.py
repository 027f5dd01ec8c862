"""How a run is going, read from its latest steps."""

from typing import NamedTuple

import numpy as np

from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Ending, Recording, Status

NEAR = 0.02  # a loss this far above the best draws nearly the best boundary
_LATEST_STEPS = 200
NOISE = 0.05  # batches and momentum make the loss rise now and then, at the best of rates
_LEAST_BOUNCE = 1e-5


class Trend(NamedTuple):
    steps: int  # since the rate or the batch size last changed
    gap: float  # the loss above the best possible
    is_diverged: bool
    is_bouncing: bool

    @property
    def is_unstable(self) -> bool:
        return self.is_diverged or self.is_bouncing

    @property
    def is_near_best(self) -> bool:
        return not self.is_unstable and self.gap <= NEAR


def trend_of(run: Recording, iteration: int | None = None) -> Trend:
    """The trend up to this iteration, or else up to the run's end."""
    assert run.optimum is not None
    iteration = run.last if iteration is None else iteration
    steps = iteration - max((turn for turn in run.rate_changes() if turn <= iteration), default=0)
    latest = slice(iteration - min(max(steps // 4, 3), steps, _LATEST_STEPS), iteration + 1)
    gaps, status = run.loss[latest] - run.optimum.loss, run.status_at(iteration)
    has_arrived = status is Status.CONVERGED or (run.ending is Ending.SETTLED and iteration == run.last)
    rises = np.diff(gaps) > 1e-12
    solver = SOLVERS[run.settings.solver]
    if solver.remembers and not solver.uses_hessian:
        gap = float(gaps.mean() if rises.any() else gaps[-1])
        is_bouncing = gap > NOISE and rises.sum() > 0.15 * len(rises)
    else:
        # Jumping from wall to wall of a valley can leave the loss level, but it turns each step around.
        moves = np.sign(np.diff(run.weights[latest][-3:], axis=0))
        turns_around = len(moves) == 2 and moves[0] @ moves[1] < 0
        gap = float(gaps[-2:].max() if rises.any() else gaps[-1])
        is_bouncing = gap > _LEAST_BOUNCE and (rises.any() or turns_around)
    return Trend(steps, gap, status is Status.DIVERGED, bool(is_bouncing) and not has_arrived)


def is_over(run: Recording, iteration: int) -> bool:
    return run.is_finished and iteration == run.last
