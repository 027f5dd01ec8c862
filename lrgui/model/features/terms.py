"""The terms of a model: what each weight multiplies, and what that is called.

They come in this order: the formula's single variables, a category giving a term for each level but its
reference; the higher powers that the degree brings, as scikit-learn orders them; then the interactions.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Flags, Floats
from lrgui.common.messages import InputError
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import Feature, in_numbers
from lrgui.model.formula.expression import Call, Expression, Name, evaluate, is_operation, written
from lrgui.model.formula.formula import Formula, column_name

_POWERS = range(2, limits.MAX_DEGREE + 1)  # I(x^2) is x times x; any other power is a function


class Factor(NamedTuple):
    """A feature's value or, with a level, 1 where the category has that level and 0 elsewhere."""

    feature: int
    level: int | None = None


Term = tuple[Factor, ...]  # their product
_Levels = tuple[tuple[int, tuple[int, ...]], ...]  # each category, and its levels that have rows
_Choices = dict[Expression, list[Term]]  # what a variable may stand for in a term: itself, or any one level


class Group(NamedTuple):
    """The weights of one term of the formula, such as all those of a category."""

    name: str
    places: tuple[int, ...]
    can_drop: bool  # no interaction, or power in u, is built on it


@dataclass(frozen=True)
class Terms:
    features: tuple[Feature, ...]  # the dataset's, and then one for each of the `functions`
    degree: int
    products: tuple[Term, ...]
    functions: tuple[Expression, ...] = ()  # of the dataset's features, such as log(x)
    references: tuple[Factor, ...] = ()  # of each category; that level has no term
    levels: tuple[Factor, ...] = ()  # all that training has seen
    fill: tuple[float, ...] | None = None  # for each of the dataset's features, what fills a gap
    left_out: tuple[Term, ...] = ()  # they follow from earlier terms, and so have no weight

    @classmethod
    def of(cls, training: Dataset, degree: int = 1) -> "Terms":
        """Those of its formula. Levels and the values to fill in are learned from these rows."""
        features, formula = training.features, training.query and training.query.formula
        levels = tuple(
            (index, _levels_present(training, index)) for index, each in enumerate(features) if each.levels
        )
        terms = _terms(features, levels, degree, formula)
        return replace(terms, fill=typical_values(training)) if training.fills_missing else terms

    def __len__(self) -> int:
        return len(self.products)

    @property
    def dataset_features(self) -> tuple[Feature, ...]:
        return self.features[: len(self.features) - len(self.functions)]

    def without(self, terms: Collection[Term]) -> "Terms":
        if not terms:
            return self
        kept = tuple(term for term in self.products if term not in terms)
        return replace(self, products=kept, left_out=tuple(term for term in self.products if term in terms))

    @cached_property
    def order(self) -> int:
        """The most factors that a term has, and at least 2 with a function; 1 for a straight boundary."""
        return max([1 + bool(self.functions), *map(len, self.products)])

    @cached_property
    def can_shift(self) -> Flags:
        """For each feature, whether measuring it from another zero leaves the same model.

        It does not for a category, nor for x where x^2 or x:z lacks the term with one x less.
        """
        present = {(), *(tuple(sorted(term)) for term in self.products)}
        flags = np.array([not each.is_category for each in self.features], dtype=bool)
        for term in present:
            for place, factor in enumerate(term):
                flags[factor.feature] &= term[:place] + term[place + 1 :] in present
        return flags

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        places: dict[Term, list[int]] = {}
        for place, term in enumerate(self.products):
            places.setdefault(tuple(Factor(each.feature) for each in term), []).append(place)
        # R takes x and I(x^2) for unrelated variables. A polynomial's powers do build on each other.
        parts = {
            term: {
                (each, n)
                for each, power in powers(term)
                for n in range(1 if self.degree > 1 else power, power + 1)
            }
            for term in places
        }
        higher = [each for each in parts.values() if len(each) > 1]
        return tuple(
            Group(self.name(term), tuple(own), not any(parts[term] < each for each in higher))
            for term, own in places.items()
        )

    def names(self, feature_names: Sequence[str] | None = None) -> tuple[str, ...]:
        """Such as `age`, `rank[2]`, `log(pay)`, `age^2 pay` and `dose:sex[male]`.

        `feature_names` take the place of those of the dataset's features, but not inside a function.
        """
        return tuple(self.name(term, feature_names) for term in self.products)

    def name(self, term: Term, feature_names: Sequence[str] | None = None) -> str:
        names = feature_names or self._own_names

        def name(factor: Factor, power: int) -> str:
            feature, function = self.features[factor.feature], self.function_of(factor.feature)
            text = names[factor.feature] if function is None else feature.name
            if len(term) > 1 and function and is_operation(function):
                text = f"({text})"
            level = "" if factor.level is None else f"[{feature.levels[factor.level]}]"
            return text + level + (f"^{power}" if power > 1 else "")

        return (":" if self.is_interaction(term) else " ").join(name(*each) for each in powers(term))

    @cached_property
    def _own_names(self) -> list[str]:
        return [each.name for each in self.dataset_features]

    def is_interaction(self, term: Term) -> bool:
        """False for a product that the degree brings."""
        are_numbers = all(self.is_number(each.feature) for each in term)
        return len(term) > self.degree or not are_numbers

    def is_number(self, feature: int) -> bool:
        """True for one of the dataset's own numbers, and false for a category or a function."""
        return not self.features[feature].is_category and self.function_of(feature) is None

    def function_of(self, feature: int) -> Expression | None:
        place = feature - len(self.features) + len(self.functions)
        return self.functions[place] if place >= 0 else None

    def filled(self, x: Floats) -> Floats:
        """A column for each of `features`: x, gaps filled, then the functions. NaN outside a domain."""
        x = x if self.fill is None else np.where(np.isnan(x), self.fill, x)
        if not self.functions:
            return x
        columns = dict(zip((each.name for each in self.features), x.T, strict=False))
        values = np.array([evaluate(each, columns.__getitem__) for each in self.numeric_functions])
        return np.vstack([x.T, np.where(np.isinf(values), np.nan, values)]).T

    @cached_property
    def numeric_functions(self) -> list[Expression]:
        """The functions, with a number in the place of each level."""
        features = {each.name: each for each in reversed(self.features)}
        return [in_numbers(each, features.__getitem__) for each in self.functions]

    def write_columns(self, values: Floats, columns: Floats) -> None:
        """From a row of `values` for each feature, a row of `columns` for each term and one of ones.

        That 1 is NaN for a point with a level that training never saw, so that it gets no prediction.
        """
        columns[-1] = 1.0
        numbers, categories, products = self._plan
        for start, first, count in numbers:
            columns[start : start + count] = values[first : first + count]
        for start, feature, levels, count in categories:
            is_level = values[feature] == levels[:, None]
            columns[start : start + count] = is_level[:count]
            columns[-1, ~is_level.any(axis=0)] = np.nan

        def factor(feature: int, level: int | None) -> Floats:
            return np.asarray(values[feature] if level is None else values[feature] == level, np.float64)

        for place, earlier, rest in products:
            left = math.prod(factor(*each) for each in rest[:-1]) if earlier is None else columns[earlier]
            np.multiply(left, factor(*rest[-1]), columns[place])

    @cached_property
    def _plan(self) -> "_Plan":
        plan, places = _Plan([], [], []), {term: place for place, term in enumerate(self.products)}
        levels: dict[int, list[Factor]] = {each.feature: [] for each in self.references}  # those with a term
        for term, place in places.items():
            if len(term) > 1:
                earlier = places.get(term[:-1], place)
                plan.products.append((place, earlier if earlier < place else None, term))
            elif term[0].level is not None:
                levels[term[0].feature].append(term[0])
            elif place and self.products[place - 1] == (Factor(term[0].feature - 1),):
                start, first, count = plan.numbers.pop()
                plan.numbers.append((start, first, count + 1))
            else:
                plan.numbers.append((place, term[0].feature, 1))
        for feature, own in levels.items():
            others = [each for each in self.levels if each.feature == feature and (each,) not in places]
            known = np.array([each.level for each in (*own, *others)], dtype=float)
            plan.categories.append((places[own[0],] if own else 0, feature, known, len(own)))
        return plan


