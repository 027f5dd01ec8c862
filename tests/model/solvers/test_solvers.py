from itertools import pairwise

import numpy as np
import pytest

import lrgui
from lrgui.model.data.generators import GENERATORS
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recipes import RECIPES
from tests import oracles
from tests.oracles import gradient, hessian, weights_of
from tests.runs import train

X, y = oracles.clouds()
START = np.array([0.2, -0.1, 0.1])
RELIABLE = ["gd", "sgd", "momentum", "adam", "lbfgs", "newton"]


def path(solver, steps=5, **options):
    options = {"start": START, "standardize": False, "tolerance": 0, **options}
    return lrgui.fit(X, y, solver=solver, iterations=steps, **options).history.weights


def newton_step(w):
    return np.linalg.solve(hessian(X, w), gradient(X, y, w))


@pytest.mark.parametrize(
    ("solver", "step"),
    [
        ("gd", lambda w: 0.1 * gradient(X, y, w)),
        ("newton", newton_step),
        ("newton-plain", newton_step),
        ("newton-normalized", lambda w: newton_step(w) / abs(newton_step(w).min())),
    ],
)
def test_each_step_equals_the_formula(solver, step):
    weights = path(solver, steps=3, learning_rate=0.1)
    for before, after in pairwise(weights):
        np.testing.assert_allclose(after, before - step(before), rtol=1e-9)


def test_momentum_and_adam_equal_the_textbook():
    w, v = START, 0
    for _ in range(5):
        v = 0.9 * v + gradient(X, y, w)
        w = w - 0.2 * v
    np.testing.assert_allclose(path("momentum")[-1], w, rtol=1e-12)

    w, m, v = START, 0, 0
    for k in range(1, 6):
        g = gradient(X, y, w)
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g
        w = w - 0.1 * (m / (1 - 0.9**k)) / (np.sqrt(v / (1 - 0.999**k)) + 1e-8)
    np.testing.assert_allclose(path("adam")[-1], w, rtol=1e-10)


def test_an_epoch_of_sgd_uses_every_row_once():
    rate = 1e-7  # so small that the gradient hardly changes along the way
    moved = START - path("sgd", steps=8, batch_size=10, learning_rate=rate)[-1]
    np.testing.assert_allclose(moved / rate / 8, gradient(X, y, START), rtol=1e-4)
    assert not np.array_equal(path("sgd", seed=1), path("sgd", seed=2))


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_recorded_loss_is_that_of_the_recorded_weights(solver):
    history = lrgui.fit(X, y, solver=solver, iterations=12, start="random").history
    np.testing.assert_allclose(history.loss, [oracles.loss(X, y, w) for w in history.weights], rtol=1e-10)


@pytest.mark.parametrize("solver", RELIABLE)
@pytest.mark.parametrize("name", [name for name, each in GENERATORS.items() if each.make().y.max() == 1])
def test_defaults_get_close_and_never_diverge(solver, name):
    data = GENERATORS[name].make()
    best = 0 if name == "separable" else -oracles.statsmodels_fit(data.x, data.y).llf / len(data)
    assert lrgui.fit(data.x, data.y, solver=solver, iterations=1000).loss < best + 0.02
    for degree in (2, 5, 8):
        assert lrgui.fit(data.x, data.y, solver=solver, degree=degree, iterations=200).status != "diverged"


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("size", [1, 30, 1e4, 1e40])
def test_newton_reaches_the_optimum_from_any_start(size, standardize):
    random = np.random.default_rng(1)
    for features in (1, 2, 7):
        X, y = oracles.clouds(120, features, seed=features)
        X = X * 10.0 ** random.integers(-3, 4, features)
        expected = oracles.statsmodels_fit(X, y).params
        for _ in range(5):
            result = lrgui.fit(X, y, start=size * random.normal(size=features + 1), standardize=standardize)
            assert result.status == "converged"
            np.testing.assert_allclose(weights_of(result), expected, rtol=1e-6)


def test_many_rows_give_statsmodels_weights():
    X, y = oracles.clouds(140_001, 3)
    expected = oracles.statsmodels_fit(X, y)
    for solver in ("newton", "lbfgs"):
        result = lrgui.fit(X, y, solver=solver)
        assert result.loss == pytest.approx(-expected.llf / len(y), abs=1e-6)
    np.testing.assert_allclose(weights_of(lrgui.fit(X, y)), expected.params, rtol=1e-7)


def test_recipes_equal_their_tutorials_on_the_shipped_files():
    from lrgui.files.columns.choice import select
    from lrgui.files.resources import DATA
    from lrgui.files.tables.reader import read_table

    data = select(read_table(DATA / "descent_recipe.txt")).dataset
    w = np.zeros(3)
    for _ in range(10_000):
        w -= 0.01 * gradient(data.x, data.y, w)
    np.testing.assert_allclose(train(data, RECIPES["descent"].settings).weights[10_000], w, rtol=1e-10)

    data = select(read_table(DATA / "newton_recipe.csv")).dataset
    w = np.ones(3)
    for _ in range(30):
        d = np.linalg.solve(hessian(data.x, w), gradient(data.x, data.y, w))
        w -= d / abs(d.min())
    np.testing.assert_allclose(train(data, RECIPES["newton"].settings).weights[30], w, rtol=1e-8)
