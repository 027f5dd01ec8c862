"""Each loss against its definition, and its derivatives against finite differences."""

from dataclasses import replace

import mpmath
import numpy as np
import pytest
from scipy.special import log_softmax

from lrgui.model.loss import softmax
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings
from tests import oracles


@pytest.fixture(params=[2, 3, 5], ids="{} classes".format)
def problem(request):
    data = oracles.dataset(*oracles.classes(40, 2, request.param))
    return Problem(replace(data, counts=np.arange(40) % 4 + 0.5), Settings(l2=3, standardize=False))


def differences(function, weights, step=1e-6):
    return np.array(
        [function(weights + step * e) - function(weights - step * e) for e in np.eye(len(weights))]
    ) / (2 * step)


def test_the_loss_is_the_counted_mean_of_the_log_probabilities_plus_the_penalty(problem):
    data, weights = problem.dataset, np.random.default_rng(0).normal(size=problem.layout.size)
    rows = weights.reshape(-1, 3)
    z = oracles.with_ones(data.x) @ (rows if len(rows) > 1 else np.vstack([np.zeros(3), rows])).T
    total = -data.counts @ log_softmax(z, axis=1)[np.arange(40), data.y] + 3 / 2 * (rows[:, :2] ** 2).sum()
    assert problem.objective.evaluate(weights).loss == pytest.approx(total / data.counts.sum(), rel=1e-13)


def test_the_derivatives_equal_finite_differences(problem):
    objective, weights = problem.objective, np.random.default_rng(1).normal(size=problem.layout.size)
    gradient = differences(lambda w: objective.evaluate(w).loss, weights)
    np.testing.assert_allclose(objective.evaluate(weights).gradient, gradient, atol=1e-8)
    hessian = differences(lambda w: objective.evaluate(w).gradient, weights)
    np.testing.assert_allclose(objective.hessian(weights), hessian, atol=1e-8)
    np.testing.assert_allclose(objective.hessian(weights, np.float32), hessian, atol=1e-5)
    squares = sum(root @ root.T for root in objective.hessian_roots(weights))
    np.testing.assert_allclose(squares + np.diag(objective.penalty.l2), hessian, atol=1e-8)


@pytest.mark.parametrize(
    "scores", [(0, 0, 0), (50, 0, -3), (690, 1, 0), (-1e30, 5, 1e30), (-800, 0, 0), (1e15, 1e15, 0)]
)
def test_softmax_is_exact_at_any_score(scores):
    losses, residuals = softmax.losses_and_residuals(np.array(scores, float)[:, None], np.eye(3)[:, :1])
    with mpmath.workdps(400):
        others = [mpmath.exp(mpmath.mpf(z) - scores[0]) for z in scores[1:]]
        assert losses[0] == pytest.approx(float(mpmath.log1p(sum(others))), rel=1e-14, abs=0)
        expected = [float(each / (1 + sum(others))) for each in (-sum(others), *others)]
    np.testing.assert_allclose(residuals[:, 0], expected, rtol=1e-13)


@pytest.mark.parametrize("size", [0.1, 3, 30, 1e4])
@pytest.mark.parametrize("is_separable", [False, True])
def test_softmax_is_exact_on_many_rows(size, is_separable):
    """Their losses are summed as logs of products, unless those would overflow or lose a loss near 0."""
    X, y = oracles.classes(2_003, 2, 3)
    weights = size * np.array([[1.0, 0, -3], [0, 1, -3], [-1, -1, 6]])
    z = oracles.with_ones(X) @ weights.T
    y = z.argmax(axis=1) if is_separable else y
    objective = Problem(oracles.dataset(X, y), Settings(standardize=False)).objective
    _, loss, gradient = objective.evaluate(weights.ravel())
    log_p, Y = log_softmax(z, axis=1), np.eye(3)[y]
    assert loss == pytest.approx(-log_p[Y == 1].mean(), rel=1e-11)
    np.testing.assert_allclose(
        gradient, np.ravel((np.exp(log_p) - Y).T @ oracles.with_ones(X)) / len(y), atol=1e-11
    )
