"""`lrgui.fit` against the fastest peer that reaches the same loss."""

import tracemalloc
import warnings

import numpy as np
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import lrgui
from lrgui.files.columns.choice import select
from lrgui.files.tables.reader import read_table
from tests import oracles
from tests.benchmarks.timing import Row, best_of, points, write_table

EQUAL_LOSS = 1e-6
DEFAULT_TOLERANCES = {"statsmodels": 1e-8}  # the others have 1e-4


def rows(sizes, folder):
    for size in sizes:
        yield to_the_optimum(size, 2)
        yield descent(size)
        yield reading(size, folder)
    yield polynomial()
    if 1_000_000 in sizes:
        yield to_the_optimum(1_000_000, 20)
        yield memory()
        small, large = points(1_000_000), points(10_000_000)
        times = best_of(lambda: lrgui.fit(*large), lambda: lrgui.fit(*small))
        yield Row("fit", "Python", 10_000_000, times[0], "itself at 1,000,000", times[1])


def fastest_peer(peers, loss_of, goal, ours):
    """Each peer runs at its default tolerance, tightened only if that misses the goal."""
    jobs = {}
    with warnings.catch_warnings(action="ignore"):
        for name, fit in peers.items():
            tolerances = DEFAULT_TOLERANCES.get(name, 1e-4) / 10.0 ** np.arange(5)
            tolerance = next((tol for tol in tolerances if loss_of(fit(tol)) <= goal + EQUAL_LOSS), None)
            if tolerance:
                jobs[name] = lambda fit=fit, tolerance=tolerance: fit(tolerance)
        own, *times = best_of(ours, *jobs.values())
    return own, list(jobs)[np.argmin(times)], min(times)


def scikit_learn(X, y, C):
    def fit(solver, tolerance):
        model = LogisticRegression(C=C, solver=solver, tol=tolerance, max_iter=5000).fit(X(), y)
        return np.append(model.coef_, model.intercept_)

    return {
        f"scikit-learn {solver}": lambda tol, solver=solver: fit(solver, tol)
        for solver in ("lbfgs", "newton-cholesky")
    }


def to_the_optimum(size, features):
    X, y = points(size, features)

    def glum(tolerance):
        model = GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=tolerance).fit(X, y)
        return np.append(model.coef_, model.intercept_)

    peers = scikit_learn(lambda: X, y, np.inf) | {
        "glum": glum,
        "statsmodels": lambda tol: sm.Logit(y, sm.add_constant(X, prepend=False)).fit(disp=0, tol=tol).params,
    }
    timed = fastest_peer(
        peers, lambda weights: oracles.loss(X, y, weights), lrgui.fit(X, y).loss, lambda: lrgui.fit(X, y)
    )
    return Row("fit" if features == 2 else f"fit, {features} features", "Python", size, *timed)


def polynomial():
    X, y = points(10_000)

    def terms():
        expanded = PolynomialFeatures(6, include_bias=False).fit_transform(StandardScaler().fit_transform(X))
        return StandardScaler().fit_transform(expanded)

    def loss_of(weights):
        return oracles.loss(terms(), y, weights) + weights[:-1] @ weights[:-1] / (2 * len(y))

    def ours():
        return lrgui.fit(X, y, degree=6, l2=1)

    return Row(
        "fit, degree 6, L2",
        "Python",
        len(y),
        *fastest_peer(scikit_learn(terms, y, 1.0), loss_of, ours().loss, ours),
    )


def descent(size):
    (X, y), steps = points(size), 1000 if size <= 10_000 else 100

    def plain_loop():
        A, w, losses = oracles.with_ones(X), np.zeros(3), []
        for _ in range(steps):
            z = A @ w
            losses.append(np.mean(np.log1p(np.exp(z)) - y * z))
            w = w - 0.1 * (A.T @ (1 / (1 + np.exp(-z)) - y)) / size

    options = {
        "solver": "gd",
        "learning_rate": 0.1,
        "iterations": steps,
        "standardize": False,
        "tolerance": 0,
    }
    ours, peer = best_of(lambda: lrgui.fit(X, y, **options).history, plain_loop)
    return Row(f"descent, {steps:,} steps", "Python", size, ours, "plain NumPy loop", peer)


def reading(size, folder):
    table = write_table(folder / "points.csv", size)
    ours, peer = best_of(
        lambda: select(read_table(table)), lambda: np.loadtxt(table, delimiter=",", skiprows=1)
    )
    return Row("read a CSV", "reader", size, ours, "numpy.loadtxt", peer)


def memory():
    X, y = points(1_000_000)
    tracemalloc.start()
    lrgui.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Row("fit, extra memory", "Python", len(y), peak, "the size of X", X.nbytes, unit="MB")
