"""What all benchmarks share."""

import subprocess
import sys
import time
from typing import NamedTuple

import numpy as np


class Row(NamedTuple):
    feature: str
    interface: str
    points: int
    ours: float
    peer_name: str = ""
    peer: float | None = None  # only where something else does the same job
    stall: float | None = None  # the longest that the GUI thread was held
    unit: str = "ms"


def best_of(*jobs, budget=1.0):
    """The least time of each job. They take turns, so that all meet the same machine.

    A turn holds several calls, since the job before may leave BLAS threads spinning for 100 ms.
    """
    best, rounds, began = [np.inf] * len(jobs), 2, time.perf_counter()
    while rounds > 0 or time.perf_counter() - began < budget:
        for index, job in enumerate(jobs):
            turn = time.perf_counter()
            while (start := time.perf_counter()) - turn < np.clip(20 * best[index], 0.01, 0.4):
                job()
                best[index] = min(best[index], time.perf_counter() - start)
        rounds -= 1
    return best


def python(*words, status=0):
    """A job that runs a whole process, and returns what it printed."""

    def job():
        done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stdout

    return job


def points(rows, features=2, classes=2):
    """Not one of lrgui's generators: correlated features of unequal scales, with logistic noise."""
    random = np.random.default_rng(features)
    u = random.normal(size=(rows, features)) + 0.5 * random.normal(size=(rows, 1))
    direction = random.normal(size=features)
    y = u @ (2.5 * direction / np.linalg.norm(direction)) + 0.3 + random.logistic(size=rows) > 0
    if classes > 2:
        directions = random.normal(size=(features, classes))
        y = (u @ directions * 1.5 / np.sqrt(features) + random.gumbel(size=(rows, classes))).argmax(axis=1)
    return u * random.uniform(0.5, 3, features) + random.normal(size=features), y.astype(int)


def plain_loop(X, y, steps):
    """Gradient descent in plain NumPy, which works out the loss and the gradient and draws nothing."""
    A, w, losses = np.column_stack([X, np.ones(len(y))]), np.zeros(X.shape[1] + 1), []
    for _ in range(steps):
        z = A @ w
        losses.append(np.mean(np.log1p(np.exp(z)) - y * z))
        w = w - 0.1 * (A.T @ (1 / (1 + np.exp(-z)) - y)) / len(y)


def printed_run(X, y):
    """Twenty steps of descent as a student's loop prints them. It forgets to update the intercept."""
    weights = [np.zeros(X.shape[1])]
    for _ in range(20):
        weights.append(weights[-1] - 0.1 * X.T @ (1 / (1 + np.exp(-X @ weights[-1])) - y) / len(y))
    return "\n".join(str(np.append(0, each)) for each in weights)


def write_table(path, rows):
    np.savetxt(path, np.column_stack(points(rows)), "%.6f,%.6f,%d", header="x1,x2,y", comments="")
    return path
