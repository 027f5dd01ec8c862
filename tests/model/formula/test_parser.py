"""The parser, against the terms that R gives and against Python's own arithmetic."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lrgui.common.messages import InputError
from lrgui.model.formula.expression import Name, call, evaluate, written
from lrgui.model.formula.formula import Formula
from lrgui.model.formula.parser import parse_condition, parse_formula

COLUMNS = ("y", "a", "b", "c", "d", "body mass", "price.idx", "年龄", "it`s \\")


def parsed(text):
    return parse_formula(text, COLUMNS, ("y", "a", "b", "c"))


@pytest.mark.parametrize(
    ("right", "terms"),
    [
        ("a * b * c", "a + b + c + a:b + a:c + b:c + a:b:c"),
        (
            "(a + b + c + d)^3 - c:d - a:c:d - b:c:d",
            "a + b + c + d + a:b + a:c + a:d + b:c + b:d + a:b:c + a:b:d",
        ),
        ("a * (b + c) + d", "a + b + c + d + a:b + a:c"),
        ("a + b + b:a + a + 1", "a + b + a:b"),
        (". - b + log(d)", "a + c + log(d)"),
        (".^2", "a + b + c + a:b + a:c + b:c"),
        ("I(a**2) + I((a-b)/2) + I(-a^2) + C(b)", "I(a^2) + I((a - b)/2) + I(-a^2) + factor(b)"),
        ("`body mass` + price.idx + 年龄", "`body mass` + price.idx + 年龄"),
        ("Body.Mass + A", "`body mass` + a"),
        ("a ∗ b − a：b＋log（c）", "a + b + log(c)"),
        ("1", "1"),
    ],
)
def test_terms_are_those_of_r_in_its_order(right, terms):
    assert parsed(f"y ∼ {right}").right_side == terms


def test_a_dot_leaves_out_what_the_left_side_uses():
    assert str(parsed("a > 2 * b ~ .")) == "I(a > 2 * b) ~ y + c"
    assert str(parsed("cbind(a, b - a) ~ .")) == "cbind(a, b - a) ~ y + c"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("y ~ a - 1", "- 1 is not supported"),
        ("y ~ 0 + a", r"\+ 0 is not supported"),
        ("y ~ poly(a, 2)", r"poly\(\) is not supported"),
        ("y ~ __import__('os')", r"__import__\(\) is not supported"),
        ("y ~ a %in% b", "%in% is not supported"),
        ("y ~ data$a", "no column data"),
        ("y ~ a^2", r"write I\(a\^2\)"),
        ("y ~ log(a, 2)", "just one value"),
        ("y ~ body mass", "no column body"),
        ("y ~ a b", "b stands where an operator should"),
        ("y ~ a +", "ends where a term should follow"),
        ("y ~ (a + b", r"ends where \) should follow"),
        ("y ~ `a", "never closed"),
        ("y ~ I(a = 1)", "write =="),
        ("y ~ I(1 < a < 2)", "with & between"),
        ("y ~ a + y", "y is the label"),
        ("a / b ~ c", "cannot be the label"),
        ("a + b", "then ~"),
        ("y ~ " + "(" * 2000 + "a" + ")" * 2000, "nested more deeply"),
        ("y ~ I(a" + " + a" * 2000 + ")", "nested more deeply"),
        ("y ~ a" + " + a" * 30_000, "longer than the limit"),
        ("y ~ " + " * ".join(f"I(a + {n})" for n in range(40)), "too many terms"),
    ],
)
def test_a_mistake_is_named(text, words):
    with pytest.raises(InputError, match=words):
        parsed(text)


NAMES = st.sampled_from(COLUMNS[1:]).map(Name)
EXPRESSIONS = st.recursive(
    NAMES | st.sampled_from([0.5, 2.0, 3.0, 1e-7]),
    lambda parts: (
        st.builds(call, st.sampled_from(["+", "-", "*", "/", "^", "<", "==", "&", "|"]), parts, parts)
        | st.builds(call, st.sampled_from(["-", "!", "abs", "sqrt"]), parts)
    ),
    max_leaves=8,
).map(lambda expression: call("+", expression, Name("a")))


@given(st.lists(st.lists(NAMES | EXPRESSIONS, min_size=1, max_size=3, unique=True).map(tuple), max_size=5))
def test_a_formula_is_read_back_from_its_text(terms):
    formula = Formula.of(Name("y"), terms)
    assert parsed(str(formula)) == formula


@given(st.lists(st.sampled_from([*"ab2+-*/^()", "0.5", "abs("]), max_size=9))
def test_arithmetic_binds_as_in_python(tokens):
    text, values = " ".join(["a", "*", *tokens]), {"a": 1.5, "b": 2.5}
    try:
        expression = parse_condition(text, COLUMNS)
        expected = eval(text.replace("^", "**"), {"abs": abs}, values)
    except (InputError, ArithmeticError):
        return
    found = evaluate(expression, lambda name: np.array([values[name]]))[0]
    assert math.isnan(found) or isinstance(expected, complex) or found == pytest.approx(expected)
    assert parse_condition(written(expression), COLUMNS) == expression


@given(
    st.lists(st.sampled_from([*"yab~~+-*:^()(),.`\"'!&|<=1\\", "I(", "log(", "cbind(", "factor("]))
    | st.text()
)
def test_any_text_is_parsed_or_refused(parts):
    for text in ("".join(parts), "y ~ " + "".join(parts)):
        try:
            formula = parsed(text)
        except InputError as error:
            assert str(error)
        else:
            assert parsed(str(formula)) == formula


def test_a_missing_value_in_a_condition_follows_r():
    values = {"a": np.array([np.nan] * 3), "b": np.array([0, 1, np.nan])}
    for text, expected in (
        ("a & b", [0, np.nan, np.nan]),
        ("a | b", [np.nan, 1, np.nan]),
        ("!b", [1, 0, np.nan]),
    ):
        np.testing.assert_array_equal(evaluate(parse_condition(text, COLUMNS), values.get), expected)
