"""What the user says about a table's columns, and the questions that come of saying too little."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from lrgui.common.messages import InputError, Message
from lrgui.files.columns.column_names import column_index, column_reference
from lrgui.files.tables.table import Table

CountKind = Literal["counts", "trials", "failures"]
COUNT_KINDS: tuple[CountKind, ...] = ("counts", "trials", "failures")
GROUPED_ADVICE = "If a column counts events, add --label EVENTS with --trials COL or --failures COL."


@dataclass(frozen=True)
class Choice:
    """The data options, each named as on the command line. Columns are names or numbers from 1."""

    label: str | None = None
    features: tuple[str, ...] | None = None
    negative: str | None = None  # one class alone, among more than two, stands against the rest
    positive: str | None = None
    categorical: tuple[tuple[str, str | None], ...] = ()  # each with its reference level, if one was given
    numeric: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    counts: str | None = None
    trials: str | None = None  # with this or `failures`, the label counts the events
    failures: str | None = None
    missing: tuple[str, ...] = ()  # VALUE for every column, or COL=VALUE for one
    fill: bool = False

    @property
    def class_values(self) -> list[str]:
        return [value for value in (self.negative, self.positive) if value is not None]

    def with_counting(self, kind: CountKind, column: str) -> "Choice":
        """The choice with this one of counts, trials and failures, and neither of the others."""
        counts, trials, failures = (column if each == kind else None for each in COUNT_KINDS)
        return replace(self, counts=counts, trials=trials, failures=failures)


NO_CHOICE = Choice()


class Counting(NamedTuple):
    """The column that says how many a row stands for."""

    kind: CountKind
    column: int
    scale: int = 0  # 1 if the label is a proportion of the trials, and 100 if it is a percentage

    @property
    def is_grouped(self) -> bool:
        return self.kind != "counts"


class NamedColumns:
    """The columns that a choice names, by their places in the table."""

    def __init__(self, table: Table, choice: Choice) -> None:
        def places(references: Sequence[str]) -> list[int]:
            return [column_index(table, reference) for reference in references]

        self.label = None if choice.label is None else column_index(table, choice.label)
        self.features = None if choice.features is None else places(choice.features)
        self.categorical = {column_index(table, column): level for column, level in choice.categorical}
        self.numeric, self.unused = places(choice.numeric), places(choice.unused)
        self.as_features = {*(self.features or ()), *self.categorical, *self.numeric}
        countings = [
            Counting(kind, column_index(table, column))
            for kind in COUNT_KINDS
            if (column := getattr(choice, kind)) is not None
        ]
        if len(countings) > 1:
            raise InputError("Give just one of counts, trials and failures.")
        taken = {self.label, *self.as_features, *self.unused}
        declared = [index for index, each in enumerate(table.columns) if each.declared.role == "count"]
        countings += [Counting("counts", index) for index in declared if index not in taken]
        self.counting = countings[0] if countings else None
        self.counted = {self.counting.column} if self.counting else set()
        self.is_grouped = bool(self.counting and self.counting.is_grouped)
        self._refuse_two_roles(table)

    def _refuse_two_roles(self, table: Table) -> None:
        features = {*(self.features or ()), *self.numeric}
        clashes = [
            features & {self.label},
            self.counted & {self.label, *self.as_features},
            set(self.unused) & {self.label, *self.counted, *self.as_features},
            set(self.numeric) & set(self.categorical),
        ]
        for index in set().union(*clashes):
            raise InputError("{column} is given two roles. Choose one.", column=table.columns[index].name)


def without_role(table: Table, choice: Choice, index: int) -> Choice:
    """The choice in which no option but the label names this column."""

    def is_other(reference: str | None) -> bool:
        return reference is not None and column_index(table, reference) != index

    countings: dict[str, Any] = {kind: None for kind in COUNT_KINDS if not is_other(getattr(choice, kind))}
    return replace(
        choice,
        features=choice.features and tuple(filter(is_other, choice.features)),
        categorical=tuple(each for each in choice.categorical if is_other(each[0])),
        numeric=tuple(filter(is_other, choice.numeric)),
        unused=tuple(filter(is_other, choice.unused)),
        **countings,
    )


class Question(InputError):
    """A table that can be taken in several ways. The window shows the message beside its controls.

    As text, for the command line, it ends with the options that would settle it.
    """

    options: tuple[str, ...] = ()

    @classmethod
    def of(cls, message: Message, *options: str) -> "Question":
        question = cls(message.template, **message.arguments)
        question.options = options
        return question

    def __str__(self) -> str:
        return " ".join([str(self.message), *self.options])


def option(name: str, table: Table, index: int, value: str | None = None) -> str:
    """An option that names a column, ready to paste."""
    return f"--{name} " + quoted(column_reference(table, index) + ("" if value is None else f"={value}"))


def missing_option(table: Table, index: int, value: str) -> str:
    """The option that blanks a value, which names the column if another one holds that value too."""
    is_shared = "=" in value or sum(bool(column.holding(value).any()) for column in table.columns) > 1
    return option("missing", table, index, value) if is_shared else f"--missing {quoted(value)}"


def quoted(text: str) -> str:
    """Text for a shell. Double quotes work in every system's, unless they would expand something in it."""
    if re.fullmatch(r"[\w.=+-]+", text):
        return text
    return "'" + text.replace("'", "'\\''") + "'" if re.search(r'["$`!\\]', text) else f'"{text}"'
