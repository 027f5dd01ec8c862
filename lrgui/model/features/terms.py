"""The terms of a model: what each weight multiplies, and what that is called.

They come in this order: a term for each feature, a category giving one for each level but its reference;
the higher powers of the numbers, as scikit-learn orders them; then the interactions.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import Feature
from lrgui.model.data.labels import label_key

Interactions = Sequence[tuple[str, str]]  # pairs of features' names


class Factor(NamedTuple):
    """A feature's value or, with a level, 1 where the category has that level and 0 elsewhere."""

    feature: int
    level: int | None = None


Term = tuple[Factor, ...]  # their product


@dataclass(frozen=True)
class Terms:
    features: tuple[Feature, ...]
    degree: int
    products: tuple[Term, ...]
    references: tuple[Factor, ...] = ()  # of each category; that level has no term
    fill: tuple[float, ...] | None = None  # for each feature, what takes the place of a missing value
    aliased: tuple[Factor, ...] = ()  # other levels with no term, as earlier features give them

    @classmethod
    def of(cls, training: Dataset, degree: int = 1, interactions: Interactions = ()) -> "Terms":
        """Levels and the values to fill in are learned from these rows."""
        features = training.features
        levels = tuple(
            (index, _levels_present(training, index)) for index, each in enumerate(features) if each.levels
        )
        products = _products(features, levels, degree, tuple(interactions))
        references = tuple(Factor(index, present[0]) for index, present in levels)
        others = (Factor(index, level) for index, present in levels for level in present[1:])
        aliased = tuple(factor for factor in others if (factor,) not in products)
        fill = _fill(training) if training.fills_missing else None
        return cls(features, degree, products, references, fill, aliased)

    def __len__(self) -> int:
        return len(self.products)

    @property
    def order(self) -> int:
        """The most factors that a term has; 1 for a straight boundary."""
        return max(self.degree, len(self.products[-1])) if self.products else 1

    def names(self, feature_names: Sequence[str] | None = None) -> tuple[str, ...]:
        """Such as `age`, `rank[2]`, `age^2 pay` and `dose:sex[male]`."""
        names = feature_names or [feature.name for feature in self.features]

        def name(factor: Factor, power: int) -> str:
            level = "" if factor.level is None else f"[{self.features[factor.feature].levels[factor.level]}]"
            return names[factor.feature] + level + (f"^{power}" if power > 1 else "")

        return tuple(
            (":" if self.is_interaction(term) else " ").join(name(*each) for each in powers(term))
            for term in self.products
        )

    def is_interaction(self, term: Term) -> bool:
        """False for a product that the degree brings."""
        return len(term) > self.degree or any(factor.level is not None for factor in term)

    def filled(self, x: Floats) -> Floats:
        return x if self.fill is None else np.where(np.isnan(x), self.fill, x)

    def write_columns(self, values: Floats, columns: Floats) -> None:
        """From a row of `values` for each feature, a row of `columns` for each term and one of ones.

        That 1 is NaN for a point with a level that training never saw, so that it gets no prediction.
        """
        columns[-1] = 1.0
        if self.references:
            start = 0
            for feature, (levels, count) in enumerate(self._known_levels):
                if not len(levels):
                    columns[start], start = values[feature], start + 1
                else:
                    is_level = values[feature] == levels[:, None]
                    columns[start : start + count], start = is_level[:count], start + count
                    columns[-1, ~is_level.any(axis=0)] = np.nan
        else:
            columns[: len(values)] = values
        for place, left, right in self._multiplications:
            np.multiply(columns[left], columns[right], columns[place])

    @cached_property
    def _known_levels(self) -> list[tuple[Floats, int]]:
        """For each feature its levels, and how many of the first ones have a term. A number has none."""
        levels: list[list[int | None]] = [[] for _ in self.features]
        for (feature, level), *rest in self.products:
            if level is not None and not rest:
                levels[feature].append(level)
        counts = list(map(len, levels))
        for feature, level in self.references + self.aliased:
            levels[feature].append(level)
        return [(np.array(each, float), count) for each, count in zip(levels, counts, strict=True)]

    @cached_property
    def _multiplications(self) -> list[tuple[int, int, int]]:
        """Each higher term's place, and the places of two earlier terms that multiply to it."""
        if self.order == 1:
            return []
        places = {term: place for place, term in enumerate(self.products)}
        return [(place, places[term[:-1]], places[term[-1:]]) for term, place in places.items() if term[1:]]


