"""Which labels name the same class, and which class is green."""

import math
from collections.abc import Sequence

_AFFIRMATIVE = {"true", "t", "yes", "y", "positive", "pos", "green", "是", "真", "正", "正例", "有"}
_NEGATIVE = {"false", "f", "no", "n", "negative", "neg", "red", "否", "假", "负", "反例", "无"}


def label_key(label: str) -> float | str:
    """Equal for labels that differ only in case, padding or how a number is written."""
    try:
        number = float(label)
    except ValueError:
        number = math.nan
    return number if math.isfinite(number) else label.strip().casefold()


def class_names(labels: Sequence[str]) -> tuple[str, str]:
    """(negative, positive) from one or two distinct labels. A class that is absent is named "other"."""
    if len(labels) == 1:
        key = label_key(labels[0])
        if key in (0, 1):
            return "0", "1"
        return (labels[0], "other") if key == -1 or key in _NEGATIVE else ("other", labels[0])
    negative, positive = sorted(labels, key=_rank)
    return negative, positive


def _rank(label: str) -> tuple[int, bool, float | str]:
    key = label_key(label)
    return (key in _AFFIRMATIVE) - (key in _NEGATIVE), isinstance(key, str), key