class _Plan(NamedTuple):
    """How `write_columns` fills each row of terms. Each entry begins with the first row that it fills."""

    # Then a first feature, and how many to copy from there.
    numbers: list[tuple[int, int, int]]
    # Then the feature, its known levels, and how many of those have terms.
    categories: list[tuple[int, int, Floats, int]]
    # Then any row that has all but its last factor, and the term.
    products: list[tuple[int, int | None, Term]]


def powers(term: Term) -> list[tuple[Factor, int]]:
    return [(factor, term.count(factor)) for factor in dict.fromkeys(term)]


def typical_values(training: Dataset) -> tuple[float, ...]:
    """Each number's median, and each category's commonest level."""
    return tuple(
        float(_level_counts(training, index).argmax()) if feature.levels else _median(training, index)
        for index, feature in enumerate(training.features)
    )


@lru_cache(maxsize=16)
def _terms(features: tuple[Feature, ...], levels: _Levels, degree: int, formula: Formula | None) -> Terms:
    """With no formula, each feature is a term."""
    formula = formula or Formula.of_columns(Name(""), map(str, range(len(features))))
    choices, functions = _choices(formula, dict(levels))
    singles = [term for each in formula.terms if len(each) == 1 for term in choices[each[0]]]
    lone = (term[0] for term in singles if len(term) == 1)
    numbers = [each for each in lone if each.level is None and each.feature < len(features)]
    distinct: dict[Term, Term] = {}
    for term in chain(singles, _higher_powers(numbers, degree), _interactions(formula, choices)):
        distinct.setdefault(tuple(sorted(term)), term)
    # A category that stands only inside a function has no levels of its own in the model.
    columns = set(map(column_name, formula.variables))
    own = [(index, each) for index, each in levels if formula.feature_names[index] in columns]
    references = tuple(Factor(index, each[0]) for index, each in own)
    seen = tuple(Factor(index, level) for index, each in own for level in each)
    named = (Feature(written(each, str)) for each in functions)
    return Terms((*features, *named), degree, tuple(distinct.values()), tuple(functions), references, seen)


