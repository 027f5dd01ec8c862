"""Which rows are held out for testing."""

import numpy as np

from lrgui.common.arrays import Flags


def held_out(y: Flags, fraction: float, seed: int) -> Flags | None:
    """One random row from each run of 1 / fraction rows of a class; None if that leaves no test row.

    A row's side depends only on how many rows of its class come before it, so adding a point moves no other.
    """
    if fraction == 0:
        return None
    is_test = np.zeros(len(y), dtype=bool)
    for label in (0, 1):
        rows = np.flatnonzero(y == label)
        edges = np.ceil(np.arange(int(len(rows) * fraction) + 2) / fraction - 1e-9)
        edges[0] = 1  # the first of each class always trains
        offsets = np.random.default_rng([seed, label]).random(len(edges) - 1) * np.diff(edges)
        chosen = edges[:-1] + np.floor(offsets)
        is_test[rows[chosen[chosen < len(rows)].astype(np.intp)]] = True
    return is_test if is_test.any() else None
