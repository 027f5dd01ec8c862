"""Independent answers: textbook formulas, a linear program and other libraries."""

import warnings

import numpy as np
from scipy.optimize import linprog
from scipy.special import expit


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
    margins = with_ones(X) * np.where(y, 1, -1)[:, None]
    best = linprog(-margins.sum(axis=0), A_ub=-margins, b_ub=np.zeros(len(y)), bounds=(-1, 1))
    return -best.fun > 1e-6


def clouds(rows=80, features=2, seed=0):
    random = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    return random.normal(size=(rows, features)) + y[:, None] * 1.2 / np.sqrt(features) + 3, y


def weights_of(result):
    return np.append(result.coefficients, result.intercept)
