"""What one cell holds: a number, nothing, or a word."""

import math
import re
from functools import lru_cache

from lrgui.model.data.missing import is_missing

_LABEL_NAMES = {
    *("label", "class", "target", "y", "outcome", "result", "response", "diagnosis"),
    *("标签", "类别", "分类", "结果"),
}
_LOOKALIKES = str.maketrans("−–－＋．，’\u00a0\u202f\u2009", "---+.,'   ")
_ACCOUNTING_NEGATIVE = re.compile(r"\(([\d.,' ]+)\)|([\d.,' ]+)-")
_KEPT_AS_TEXT = re.compile("'([^']+)|=\"(.+)\"")  # how a number is shielded from a spreadsheet
_OTHER_MARK = {".": ",", ",": "."}
# Thousands never start with 0 and come in threes (in India, twos before the last three).
_WRITTEN_WITH = {
    decimal: re.compile(
        rf"[+-]?(?:\d*|[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
        rf"(?:[{decimal}]\d+)?(?:[eE][+-]?\d+)?"
    )
    for decimal, thousands in _OTHER_MARK.items()
}


@lru_cache(maxsize=8192)  # each guess about the dialect, the header and the units asks about the same cells
def number_with(decimal: str, cell: str) -> float:
    """The cell's value if its decimal mark is `decimal`; NaN if it cannot be read that way."""
    if "_" in cell:  # Python would read 1_2 as 12
        return math.nan
    number = _finite(cell) if decimal == "." else math.nan
    if math.isnan(number):
        text = cell.strip() if cell.isascii() else cell.translate(_LOOKALIKES).strip()
        if shielded := _KEPT_AS_TEXT.fullmatch(text):
            text = shielded[1] or shielded[2]
        if negative := _ACCOUNTING_NEGATIVE.fullmatch(text):
            text = f"-{negative[1] or negative[2]}"
        if _WRITTEN_WITH[decimal].fullmatch(text):
            digits = text.replace(_OTHER_MARK[decimal], "").replace(" ", "").replace("'", "")
            return _finite(digits.replace(",", "."))
    return number


def read_number(cell: str, decimal: str = ".") -> float:
    """The cell's value, or NaN. `decimal` matters only where both marks fit, as in 1,234."""
    number = number_with(decimal, cell)
    return number_with(_OTHER_MARK[decimal], cell) if math.isnan(number) else number


def is_number(cell: str) -> bool:
    return not math.isnan(read_number(cell))


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def is_label_name(header: str) -> bool:
    return header.strip().casefold() in _LABEL_NAMES


def _finite(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        return math.nan
    return number if math.isfinite(number) else math.nan
