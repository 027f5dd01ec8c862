"""Which labels name the same class or level, and which of two classes is the positive one."""

import math
import re
import unicodedata
from collections.abc import Sequence

_AFFIRMATIVE = {
    *("true", "t", "yes", "y", "positive", "pos", "+", "green", "✓", "✔", "√", "✅"),
    *("pass", "passed", "success", "admit", "admitted", "accept", "accepted", "approved"),
    *("是", "真", "正", "正例", "有", "对", "阳", "阳性", "ja", "oui", "sí", "sim", "да"),
}
_NEGATIVE = {
    *("false", "f", "no", "n", "negative", "neg", "-", "red", "✗", "✘", "×", "❌"),
    *("fail", "failed", "failure", "reject", "rejected", "denied", "declined"),
    *("否", "假", "负", "反例", "无", "错", "阴", "阴性", "nein", "nee", "nej", "non", "não", "нет"),
}
_DENIAL = re.compile(r"(not|no|non)[ _-]|[不未]")
# These also start ordinary words, so they deny only the other label: unsuccessful, but not union.
_PREFIX = r"(not|non?|un|in|im|ir|il|dis|did ?not|[非无没])[ _-]?"


def label_key(label: str, *, keeps_case: bool = False) -> float | str:
    """Equal for labels that differ only in case, padding or how a number is written."""
    try:
        number = float(label)
    except ValueError:
        number = math.nan
    if math.isfinite(number):
        return number
    text = unicodedata.normalize("NFKC", label).strip()
    return text if keeps_case else text.casefold()


def write_number(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")


def write_value(value: object) -> str:
    """A value of a workbook or a statistics program as a cell of text. Empty for None and NaN."""
    if isinstance(value, float):
        return "" if math.isnan(value) else write_number(value)
    return "" if value is None else str(value)


def is_yes_or_no(label: str) -> bool:
    """True for a label that tells its side even alone, such as 0, -1, true or 是."""
    return label_key(label) in {-1, 0, 1, *_AFFIRMATIVE, *_NEGATIVE}


def negative_and_positive(labels: Sequence[str]) -> tuple[str, str]:
    """(negative, positive) from one or two labels: the affirmative one is positive, or else the later one.

    A class that is absent is named "other".
    """
    if len(labels) == 1:
        key = label_key(labels[0])
        if key in (0, 1):
            return "0", "1"
        absent = "rest" if key == "other" else "other"
        return (labels[0], absent) if key == -1 or key in _NEGATIVE else (absent, labels[0])
    negative, positive = sorted(labels, key=_rank)
    return (positive, negative) if denies(positive, negative) else (negative, positive)


def denies(label: str, other: str) -> bool:
    """True for unsuccessful beside successful."""
    return bool(re.fullmatch(_PREFIX + re.escape(str(label_key(other))), str(label_key(label))))


def _rank(label: str) -> int:
    key = label_key(label)
    is_negative = key in _NEGATIVE or bool(_DENIAL.match(str(key)))
    return (key in _AFFIRMATIVE) - is_negative
