"""The model as a formula: plain text, rich text or LaTeX. Names from the user's file stay text in each."""

import html
import re
from collections.abc import Callable
from typing import NamedTuple

from lrgui.model.features.terms import powers
from lrgui.model.results.predictor import Predictor

_SYMBOL = re.compile(r"([xuw])_?([0-9]*)")
_LATEX_ESCAPES = str.maketrans(
    {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}"}
    | {mark: f"\\{mark}" for mark in "#$%&_{}"}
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
        mantissa, _, exponent = f"{value + 0.0:#.{digits}g}".partition("e")
        mantissa = mantissa.rstrip(".") if value else "0"
        return (self.scientific.format(mantissa, int(exponent)) if exponent else mantissa).replace(
            "-", self.minus
        )


TEXT = Notation(str, "{}", "{}{}", "{}^{}", "{}e{}", "-", "*", "sigmoid", "...")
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


def equation(
    predictor: Predictor,
    features: tuple[str, ...],
    green: str,
    notation: Notation,
    *,
    digits: int = 4,
    most_terms: int | None = None,
) -> str:
    transform, weights = predictor.transform, predictor.written()
    names = [notation.name(name) for name in (u_names(features) if transform.is_written_in_u else features)]
    products = [*transform.terms.products, ()]
    shown = range(len(weights) - 1)[:most_terms]
    parts = []
    for term in (*shown, len(weights) - 1):
        factors = []
        for (feature, level), power in powers(products[term]):
            name = names[feature]
            if level is not None:
                name = notation.text(
                    f"{features[feature]}[{transform.terms.features[feature].levels[level]}]"
                )
            factors.append(name if power == 1 else notation.power.format(name, power))
        sign = notation.minus if weights[term] < 0 else "+"
        parts.append(
            f"{sign} " + notation.times.join([notation.number(abs(weights[term]), digits), *factors])
        )
    if len(parts) < len(weights):
        parts.insert(-1, f"+ {notation.ellipsis}")
    z = " ".join(parts).removeprefix("+ ")
    z = z.replace(" ", "", 1) if weights[0] < 0 else z
    return f"{notation.symbol.format('P')}({notation.text(green)}) = {notation.sigma}({z})"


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
        terms.features, u_names(features), features, *inputs, strict=True
    ):
        if feature.is_category:
            continue
        # The center needs as many decimals as the scale, or years would lose theirs.
        extra = min(len(str(int(abs(center) / scale))) - 1, 17 - digits)
        shift = f"{'+' if center < 0 else notation.minus} {notation.number(abs(center), digits + extra)}"
        definitions.append(
            f"{notation.name(u)} = ({notation.name(name)} {shift}) / {notation.number(scale, digits)}"
        )
    return definitions
