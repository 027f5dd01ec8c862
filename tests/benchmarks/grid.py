"""`lrgui.fit` against the fastest peer, on every shape of data."""

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits

import lrgui
from tests.benchmarks.peers import against_fastest_peer
from tests.benchmarks.timing import Row, points

SHAPES = {
    100: (2, 10),
    500: (30,),
    3_000: (2, 10, 50, 190),
    20_000: (2, 10, 50, 150),
    100_000: (190,),
    200_000: (2, 10, 50),
    1_000_000: (2, 20),
}
CLASSES = ((150, 4, 3), (2_000, 9, 10), (10_000, 30, 3), (50_000, 19, 5), (500_000, 2, 4))


def cases():
    """A name, X, y and the options. L1 is strong enough to set some weights to 0."""
    for size, widths in SHAPES.items():
        for width in widths:
            for name, options in (("plain", {}), ("L2", {"l2": 1}), ("L1", {"l1": np.sqrt(size) / 4})):
                yield f"{width} features, {name}", *points(size, width), options
    for size, width, classes in CLASSES:
        for name, options in (("plain", {}), ("L2", {"l2": 1})):
            yield f"{width} features, {classes} classes, {name}", *points(size, width, classes), options
    for name, options in (("L2", {"l2": 1}), ("L1", {"l1": np.sqrt(1_500) / 4})):
        yield f"very wide, {name}", *points(1_500, 400), options
    yield "8x8 digits, L2", *load_digits(return_X_y=True), {"l2": 1}
    yield "breast cancer, L2", *load_breast_cancer(return_X_y=True), {"l2": 1}
    X, y = points(60_000, 24)
    rare = np.quantile(X[:, 12:], 0.98, axis=0)
    yield "skewed and rare features", np.hstack([np.exp(X[:, :12] / 2), X[:, 12:] > rare]), y, {}


def timed(X, y, options):
    """A penalty is on standardized features, so then the peers must standardize too."""

    def terms():
        return (X - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1e-9) if options else X

    return against_fastest_peer(lambda: lrgui.fit(X, y, **options), terms, y, **options)


def rows(sizes, folder):
    for name, X, y, options in cases():
        if len(y) <= max(sizes):
            yield Row(f"fit, {name}", "Python", len(y), *timed(X, y, options))
