"""How cells are read: the user's missing codes, decimal mark and letter case, and what is left in doubt."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TypeVar

from lrgui.common.arrays import Flags
from lrgui.common.messages import InputError, Message
from lrgui.common.wording import line_numbers, listing, row_count, shortened
from lrgui.files.columns.column_names import column_index, column_reference
from lrgui.files.columns.options import Choice, NamedColumns, Question, missing_option, option
from lrgui.files.tables.table import FileTable
from lrgui.model.data.classes import looks_missing
from lrgui.model.data.column import Column
from lrgui.model.data.labels import write_number
from lrgui.model.data.letter_case import case_question, with_case
from lrgui.model.data.missing import is_placeholder, likely_codes
from lrgui.model.data.table import Table

AnyTable = TypeVar("AnyTable", bound=Table)

DECIMAL_MARKS = {"point": ".", "comma": ","}
_FEWEST_ROWS = 8  # among fewer, any value may stand apart
_BOUND = re.compile(r"[<>≤≥＜＞]")
_MOST_SLIPS = 2  # a word in more rows than this was meant


class LikelyCode(NamedTuple):
    place: int  # of its column
    column: str
    value: str
    option: str  # for the command line
    note: Message

    @property
    def as_missing(self) -> str:
        """What to add to Choice.missing."""
        return f"{self.column}={self.value}"


def as_named(table: FileTable, named: NamedColumns) -> FileTable:
    """The table with its cells read as the user said. NA is a level where it was named as one."""
    choice = named.choice
    if choice.decimal not in (None, *DECIMAL_MARKS):
        raise InputError("The decimal mark must be point or comma, not {value!r}.", value=choice.decimal)
    if choice.decimal:
        table = table.with_columns(
            [with_decimal(each, DECIMAL_MARKS[choice.decimal]) for each in table.columns]
        )
    references = {index: [level] for index, level in named.categorical.items()}
    table = with_named_values(without_codes(table, choice.missing), references)
    return table.with_columns([with_case(each, choice.case) for each in table.columns])


def with_decimal(column: Column, mark: str) -> Column:
    """The reading with this decimal mark, if the file allowed two."""
    if (other := column.other_reading) is None:
        return column
    is_other = mark == column.notation.thousands or column.notation.decimal not in ("", mark)
    chosen = other if is_other else column
    settled = chosen.notation._replace(is_unsettled=False)
    return replace(chosen, notation=settled, notes=other.notes, other_reading=None)


def ask_about_cells(table: FileTable, choice: Choice, index: int, *, is_number: bool, is_named: bool) -> None:
    """Raises a Question if this column, which the model uses, can be read in two ways.

    A column that `is_named` as a number keeps its words as slips, which cost their rows.
    """
    column = table.columns[index]
    if not is_number:
        if choice.case is None and (question := case_question(column)):
            advice = "Add --case keep if so, or else --case ignore."
            raise Question.of(question, advice, proposal=replace(choice, case="keep"))
        return
    if column.notation.is_unsettled and column.other_reading:
        message = Message(
            "In {column}, does the comma in {cell} set off thousands or decimals?",
            column=shortened(column.name),
            cell=column.notation.either,
        )
        advice = "Add --decimal point if it sets off thousands, or else --decimal comma."
        raise Question.of(message, advice, proposal=replace(choice, decimal="point"))
    words = {word: rows for word, rows in column.word_counts.items() if not is_placeholder(word)}
    meant = [word for word, rows in words.items() if rows > _MOST_SLIPS or _BOUND.match(word)]
    if (rows := sum(words[word] for word in meant)) > _MOST_SLIPS and not is_named:
        message = Message(
            "{column} is {values} in {rows}, and that is no number. Should those rows be skipped?",
            column=shortened(column.name),
            values=listing(meant, 5),
            rows=row_count(rows),
        )
        numeric, unused = (option(role, table, index) for role in ("numeric", "unused"))
        advice = f"Add {numeric} to skip them, or {unused}; or put a number in their place in the file."
        proposal = replace(choice, numeric=(*choice.numeric, column_reference(table, index)))
        raise Question.of(message, advice, proposal=proposal)


def without_codes(table: AnyTable, missing: Iterable[str]) -> AnyTable:
    """The table with these values blank. Each is VALUE, for every column, or COL=VALUE."""
    columns = list(table.columns)
    for code in missing:
        name, _, value = code.rpartition("=")
        with suppress(InputError):  # `check_codes` says so, where the user can see and mend it
            for index in [column_index(table, name)] if name else range(len(columns)):
                columns[index] = columns[index].without_value(value)
    return table.with_columns(columns)


def with_named_values(table: FileTable, values: Mapping[int, Sequence[str | None]]) -> FileTable:
    """The table in which text such as NA is a value, in each column for which the user named it."""
    columns = list(table.columns)
    for index, names in values.items():
        for name in filter(None, names):
            columns[index] = columns[index].with_value(name)
    return table.with_columns(columns)


def codes_in(table: FileTable, index: int, rows: Flags) -> list[LikelyCode]:
    """The values of a feature, in these rows, that probably mean "missing"."""
    column = table.columns[index]
    if column.values and column.is_category and column.values.is_text:
        names = column.values.names
        values = [name for name in names if not name.isalpha() and looks_missing(name, names)]
    else:
        values = list(map(write_number, likely_codes(column.numbers))) * (len(rows) >= _FEWEST_ROWS)
    return [
        LikelyCode(
            index,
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
