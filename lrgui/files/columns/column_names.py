"""How a choice refers to columns, and what their headers say about them."""

import re

from lrgui.common.messages import InputError
from lrgui.files.tables.table import Table
from lrgui.files.tables.wording import listing
from lrgui.model.data.labels import label_key

_ID_WORDS = {"id", "index", "idx"}
_ID_HEADER = re.compile(r"#|no\.|rownames|row ?(number|no)|unnamed: \d+|.*(编号|序号|学号)", re.IGNORECASE)
_LABEL_NAMES = {
    *("label", "class", "target", "y", "outcome", "result", "response", "diagnosis"),
    *("标签", "类别", "分类", "结果"),
}


def column_index(table: Table, reference: str) -> int:
    """The column with this name, or else with this number from 1, which may follow a #."""
    names = [column.name for column in table.columns]
    found = _places(names, reference)
    if len(found) > 1:
        raise InputError(
            "Columns {numbers} are all named {name}. Choose one by its number.",
            numbers=listing(str(index + 1) for index in found),
            name=reference,
        )
    if found:
        return found[0]
    number = re.fullmatch(r"#*([0-9]{1,9})", reference.strip())
    if number and 1 <= int(number[1]) <= len(names):
        return int(number[1]) - 1
    raise InputError(
        "There is no column {name}. The columns are: {names}.", name=reference, names=listing(names)
    )


def column_reference(table: Table, index: int) -> str:
    """Text that `column_index` maps to this column and no other: its name, where that will do."""
    names = [column.name for column in table.columns]
    if names.count(names[index]) == 1:
        return names[index]
    reference = f"#{index + 1}"
    while _places(names, reference):
        reference = "#" + reference
    return reference


def dataset_name(table: Table, index: int, label: int) -> str:
    """The header; without one, y for the label and x1, x2, ... for the other columns."""
    if table.columns[index].is_named:
        return table.columns[index].name
    return "y" if index == label else f"x{index + (index < label)}"


def is_identifier(table: Table, index: int) -> bool:
    """True for row numbers and IDs. Only the header tells: 1, 2, 3 may well be a feature."""
    column = table.columns[index]
    if not column.is_named:
        others = (other for place, other in enumerate(table.columns) if place != table.label_index)
        return any(other.is_named for other in others)
    words = re.findall(r"[A-Z]?[a-zß-ÿ]+|[A-Z]+(?![a-zß-ÿ])", column.name)  # splits PassengerId too
    return bool(_ID_WORDS.intersection(map(str.lower, words)) or _ID_HEADER.fullmatch(column.name))


def is_label_name(name: str) -> bool:
    return name.strip().casefold() in _LABEL_NAMES


def _places(names: list[str], reference: str) -> list[int]:
    exact = [index for index, name in enumerate(names) if name == reference]
    return exact or [index for index, name in enumerate(names) if label_key(name) == label_key(reference)]
