"""H from a sample, and H as products, against the whole matrix."""

import numpy as np
import pytest

from lrgui.model.loss.curvature import Curvature, single_precision_pieces
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings
from tests import oracles


@pytest.mark.parametrize("stride", [3, 7])
def test_a_sample_takes_evenly_spaced_points_across_blocks(stride):
    X, y = oracles.clouds(42 * 4001, 9)
    objective = Problem(oracles.dataset(X, y), Settings(standardize=False)).objective
    weights = np.linspace(-0.3, 0.3, 10)
    sampled = objective.hessian(weights, stride=stride)
    assert len(objective.design.blocks) > 5
    if stride == 7:  # all blocks are joined, so the spacing never starts anew
        np.testing.assert_allclose(sampled, oracles.hessian(X[::7], weights), rtol=1e-10)
    np.testing.assert_allclose(sampled, oracles.hessian(X, weights), rtol=0.02)


@pytest.mark.parametrize("classes", [2, 4])
def test_a_product_is_the_change_in_the_gradient(classes):
    objective = Problem(oracles.dataset(*oracles.classes(40_000, 5, classes)), Settings(l2=900)).objective
    weights, v = np.random.default_rng(0).normal(size=(2, objective.layout.size))
    H = Curvature(objective, single_precision_pieces(objective), weights)
    after, before = (objective.evaluate(weights + t * v).gradient for t in (1e-5, -1e-5))
    np.testing.assert_allclose(H.times(v.reshape(-1, 6)).ravel(), (after - before) / 2e-5, atol=1e-5)
    np.testing.assert_allclose(H.class_blocks()[-1], objective.hessian(weights)[-6:, -6:], atol=1e-5)
