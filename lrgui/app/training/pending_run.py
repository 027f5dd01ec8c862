"""A run that the worker has yet to begin."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from lrgui.app.background.jobs import INLINE_ROWS
from lrgui.common import limits
from lrgui.model.data.dataset import Dataset
from lrgui.model.features.scaling import Scaling
from lrgui.model.features.transform import Transform
from lrgui.model.results.predictor import Predictor
from lrgui.model.solvers.line_search import soften
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording
from lrgui.model.training.settings import Settings

_INSTANT_PRODUCTS = 1_200_000  # rows times weights squared, as in a Hessian: about 5 ms
_INSTANT_WEIGHTS = 15


@dataclass(frozen=True, eq=False)
class PendingRun:
    """What a recording will be made from."""

    dataset: Dataset
    settings: Settings
    carried: Predictor | None = None  # start from this trained boundary, not from the start weights
    live: bool = False  # start from the best fit

    @property
    def is_small(self) -> bool:
        """Whether it begins so quickly that handing it to the worker would only show it a frame late."""
        rows, settings = len(self.dataset), self.settings
        if rows > INLINE_ROWS or settings.degree > 1 or settings.l1:
            return False
        weights = settings.model_of(self.dataset)[1].size
        return weights <= _INSTANT_WEIGHTS and rows * weights**2 <= _INSTANT_PRODUCTS

    def trainer(self, problem: Problem) -> Trainer:
        weights = problem.best_weights() if self.live else None
        if self.carried and not self.live:
            start = problem.objective.evaluate(self.carried.weights_under(problem.transform, problem.layout))
            weights = soften(problem.objective, start)[0].weights
        trainer = Trainer.starting(problem, self.settings, weights)
        trainer.recording = replace(trainer.recording, optimum=problem.optimum())
        return trainer

    def on(self, dataset: Dataset) -> "PendingRun":
        return replace(self, dataset=dataset)

    def begin(self) -> Recording:
        """Its recording at iteration 0, made on the calling thread."""
        return self.trainer(Problem.shared(self.dataset, self.settings)).recording


AnyRun = PendingRun | Recording


def settings_after_edit(settings: Settings, before: Dataset, after: Dataset) -> Settings:
    """A typed start stays the same boundary when an edit brings or takes a class or a level."""
    if isinstance(settings.start, str):
        return settings
    (terms, layout), (new_terms, new_layout) = settings.model_of(before), settings.model_of(after)
    if (terms.products, layout) == (new_terms.products, new_layout) or len(settings.start) != layout.size:
        return settings
    old, new = (Transform(each, None, Scaling.uniform(len(each))) for each in (terms, new_terms))
    start = Predictor(old, layout, np.array(settings.start)).weights_under(new, new_layout)
    return replace(settings, start=tuple(start))


def with_stopping_rule(compared: AnyRun, settings: Settings, changed: Collection[str]) -> AnyRun:
    """A compared run after the user's settings changed. It follows only those that say when to stop."""
    own = compared.settings
    if "iterations" in changed:
        most = limits.MAX_ITERATIONS_TIMES_WEIGHTS // own.model_of(compared.dataset)[1].size
        own = replace(own, iterations=min(settings.iterations, most))
    if "tolerance" in changed or "early_stop" in changed:
        own = replace(own, tolerance=settings.tolerance, early_stop=settings.early_stop)
        return PendingRun(compared.dataset, own)
    if own is compared.settings:
        return compared
    if isinstance(compared, PendingRun):
        return replace(compared, settings=own)
    return compared.branched(min(compared.last, own.iterations), own)
