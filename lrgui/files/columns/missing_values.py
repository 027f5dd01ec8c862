"""The user's own codes for a missing value, and the codes that a column seems to hold."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from lrgui.common.arrays import Flags
from lrgui.common.messages import InputError, Message
from lrgui.files.columns.column_names import column_index, column_reference
from lrgui.files.columns.options import Choice, NamedColumns, missing_option
from lrgui.files.tables.table import Table
from lrgui.files.tables.wording import line_numbers, row_count, shortened
from lrgui.model.data.classes import looks_missing
from lrgui.model.data.labels import write_number
from lrgui.model.data.missing import likely_codes

_FEWEST_ROWS = 8  # among fewer, any value may stand apart


class LikelyCode(NamedTuple):
    column: str
    value: str
    option: str  # for the command line
    note: Message

    @property
    def as_missing(self) -> str:
        """What to add to Choice.missing."""
        return f"{self.column}={self.value}"


def as_named(table: Table, choice: Choice, named: NamedColumns) -> Table:
    """The table with the user's missing-value codes blank, and with NA as a level where it was named."""
    references = {index: [level] for index, level in named.categorical.items()}
    return with_named_values(without_codes(table, choice.missing), references)


def without_codes(table: Table, missing: Iterable[str]) -> Table:
    """The table with these values blank. Each is VALUE, for every column, or COL=VALUE."""
    columns = list(table.columns)
    for code in missing:
        name, _, value = code.rpartition("=")
        with suppress(InputError):  # `check_codes` says so, where the user can see and mend it
            for index in [column_index(table, name)] if name else range(len(columns)):
                columns[index] = columns[index].without_value(value)
    return table.with_columns(columns)


def with_named_values(table: Table, values: Mapping[int, Sequence[str | None]]) -> Table:
    """The table in which text such as NA is a value, in each column for which the user named it."""
    columns = list(table.columns)
    for index, names in values.items():
        for name in filter(None, names):
            columns[index] = columns[index].with_value(name)
    return table.with_columns(columns)


def codes_in(table: Table, index: int, rows: Flags) -> list[LikelyCode]:
    """The values of a feature, in these rows, that probably mean "missing"."""
    column = table.columns[index]
    if column.values and column.values.is_text:
        names = column.values.names
        values = [name for name in names if not name.isalpha() and looks_missing(name, names)]
    else:
        values = list(map(write_number, likely_codes(column.numbers))) * (len(rows) >= _FEWEST_ROWS)
    return [
        LikelyCode(
            column_reference(table, index),
            value,
            missing_option(table, index, value),
            Message(
                "{column} is {value} in {rows}, which looks like a code for a missing value: {lines}.",
                column=shortened(column.name),
                value=value,
                rows=row_count(len(lines)),
                lines=line_numbers(lines),
            ),
        )
        for value in values
        if len(lines := table.lines[rows & column.holding(value)])
    ]


def check_codes(table: Table, missing: Iterable[str]) -> None:
    """Refuses a COL=VALUE whose column is not there."""
    for code in missing:
        if name := code.rpartition("=")[0]:
            column_index(table, name)
