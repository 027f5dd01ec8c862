"""Which column seems to hold counts, trials or failures, and which the events beside them."""

import math
import re
from itertools import chain, combinations, islice, product

import numpy as np

from lrgui.common.messages import Message
from lrgui.files.columns.column_names import bare_name, is_identifier, whole_numbers
from lrgui.files.columns.counts import agree, restates_outcome, unfit_proportions, with_scale
from lrgui.files.columns.options import Counting, NamedColumns, Question, option
from lrgui.files.tables.cells import is_label_name
from lrgui.files.tables.table import FileTable
from lrgui.model.data.column import Column
from lrgui.model.data.labels import denies

_COUNT_NAMES = {"freq", "frequency", "count", "counts", "fweight", "频数", "频次", "计数", "例数"}
_TRIAL_NAMES = {"trials", "ntrials", "numtrials", "numberoftrials", "试验次数", "试验数"}
# These name features too, so the values must bear them out.
_SIZE_NAMES = {"n", "number", "num", "total", "size", "weight", "wt", "cases", "人数", "总数", "数量"}
_EVENT_NAMES = {"events", "successes", "success", "yes", "dead", "died", "deaths", "killed", "cases", "r"}
_EVENT_NAMES |= {"cured", "improved", "pass", "passed", "positive", "成功", "死亡", "病例", "阳性"}
_FAILURE_NAMES = {"failures", "failure", "no", "alive", "survived", "controls", "fail", "failed"}
_FAILURE_NAMES |= {"negative", "失败", "存活", "对照", "阴性"}
_PROPORTION_NAMES = {"prop", "proportion", "比例"}
_RATIO_NAMES = _PROPORTION_NAMES | {"p", "fraction", "share", "rate", "percent", "pct"}  # may be features too
_MOST_PAIRED = 20  # pairs are sought among the last columns, since a wide table has too many
_NUMBER_OF = re.compile("^(numberof|num|n)|人?数$")


def is_count_name(column: Column) -> bool:
    return bare_name(column) in _COUNT_NAMES | _TRIAL_NAMES and whole_numbers(column)


def proposed_counting(table: FileTable, named: NamedColumns, labels: list[int]) -> Counting | None:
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
    named_events = {i for i, each in may_be_events.items() if _is_named_like_events(each)}
    others = [index for index in free if index != named.label]
    for index in others:
        column = table.columns[index]
        name = bare_name(column)
        if name not in _COUNT_NAMES | _TRIAL_NAMES | _SIZE_NAMES or not whole_numbers(column):
            continue
        events = set(_possible_events(table, Counting("trials", index)))
        # Trials of just two sizes, such as 18 and 20, look like classes themselves.
        candidates = {i for i in labels if i != index or not _may_count_events(column)}
        has_classes = any(_holds_classes(table.columns[i]) for i in candidates)
        bounds_the_label = events & named_events or (not has_classes and events & (candidates or events))
        if name in _TRIAL_NAMES or (name in _SIZE_NAMES - {"weight", "wt"} and bounds_the_label):
            return Counting("trials", index)
        if name in _COUNT_NAMES or _is_frequency_table(table, index):
            return Counting("counts", index)
    for index, events_column in product(others[-_MOST_PAIRED:], list(may_be_events.values())[-_MOST_PAIRED:]):
        pair = events_column, table.columns[index]
        if _are_opposites(*pair) and all(map(_may_count_events, pair)):
            return Counting("failures", index)
    return None


