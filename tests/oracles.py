"""Independent answers: textbook formulas, a linear program and other libraries."""

import warnings

import numpy as np
from scipy.optimize import linprog
from scipy.special import expit

from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import default_features


def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])


def loss(X, y, weights):
    z = with_ones(X) @ weights
    return np.mean(np.logaddexp(0, np.where(y, -z, z)))


def gradient(X, y, weights):
    return with_ones(X).T @ (expit(with_ones(X) @ weights) - y) / len(y)


def hessian(X, weights):
    A = with_ones(X)
    p = expit(A @ weights)
    return A.T @ (A * (p * (1 - p))[:, None]) / len(X)


def standardized(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


def statsmodels_fit(X, y):
    from statsmodels.discrete.discrete_model import Logit

    with warnings.catch_warnings(action="ignore"):
        return Logit(np.asarray(y, float), with_ones(X)).fit(disp=0, maxiter=200, tol=1e-12)


def is_separable(X, y):
    unit = np.eye(int(max(y)) + 1)
    pairs = zip(with_ones(X), unit[np.asarray(y, int)], strict=True)
    margins = np.array([np.kron(own - other, row) for row, own in pairs for other in unit])
    best = linprog(-margins.sum(axis=0), A_ub=-margins, b_ub=np.zeros(len(margins)), bounds=(-1, 1))
    return -best.fun > 1e-6


def clouds(rows=80, features=2, seed=0):
    random = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    return random.normal(size=(rows, features)) + y[:, None] * 1.2 / np.sqrt(features) + 3, y


def classes(rows, features, count, seed=0):
    """Overlapping clouds, one for each class."""
    random, y = np.random.default_rng(seed), np.arange(rows) % count
    return random.normal(size=(rows, features)) + 0.8 * random.normal(size=(count, features))[y] + 3, y


def dataset(X, y):
    return Dataset(X, y, default_features(X.shape[1]), class_names=tuple(map(str, range(np.max(y) + 1))))


def weights_of(result):
    return np.append(result.coefficients, result.intercept)


def exact_optimum(X, y, degree, digits=120):
    """The least loss of a polynomial model, by Newton's method in high precision. None if it has none."""
    import mpmath
    from sklearn.preprocessing import PolynomialFeatures

    powers = PolynomialFeatures(degree).fit(X).powers_.tolist()
    with mpmath.workdps(digits):
        rows = [
            [(1 - 2 * int(label)) * mpmath.fprod(map(mpmath.power, row, each)) for each in powers]
            for row, label in zip(X.tolist(), y, strict=True)
        ]
        columns = list(zip(*rows, strict=True))

        def loss(margins):
            return mpmath.fsum(max(m, 0) + mpmath.log1p(mpmath.exp(-abs(m))) for m in margins) / len(rows)

        margins = [mpmath.mpf(0)] * len(rows)
        for _ in range(600):
            misses = [1 / (1 + mpmath.exp(-m)) if m > -1e6 else 0 for m in margins]
            weighted = [[a * q * (1 - q) for a, q in zip(column, misses, strict=True)] for column in columns]
            H = mpmath.matrix([[mpmath.fdot(left, right) for right in columns] for left in weighted])
            try:
                d = list(mpmath.lu_solve(H, [mpmath.fdot(column, misses) for column in columns]))
            except (ZeroDivisionError, TypeError):
                return None
            changes, before = [mpmath.fdot(row, d) for row in rows], loss(margins)
            if max(map(abs, changes)) < 1e-12:
                return float(before)
            if before * len(rows) < 0.5:
                return None
            t = 1
            while (
                loss(after := [m - t * change for m, change in zip(margins, changes, strict=True)]) > before
            ):
                t /= 2
            margins = after
    return None
