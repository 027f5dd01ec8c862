"""Which points get a marker. Where they are too many to tell apart, they are counted into cells instead."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.common.cancellation import blocks
from lrgui.explain.plane import Extent, Plane

MAX_MARKERS = 2000
_MAX_ISOLATED = 500
_NEIGHBORHOOD = 4  # cells on a side
_ISOLATED = 2  # the most points in a neighborhood that still get markers
_SAMPLE, _SAMPLE_OF_A_RARE_CLASS = 400, 15


class DensityGrid(NamedTuple):
    plane: Plane
    marked: Rows
    extent: Extent | None = None  # None: it serves any view
    counts: Floats | None = None  # shaped (class, up, across)


def everyone(plane: Plane) -> DensityGrid:
    return DensityGrid(plane, np.arange(len(plane.dataset)))


def sample(plane: Plane) -> DensityGrid:
    """For views in which every point moves in every frame: all of them, or else a share of each class."""
    dataset, chosen = plane.dataset, []
    if len(dataset) <= MAX_MARKERS:
        return everyone(plane)
    for label in range(len(dataset.class_names)):
        rows = np.flatnonzero(dataset.y == label)
        count = min(max(_SAMPLE * len(rows) // len(dataset), _SAMPLE_OF_A_RARE_CLASS), len(rows))
        chosen.append(np.random.default_rng(0).choice(rows, count, replace=False))
    return DensityGrid(plane, np.concatenate(chosen))


def density_within(plane: Plane, extent: Extent, cells: tuple[int, int]) -> DensityGrid:
    """`cells` is (across, up). Points that stand alone keep their markers, so no outlier is lost."""
    dataset, classes = plane.dataset, len(plane.dataset.class_names)
    width, height = (-(-count // _NEIGHBORHOOD) * _NEIGHBORHOOD for count in cells)
    outside = classes * width * height
    cell = np.empty(len(dataset), dtype=np.int32)
    for block in blocks(len(cell), 50_000):
        across, up = plane.coordinates(block)
        with np.errstate(over="ignore", invalid="ignore"):
            column = (across - extent.left) * (width / (extent.right - extent.left))
            row = (up - extent.bottom) * (height / (extent.top - extent.bottom))
            line = row.astype(np.int32) + dataset.y[block] * np.int32(height)
            index = line * width + column.astype(np.int32)
        cell[block] = np.where((column >= 0) & (column < width) & (row >= 0) & (row < height), index, outside)
    rows = _tally(cell, outside)
    if rows.sum() <= MAX_MARKERS:
        return DensityGrid(plane, np.flatnonzero(cell != outside), extent)

    strips = rows.reshape(classes, -1, _NEIGHBORHOOD, width).sum(axis=(0, 2))
    neighbors = strips.reshape(len(strips), -1, _NEIGHBORHOOD).sum(axis=2)
    allowed = [
        most for most in range(1, _ISOLATED + 1) if neighbors[neighbors <= most].sum() <= _MAX_ISOLATED
    ]
    is_isolated = (neighbors <= max(allowed, default=0)).repeat(_NEIGHBORHOOD, 0).repeat(_NEIGHBORHOOD, 1)
    marked = np.flatnonzero(np.append(np.tile(is_isolated.ravel(), classes), False)[cell])
    counts = rows if dataset.counts is None else _tally(cell, outside, dataset.counts)
    return DensityGrid(plane, marked, extent, counts.reshape(classes, height, width) * ~is_isolated)


def _tally(cell: np.typing.NDArray[np.int32], cells: int, counts: Floats | None = None) -> Floats:
    total = np.zeros(cells + 1)
    for block in blocks(len(cell), 500_000):
        total += np.bincount(cell[block], None if counts is None else counts[block], cells + 1)
    return total[:cells]
