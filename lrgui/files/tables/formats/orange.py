"""Orange's .tab: below the names stand a row of types and a row of roles."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from lrgui.files.tables.layout.rows import TableLayout
from lrgui.model.data.column import Declaration, DeclaredRole

_CATEGORY = {"d", "discrete"}
_NOT_FEATURE = {"s", "string", "text", "t", "time"}
_TYPES = {"c", "continuous", *_CATEGORY, *_NOT_FEATURE}
_LABEL = {"c", "class"}
_ROLES: dict[str, DeclaredRole] = {
    **dict.fromkeys(("m", "meta", "i", "ignore"), "unused"),
    **dict.fromkeys(("w", "weight"), "count"),
}


def orange_layout(lines: Sequence[str]) -> TableLayout | None:
    """The layout that the first three lines declare; None if they are no Orange header."""
    if len(lines) < 3 or "\t" not in lines[0]:
        return None
    rows = [[cell.strip() for cell in line.rstrip().split("\t")] for line in lines[:3]]
    names, types, roles = zip(*zip_longest(*rows, fillvalue=""), strict=True)
    flags = [{word for word in _words(cell) if "=" not in word} for cell in roles]  # key=value is a remark
    if not all(not kind or kind in _TYPES or " " in kind for kind in types):
        return None
    if not set().union(*flags) <= _LABEL | _ROLES.keys() or not (_TYPES & set(types) or "class" in roles):
        return None
    labels = [index for index, words in enumerate(flags) if words & _LABEL]
    declarations = tuple(map(_declaration, types, flags))
    return TableLayout(names, 4, 3, declarations, labels[0] if len(labels) == 1 else None)


def _declaration(kind: str, flags: set[str]) -> Declaration:
    """What a column's type and role say. A type that is no keyword lists the levels."""
    levels = () if kind in _TYPES else tuple(_words(kind))
    role = next((_ROLES[flag] for flag in _ROLES if flag in flags), None)
    return Declaration(kind in _CATEGORY or bool(levels), levels, "unused" if kind in _NOT_FEATURE else role)


def _words(cell: str) -> list[str]:
    """Split at spaces, except those after a backslash."""
    return [word.replace("\\ ", " ") for word in re.findall(r"(?:\\ |\S)+", cell)]
