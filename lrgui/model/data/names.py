"""How users name a column or a level."""

from collections.abc import Iterable, Sequence
from itertools import count

from lrgui.model.data.labels import label_key


def places_named(names: Sequence[str], wanted: str) -> list[int]:
    """Where `wanted` is among `names`. Case and padding are ignored unless there is an exact match."""
    exact = [index for index, name in enumerate(names) if name == wanted]
    return exact or [index for index, name in enumerate(names) if label_key(name) == label_key(wanted)]


def place_of(value: str, names: Sequence[str]) -> int | None:
    """None also where the name is unclear, as aA is beside AA, Aa and aa."""
    places = places_named(names, value)
    return places[0] if len(places) == 1 else None


def distinct_names(names: Iterable[str]) -> list[str]:
    """A formula goes by names, so a second `score` becomes `score.1`, as in R."""
    given = list(names)
    taken, distinct = set(given), dict[str, None]()
    for name in given:
        if name in distinct:
            name = next(each for number in count(1) if (each := f"{name}.{number}") not in taken)
            taken.add(name)
        distinct[name] = None
    return list(distinct)


def with_reference(text: str) -> tuple[str, str | None]:
    """A category and any reference level, from COL or COL=REF."""
    column, _, level = text.partition("=")
    return column.strip(), level.strip() or None
