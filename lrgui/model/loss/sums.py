"""The objective's sums over the rows of a design, taken block by block into reused buffers.

Blocks are added up in their order, so the result does not depend on how many threads share them.
"""

import math
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import BLOCK_ROWS, Poll, blocks
from lrgui.common.parallel import in_parallel, shared

_EXP_LIMIT = 700.0  # exp overflows soon after; log(1 + exp(m)) has long been m
_FEW_WEIGHTS = 8
_STRIP = 500
_FACTORS = 8
_COARSE_LOSS = 0.01  # a mean below this needs the digits that adding 1 takes from e


def outer_sums(left: Floats, right: Floats) -> Floats:
    """left @ right.T, for a few long rows."""
    rows = right.shape[1]
    if rows <= _STRIP:
        product: Floats = left.dot(right.T)
        return product
    is_narrow = len(right) <= _FEW_WEIGHTS  # then some BLAS builds take five times as long as dot products
    if rows % _STRIP or (is_narrow and rows <= BLOCK_ROWS):
        return np.asarray(np.vecdot(left[:, None], right) if is_narrow else left @ right.T)
    # In strips, BLAS starts no threads of its own and NumPy lets go of the GIL.
    left, right = left.reshape(len(left), -1, _STRIP), right.reshape(len(right), -1, _STRIP)
    if is_narrow:
        return np.asarray(np.vecdot(left[:, None], right).sum(axis=2))
    return np.asarray((left.transpose(1, 0, 2) @ right.transpose(1, 2, 0)).sum(axis=0))


class _Block(NamedTuple):
    design: Floats
    ones: Floats
    work: Floats
    miss: Floats  # |p - y|
    weighted: Floats  # the design times p (1 - p)
    both: Floats  # those two, one above the other


class Sums:
    def __init__(self, design: Floats, curved: bool, poll: Poll, threads: int) -> None:
        size, rows = design.shape
        self._rows, self._curved, self._poll = float(rows), curved, poll
        # Longer blocks give threads longer turns without the GIL.
        length = BLOCK_ROWS * (1 if size > _FEW_WEIGHTS else 3 if rows < 50 * BLOCK_ROWS else 5)
        parts = [design] if rows <= length else [design[:, part] for part in blocks(rows, poll, length)]
        self._reach = float(abs(design).max()) * math.sqrt(size) if len(parts) == 1 else math.inf
        self._shares = [
            _with_buffers(share, curved) for share in shared(parts, threads if len(parts) >= 4 else 1)
        ]
        self._only = self._shares[0][0] if len(parts) == 1 else None

    def means(self, weights: Floats) -> tuple[float, Floats, Floats | None]:
        """The loss, the gradient and, if curved, the Hessian, with no penalty."""
        if self._only:
            loss, sums = self._over(self._only, weights)
        else:
            shares = in_parallel(lambda share: [self._over(block, weights) for block in share], self._shares)
            losses, parts = zip(*(pair for share in shares for pair in share), strict=True)
            loss, sums = sum(losses), np.sum(parts, axis=0)
        sums /= self._rows
        if self._curved:
            return float(loss) / self._rows, sums[0], sums[1:]
        return float(loss) / self._rows, sums, None

    def _over(self, block: _Block, weights: Floats) -> tuple[float, Floats]:
        self._poll()
        design, ones, work, miss, weighted, both = block
        m = weights.dot(design, miss) if self._only else np.matmul(weights, design, miss)
        top = math.hypot(*weights.tolist()) * self._reach  # no m is above it
        if not top < _EXP_LIMIT / _FACTORS:
            top = m.max()
        clipped = 0.0
        if top > _EXP_LIMIT:
            clipped = np.maximum(m - _EXP_LIMIT, 0).sum()
            np.minimum(m, _EXP_LIMIT, out=m)
        e = np.exp(m, miss)
        one_plus_e = np.add(e, ones if len(e) <= _STRIP else 1.0, work)
        loss = (
            _log_of_product(one_plus_e, ones) if len(e) > 4 * _STRIP and top < _EXP_LIMIT / _FACTORS else 0.0
        )
        if loss < _COARSE_LOSS * len(e):
            loss = clipped + (np.log1p(e).dot(ones) if len(e) <= BLOCK_ROWS else np.log1p(e).sum())
        np.divide(e, one_plus_e, miss)
        if not self._curved:
            return loss, design.dot(miss) if self._only else design @ miss
        np.multiply(design, np.divide(miss, one_plus_e, work), weighted)
        return loss, outer_sums(both, design)


def _log_of_product(values: Floats, ones: Floats) -> float:
    """The sum of their logs, with one log for every few of them: logs are a third of a pass."""
    whole = len(values) - len(values) % _FACTORS
    products = np.multiply.reduce(values[:whole].reshape(_FACTORS, -1))
    return sum(
        map(math.log, values[whole:].tolist()), float(np.log(products, products).dot(ones[: len(products)]))
    )


def _with_buffers(parts: list[Floats], curved: bool) -> list[_Block]:
    size, length = parts[0].shape
    buffers = np.empty((3 + size * curved, length))
    buffers[0] = 1.0
    views = (buffers[:, : part.shape[1]] for part in parts)
    return [
        _Block(part, view[0], view[1], view[2], view[3:], view[2:])
        for part, view in zip(parts, views, strict=True)
    ]
