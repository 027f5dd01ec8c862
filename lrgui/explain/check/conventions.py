"""The ways in which right programs differ: how they scale the features, and how they order the weights."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Labels, Rows
from lrgui.common.messages import Message
from lrgui.explain.check.means import MANY_POINTS, EstimatedMeans, Means
from lrgui.model.features.design import design_under, standardized_design
from lrgui.model.features.scaling import Scaling
from lrgui.model.features.transform import Transform
from lrgui.model.loss.layout import Layout
from lrgui.model.loss.objective import Objective
from lrgui.model.training.problem import Problem

_ROUGH_ROWS = 2_000
_SIGNED_CLASSES = (("0", "1"), ("-1", "1"))  # nobody takes the first of these for the positive one


def _raw(raw: Problem) -> Scaling:
    return raw.transform.scaling


def _standardized(raw: Problem) -> Scaling:
    return standardized_design(raw.transform.terms, None, raw.training.x, raw.training.counts)[1].scaling


def _by_sample_deviation(raw: Problem) -> Scaling:
    (center, scale), n = _standardized(raw), raw.objective.n
    return Scaling(center, scale * np.sqrt(n / max(n - 1, 1)))


def _min_max(raw: Problem) -> Scaling:
    ends = np.array(raw.objective.design.map(lambda block: (block.columns.min(1), block.columns.max(1))))
    low, high = ends[:, 0, :-1].min(axis=0), ends[:, 1, :-1].max(axis=0)
    return Scaling(low, np.where(high > low, high - low, 1.0))


SCALINGS: dict[str, tuple[Callable[[Problem], Scaling], Message]] = {
    "raw": (_raw, Message("raw features")),
    "standardized": (_standardized, Message("standardized features")),
    "sample": (_by_sample_deviation, Message("features standardized with the sample deviation (n − 1)")),
    "min-max": (_min_max, Message("features scaled from 0 to 1")),
}


class Surface:
    """The loss without a penalty, under one scaling of the features."""

    def __init__(self, raw: Problem, name: str) -> None:
        self.raw, self.name, self.layout = raw, name, raw.layout
        self.is_term = self.layout.is_term()
        # Many guesses begin at the same few rows.
        self.gradient = _remembering(lambda weights: self.means.of(self._residuals, weights))
        self.hessian = _remembering(lambda weights: self.objective.hessian(weights))

    @cached_property
    def transform(self) -> Transform:
        return self.raw.transform._replace(scaling=SCALINGS[self.name][0](self.raw))

    @cached_property
    def objective(self) -> Objective:
        raw = self.raw.objective
        if self.name == "raw":
            return raw
        return Objective(design_under(self.transform, self.raw.training.x), raw.y, raw.counts, self.layout)

    @cached_property
    def means(self) -> Means:
        return (EstimatedMeans if self.objective.rows > MANY_POINTS else Means)(self.objective)

    @cached_property
    def sample(self) -> Objective:
        """Enough of the points for a rough Hessian."""
        rows = self.objective.rows
        return self.objective.of_rows(np.arange(0, rows, 1 + rows // _ROUGH_ROWS))

    def _residuals(self, z: Floats, y: Labels) -> Floats:
        loss = self.layout.loss
        return loss.losses_and_residuals(z, loss.targets(y, len(self.layout.classes)))[1]


def _remembering(function: Callable[[Floats], Floats]) -> Callable[[Floats], Floats]:
    of_bytes = lru_cache(256)(lambda weights: function(np.frombuffer(weights)))
    return lambda weights: of_bytes(weights.tobytes())


class Convention(NamedTuple):
    surface: Surface
    order: Rows  # for each of the user's columns, its place among lrgui's weights
    sign: float  # -1 where the other of two classes is the positive one

    def ours(self, theirs: Floats) -> Floats:
        return self.sign * theirs[..., np.argsort(self.order)]

    def theirs(self, ours: Floats) -> Floats:
        return self.sign * ours[..., self.order] + 0.0


def conventions(raw: Problem, scalings: list[str]) -> list[Convention]:
    """The likeliest first."""
    surfaces = [Surface(raw, name) for name in scalings]
    may_swap = raw.layout.is_binary and raw.dataset.class_names not in _SIGNED_CLASSES
    return [
        Convention(surface, order, sign)
        for sign in ((1.0, -1.0) if may_swap else (1.0,))
        for surface in surfaces
        for order in _orders(raw.layout)
    ]


def _orders(layout: Layout) -> Iterator[Rows]:
    """With more than two classes, the matrix may be printed by class or by term, or before the intercepts."""
    last = np.arange(layout.size).reshape(layout.row_count, layout.width)
    first = np.roll(last, 1, axis=1)
    yield from (first.ravel(), last.ravel())
    if not layout.is_binary:
        yield from (first.T.ravel(), last.T.ravel(), np.append(last[:, :-1], last[:, -1]))
