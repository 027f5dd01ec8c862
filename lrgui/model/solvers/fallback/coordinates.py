"""The terms in coordinates that a few far values cannot spoil, and what rounding leaves open in them.

A mean and a standard deviation follow an outlier, and squeeze all other points into their last digits. Here
each feature is measured from its median, so every point keeps the digits that it came with.
"""

from collections.abc import Iterator

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.common.cancellation import check_cancelled
from lrgui.model.features.design import Design
from lrgui.model.features.scaling import Scaling
from lrgui.model.features.terms import Terms
from lrgui.model.features.transform import Transform
from lrgui.model.loss.objective import EPSILON
from lrgui.model.solvers.fallback.null_space import ROUNDINGS, Rounded


def robust_transform(terms: Terms, x: Floats) -> tuple[Transform, bool]:
    """Also whether all powers stay within the range of float64 without being scaled down."""
    inputs, values = Scaling.uniform(len(terms.features)), terms.filled(x)
    most, is_in_range = limits.MAX_VALUE ** (1 / terms.order), True
    for index, feature in enumerate(terms.features):
        if not feature.is_category:
            inputs.center[index], spread, reach = median_and_spreads(values[:, index])
            if not terms.can_shift[index]:
                inputs.center[index], reach = 0.0, float(abs(values[:, index]).max())
            inputs.scale[index] = max(spread, reach / most)
            is_in_range &= spread >= reach / most
    return Transform(terms, inputs, Scaling.uniform(len(terms))), is_in_range


def median_and_spreads(values: Floats) -> tuple[float, float, float]:
    """The median of the distinct values, and their typical and largest distance from it.

    Distinct, so that a missing-value code counts once however many rows hold it.
    """
    ordered = np.sort(values)
    distinct = ordered[np.append(True, ordered[1:] > ordered[:-1])]
    if len(distinct) == 1:
        return float(distinct[0]), abs(float(distinct[0])) or 1.0, 0.0
    # A center far larger than many of the values would take their digits.
    sizes = np.sort(np.abs(distinct[distinct != 0]))
    modest = distinct[np.abs(distinct) <= 1e6 * sizes[min(max(len(sizes) // 10, 2), len(sizes) - 1)]]
    center = modest[(len(modest) - 1) // 2]
    distances = np.sort(np.abs(modest - center))
    return float(center), float(distances[len(distances) // 2]), float(abs(distinct - center).max())


def with_rounding(design: Design) -> Iterator[Rounded]:
    """Each block of a robust design. A term inherits the rounding of the values in the file."""
    transform, x = design.transform, design.x
    assert transform.inputs is not None
    center, scale = transform.inputs
    is_number = np.array([not feature.is_category for feature in transform.terms.features])
    for rows, columns in design.blocks:
        check_cancelled()
        values, nudged = transform.terms.filled(x[rows]), np.empty(columns.shape)
        # How much a term changes with the last digits of its values, measured by changing the tenth.
        sizes = abs(values - center) + 1e-10 * abs(values) * is_number
        transform.terms.write_columns((sizes / scale).T, nudged)
        inherited = 1e10 * abs(nudged - abs(columns))
        yield Rounded(columns, EPSILON * (ROUNDINGS * np.maximum(abs(columns), 1) + 4 * inherited))
