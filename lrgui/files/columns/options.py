"""What the user says about a table's columns, and the questions that come of saying too little."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from lrgui.common.messages import InputError, Message
from lrgui.files.columns.column_names import column_index, column_reference, formula_names
from lrgui.files.tables.table import FileTable
from lrgui.model.data.letter_case import Case
from lrgui.model.formula.expression import Call, Name, names_in
from lrgui.model.formula.formula import Formula
from lrgui.model.formula.parser import parse_formula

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
    formula: str | None = None  # it says what `label`, `features`, `trials` and `failures` would
    case: Case | None = None  # of levels that differ in nothing else
    decimal: str | None = None  # "point" or "comma", for columns in which 1,234 could be either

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

    def __init__(self, table: FileTable, choice: Choice) -> None:
        def places(references: Sequence[str]) -> list[int]:
            return [column_index(table, reference) for reference in references]

        self.choice = choice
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
        self.names: tuple[str, ...] = ()  # as a formula calls the columns
        self.formula: Formula | None = None  # with no terms for a dot, until the default features are known
        self.on_the_left: list[int] = []
        if choice.formula is not None:
            self._read_formula(table, choice)
        taken = {self.label, *self.on_the_left, *self.as_features, *self.unused}
        declared = [index for index, each in enumerate(table.columns) if each.declared.role == "count"]
        countings += [Counting("counts", index) for index in declared if index not in taken]
        self.counting = countings[0] if countings else None
        self.counted = {self.counting.column} if self.counting else set()
        self.is_grouped = bool(self.counting and self.counting.is_grouped)
        self._refuse_two_roles(table)

    @property
    def has_classes(self) -> bool:
        """Whether the label's own values are the classes. They are not for counts or for a condition."""
        return isinstance(self.formula.outcome, Name) if self.formula else not self.is_grouped

    @property
    def grouping(self) -> Counting | None:
        """The column of trials or of failures, whether an option names it or cbind does."""
        if self.is_grouped:
            return self.counting
        match self.formula and self.formula.count_parts:
            case (Name(), Name(failures)):
                return Counting("failures", self.names.index(failures))
            case (events, Call("-", (Name(trials), subtracted))) if events == subtracted:
                return Counting("trials", self.names.index(trials))
        return None

    def _read_formula(self, table: FileTable, choice: Choice) -> None:
        assert choice.formula is not None
        for name in ("label", "features", "trials", "failures"):
            if getattr(choice, name) is not None:
                raise InputError("A formula says what --{option} would. Give one or the other.", option=name)
        self.names = formula_names(
            table, len(table.columns) - 1 if table.label_index is None else table.label_index
        )
        self.formula = parse_formula(choice.formula, self.names)
        self.on_the_left = list(map(self.names.index, names_in(self.formula.outcome)))
        self.label = self.on_the_left[0]
        self.as_features.update(map(self.names.index, self.formula.feature_names))

    def _refuse_two_roles(self, table: FileTable) -> None:
        features = {*(self.features or ()), *self.numeric}
        clashes = [
            features & {self.label} if self.has_classes or not self.formula else set(),
            self.counted & {self.label, *self.as_features},
            set(self.unused) & {self.label, *self.on_the_left, *self.counted, *self.as_features},
            set(self.numeric) & set(self.categorical),
        ]
        for index in set().union(*clashes):
            raise InputError("{column} is given two roles. Choose one.", column=table.columns[index].name)


def without_role(table: FileTable, choice: Choice, index: int) -> Choice:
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
    proposal: Choice | None = None  # an answer for the window to show, and the user to confirm

    @classmethod
    def of(cls, message: Message, *options: str, proposal: Choice | None = None) -> "Question":
        question = cls(message.template, **message.arguments)
        question.options, question.proposal = options, proposal
        return question

    def __str__(self) -> str:
        return " ".join([str(self.message), *self.options])


def option(name: str, table: FileTable, index: int, value: str | None = None) -> str:
    """An option that names a column, ready to paste."""
    return f"--{name} " + quoted(column_reference(table, index) + ("" if value is None else f"={value}"))


def missing_option(table: FileTable, index: int, value: str) -> str:
    """The option that blanks a value, which names the column if another one holds that value too."""
    is_shared = "=" in value or sum(bool(column.holding(value).any()) for column in table.columns) > 1
    return option("missing", table, index, value) if is_shared else f"--missing {quoted(value)}"


def quoted(text: str) -> str:
    """Text for a shell. Double quotes work in every system's, unless they would expand something in it."""
    if re.fullmatch(r"[\w.=+-]+", text):
        return text
    return "'" + text.replace("'", "'\\''") + "'" if re.search(r'["$`!\\]', text) else f'"{text}"'
