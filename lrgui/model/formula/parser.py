"""From text to a Formula or a condition, by recursive descent. A mistake is refused by name."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from lrgui.common import limits
from lrgui.common.messages import InputError, Message
from lrgui.common.wording import listing, shortened
from lrgui.model.formula.expression import (
    COMPARISONS,
    FUNCTIONS,
    PLAIN_NAME,
    PRECEDENCE,
    PREFIX_PRECEDENCE,
    TRUTH_VALUES,
    Call,
    Expression,
    Name,
    call,
    is_condition,
    names_in,
    written,
)
from lrgui.model.formula.formula import Formula, Product

_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)(?![\w.])
      | (?P<name>{PLAIN_NAME})
      | `(?P<quoted_name>(?:\\.|[^`\\])*+)`
      | (?P<level>"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|[“”][^“”]*+[“”]|[‘’][^‘’]*+[‘’])
      | (?P<sign>\*\*|[<>=!]=|&&|\|\||%\w*%|\d[\w.]*|\S)
    )""",
    re.VERBOSE | re.DOTALL,
)
# As a typeset book prints them, and as a Chinese keyboard types them.
_SAME_SIGN = {"**": "^", "&&": "&", "||": "|", "∼": "~", "˜": "~", "−": "-", "–": "-", "∗": "*", "×": "*"}
_SAME_SIGN |= {"≤": "<=", "≥": ">=", "≠": "!="}
_FACTOR = ("factor", "as.factor", "C")
_MOST_PRODUCTS = 300_000  # of two terms, in multiplying out; a fraction of a second


class _Token(NamedTuple):
    kind: str  # a group of _TOKEN, or "end"
    text: str


@lru_cache(maxsize=32)
def parse_formula(text: str, columns: tuple[str, ...], defaults: tuple[str, ...] = ()) -> Formula:
    """`columns` are the names that it may use. A dot stands for the `defaults` that the left side lacks."""
    parser = _Parser(text, columns)
    if _Token("sign", "~") not in parser.tokens[1:]:
        raise InputError("A formula is the label, then ~, then the terms, such as: passed ~ hours + sleep")
    outcome = parser.outcome()
    parser.expect("~")
    parser.dot = [(Name(name),) for name in defaults if name not in names_in(outcome)]
    formula = Formula.of(outcome, parser.sum())
    parser.expect("")
    if isinstance(outcome, Name) and outcome.name in formula.feature_names:
        raise InputError("{column} is the label, so it cannot be in a term too.", column=outcome.name)
    return formula


@lru_cache(maxsize=32)
def parse_condition(text: str, columns: tuple[str, ...]) -> Expression:
    parser = _Parser(text, columns)
    condition = parser.with_columns(parser.expression())
    parser.expect("")
    return condition


