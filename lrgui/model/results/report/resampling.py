"""The best fits of other samples that the same population might have given: the bootstrap."""

from dataclasses import replace

import numpy as np

from lrgui.common.cancellation import check_cancelled
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings

SAMPLES = 30


def resampled_fits(dataset: Dataset, settings: Settings) -> list[Predictor]:
    """Each training point is drawn a Poisson number of times, so adding a point redraws no other."""
    training = Problem.shared(dataset, settings).training
    whole, fits = replace(settings, test_fraction=0.0, start="zeros"), []
    for sample in range(SAMPLES):
        check_cancelled()
        drawn = np.random.default_rng([settings.seed, sample]).poisson(training.point_counts).astype(float)
        if (resampled := replace(training, counts=drawn)).can_train:
            problem = Problem(resampled, whole)
            fits.append(Predictor(problem.transform, problem.layout, problem.best_weights()))
    return fits
