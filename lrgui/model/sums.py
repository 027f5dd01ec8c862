"""The objective's sums over the rows of a design, taken block by block into reused buffers."""

import numpy as np

from lrgui.model.arrays import Floats
from lrgui.model.polling import BLOCK_ROWS, Poll, blocks

_EXP_LIMIT = 700.0  # exp overflows soon after; log(1 + exp(m)) has long been m
_FEW_WEIGHTS = 8


def outer_sums(left: Floats, right: Floats) -> Floats:
    """left @ right.T, which some BLAS builds do five times slower for a few long rows."""
    if len(right) > _FEW_WEIGHTS or right.shape[1] < 500:
        return left @ right.T
    sums: Floats = np.vecdot(left[:, None], right)
    return sums


class Sums:
    def __init__(self, design: Floats, curved: bool, poll: Poll) -> None:
        size, rows = design.shape
        self._rows = float(rows)
        self._curved = curved
        self._poll = poll
        self._reach_squared = float(max(design.max(), -design.min())) ** 2 * size
        buffers = np.empty((3 + size * curved, min(rows, BLOCK_ROWS)))
        buffers[0] = 1.0
        self._blocks = []
        for rows_of_block in blocks(rows, poll):
            block = design[:, rows_of_block]
            part = buffers[:, : block.shape[1]]
            self._blocks.append((block, part[0], part[1], part[2], part[3:]))

    def means(self, weights: Floats) -> tuple[float, Floats, Floats | None]:
        """The loss, the gradient and, if curved, the Hessian, with no penalty."""
        may_overflow = sum([w * w for w in weights.tolist()]) * self._reach_squared > _EXP_LIMIT**2
        loss, gradient, hessian = 0.0, None, None
        for block, ones, e, work, weighted in self._blocks:
            self._poll()
            m = np.matmul(weights, block, e)
            if may_overflow and m.max() > _EXP_LIMIT:
                clipped = np.minimum(m, _EXP_LIMIT)
                loss += np.subtract(m, clipped, work).dot(ones)
                m = clipped
            np.exp(m, e)
            loss += np.log1p(e, work).dot(ones)
            one_plus_e = np.add(e, ones, work)
            miss = np.divide(e, one_plus_e, e)  # |p - y|
            gradient = block @ miss if gradient is None else gradient + block @ miss
            if self._curved:
                np.multiply(block, np.divide(miss, one_plus_e, work), weighted)
                part = outer_sums(weighted, block)
                hessian = part if hessian is None else hessian + part
        assert gradient is not None
        rows = self._rows
        return float(loss) / rows, gradient / rows, None if hessian is None else hessian / rows