class _Parser:
    """Each method reads one kind of phrase. The terms' operators, loosest first: + and -, *, :, ^."""

    def __init__(self, text: str, columns: Sequence[str]) -> None:
        if len(text) > limits.MAX_FORMULA_LENGTH:
            raise InputError(
                "It is longer than the limit of {limit:,} characters.", limit=limits.MAX_FORMULA_LENGTH
            )
        self.tokens = [*map(_token, _TOKEN.finditer(text.rstrip())), _Token("end", "")]
        self.dot: list[Product] = []
        self._columns = columns
        self._place = self._depth = self._products = 0

    # The left side

    def outcome(self) -> Expression:
        if self._takes_function("cbind"):
            parts = [self.expression()]
            while self._takes(","):
                parts.append(self.expression())
            self.expect(")")
            if not 2 <= len(parts) <= limits.MAX_CLASSES or len(set(parts)) < len(parts):
                raise InputError("cbind takes 2 to {most} different counts.", most=limits.MAX_CLASSES)
            return self.with_columns(call("cbind", *parts))
        outcome = self._factor() if self._takes_function(*_FACTOR) else self.with_columns(self.expression())
        if isinstance(outcome, Call) and outcome.function in ("factor", "I"):
            return outcome.arguments[0]
        if not (isinstance(outcome, Name) or is_condition(outcome)):
            raise InputError(
                "{label} cannot be the label. Give a column, a condition, or cbind(events, failures).",
                label=written(outcome),
            )
        return outcome

    # The terms

    def sum(self) -> list[Product]:
        terms: dict[frozenset[Expression], Product] = {}
        sign = self._takes("+", "-") or "+"
        while sign:
            if self._next.kind == "number" and float(self._next.text) in (0, 1):
                number = self._take().text
                if (sign == "+") != bool(float(number)):
                    raise InputError(
                        "{sign} {number} is not supported: lrgui always fits an intercept.",
                        sign=sign,
                        number=number,
                    )
            else:
                for term in self._crossing():
                    if sign == "+":
                        terms.setdefault(frozenset(term), term)
                    else:
                        terms.pop(frozenset(term), None)
            self._count(0, len(terms))
            sign = self._takes("+", "-")
        return list(terms.values())

    def _crossing(self) -> list[Product]:
        terms = self._interaction()
        while self._takes("*"):
            right = self._interaction()
            terms = [*terms, *right, *self._multiplied(terms, right)]
        self._count(len(terms), len(terms))
        return terms

    def _interaction(self) -> list[Product]:
        terms = self._power()
        while self._takes(":"):
            terms = self._multiplied(terms, self._power())
        return terms

    def _power(self) -> list[Product]:
        start = self._place
        base = terms = self._group()
        has_dot = ("sign", ".") in self.tokens[start : self._place]  # it may stand for any number of terms
        if not self._takes("^"):
            return base
        kind, order = self._take()
        if kind != "number" or float(order) < 1 or not float(order).is_integer():
            raise InputError("After ^ comes a whole number, as in (a + b + c)^2.")
        if len(base) == 1 and not has_dot:  # R would quietly ignore the power
            name = ":".join(map(written, base[0]))
            raise InputError("For a power of {name}, write I({name}^{power}).", name=name, power=order)
        for _ in range(min(int(float(order)), len(base)) - 1):
            terms = self._multiplied(terms, base)
        return terms

    def _group(self) -> list[Product]:
        if self._takes("."):
            return self.dot
        if self._takes("("):
            with self._deeper():
                terms = self.sum()
            self.expect(")")
            return terms
        if self._takes_function(*_FACTOR):
            return [(self._factor(),)]
        if self._next.kind not in ("name", "quoted_name"):
            raise self._unexpected(Message("a term"))
        return [(self.with_columns(self._operand()),)]

    def _factor(self) -> Expression:
        """A condition is a category already."""
        inner = self.with_columns(self.expression())
        self._end_call("factor")
        if not (isinstance(inner, Name) or is_condition(inner)):
            raise InputError("factor takes a column or a condition, not {value}.", value=written(inner))
        return call("factor", inner) if isinstance(inner, Name) else inner

    def _multiplied(self, left: list[Product], right: list[Product]) -> list[Product]:
        self._count(len(left) * len(right), 0)
        products = (tuple(dict.fromkeys(first + second)) for first in left for second in right)
        terms = list({frozenset(term): term for term in products}.values())
        self._count(0, len(terms))
        return terms

    def _count(self, products: int, terms: int) -> None:
        """A table's columns may all be terms, until some are taken away again."""
        self._products += products
        if self._products > _MOST_PRODUCTS or terms > limits.MAX_COLUMNS:
            raise InputError(
                "It multiplies out to too many terms; the limit is {limit:,} weights.",
                limit=limits.MAX_WEIGHTS,
            )

    # Expressions

    def expression(self, loosest: int = 0) -> Expression:
        """Reads on for as long as the operators hold at least this tightly."""
        with self._deeper():
            if prefix := self._takes("!", "-"):
                left: Expression = call(prefix, self.expression(PREFIX_PRECEDENCE[prefix]))
            else:
                self._takes("+")
                left = self._operand()
            while self._next.kind == "sign" and PRECEDENCE.get(sign := self._next.text, -1) >= loosest:
                self._take()
                left = call(sign, left, self.expression(PRECEDENCE[sign] + (sign != "^")))
                if sign in COMPARISONS and self._next.text in COMPARISONS:
                    raise InputError("Write two comparisons with & between them, as in: 1 < x & x < 5")
                self._check_depth(_depth(left))
        return left

    def _operand(self) -> Expression:
        if self._takes("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if function := self._takes_function("I", *FUNCTIONS):
            inner = self.expression()
            self._end_call(function)
            return inner if function == "I" and not isinstance(inner, Name) else call(function, inner)
        if self._next.kind in ("sign", "end"):
            raise self._unexpected(Message("a column or a number"))
        kind, text = self._take()
        if kind == "name" and self._takes("("):
            raise InputError(
                "{name}() is not supported here. The functions are: {names}.",
                name=shortened(text),
                names=listing(["factor", *FUNCTIONS, "I"]),
            )
        if kind == "number":
            if math.isinf(float(text)):
                raise InputError("The number {number} is too large.", number=shortened(text))
            return float(text)
        return text if kind == "level" or (kind == "name" and text in TRUTH_VALUES) else self._column(text)

    def _column(self, name: str) -> Name:
        """By its exact name, or else in any case and with a dot for a space or a sign, as R reads it."""
        if name in self._columns:
            return Name(name)
        found = [each for each in self._columns if _as_r_reads(each) == _as_r_reads(name)]
        if len(found) != 1:
            raise InputError(
                "There is no column {name}. The columns are: {names}.",
                name=shortened(name),
                names=listing(self._columns),
            )
        return Name(found[0])

    def with_columns(self, expression: Expression) -> Expression:
        if not names_in(expression):
            raise InputError("{value} uses no column.", value=shortened(written(expression)))
        return expression

    # Tokens

    @property
    def _next(self) -> _Token:
        return self.tokens[self._place]

    def _take(self) -> _Token:
        token = self._next
        self._place += token.kind != "end"
        return token

    def _takes(self, *signs: str) -> str:
        """The next token if it is one of these, and then it is used up. Else nothing."""
        return self._take().text if self._next.kind == "sign" and self._next.text in signs else ""

    def _takes_function(self, *names: str) -> str:
        kind, name = self._next
        if kind != "name" or name not in names or self.tokens[self._place + 1] != ("sign", "("):
            return ""
        self._place += 2
        return name

    def _end_call(self, function: str) -> None:
        if self._takes(","):
            raise InputError("{name}() takes just one value here.", name=function)
        self.expect(")")

    def expect(self, sign: str) -> None:
        """An empty sign stands for the end."""
        if not (self._takes(sign) if sign else self._next.kind == "end"):
            raise self._unexpected(sign or Message("an operator"))

    def _unexpected(self, wanted: Message | str) -> InputError:
        kind, text = self._next
        if kind == "end":
            return InputError("It ends where {wanted} should follow.", wanted=wanted)
        if kind == "sign" and text == "=":
            return InputError("To compare, write == in place of =.")
        if kind == "sign" and text in "`\"'“”‘’":
            return InputError("The quotation mark {mark} is never closed.", mark=text)
        if kind == "sign" and text not in (*PRECEDENCE, *"()~:,.") and not text[0].isdigit():
            return InputError("{sign} is not supported.", sign=shortened(text))
        return InputError(
            "{found} stands where {wanted} should. "
            "A name with spaces or signs goes in backticks: `like this`.",
            found=shortened(text),
            wanted=wanted,
        )

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        self._check_depth(self._depth)
        yield
        self._depth -= 1

    def _check_depth(self, depth: int) -> None:
        if depth > limits.MAX_FORMULA_DEPTH:
            raise InputError(
                "It is nested more deeply than the limit of {limit} levels.", limit=limits.MAX_FORMULA_DEPTH
            )


def _token(match: re.Match[str]) -> _Token:
    kind = match.lastgroup or ""
    text = match[kind]
    if kind == "sign":
        return _Token(kind, _SAME_SIGN.get(text) or unicodedata.normalize("NFKC", text))
    text = text[1:-1] if kind == "level" else text
    return _Token(kind, re.sub(r"\\(.)", r"\1", text, flags=re.DOTALL))


def _depth(expression: Expression) -> int:
    return 1 + max(map(_depth, expression.arguments)) if isinstance(expression, Call) else 0


def _as_r_reads(name: str) -> str:
    name = re.sub("[²³⁴⁵⁶⁷⁸⁹]", ".", name)  # or else x² would be taken for a column x2
    return re.sub(r"\W", ".", unicodedata.normalize("NFKC", name).strip().casefold())
