"""Rows of a table that are not points: footnotes, repeated headers, totals and averages."""

from collections.abc import Callable, Sequence

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.model.data.column import Column

_Statistic = Callable[[Floats], np.float64]

_NAMES = {
    *("total", "totals", "grand total", "sum", "count", "mean", "average", "avg", "median"),
    *("std", "sd", "stdev", "std dev", "standard deviation", "variance", "maximum", "minimum"),
    *("合计", "总计", "平均", "平均值", "平均分", "中位数", "标准差", "最大值", "最小值", "最高分", "最低分"),
}
# Max and Min are people too, and most rows have no name, so here the numbers must bear it out.
_CHECKED: dict[str, _Statistic] = {"max": np.max, "min": np.min, "": np.sum}
_MOST_ROWS = 10
_FEWEST_SUMMED = 5  # fewer rows add up to the next by chance


def remark_rows(columns: Sequence[Column]) -> Rows:
    """Footnotes, headings and repeated headers. Any other row without numbers just has missing values."""
    no_numbers = np.ones(len(columns[0].numbers), dtype=bool)
    for column in columns:
        no_numbers &= np.isnan(column.numbers)
    if len(columns) == 1 or not no_numbers.any():
        return np.array([], dtype=np.intp)
    rows = np.flatnonzero(no_numbers)
    words, headers, among_numbers, levels = np.zeros((4, len(rows)), np.intp)  # how many cells of each kind
    for column in columns:
        codes = column.codes[rows]
        is_word = column.real_words()[rows]
        is_header = np.array([word == column.name for word in column.words])[codes]
        words += is_word
        headers += is_header
        if column.is_numeric:
            among_numbers += is_word
        else:
            levels += is_word & ~is_header & (np.bincount(column.codes)[codes] > 1)
    # A lone word beside just one other column is as likely a point that lacks its other value.
    first = next((column for column in columns if not column.is_empty), columns[0])
    is_lone = (words == 1) & (first.codes[rows] > 0) & (len(columns) > 2)
    remarks: Rows = rows[(levels == 0) & ((among_numbers > 0) | (headers > 1) | is_lone)]
    return remarks


def summary_rows(columns: Sequence[Column], faulty: Rows) -> Rows:
    """The totals and averages that end the table. `faulty` rows, such as a footnote, may follow them."""
    count = len(columns[0].numbers)
    ending = [row for row in range(max(1, count - _MOST_ROWS), count) if row not in faulty]
    names = [_name(columns, row) for row in ending]
    for place, start in enumerate(ending):
        if names[place:].count("") > 1 or not set(names[place:]) <= _NAMES | _CHECKED.keys():
            continue
        rest = zip(ending[place:], names[place:], strict=True)
        if all(_is_summary(columns, row, name, start) for row, name in rest):
            return np.array(ending[place:], dtype=np.intp)
    return np.array([], dtype=np.intp)


def _name(columns: Sequence[Column], row: int) -> str:
    word = next((column.text(row) for column in columns if column.codes[row]), "")
    return word.casefold().rstrip(":：.")


def _is_summary(columns: Sequence[Column], row: int, name: str, end: int) -> bool:
    """Whether `row`, which goes by this name, sums up the rows before `end`."""
    first = next((column for column in columns if column.text(row)), columns[0])
    if name and not (first.codes[row] and first.holding(first.text(row)).sum() == 1):
        return False
    if name in _NAMES:
        return True
    numeric = [column.numbers for column in columns if not np.isnan(column.numbers[row])]
    if not name and (end < _FEWEST_SUMMED or sum(numbers[row] != 0 for numbers in numeric) < 2):
        return False
    return bool(numeric) and all(_agrees(numbers[row], _CHECKED[name], numbers[:end]) for numbers in numeric)


def _agrees(number: float, statistic: _Statistic, numbers: Floats) -> bool:
    known = numbers[~np.isnan(numbers)]
    with np.errstate(over="ignore", invalid="ignore"):
        return len(known) > 0 and bool(np.isclose(statistic(known), number, rtol=1e-3, atol=0))