def powers(term: Term) -> list[tuple[Factor, int]]:
    return [(factor, term.count(factor)) for factor in dict.fromkeys(term)]


@lru_cache(maxsize=16)
def _products(
    features: tuple[Feature, ...],
    levels: tuple[tuple[int, tuple[int, ...]], ...],
    degree: int,
    interactions: tuple[tuple[str, str], ...],
) -> tuple[Term, ...]:
    factors = [[Factor(index)] for index in range(len(features))]
    interacting = {_feature_named(features, name) for pair in interactions for name in pair}
    for index, present in levels:
        aliased = () if index in interacting else features[index].aliased  # their products may be new
        factors[index] = [Factor(index, level) for level in present[1:] if level not in aliased]
    numbers = [Factor(index) for index, feature in enumerate(features) if not feature.is_category]
    if degree > 1 and (count := math.comb(len(numbers) + degree, degree)) > limits.MAX_WEIGHTS:
        raise InputError(
            "Degree {degree} on {features} features needs {weights:,} weights; the limit is {limit:,}.",
            degree=degree,
            features=len(numbers),
            weights=count,
            limit=limits.MAX_WEIGHTS,
        )
    terms: list[Term] = [(factor,) for each in factors for factor in each]
    terms += [
        term for order in range(2, degree + 1) for term in combinations_with_replacement(numbers, order)
    ]
    for pair in interactions:
        left, right = (_feature_named(features, name) for name in pair)
        if left == right:
            raise InputError("An interaction needs two different features, not {name} twice.", name=pair[0])
        terms += product(factors[left], factors[right])
    distinct: dict[Term, Term] = {}
    for term in terms:
        distinct.setdefault(tuple(sorted(term)), term)
    return tuple(distinct.values())


def _feature_named(features: tuple[Feature, ...], name: str) -> int:
    names = [feature.name for feature in features]
    if name in names:
        return names.index(name)
    if label_key(name) in (keys := list(map(label_key, names))):
        return keys.index(label_key(name))
    raise InputError(
        "An interaction names {name}, which is no feature. The features are: {names}.",
        name=name,
        names=", ".join(names),
    )


def _level_counts(training: Dataset, index: int) -> Floats:
    codes, size = training.x[:, index], len(training.features[index].levels)
    if training.fills_missing:
        codes = np.nan_to_num(codes, nan=size)
    return np.bincount(codes.astype(np.intp), training.counts, size)[:size].astype(np.float64)


def _levels_present(training: Dataset, index: int) -> tuple[int, ...]:
    """The reference first. If no row has that level, the first that is there takes its place."""
    reference = training.features[index].reference
    present = np.flatnonzero(_level_counts(training, index)).tolist() or [reference]
    return tuple(sorted(present, key=lambda level: level != reference))


def _fill(training: Dataset) -> tuple[float, ...]:
    """Each number's median, and each category's commonest level."""
    return tuple(
        float(_level_counts(training, index).argmax()) if feature.levels else _median(training, index)
        for index, feature in enumerate(training.features)
    )


def _median(training: Dataset, index: int) -> float:
    is_known = ~np.isnan(training.x[:, index])
    values = training.x[is_known, index]
    if not len(values):
        return 0.0
    if training.counts is None:
        return float(np.median(values))
    order = values.argsort()
    reached = training.counts[is_known][order].cumsum()
    lower, upper = (
        reached.searchsorted(reached[-1] / 2, "left"),
        reached.searchsorted(reached[-1] / 2, "right"),
    )
    return float(values[order[[lower, upper]]].mean())
