"""Words and numbers that stand for a missing value."""

import numpy as np

from lrgui.common.arrays import Floats

_MISSING = {"", "?", "na", "n/a", "n.a.", "<na>", "nan", "null", "#n/a"}
_SPREADSHEET_ERRORS = {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
_PLACEHOLDERS = {"-", "--", "–", "—", ".", "none", "missing", "unknown"}
_NINES = [float("9" * digits) for digits in range(1, 12)]
# Surveys also use 98 for "does not know", and 888 for "does not apply".
_CODES = {-1, 98, 998, 9998, 888, 8888, 99.9, 99.99, 999.9, *_NINES, *(-code for code in _NINES)}


def is_missing(cell: str) -> bool:
    text = cell.strip().casefold()
    # Excel shows #### for a number that is too wide for its cell, and copies it that way.
    return text in _MISSING or text in _SPREADSHEET_ERRORS or (len(text) > 2 and not text.strip("#"))


def is_placeholder(cell: str) -> bool:
    """True for a word that means "no value" among numbers, but could also name a level."""
    return cell.strip().casefold() in _PLACEHOLDERS


def likely_codes(numbers: Floats) -> list[float]:
    """The values that look like codes for a missing value: 999 and its like, set apart from the rest."""
    return [sign * code for sign in (1, -1) for code in _codes_at_the_top(sign * numbers, sign)]


def _codes_at_the_top(values: Floats, sign: int) -> list[float]:
    """Takes off the largest value for as long as it is a usual code, and keeps those above a wide gap."""
    taken: list[float] = []
    found: list[float] = []
    top = float(np.fmax.reduce(values, initial=-np.inf))
    while top > 0 and sign * top in _CODES and len(values := values[values < top]):
        taken.append(top)
        gap, spread = top - values.max(), np.ptp(values)
        is_only_negative = sign < 0 and values.max() <= 0 and gap > 2  # but -1 beside 1 is a value
        if spread and (is_only_negative or gap >= max(spread, 4)):
            found = taken.copy()
        top = float(values.max())
    return found
