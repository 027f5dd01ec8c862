import numpy as np
import pytest

from lrgui.explain.landscape import LossSlice, newton_ellipse
from lrgui.explain.plane import Extent
from lrgui.model.data.dataset import Dataset
from lrgui.model.training.loop import train
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings
from tests import oracles


def slice_of(X, y, axes=(0, 1), **options):
    run = train(Dataset(X, y > 0), Settings(standardize=False, **options))
    return run, LossSlice(Problem(run.dataset, run.settings), axes)


@pytest.mark.parametrize("axes", [(0, 1), (2, 0)])
@pytest.mark.parametrize(("l2", "l1"), [(0, 0), (3, 0), (1, 2)])
def test_the_slice_is_the_training_loss_with_the_other_weights_at_the_optimum(axes, l2, l1):
    X, y = oracles.clouds()
    run, surface = slice_of(X, y, axes, l2=l2, l1=l1, test_fraction=0.25)
    X, y = X[~run.is_test], y[~run.is_test]
    mesh = surface.mesh(Extent(-9, 4, -9, 4))
    for spot, loss in zip(mesh.spots.reshape(-1, 2)[::97], mesh.loss.ravel()[::97], strict=True):
        weights = run.optimum.weights.copy()
        weights[list(axes)] = spot
        penalty = (l2 / 2 * np.sum(weights[:-1] ** 2) + l1 * np.abs(weights[:-1]).sum()) / len(y)
        assert loss == pytest.approx(oracles.loss(X, y, weights) + penalty, rel=1e-12)


def test_a_sample_keeps_a_rare_class_and_is_lowest_at_the_optimum():
    X, y = oracles.clouds(20_000)
    keep = (y == 0) | (np.arange(len(y)) < 60)
    X, y = X[keep] - 3, y[keep]
    _, surface = slice_of(X, y)
    assert (surface.rows, surface.training_rows) == (2000, len(y))
    around = surface.center + 1e-4 * np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1], [1e4, 0]])
    losses = surface.loss(around)
    assert losses.argmin() == 0
    assert losses == pytest.approx([oracles.loss(X, y, surface.weights_at(at)) for at in around], rel=0.1)


def test_the_ellipse_is_a_contour_of_the_quadratic_model_through_the_present_weights():
    X, y = oracles.clouds()
    weights, axes = np.array([0.3, -0.2, 0.1]), [2, 0]
    problem = Problem(Dataset(X, y > 0), Settings(standardize=False))
    ellipse = newton_ellipse(problem, weights, axes)
    g, H = oracles.gradient(X, y, weights), oracles.hessian(X, weights)
    steps = np.tile(-np.linalg.solve(H, g), (len(ellipse), 1))
    steps[:, axes] = ellipse - weights[axes]
    model = steps @ g + np.einsum("ij,jk,ik->i", steps, H, steps) / 2
    assert model == pytest.approx(model[0])
    assert np.abs(steps[:, axes]).sum(axis=1).min() < 1e-12 < np.ptp(ellipse)