def likeliest_events(table: FileTable, counting: Counting) -> list[int]:
    """The label of grouped rows, by the best reason there is. With none, all that could be it."""
    found, columns = _possible_events(table, counting), table.columns
    sizes = columns[counting.column]
    proportions = [i for i in found if with_scale(counting, columns[i]).scale]
    whole = [i for i in found if i not in proportions]
    pairs = combinations(whole[-_MOST_PAIRED:], 2)
    ratios = product(whole[-_MOST_PAIRED:], proportions[-_MOST_PAIRED:])
    by_reason = (
        (i for i in whole if _are_opposites(columns[i], sizes)),
        (i for i in whole if _is_named(columns[i], _EVENT_NAMES) or is_label_name(columns[i].name)),
        (a for a, b in pairs if agree(columns[a].numbers + columns[b].numbers, sizes.numbers)),
        (i for i, ratio in ratios if restates_outcome(table, ratio, i, counting)),
        (i for i in proportions if _is_named(columns[i], _RATIO_NAMES) or is_label_name(columns[i].name)),
    )
    return list(islice(chain(*by_reason), 1)) or found


def grouped_options(table: FileTable, counting: Counting, more: str = "") -> str:
    """The option that names the events, followed by `more`. Several are offered if none stands out."""
    labels = [option("label", table, index) for index in reversed(likeliest_events(table, counting)[-3:])]
    return " or ".join(label + more for label in labels or ["--label EVENTS"])


def ask_about(table: FileTable, proposal: Counting, label: int | None) -> Question:
    name, given = table.columns[proposal.column].name, option(proposal.kind, table, proposal.column)
    messages = {
        "counts": Message("{column} seems to say how many times each row counts.", column=name),
        "trials": Message("{column} seems to be a number of trials, beside a count of events.", column=name),
        "failures": Message("{column} seems to count failures, beside a count of events.", column=name),
    }
    if proposal.is_grouped and label is None:
        given = grouped_options(table, proposal, f" {given}")
    numeric, unused = (option(role, table, proposal.column) for role in ("numeric", "unused"))
    advice = f"Add {given}; or else {numeric} to keep it as a feature, or {unused}."
    return Question.of(messages[proposal.kind], advice)


def _is_named(column: Column, names: set[str]) -> bool:
    """True if the header is one of these, or says "number of" one, as ncases does."""
    return bare_name(column) in names or _NUMBER_OF.sub("", bare_name(column)) in names


def _is_named_like_events(column: Column) -> bool:
    is_proportion = _is_named(column, _PROPORTION_NAMES)
    return is_proportion or (_is_named(column, _EVENT_NAMES) and _may_count_events(column))


def _may_count_events(column: Column) -> bool:
    """True for numbers that may count events. A column `died` of 0 and 1, or 1 and 2, holds classes."""
    return bool((column.numbers > 2).any()) and whole_numbers(column)


def _are_opposites(events: Column, failures: Column) -> bool:
    """By their headers: dead and alive, or agree and disagree."""
    are_listed = _is_named(events, _EVENT_NAMES) and _is_named(failures, _FAILURE_NAMES)
    return are_listed or (bool(events.header) and denies(bare_name(failures), bare_name(events)))


def _holds_classes(column: Column) -> bool:
    """False for a column that may just as well count events."""
    return len(column.classes) in (1, 2) or not column.is_numeric


def _possible_events(table: FileTable, counting: Counting) -> list[int]:
    """The columns of whole numbers, none above any trials, and those of proportions that fit the trials."""
    most = table.columns[counting.column].numbers if counting.kind == "trials" else np.inf

    def fits(index: int, column: Column) -> bool:
        if (scaled := with_scale(counting, column)).scale:
            return column.is_numeric and not unfit_proportions(table, index, scaled).any()
        return not (column.numbers > most).any() and whole_numbers(column)

    others = ((index, column) for index, column in enumerate(table.columns) if index != counting.column)
    return [index for index, column in others if fits(index, column) and not is_identifier(table, index)]


def _is_frequency_table(table: FileTable, counts: int) -> bool:
    """Whether the other columns list each combination of their values once, give or take a few."""
    indices = [i for i in range(len(table.columns)) if i != counts and not is_identifier(table, i)]
    others = [values for index in indices if (values := table.columns[index].values)]
    cells = math.prod(len(values.names) for values in others)
    if len(others) < max(2, len(indices)) or not 0.75 * cells <= table.row_count <= cells:
        return False
    return np.unique([values.codes for values in others], axis=1).shape[1] == table.row_count >= 4
