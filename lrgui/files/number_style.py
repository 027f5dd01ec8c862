"""How each column writes its numbers: the decimal mark, and a unit beside every value."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from lrgui.files.cells import is_missing, number_with, read_number

_WITH_UNIT = re.compile(r"-?([$€£¥￥])\s*[-\d.][\d.,\s]*|[-+\d.][\d.,\s]*([$€£¥%℃]|°?[^\W\d_][^\s\d]{0,5}|°)")


@dataclass(frozen=True)
class NumberStyle:
    decimal: str = "."
    unit: str = ""
    doubtful: str = ""  # a cell such as 1,234 whose reading is a guess

    def read(self, cell: str) -> float:
        return read_number(_without(self.unit, cell), self.decimal)


def guess_styles(samples: Sequence[Sequence[str]], delimiter: str) -> list[NumberStyle]:
    """One style for each column's first cells. A column that shows no decimal mark follows the others."""
    units = [shared_unit(cells) for cells in samples]
    bare = [
        [_without(unit, cell).strip() for cell in cells] for unit, cells in zip(units, samples, strict=True)
    ]
    shown = [_marks_shown(cells) for cells in bare]
    in_table = set().union(*shown)
    return [
        _style(cells, unit, marks, in_table, delimiter)
        for cells, unit, marks in zip(bare, units, shown, strict=True)
    ]


def shared_unit(cells: Sequence[str]) -> str:
    """The unit or currency beside most of the cells; empty if there is none."""
    filled = [cell.strip() for cell in cells if not is_missing(cell)]
    units = Counter(match[1] or match[2] for match in map(_WITH_UNIT.fullmatch, filled) if match)
    return next((unit for unit, count in units.items() if count > max(1, 0.8 * len(filled))), "")


def _style(
    cells: list[str], unit: str, in_column: set[str], in_table: set[str], delimiter: str
) -> NumberStyle:
    if len(in_column) == 1:
        return NumberStyle(min(in_column), unit)
    either = next((cell for cell in cells if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", cell)), "")
    if not either:
        return NumberStyle("," if in_table == {","} else ".", unit)
    mark, other = (",", ".") if "," in either else (".", ",")
    if in_table == {mark} or (mark == "." and delimiter != ";" and "," not in in_table):
        return NumberStyle(mark, unit)
    # Beside 950 the mark in 1,234 sets off thousands, and so it does where every value is round.
    all_round = all(cell.endswith("00") for cell in cells if mark in cell)
    beside_hundreds = any(re.fullmatch(r"[+-]?\d{3}", cell) for cell in cells)
    is_thousands = in_table == {other} or mark == delimiter or beside_hundreds or all_round
    return NumberStyle(other if is_thousands else mark, unit, either)


def _marks_shown(cells: list[str]) -> set[str]:
    """The decimal marks of cells that can be read in one way only."""
    marks = set()
    for cell in cells:
        if "," in cell or ("." in cell and "." not in marks):
            fitting = [mark for mark in ".," if not math.isnan(number_with(mark, cell))]
            if len(fitting) == 1:
                marks.add(fitting[0])
    return marks


def _without(unit: str, cell: str) -> str:
    return cell.replace(unit, "", 1) if unit else cell
