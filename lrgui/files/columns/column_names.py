"""How a choice refers to columns, and what their headers say about them."""

import re

import numpy as np

from lrgui.common.messages import InputError, Phrase
from lrgui.common.wording import listing
from lrgui.files.tables.table import FileTable
from lrgui.model.data.column import Column
from lrgui.model.data.names import distinct_names, places_named
from lrgui.model.data.table import Table

_INDEX_WORDS = {"index", "idx"}
_ID_HEADER = re.compile(r"#|no\.|rownames|row ?(number|no)|unnamed: \d+|.*(编号|序号|学号)", re.IGNORECASE)
# These name row numbers only if the values agree: NO is also a gas, and case is often the label.
_ROW_NUMBER_HEADER = re.compile(
    r"(no|nr|num|number|obs|observation|subj|subject|case|row|serial|s|sl|sr|participant|patient|person|"
    r"respondent|student|sample|record|user|customer|passenger|employee)(no|nr|num|number|id)?|"
    r"受试者|病例号|样本号",
    re.IGNORECASE,
)


def column_index(table: Table, reference: str) -> int:
    """The column with this name, or else with this number from 1, which may follow a #."""
    names = [column.name for column in table.columns]
    found = places_named(names, reference)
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


def column_reference(table: FileTable, index: int) -> str:
    """Text that `column_index` maps to this column and no other: its name, where that will do."""
    names = [column.name for column in table.columns]
    if names.count(names[index]) == 1:
        return names[index]
    reference = f"#{index + 1}"
    while places_named(names, reference):
        reference = "#" + reference
    return reference


def formula_names(table: FileTable, label: int) -> tuple[str, ...]:
    """A name of its own for each column: its header or, without one, y for the label and x1, x2, ..."""
    numbered = (
        "y" if index == label else f"x{index + (index < label)}" for index in range(len(table.columns))
    )
    names = zip(table.names, numbered, strict=True)
    return tuple(distinct_names(number if isinstance(name, Phrase) else name for name, number in names))


def has_header(table: FileTable) -> bool:
    return any(column.header for index, column in enumerate(table.columns) if index != table.label_index)


def bare_name(column: Column) -> str:
    """The header in lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]", "", column.name.casefold()) if column.header else ""


def is_identifier(table: FileTable, index: int) -> bool:
    """True for row numbers and IDs. The header must say so, and the values agree: a price index is no ID."""
    column = table.columns[index]
    if not column.header:
        return has_header(table)
    words = re.findall(r"[A-Z]?[a-zß-ÿ]+|[A-Z]+(?![a-zß-ÿ])", column.name)  # splits PassengerId too
    lower = set(map(str.lower, words))
    if _ID_HEADER.fullmatch(column.name):
        return True
    if "id" in lower and not (column.is_numeric and (column.numbers % 1 > 0).any()):
        return True
    if lower & _INDEX_WORDS:
        return _numbers_the_rows(column)
    name = bare_name(column)
    return name != "s" and bool(_ROW_NUMBER_HEADER.fullmatch(name)) and _numbers_the_rows(column)


def whole_numbers(column: Column) -> bool:
    """True for a column of whole numbers from 0 up."""
    numbers = column.numbers[~np.isnan(column.numbers)]
    return column.is_numeric and numbers.min() >= 0 and bool((numbers == np.floor(numbers)).all())


def _numbers_the_rows(column: Column) -> bool:
    """Rising numbers, a shuffle of nearly consecutive ones, or many subjects with a few rows each."""
    if not whole_numbers(column):
        return False
    numbers = column.numbers[~np.isnan(column.numbers)]
    distinct, is_rising = len(np.unique(numbers)), bool((np.diff(numbers) >= 0).all())
    is_dense = np.ptp(numbers) < 2 * distinct
    if distinct == len(numbers):
        return distinct > 2 and bool(is_rising or is_dense)
    return distinct > 10 and is_rising
