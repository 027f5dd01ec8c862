"""Events, trials and proportions, once it is known which columns hold them."""

import re
from collections.abc import Sequence

import numpy as np

from lrgui.common.arrays import Flags, Floats
from lrgui.common.messages import InputError
from lrgui.common.wording import line_numbers
from lrgui.files.columns.column_names import whole_numbers
from lrgui.files.columns.options import Counting
from lrgui.files.tables.table import FileTable
from lrgui.model.data.column import Column
from lrgui.model.formula.expression import Expression
from lrgui.model.formula.formula import events_of

_PERCENT = re.compile(r"[%％]|percent|pct|百分", re.IGNORECASE)
_ROUNDING = 0.0051  # of a proportion that is written with two decimals


def grouped_outcome(table: FileTable, label: int, counting: Counting, names: Sequence[str]) -> Expression:
    """cbind(events, failures) for a label that counts events, or that is their proportion."""
    if len(lines := table.lines[unfit_proportions(table, label, counting)]):
        raise InputError(
            "As a proportion of {trials}, {events} gives no whole number of events: {lines}.",
            trials=names[counting.column],
            events=names[label],
            lines=line_numbers(lines),
        )
    return events_of(names[label], counting.kind, names[counting.column], counting.scale)


def with_scale(counting: Counting, label: Column) -> Counting:
    """The counting that says whether this label holds proportions of the trials, or percentages."""
    if counting.kind != "trials":
        return counting
    are_fractions = label.is_numeric and not (label.numbers > 1).any() and not whole_numbers(label)
    if _PERCENT.search(label.notation.unit) or (_PERCENT.search(label.name) and not are_fractions):
        return counting._replace(scale=100)
    return counting._replace(scale=int(are_fractions))


def unfit_proportions(table: FileTable, label: int, counting: Counting) -> Flags:
    """The rows whose proportion is no rounded ratio of some events to their trials."""
    if not counting.scale:
        return np.zeros(table.row_count, dtype=bool)
    events, trials = _events_and_trials(table, label, counting)
    exact = table.columns[label].numbers / counting.scale * trials
    return (np.abs(exact - events) > _ROUNDING * trials) | (events < 0) | (events > trials)


def restates_outcome(table: FileTable, index: int, label: int, counting: Counting | None) -> bool:
    """True for the events, failures, trials or proportion, which give a grouped outcome away."""
    if counting is None or not counting.is_grouped:
        return False
    values, (events, trials) = table.columns[index].numbers, _events_and_trials(table, label, counting)
    proportion = events / np.where(trials > 0, trials, np.nan)
    slack = np.floor(_ROUNDING * trials + 0.5) * bool(counting.scale)  # in events that a proportion gave
    forms = (trials, 0), (events, slack), (trials - events, slack)
    ratios = (proportion, _ROUNDING), (100 * proportion, 100 * _ROUNDING)
    return any(agree(values, form, rounding) for form, rounding in (*forms, *ratios))


def agree(first: Floats, second: Floats, rounding: Floats | float = 0) -> bool:
    """In every row that has both, and there is such a row."""
    gaps = np.abs(first - second)
    return bool((gaps <= rounding).any() and not (gaps > rounding).any())


def _events_and_trials(table: FileTable, label: int, counting: Counting) -> tuple[Floats, Floats]:
    given, sizes = table.columns[label].numbers, table.columns[counting.column].numbers
    if counting.scale:
        return np.round(given / counting.scale * sizes), sizes
    return given, sizes if counting.kind == "trials" else given + sizes