def _choices(formula: Formula, levels: dict[int, tuple[int, ...]]) -> tuple[_Choices, list[Expression]]:
    """The choices for each variable, and those variables that are functions: each becomes a feature."""
    places = {name: place for place, name in enumerate(formula.feature_names)}
    choices: _Choices = {}
    functions: list[Expression] = []
    for variable in formula.variables:
        match variable:
            case Name(name) | Call("factor", (Name(name),)) if places[name] in levels:
                choices[variable] = [(Factor(places[name], level),) for level in levels[places[name]][1:]]
            case Name(name):
                choices[variable] = [(Factor(places[name]),)]
            case Call("^", (Name(name), float(power))) if power in _POWERS and places[name] not in levels:
                choices[variable] = [(Factor(places[name]),) * int(power)]
            case _:
                choices[variable] = [(Factor(len(places) + len(functions)),)]
                functions.append(variable)
    return choices, functions


def _higher_powers(numbers: list[Factor], degree: int) -> Iterator[Term]:
    if degree > 1 and (count := math.comb(len(numbers) + degree, degree)) > limits.MAX_WEIGHTS:
        raise InputError(
            "Degree {degree} on {features} features needs {weights:,} weights; the limit is {limit:,}.",
            degree=degree,
            features=len(numbers),
            weights=count,
            limit=limits.MAX_WEIGHTS,
        )
    for order in range(2, degree + 1):
        yield from combinations_with_replacement(numbers, order)


def _interactions(formula: Formula, choices: _Choices) -> Iterator[Term]:
    step = 1 if formula.is_last_fastest else -1
    for variables in formula.terms:
        if len(variables) > 1:
            for parts in product(*(choices[each] for each in variables[::step])):
                yield tuple(chain(*parts[::step]))


def _level_counts(training: Dataset, index: int) -> Floats:
    codes, size = training.x[:, index], len(training.features[index].levels)
    codes = np.nan_to_num(codes, nan=size) if training.fills_missing else codes
    return np.bincount(codes.astype(np.intp), training.counts, size)[:size].astype(np.float64)


def _levels_present(training: Dataset, index: int) -> tuple[int, ...]:
    """The reference first. If no row has that level, the first that is there takes its place."""
    reference = training.features[index].reference
    present = np.flatnonzero(_level_counts(training, index)).tolist() or [reference]
    return tuple(sorted(present, key=lambda level: level != reference))


def _median(training: Dataset, index: int) -> float:
    is_known = ~np.isnan(training.x[:, index]) & (True if training.counts is None else training.counts > 0)
    values = training.x[is_known, index]
    if not len(values):
        return 0.0
    if training.counts is None:
        return float(np.median(values))
    order = values.argsort()
    reached = training.counts[is_known][order].cumsum()
    lower = reached.searchsorted(reached[-1] / 2, "left")
    upper = reached.searchsorted(reached[-1] / 2, "right")
    return float(values[order[[lower, upper]]].mean())
