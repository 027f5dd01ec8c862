"""The model as a formula: plain text, rich text or LaTeX. Names from the user's file stay text in each."""

import html
import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.text_tables import Number
from lrgui.model.data.dataset import Dataset
from lrgui.model.features.terms import powers
from lrgui.model.formula.expression import is_operation, written
from lrgui.model.results.predictor import Predictor

_SYMBOL = re.compile(r"([xuw])_?([0-9]*)")
_GREEK = {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδζηθικμνξπρστυφχψω"}
_GREEK |= {"ε": "varepsilon", "λ": "lambda"}
_GREEK |= {letter: _GREEK[letter.lower()].title() for letter in "ΓΔΘΛΞΠΣΦΨΩ"}
_SIGNS = {"ℓ": "ell", "·": "cdot", "≈": "approx", "≤": "leq", "≥": "geq", "≠": "neq", "∞": "infty"}
_SIGNS |= {"←": "leftarrow", "→": "rightarrow", "√": "surd"}
# What pdflatex cannot read as text.
LATEX_SIGNS = {mark: f"\\{name} " for mark, name in (_GREEK | _SIGNS).items()} | {
    "−": "-",
    "′": "'",
    "ᵢ": "_i",
}
LATEX_SIGNS |= {mark: f"_{digit}" for digit, mark in enumerate("₀₁₂₃₄₅₆₇₈₉")}
LATEX_SIGNS |= {mark: f"^{digit}" for digit, mark in enumerate("⁴⁵⁶⁷⁸⁹", 4)}
_LATEX_ESCAPES = str.maketrans(
    {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}"}
    | {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {mark: rf"\ensuremath{{{command}}}" for mark, command in LATEX_SIGNS.items()}
)


class Notation(NamedTuple):
    text: Callable[[str], str]
    symbol: str
    subscripted: str
    power: str
    scientific: str
    minus: str
    times: str
    sigma: str
    ellipsis: str

    def name(self, name: str) -> str:
        if not (symbol := _SYMBOL.fullmatch(name)):
            return self.text(name)
        return (self.subscripted if symbol[2] else self.symbol).format(*symbol.groups())

    def number(self, value: float, digits: int = 4) -> str:
        """To so many significant digits, zeros included."""
        mantissa, _, exponent = Number.rounded(value, digits).partition("e")
        return (self.scientific.format(mantissa, exponent) if exponent else mantissa).replace("-", self.minus)


TEXT = Notation(
    lambda words: " ".join(words.split()), "{}", "{}{}", "{}^{}", "{}e{}", "-", "*", "sigmoid", "..."
)
RICH = Notation(
    html.escape,
    "<i>{}</i>",
    "<i>{}</i><sub>{}</sub>",
    "{}<sup>{}</sup>",
    "{}×10<sup>{}</sup>",
    "−",
    "&#8239;",
    "σ",
    "…",
)
LATEX = Notation(
    lambda words: rf"\text{{{words.translate(_LATEX_ESCAPES)}}}",
    "{}",
    "{}_{{{}}}",
    "{}^{{{}}}",
    r"{}\times 10^{{{}}}",
    "-",
    r"\,",
    r"\sigma",
    r"\cdots",
)


def equations(
    predictor: Predictor,
    dataset: Dataset,
    class_name: Callable[[int], str],
    notation: Notation,
    *,
    features: tuple[str, ...] | None = None,
    digits: int = 4,
    most_terms: int | None = None,
) -> list[str]:
    """The probability, and for more than two classes each one's score after it."""
    terms, layout, features = predictor.transform.terms, predictor.layout, features or dataset.feature_names
    symbols = u_names(features) if predictor.transform.is_written_in_u else features

    def factor(feature: int, level: int | None, power: int) -> str:
        if level is not None:
            return notation.text(f"{features[feature]}[{terms.features[feature].levels[level]}]")
        if function := terms.function_of(feature):
            text = written(function, dict(zip(dataset.feature_names, features, strict=False)).__getitem__)
            return notation.text(f"({text})" if is_operation(function) else text)
        name = notation.name(symbols[feature])
        return name if power == 1 else notation.power.format(name, power)

    factors = [[factor(*each, power) for each, power in powers(term)] for term in terms.products[:most_terms]]
    sums = [_sum(row, factors, notation, digits) for row in np.atleast_2d(_without_noise(predictor, dataset))]
    names, p = [notation.text(class_name(label)) for label in layout.classes], notation.symbol.format("P")
    if layout.is_binary:
        return [f"{p}({names[1]}) = {notation.sigma}({sums[0]})"]
    scores = [
        notation.subscripted.format("z", name if notation is not TEXT else f"[{name}]") for name in names
    ]
    listed = (
        scores if most_terms is None or len(scores) <= 4 else [*scores[:2], notation.ellipsis, scores[-1]]
    )
    return [
        f"{p} = {notation.text('softmax')}({', '.join(listed)})",
        *(f"{score} = {z}" for score, z in zip(scores, sums, strict=True)),
    ]


def _sum(weights: Floats, factors: list[list[str]], notation: Notation, digits: int) -> str:
    """The first terms, which have these factors, and the intercept."""
    shown = [*zip(weights, factors, strict=False), (weights[-1], [])]
    parts = [
        f"{notation.minus if weight < 0 else '+'} "
        + notation.times.join([notation.number(abs(weight), digits), *names])
        for weight, names in shown
    ]
    if len(parts) < len(weights):
        parts.insert(-1, f"+ {notation.ellipsis}")
    z = " ".join(parts).removeprefix("+ ")
    return z.replace(" ", "", 1) if weights[0] < 0 else z


def _without_noise(predictor: Predictor, dataset: Dataset) -> Floats:
    """The written weights, with 0 for each that adds no more to a score than rounding does."""
    weights, (center, scale) = predictor.written(), predictor.transform.scaling
    with np.errstate(over="ignore", invalid="ignore"):
        columns = predictor.transform.columns(dataset.x[:: len(dataset) // 50 + 1])[:-1]
        sizes = np.append(np.fmax.reduce(abs(columns.T * scale + center), initial=0), 1)
        effects = abs(weights) * np.where(sizes > 0, sizes, 1)
        return np.where(effects < 1e-12 + 1e-14 * min(effects.sum(), 1e300), 0.0, weights)


def u_names(features: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"u{number}" for number in range(1, len(features) + 1))


def u_definitions(
    predictor: Predictor, features: tuple[str, ...], notation: Notation, digits: int = 4
) -> list[str]:
    """What each u stands for, if the equation is in u."""
    terms, inputs, _ = predictor.transform
    if inputs is None:
        return []
    definitions = []
    for feature, u, name, center, scale in zip(
        terms.features, u_names(features), features, *inputs, strict=False
    ):
        if feature.is_category:
            continue
        center *= abs(center) > 1e-12 * scale  # or else it is rounding
        # The center needs as many decimals as the scale, or years would lose theirs.
        extra = min(len(str(int(abs(center) / scale))) - 1, 17 - digits)
        shift = f"{'+' if center < 0 else notation.minus} {notation.number(abs(center), digits + extra)}"
        definitions.append(
            f"{notation.name(u)} = ({notation.name(name)} {shift}) / {notation.number(scale, digits)}"
        )
    return definitions
