"""How each column writes its numbers: the decimal mark, and a unit beside every value."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

from lrgui.files.tables.cells import number_with, read_number
from lrgui.model.data.column import NumberNotation
from lrgui.model.data.missing import is_missing

_CURRENCY = (
    r"[A-Z]{0,3}[$¢-¥฿₠-₿＄￠￡￥￦]|Rs\.?|kr\.?|zł|元|円"
    r"|USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|HKD|BRL|RUB|KRW"
)
_WITH_DECIMAL_COMMA = {"€", "EUR", "R$", "BRL", "₽", "RUB", "₺", "₫", "kr", "kr.", "zł"}
_MEASURE = r"[%％‰℃℉°]|[^\W\d_]{0,3}/?[ck]?m[23]|°?[^\W\d_][^\s\d]{0,11}"
# Only money stands in front: P1 and "row 1" are names.
_WITH_UNIT = re.compile(rf"-?({_CURRENCY})\s*[-\d.][\d.,\s]*|[-+\d.][\d.,\s]*({_CURRENCY}|{_MEASURE})")
_DASH_WITH_CURRENCY = re.compile(rf"({_CURRENCY})\s*-|-\s*({_CURRENCY})")
_PADDED_DASH = re.compile(r" *- {2,}")
_ORDINAL = re.compile(r"\d*(?:(?<!1)(?:1st|2nd|3rd)|\d(?:th|\.?[ºª]))", re.IGNORECASE)
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class NumberStyle:
    decimal: str = "."
    unit: str = ""
    doubtful: str = ""  # a cell such as 1,234 whose reading is a guess
    is_unsettled: bool = False  # nothing speaks for that guess
    is_aligned: bool = False  # spaces pad the cells to one length
    marks: frozenset[str] = frozenset()  # those of point and comma that its first cells have
    either: str = ""  # a cell such as 1,234, if no other in the column shows which mark that is

    @property
    def other_mark(self) -> str:
        return "." if self.decimal == "," else ","

    @property
    def notation(self) -> NumberNotation:
        decimal, thousands = (mark * (mark in self.marks) for mark in (self.decimal, self.other_mark))
        return NumberNotation(self.unit, decimal, thousands, self.either, self.is_unsettled)

    def read(self, cell: str) -> float:
        return read_number(_without(self.unit, cell), self.decimal)

    def is_zero_dash(self, cell: str) -> bool:
        """True for the accounting format's zero: a dash with a currency, or with spaces for the decimals."""
        if "-" not in cell:
            return False
        return bool(_DASH_WITH_CURRENCY.fullmatch(cell.strip())) or (
            not self.is_aligned and bool(_PADDED_DASH.fullmatch(cell))
        )


def guess_styles(samples: Sequence[Sequence[str]], delimiter: str) -> list[NumberStyle]:
    """One style for each column's first cells. A column that shows no decimal mark follows the others."""
    units = [shared_unit(cells) for cells in samples]
    bare = [
        [_without(unit, cell).strip() for cell in cells] for unit, cells in zip(units, samples, strict=True)
    ]
    shown = [_marks_shown(cells) for cells in bare]
    in_table = set().union(*shown)
    eithers = [next(filter(_EITHER_WAY.fullmatch, cells), "") for cells in bare]
    is_lone = sum(map(bool, eithers)) == 1
    return [
        replace(
            _style(cells, unit, either, marks, in_table, delimiter, is_lone=is_lone),
            is_aligned=_is_aligned(sample),
            marks=frozenset(".,").intersection("".join(cells) if len(marks) < 2 else ""),
            either="" if marks else either,
        )
        for sample, cells, unit, marks, either in zip(samples, bare, units, shown, eithers, strict=True)
    ]


def shared_unit(cells: Sequence[str]) -> str:
    """The unit or currency beside most of the cells; empty if there is none."""
    filled = [cell.strip() for cell in cells if not is_missing(cell)]
    amounts = filterfalse(_ORDINAL.fullmatch, filled)  # 3rd is a level, not 3 with a unit
    units = Counter(match[1] or match[2] for match in map(_WITH_UNIT.fullmatch, amounts) if match)
    counts = {unit: sum(units[form] for form in {unit, singular(unit)}) for unit in units}
    unit = max(counts, key=counts.__getitem__, default="")
    return unit if counts.get(unit, 0) > max(1, 0.8 * len(filled)) else ""


def _style(
    cells: list[str],
    unit: str,
    either: str,
    in_column: set[str],
    in_table: set[str],
    delimiter: str,
    *,
    is_lone: bool,
) -> NumberStyle:
    """One column's style, from the decimal marks seen in it and in the whole table.

    `either` is a cell such as 1,234, which can be read in two ways. `is_lone`: no other column has one.
    """
    if len(in_column) == 1:
        return NumberStyle(min(in_column), unit)
    if not either:
        return NumberStyle("," if in_table == {","} else ".", unit)
    mark, other = (",", ".") if "," in either else (".", ",")
    # Money seldom has three decimals, so a mark that is not its country's decimal mark sets off thousands.
    is_continental = unit in _WITH_DECIMAL_COMMA and delimiter != ","
    is_money = bool(re.fullmatch(_CURRENCY, unit)) and (mark == ".") == is_continental
    # Measurements with three decimals seldom stand alone among whole numbers. So 16.272 pasted from a German
    # spreadsheet may be thousands, and 21,436 between spaces is.
    trusts_points = delimiter != ";" and "," not in in_table and not (is_lone and delimiter == "\t")
    is_lone_comma = is_lone and mark == "," and delimiter == " "
    if in_table == {mark} or (mark == "." and trusts_points and not is_money):
        return NumberStyle(mark, unit)
    # Beside 950 the mark in 1,234 sets off thousands, and so it does where every value is round.
    all_round = all(cell.endswith("00") for cell in cells if mark in cell)
    beside_hundreds = any(re.fullmatch(r"[+-]?\d{3}", cell) for cell in cells)
    is_thousands = in_table == {other} or mark == delimiter or is_money or beside_hundreds or all_round
    if is_thousands or is_lone_comma:
        return NumberStyle(other, unit, either)
    return NumberStyle(
        mark, unit, either, is_unsettled=mark == "," and delimiter != ";" and not is_continental
    )


def _marks_shown(cells: list[str]) -> set[str]:
    """The decimal marks of cells that can be read in one way only."""
    marks = set()
    for cell in cells:
        if "," in cell or ("." in cell and "." not in marks):
            fitting = [mark for mark in ".," if not math.isnan(number_with(mark, cell))]
            if len(fitting) == 1:
                marks.add(fitting[0])
    return marks


def _is_aligned(cells: Sequence[str]) -> bool:
    """True if padding makes the cells equally long. An accounting dash is shorter than its numbers."""
    lengths = Counter(len(cell) for cell in cells if cell.strip())
    return len(lengths) == 1 and any(cell.endswith("  ") for cell in cells)


def _without(unit: str, cell: str) -> str:
    return cell.replace(unit if unit in cell else singular(unit), "", 1) if unit else cell


def singular(unit: str) -> str:
    """The unit without its plural s: 1 hour belongs among 2 hours, but 1 m not among 2 ms."""
    return unit.removesuffix("s") if len(unit) > 3 else unit
