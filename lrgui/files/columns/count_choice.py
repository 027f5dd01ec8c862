"""Columns that say how many a row stands for: counts, or the trials or failures beside a count of events."""

import math
import re
from itertools import combinations, product

import numpy as np

from lrgui.common.arrays import Flags, Floats
from lrgui.common.messages import InputError, Message
from lrgui.files.columns.column_names import bare_name, is_identifier, whole_numbers
from lrgui.files.columns.options import Counting, NamedColumns, Question, option
from lrgui.files.tables.cells import is_label_name
from lrgui.files.tables.table import Column, Table
from lrgui.files.tables.wording import line_numbers
from lrgui.model.data.labels import denies

_COUNT_NAMES = {"freq", "frequency", "count", "counts", "fweight", "频数", "频次", "计数", "例数"}
_TRIAL_NAMES = {"trials", "ntrials", "numtrials", "numberoftrials", "试验次数", "试验数"}
# These name features too, so the values must bear them out.
_SIZE_NAMES = {"n", "number", "num", "total", "size", "weight", "wt", "cases", "人数", "总数", "数量"}
_EVENT_NAMES = {"events", "successes", "success", "yes", "dead", "died", "deaths", "killed", "cases", "r"}
_EVENT_NAMES |= {"cured", "improved", "pass", "passed", "positive", "成功", "死亡", "病例", "阳性"}
_FAILURE_NAMES = {"failures", "failure", "no", "alive", "survived", "controls", "fail", "failed"}
_FAILURE_NAMES |= {"negative", "失败", "存活", "对照", "阴性"}
_LAST = 20  # pairs are sought among this many columns at the end, since a wide table has too many
_NUMBER_OF = re.compile("^(numberof|num|n)|人?数$")


def is_count_name(table: Table, index: int) -> bool:
    column = table.columns[index]
    return bare_name(column) in _COUNT_NAMES | _TRIAL_NAMES and whole_numbers(column)


def proposed_counting(table: Table, named: NamedColumns, labels: list[int]) -> Counting | None:
    """The role for a column named like counts, trials or failures that has none. `labels` are candidates."""
    if named.counting or table.is_exported:  # exported points say which column counts
        return None
    taken = {table.label_index, *named.as_features, *named.unused}
    free = [
        index for index, column in enumerate(table.columns) if index not in taken and not column.declared.role
    ]
    # Beside Deaths and N, a column of two species is a feature, unless something says that it is the label.
    is_settled = any(
        i in (named.label, table.label_index) or is_label_name(table.columns[i].name) for i in labels
    )
    may_be_events = {i: table.columns[i] for i in free if i in labels or not is_settled}
    named_events = {
        i for i, each in may_be_events.items() if _is_named(each, _EVENT_NAMES) and _is_tally(each)
    }
    has_classes = any(_holds_classes(table, index) for index in labels)
    others = [index for index in free if index != named.label]
    for index in others:
        column = table.columns[index]
        name = bare_name(column)
        if name not in _COUNT_NAMES | _TRIAL_NAMES | _SIZE_NAMES or not whole_numbers(column):
            continue
        events = set(_possible_events(table, index))
        bounds_the_label = events & named_events or (not has_classes and events & set(labels or events))
        if name in _TRIAL_NAMES or (name in _SIZE_NAMES - {"weight", "wt"} and bounds_the_label):
            return Counting("trials", index)
        if name in _COUNT_NAMES or _is_frequency_table(table, index):
            return Counting("counts", index)
    for index, events_column in product(others[-_LAST:], list(may_be_events.values())[-_LAST:]):
        pair = events_column, table.columns[index]
        if _are_opposites(*pair) and all(map(_is_tally, pair)):
            return Counting("failures", index)
    return None


def likeliest_events(table: Table, counting: Counting) -> int | None:
    """The column named like events, the first of two that add up to the trials, or else the last."""
    found = _possible_events(table, counting.column, are_bounded=counting.kind == "trials")
    columns, trials = table.columns, table.columns[counting.column].numbers
    named = [i for i in found if _is_named(columns[i], _EVENT_NAMES) or is_label_name(columns[i].name)]
    opposites = [i for i in found if _are_opposites(columns[i], columns[counting.column])]
    pairs = combinations(found[-_LAST:], 2)
    parts = [a for a, b in pairs if _agree(columns[a].numbers + columns[b].numbers, trials)]
    return next(iter(opposites + named + parts + found[::-1]), None)


