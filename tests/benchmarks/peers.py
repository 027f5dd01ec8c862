"""scikit-learn, statsmodels and glum on one problem, each run until it reaches lrgui's loss."""

import time
import warnings

import numpy as np
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from tests import oracles
from tests.benchmarks.timing import best_of

EQUAL_LOSS = 1e-6
_MOST_ITERATIONS = 400  # a peer that needs more is slower than the Newton solvers
_SAGA_CELLS = 200_000  # beyond this it takes minutes, and is never the fastest


def against_fastest_peer(ours, terms, y, l2=0.0, l1=0.0):
    """lrgui's time, and the name and time of the fastest peer. `terms()` is the peers' X, and is timed."""
    X, goal, jobs = terms(), ours().loss + EQUAL_LOSS, {}

    def loss_of(rows):
        z = oracles.with_ones(X) @ rows.T
        z = z if len(rows) > 1 else np.column_stack([0 * z, z])
        penalty = l2 / 2 * (rows[:, :-1] ** 2).sum() + l1 * abs(rows[:, :-1]).sum()
        return (penalty - log_softmax(z, axis=1)[np.arange(len(y)), y].sum()) / len(y)

    with warnings.catch_warnings(action="ignore"):
        for name, (fit, default) in _peers(X, y, l2, l1).items():
            for tolerance in default / 10.0 ** np.arange(5):  # tightened only if the default misses the goal
                began = time.perf_counter()
                weights = fit(terms(), tolerance)
                took = time.perf_counter() - began
                if took > 0.05 + 3 * min((each for each, _ in jobs.values()), default=np.inf):
                    break
                if loss_of(np.atleast_2d(weights)) <= goal:
                    jobs[name] = took, lambda fit=fit, tolerance=tolerance: fit(terms(), tolerance)
                    break
        least = min(took for took, _ in jobs.values())
        close = {name: job for name, (took, job) in jobs.items() if took <= 0.2 + 1.5 * least}
        own, *times = best_of(ours, *close.values(), budget=0.5)
    return own, list(close)[np.argmin(times)], min(times)


def _peers(X, y, l2, l1):
    """Each as a function of X and a tolerance, with its default tolerance."""

    def scikit_learn(solver):
        def fit(X, tolerance):
            # liblinear penalizes the intercept too, unless its column is made large.
            options = {
                "l1_ratio": float(l1 > 0),
                "intercept_scaling": 100,
                "max_iter": _MOST_ITERATIONS,
                "tol": tolerance,
            }
            model = LogisticRegression(
                C=1 / (l1 or l2) if l1 or l2 else np.inf, solver=solver, **options
            ).fit(X, y)
            return np.column_stack([model.coef_, model.intercept_])

        return fit, 1e-4

    def glum(X, tolerance):
        options = {"alpha": (l1 or l2) / len(y), "l1_ratio": float(l1 > 0), "gradient_tol": tolerance}
        model = GeneralizedLinearRegressor(family="binomial", **options).fit(X, y)
        return np.append(model.coef_, model.intercept_)

    def statsmodels(X, tolerance):
        return sm.Logit(y, sm.add_constant(X, prepend=False)).fit(disp=0, tol=tolerance).params

    solvers = (
        ["liblinear", *["saga"] * (X.size <= _SAGA_CELLS)]
        if l1
        else ["newton-cholesky", "lbfgs", "newton-cg"]
    )
    peers = {f"scikit-learn {solver}": scikit_learn(solver) for solver in solvers}
    if y.max() == 1:
        peers |= {"glum": (glum, 1e-4)} | ({} if l1 or l2 else {"statsmodels": (statsmodels, 1e-8)})
    return peers
