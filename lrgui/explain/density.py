"""Which points get a marker. Where they are too many to tell apart, they are counted into cells instead."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.common.cancellation import blocks
from lrgui.explain.plane import Extent, Plane

MAX_MARKERS = 2000
_MAX_LONERS = 500
_NEIGHBORHOOD = 4  # cells on a side
_LONELY = 2  # points in a neighborhood


class DensityGrid(NamedTuple):
    plane: Plane
    marked: Rows
    extent: Extent | None = None  # None: it serves any view
    counts: Floats | None = None  # shaped (class, up, across)


def everyone(plane: Plane) -> DensityGrid:
    return DensityGrid(plane, np.arange(len(plane.dataset)))


def density_within(plane: Plane, extent: Extent, cells: tuple[int, int]) -> DensityGrid:
    """`cells` is (across, up). Points that stand alone keep their markers, so no outlier is lost."""
    width, height = (-(-count // _NEIGHBORHOOD) * _NEIGHBORHOOD for count in cells)
    outside = 2 * width * height
    cell = np.empty(len(plane.dataset), dtype=np.int32)
    for block in blocks(len(cell), 50_000):
        across, up = plane.coordinates(block)
        with np.errstate(over="ignore", invalid="ignore"):
            column = (across - extent.left) * (width / (extent.right - extent.left))
            row = (up - extent.bottom) * (height / (extent.top - extent.bottom))
            index = (
                row.astype(np.int32) + plane.dataset.y[block] * np.int32(height)
            ) * width + column.astype(np.int32)
        cell[block] = np.where((column >= 0) & (column < width) & (row >= 0) & (row < height), index, outside)
    counts = np.zeros(outside + 1, dtype=np.intp)
    for block in blocks(len(cell), 500_000):
        counts += np.bincount(cell[block], minlength=outside + 1)
    if len(cell) - counts[outside] <= MAX_MARKERS:
        return DensityGrid(plane, np.flatnonzero(cell != outside), extent)

    grid = counts[:outside].reshape(2, height, width)
    both = grid[0] + grid[1]
    strips = both.reshape(-1, _NEIGHBORHOOD, width).sum(axis=1)
    neighbors = strips.reshape(len(strips), -1, _NEIGHBORHOOD).sum(axis=2)
    allowed = [most for most in range(1, _LONELY + 1) if neighbors[neighbors <= most].sum() <= _MAX_LONERS]
    is_lonely = (neighbors <= max(allowed, default=0)).repeat(_NEIGHBORHOOD, 0).repeat(_NEIGHBORHOOD, 1)
    marked = np.flatnonzero(np.concatenate([is_lonely.ravel(), is_lonely.ravel(), [False]])[cell])
    return DensityGrid(plane, marked, extent, (grid * ~is_lonely).astype(np.float64))