def ask_about(table: Table, proposal: Counting, label: int | None) -> Question:
    name, given = table.columns[proposal.column].name, option(proposal.kind, table, proposal.column)
    if proposal.is_grouped:
        message = Message("{column} seems to be a number of trials, beside a count of events.", column=name)
        if proposal.kind == "failures":
            message = Message("{column} seems to count failures, beside a count of events.", column=name)
        events = likeliest_events(table, proposal)
        if label is None:
            given = ("--label EVENTS" if events is None else option("label", table, events)) + f" {given}"
    else:
        message = Message("{column} seems to say how many times each row counts.", column=name)
    numeric, unused = (option(role, table, proposal.column) for role in ("numeric", "unused"))
    return Question.of(message, f"Add {given}; or else {numeric} to keep it as a feature, or {unused}.")


def outcome_counts(table: Table, label: int, counting: Counting, rows: Flags) -> Floats:
    """The counts of these rows. A grouped row gives two: its failures, then its events."""
    sizes = _checked(table, counting.column, rows, must_be_whole=counting.is_grouped)
    if not counting.is_grouped:
        return sizes
    events = _checked(table, label, rows, must_be_whole=True)
    failures = sizes - events if counting.kind == "trials" else sizes
    if (failures < 0).any():
        raise InputError(
            "{events} is more than {trials}: {lines}.",
            events=table.columns[label].name,
            trials=table.columns[counting.column].name,
            lines=line_numbers(table.lines[rows][failures < 0]),
        )
    return np.column_stack([failures, events]).ravel()


def restates_outcome(table: Table, index: int, label: int, counting: Counting | None) -> bool:
    """True for the failures, the trials or the share of events, which give a grouped outcome away."""
    if counting is None or not counting.is_grouped:
        return False
    values, events, sizes = (table.columns[each].numbers for each in (index, label, counting.column))
    trials = sizes if counting.kind == "trials" else events + sizes
    share = events / np.where(trials > 0, trials, np.nan)
    forms = ((trials, 0), (trials - events, 0), (share, 0.0051), (100 * share, 0.51))
    return any(_agree(values, form, rounding) for form, rounding in forms)


def _is_named(column: Column, names: set[str]) -> bool:
    """True if the header is one of these, or says "number of" one, as ncases does."""
    return bare_name(column) in names or _NUMBER_OF.sub("", bare_name(column)) in names


def _is_tally(column: Column) -> bool:
    """True for numbers that may count events. A column `died` of 0 and 1, or 1 and 2, holds classes."""
    return bool((column.numbers > 2).any()) and whole_numbers(column)


def _are_opposites(events: Column, failures: Column) -> bool:
    """By their headers: dead and alive, or agree and disagree."""
    are_listed = _is_named(events, _EVENT_NAMES) and _is_named(failures, _FAILURE_NAMES)
    return are_listed or (events.is_named and denies(bare_name(failures), bare_name(events)))


def _holds_classes(table: Table, index: int) -> bool:
    """False for a column that may just as well count events."""
    return len(table.columns[index].classes) <= 2 or not table.columns[index].is_numeric


def _possible_events(table: Table, trials: int, *, are_bounded: bool = True) -> list[int]:
    return [
        index
        for index, column in enumerate(table.columns)
        if index != trials
        and not (are_bounded and (column.numbers > table.columns[trials].numbers).any())
        and whole_numbers(column)
        and not is_identifier(table, index)
    ]


def _is_frequency_table(table: Table, counts: int) -> bool:
    """Whether the other columns list each combination of their values once, give or take a few."""
    indices = [i for i in range(len(table.columns)) if i != counts and not is_identifier(table, i)]
    others = [values for index in indices if (values := table.columns[index].values)]
    cells = math.prod(len(values.names) for values in others)
    if len(others) < max(2, len(indices)) or not 0.75 * cells <= table.row_count <= cells:
        return False
    return np.unique([values.codes for values in others], axis=1).shape[1] == table.row_count >= 4


def _agree(first: Floats, second: Floats, rounding: float = 0) -> bool:
    gaps = np.abs(first - second)
    return bool((gaps <= rounding).any() and not (gaps > rounding).any())


def _checked(table: Table, index: int, rows: Flags, *, must_be_whole: bool) -> Floats:
    column = table.columns[index]
    numbers = column.numbers[rows]
    is_bad = (numbers < 0) | (must_be_whole & (numbers != np.floor(numbers)))
    if is_bad.any():
        raise InputError(
            "{column} holds counts, so it cannot be {value:g}: {lines}.",
            column=column.name,
            value=float(numbers[is_bad][0]),
            lines=line_numbers(table.lines[rows][is_bad]),
        )
    return numbers
