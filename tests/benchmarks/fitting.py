"""Descent, polynomials, reading and memory, from Python."""

import tracemalloc

import numpy as np
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import lrgui
from lrgui.files.columns.choice import select
from lrgui.files.tables.reader import read_table
from tests.benchmarks.peers import against_fastest_peer
from tests.benchmarks.timing import Row, best_of, plain_loop, points, write_table


def rows(sizes, folder):
    for size in sizes:
        yield descent(size)
        yield reading(size, folder)
    yield polynomial()
    if 1_000_000 in sizes:
        yield memory()
        small, large = points(1_000_000), points(10_000_000)
        times = best_of(lambda: lrgui.fit(*large), lambda: lrgui.fit(*small))
        yield Row("fit", "Python", 10_000_000, times[0], "itself at 1,000,000", times[1])


def polynomial():
    X, y = points(10_000)

    def terms():
        expanded = PolynomialFeatures(6, include_bias=False).fit_transform(StandardScaler().fit_transform(X))
        return StandardScaler().fit_transform(expanded)

    timed = against_fastest_peer(lambda: lrgui.fit(X, y, degree=6, l2=1), terms, y, l2=1)
    return Row("fit, degree 6, L2", "Python", len(y), *timed)


def descent(size):
    (X, y), steps = points(size), 1000 if size <= 10_000 else 100

    options = {
        "solver": "gd",
        "learning_rate": 0.1,
        "iterations": steps,
        "standardize": False,
        "tolerance": 0,
    }
    ours, peer = best_of(lambda: lrgui.fit(X, y, **options).history, lambda: plain_loop(X, y, steps))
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
