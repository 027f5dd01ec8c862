"""A lane holds one run: its recording, or what that will be made from."""

from dataclasses import dataclass, replace

from lrgui.common import limits
from lrgui.model.data.dataset import Dataset
from lrgui.model.features.polynomial import weight_count
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording
from lrgui.model.training.settings import Settings

_INSTANT_CELLS = 250_000  # about 5 ms


@dataclass(frozen=True, eq=False)
class PendingRun:
    """A recording that the worker has yet to make."""

    dataset: Dataset
    settings: Settings
    carried: Predictor | None = None  # start from this boundary, not from the start weights
    softened: bool = False
    live: bool = False  # start from the best fit

    @property
    def is_instant(self) -> bool:
        """A live fit that takes part of a frame. The worker would show it a whole frame late."""
        is_small = self.dataset.x.size <= _INSTANT_CELLS and self.dataset.feature_count <= 4
        return self.live and is_small and self.settings.degree == 1 and not self.settings.l1

    def trainer(self, problem: Problem) -> Trainer:
        weights = self.carried.weights_under(problem.transform) if self.carried else None
        weights = problem.best_weights() if self.live else weights
        trainer = Trainer.starting(problem, self.settings, weights, softened=self.softened)
        trainer.recording = replace(trainer.recording, optimum=problem.optimum())
        return trainer


AnyRun = PendingRun | Recording


def following(compared: AnyRun, settings: Settings, changed: set[str]) -> AnyRun:
    """Rivals keep their own settings, but for the two that say when to stop."""
    own = compared.settings
    if "iterations" in changed:
        weights = weight_count(compared.dataset.feature_count, own.degree)
        own = replace(
            own, iterations=min(settings.iterations, limits.MAX_ITERATIONS_TIMES_WEIGHTS // weights)
        )
    if "tolerance" in changed:
        return PendingRun(compared.dataset, replace(own, tolerance=settings.tolerance))
    if isinstance(compared, PendingRun):
        return replace(compared, settings=own)
    return (
        compared if own is compared.settings else compared.branched(min(compared.last, own.iterations), own)
    )
