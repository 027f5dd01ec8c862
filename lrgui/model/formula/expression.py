"""Arithmetic and conditions on columns, such as `log(lwt)` or `age >= 18`: their text and their values."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from lrgui.common.arrays import Floats


@dataclass(frozen=True)
class Name:
    """A column."""

    name: str


@dataclass(frozen=True)
class Call:
    """A function or an operator, applied."""

    function: str
    arguments: tuple["Expression", ...]


Expression = Name | Call | float | str  # a str is a quoted level

PLAIN_NAME = r"\.?[^\W\d][\w.]*"
TRUTH_VALUES = ("TRUE", "FALSE")
FUNCTIONS = ("log", "log2", "log10", "sqrt", "exp", "abs", "round")  # R and NumPy name them alike
ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
COMPARISONS = {"==": np.equal, "!=": np.not_equal, "<": np.less, ">": np.greater}
COMPARISONS |= {"<=": np.less_equal, ">=": np.greater_equal}
# How tightly each operator holds its two sides, as in R.
PRECEDENCE = {"|": 1, "&": 2, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6, "^": 8}
PREFIX_PRECEDENCE = {"!": 3, "-": 7}
LEVEL_NUMBERS = "level numbers"  # a function that users never write: a category, and a number for each level
_TIGHTEST = 9


def call(function: str, *arguments: Expression) -> Call:
    return Call(function, arguments)


def names_in(expression: Expression) -> list[str]:
    """The columns that it uses, each once."""
    if isinstance(expression, Call):
        return list(dict.fromkeys(name for each in expression.arguments for name in names_in(each)))
    return [expression.name] if isinstance(expression, Name) else []


def with_names(expression: Expression, names: Mapping[str, str]) -> Expression:
    if isinstance(expression, Call):
        return call(expression.function, *(with_names(each, names) for each in expression.arguments))
    return Name(names.get(expression.name, expression.name)) if isinstance(expression, Name) else expression


def is_condition(expression: Expression) -> bool:
    return isinstance(expression, Call) and expression.function in (*COMPARISONS, "&", "|", "!")


def is_operation(expression: Expression) -> bool:
    """True for `a + b`, which a formula must wrap in I(), and false for `a` and `log(a + b)`."""
    return _precedence(expression) < _TIGHTEST


def quoted_name(name: str) -> str:
    is_plain = re.fullmatch(PLAIN_NAME, name) and name not in TRUTH_VALUES
    return name if is_plain else quoted_text(name, "`")


def written(expression: Expression, write_name: Callable[[str], str] = quoted_name) -> str:
    """Its text as R prints it, with no more brackets than it needs."""
    if isinstance(expression, Name):
        return write_name(expression.name)
    if isinstance(expression, str):
        return expression if expression in TRUTH_VALUES else quoted_text(expression)
    if not isinstance(expression, Call):
        return repr(expression).removesuffix(".0")
    function, arguments, own = expression.function, expression.arguments, _precedence(expression)

    def part(argument: Expression, least: int) -> str:
        text = written(argument, write_name)
        return text if _precedence(argument) >= least else f"({text})"

    if own == _TIGHTEST:
        return f"{function}({', '.join(part(each, 0) for each in arguments)})"
    if len(arguments) == 1:
        return function + part(arguments[0], own)
    left = part(arguments[0], own + (function == "^" or function in COMPARISONS))
    right = part(arguments[1], own + (function != "^"))
    return f"{left}{function}{right}" if function in ("^", "/") else f"{left} {function} {right}"


def evaluate(expression: Expression, column: Callable[[str], Floats]) -> Any:
    """Its value in each row. True is 1 and false is 0. NaN is a missing value, or one outside a domain.

    Levels must already have been put as numbers, by `lrgui.model.data.feature.in_numbers`.
    """
    if isinstance(expression, Name):
        return column(expression.name)
    if not isinstance(expression, Call):
        return np.float64(expression)
    values = [evaluate(each, column) for each in expression.arguments]
    with np.errstate(all="ignore"):
        return _applied(expression.function, *values)


def _applied(function: str, first: Any, *others: Any) -> Any:
    if function == LEVEL_NUMBERS:
        places = np.nan_to_num(first, nan=len(others)).astype(np.intp)
        return np.array([*others, np.nan]).take(places, mode="clip")
    if function in FUNCTIONS:
        return getattr(np, function)(first)
    if not others:
        return {"I": first, "-": -first, "!": 1 - np.sign(abs(first))}[function]
    (second,) = others
    is_missing = np.isnan(first) | np.isnan(second)
    if function in ARITHMETIC or function in COMPARISONS:
        return np.where(is_missing, np.nan, (ARITHMETIC | COMPARISONS)[function](first, second))
    # One false side settles `&`, and one true side settles `|`, even if the other is missing.
    settling = float(function == "|")
    is_settled = (np.sign(abs(first)) == settling) | (np.sign(abs(second)) == settling)
    return np.where(is_settled, settling, np.where(is_missing, np.nan, 1 - settling))


def _precedence(expression: Expression) -> int:
    if not isinstance(expression, Call):
        return _TIGHTEST
    operators = PREFIX_PRECEDENCE if len(expression.arguments) == 1 else PRECEDENCE
    return operators.get(expression.function, _TIGHTEST)


def quoted_text(text: str, mark: str = '"') -> str:
    """In quotation marks, with the escapes that R reads."""
    return mark + text.replace("\\", "\\\\").replace(mark, f"\\{mark}") + mark
