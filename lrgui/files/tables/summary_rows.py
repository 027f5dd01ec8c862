"""Totals, averages and the like below a table, which are not points."""

from collections.abc import Callable, Sequence

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.files.tables.table import Column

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


def summary_rows(columns: Sequence[Column], faulty: Rows) -> Rows:
    """They are the last rows, but for `faulty` ones such as a footnote."""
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
    """Of the rows before `end`."""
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
