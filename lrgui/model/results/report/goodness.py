"""Whether the model fits: observed against expected counts in groups, and each row's influence."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.table import NO_GROUP
from lrgui.model.results.inference import Z_95

_GROUPS = 10
_TIE_DECIMALS = 11  # of the log-odds; equal rows can differ in their last bits


class Groups(NamedTuple):
    """Counts, with a row for each class and a column for each group."""

    observed: Floats
    expected: Floats

    @classmethod
    def of(cls, places: Rows, y: Rows, counts: Floats, probabilities: Floats) -> "Groups":
        """`places` says which group each point is in. `probabilities` has a row for each class."""
        observed = [np.bincount(places, counts * (y == label)) for label in range(len(probabilities))]
        expected = [np.bincount(places, counts * p) for p in probabilities]
        is_used = np.bincount(places) > 0
        return cls(np.array(observed, float)[:, is_used], np.array(expected, float)[:, is_used])

    @property
    def sizes(self) -> Floats:
        sizes: Floats = self.observed.sum(axis=0)
        return sizes

    @property
    def pearson_chi2(self) -> float:
        return float(((self.observed - self.expected) ** 2 / np.maximum(self.expected, 1e-300)).sum())

    def intervals(self, place: int) -> tuple[Floats, Floats]:
        """Wilson's 95% interval for this class's share of each group."""
        hits, sizes = self.observed[place], self.sizes
        reach = Z_95 * np.sqrt(hits * (sizes - hits) / sizes + Z_95**2 / 4)
        middle, scale = hits + Z_95**2 / 2, sizes + Z_95**2
        return (middle - reach) / scale, (middle + reach) / scale


class Influence(NamedTuple):
    """A value for each row of the table, as R's `residuals`, `hatvalues` and `cooks.distance` give it."""

    points: Rows  # the dataset's first point of each row
    residual: Floats  # of the deviance
    leverage: Floats
    cooks_distance: Floats

    def largest(self, count: int = 5) -> "Influence":
        return self.at(np.argsort(-self.cooks_distance, kind="stable")[:count])

    def at(self, places: Rows) -> "Influence":
        return Influence(self.points[places], *(values[places] for values in self[1:]))


def table_rows(dataset: Dataset) -> tuple[Rows, Rows]:
    """Each row's first point, and each point's row. The events and failures of one row are two points."""
    own = np.arange(len(dataset))
    if dataset.groups is None:
        return own, own
    keys = np.where(dataset.groups == NO_GROUP, dataset.groups.max() + 1 + own, dataset.groups)
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def deciles(p: Floats, counts: Floats) -> Rows:
    """Each point's group: up to ten, cut at the deciles of the rows written out, upper ends included."""
    ranks = without_rounding(p)
    order = ranks.argsort()
    reached = counts[order].cumsum()
    places = np.arange(_GROUPS + 1) * (reached[-1] - 1) / _GROUPS
    lower, upper = (
        ranks[order[reached.searchsorted(np.floor(places) + each, "right").clip(0, len(p) - 1)]]
        for each in (0, 1)
    )
    edges = np.unique(lower + (places % 1) * (upper - lower))
    return edges[1:-1].searchsorted(ranks)


def without_rounding(p: Floats) -> Floats:
    """Numbers in the same order as these probabilities, and equal where they differ only by rounding."""
    p = p.clip(1e-300, 1 - 1e-16)
    return np.log(p / (1 - p)).round(_TIE_DECIMALS)


def influence_of(points: Rows, groups: Groups, variances: Floats, weights: int) -> Influence:
    """For two classes. Each row is a group, and `variances` are those of its fitted log-odds."""
    observed, expected = groups.observed, np.maximum(groups.expected, 1e-300)
    # The rarer class's excess keeps its digits where the other's probability is nearly 1.
    excess = np.where(expected[1] < expected[0], observed[1] - expected[1], expected[0] - observed[0])
    deviances = 2 * (observed * np.log(np.where(observed > 0, observed / expected, 1))).sum(axis=0)
    spread = expected[0] * expected[1] / groups.sizes
    leverage = np.minimum(spread * variances, 1)
    # A row with a weight of its own is met exactly.
    rest = np.where(leverage < 1 - 1e-8, 1 - leverage, np.inf)
    cooks_distance = excess**2 * variances / rest**2 / weights
    return Influence(points, np.sign(excess) * np.sqrt(deviances.clip(0)), leverage, cooks_distance)
