"""How users name a column."""

from collections.abc import Sequence

from lrgui.model.data.labels import label_key


def places_named(names: Sequence[str], wanted: str) -> list[int]:
    """Where `wanted` is among `names`. Case and padding are ignored unless there is an exact match."""
    exact = [index for index, name in enumerate(names) if name == wanted]
    return exact or [index for index, name in enumerate(names) if label_key(name) == label_key(wanted)]


def with_reference(text: str) -> tuple[str, str | None]:
    """A category and any reference level, from COL or COL=REF."""
    column, _, level = text.partition("=")
    return column.strip(), level.strip() or None
