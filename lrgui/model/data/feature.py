"""A column that the model learns from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from lrgui.common.messages import InputError
from lrgui.common.wording import listing
from lrgui.model.data.labels import label_key, write_number
from lrgui.model.data.names import place_of
from lrgui.model.formula.expression import LEVEL_NUMBERS, Call, Expression, Name, call, written

_TRUTH = {"false": 0.0, "true": 1.0}


@dataclass(frozen=True)
class Feature:
    """A number, or a category. A category is one column, which holds each row's place in `levels`."""

    name: str
    levels: tuple[str, ...] = ()
    reference: int = 0  # the level that the others are compared with
    labels: tuple[tuple[str, str], ...] = ()  # each code that has a label, and that label

    @property
    def is_category(self) -> bool:
        return bool(self.levels)

    def place_of(self, value: str) -> int:
        """The place in `levels` of the one with this name or code."""
        codes = [code for code, _ in self.labels]
        place = place_of(value, self.levels)
        if place is None and (labeled := place_of(value, codes)) is not None:
            place = place_of(self.labels[labeled][1], self.levels)
        if place is None:
            raise InputError(
                "{column} has no level {value}. Its levels are: {values}.",
                column=self.name,
                value=value,
                values=listing(self.levels),
            )
        return place

    def number_of(self, value: str) -> float | None:
        """The number that a level or a label stands for, if it stands for one."""
        labeled = place_of(value, [label for _, label in self.labels])
        key = label_key(value if labeled is None else self.labels[labeled][0])
        return _TRUTH.get(key) if isinstance(key, str) else key


def numbers_named(names: Iterable[str]) -> tuple[Feature, ...]:
    return tuple(map(Feature, names))


@lru_cache(maxsize=4)
def default_features(count: int) -> tuple[Feature, ...]:
    return numbers_named(f"x{number}" for number in range(1, count + 1))


def in_numbers(expression: Expression, feature_named: Callable[[str], Feature]) -> Expression:
    """The expression as `evaluate` takes it: `sex == "male"` compares with that level's place."""
    match expression:
        case Call(
            "==" | "!=" as sign,
            (Name(name), str() | float() as value) | (str() | float() as value, Name(name)),
        ):
            feature, text = feature_named(name), value if isinstance(value, str) else write_number(value)
            if feature.is_category:
                return call(sign, Name(name), float(feature.place_of(text)))
            return call(sign, Name(name), _number(feature, text))
        case Call(function, arguments):
            return call(function, *(in_numbers(each, feature_named) for each in arguments))
        case Name(name) if (feature := feature_named(name)).is_category:
            return call(LEVEL_NUMBERS, expression, *(_number(feature, level) for level in feature.levels))
        case str():
            raise InputError(
                "A level such as {value} goes after a column and == or !=.", value=written(expression)
            )
    return expression


def _number(feature: Feature, value: str) -> float:
    if (number := feature.number_of(value)) is not None:
        return number
    if feature.is_category:
        raise InputError(
            "{column} is a category, so it can only be compared with a level, as in: {example}",
            column=feature.name,
            example=written(call("==", Name(feature.name), value)),
        )
    raise InputError("{column} holds numbers, and {value} is none.", column=feature.name, value=value)
