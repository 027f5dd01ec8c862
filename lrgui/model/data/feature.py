"""A column that the model learns from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Feature:
    """A number, or a category. A category is one column, which holds each row's place in `levels`."""

    name: str
    levels: tuple[str, ...] = ()
    reference: int = 0  # the level that the others are compared with
    aliased: tuple[int, ...] = ()  # levels that follow from earlier features, and so need no term

    @property
    def is_category(self) -> bool:
        return bool(self.levels)


def numbers_named(names: Iterable[str]) -> tuple[Feature, ...]:
    return tuple(map(Feature, names))


@lru_cache(maxsize=4)
def default_features(count: int) -> tuple[Feature, ...]:
    return numbers_named(f"x{number}" for number in range(1, count + 1))
