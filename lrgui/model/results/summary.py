"""The tables that a textbook prints for a fit. The window, the command line and Python all show these."""

import html
import math
from collections.abc import Sequence

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.common.text_tables import Cell, Lines, Number, aligned, as_html
from lrgui.model.results.inference import Estimate, Inference, why_no_inference
from lrgui.model.training.recording import Recording

_TINY = 1e-300
_EXACT_DIGITS = 9


class Summary(str):
    """Text that a prompt shows without quotes, and a notebook as tables."""

    markup: str

    @classmethod
    def of(cls, parts: Sequence[Lines | str]) -> "Summary":
        summary = cls("\n\n".join(part if isinstance(part, str) else aligned(part) for part in parts))
        markup = (f"<p>{html.escape(part)}</p>" if isinstance(part, str) else as_html(part) for part in parts)
        # These classes keep Jupyter from reading a name with dollar signs as a formula.
        summary.markup = f'<div class="tex2jax_ignore mathjax_ignore">{"".join(markup)}</div>'
        return summary

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.markup


def summary_of(recording: Recording, iteration: int, inference: Inference | None) -> Summary:
    classes, weights = recording.dataset.class_names, reported(recording, recording.weights[iteration])
    own = weight_lines(recording, weights, classes, _EXACT_DIGITS)
    parts: list[Lines | str] = [] if inference and recording.layout.is_binary else [own]
    if inference is None:
        parts.append(str(why_no_inference(recording, iteration)))
    else:
        for label, estimates in inference.contrasts.items():
            lines = estimate_lines(recording, estimates, _EXACT_DIGITS)
            if not recording.layout.is_binary:
                lines[0][0] = f"{classes[label]} against {classes[inference.reference]}"
            elif [line[1] for line in own[1:]] != [line[1] for line in lines[1:]]:
                # Descent stops a little short of the optimum, which is what the rest of the table is about.
                lines[0][1] = "optimum"
                lines = [[*first, *rest[1:]] for first, rest in zip(own, lines, strict=True)]
            parts.append(lines)
        parts.append(_deviance_lines(inference))
    if definitions := u_definitions(recording):
        parts.append("\n".join(definitions))
    return Summary.of(parts)


def u_definitions(recording: Recording) -> list[str]:
    """What u stands for, where the terms are in it."""
    terms, inputs = recording.transform[:2]
    return [
        f"u({each.name}) = ({each.name} - {inputs.center[place]:.12g}) / {inputs.scale[place]:.12g}"
        for place, each in enumerate(terms.features)
        if inputs and terms.is_number(place)
    ]


def reported(recording: Recording, weights: Floats) -> Floats:
    """The solver's weights, one set or a table of them, as results give them."""
    layout = recording.layout
    written = recording.transform.written(layout.shaped(weights))
    if not layout.is_binary:
        centered = slice(-1 if recording.settings.l1 else 0, None)  # centering would spoil L1's zeros
        written[..., centered] -= written[..., centered].mean(axis=-2, keepdims=True)
    return written


def weight_lines(
    recording: Recording, weights: Floats, class_names: Sequence[str], digits: int = 4
) -> list[list[Cell]]:
    """A line for each term, and a column for each row of weights."""
    layout = recording.layout
    heads: list[Cell] = (
        [Message("estimate")] if layout.is_binary else [class_names[k] for k in layout.classes]
    )
    rows = zip(term_cells(recording), weights.reshape(-1, layout.width).T.tolist(), strict=True)
    return [
        [Message("term"), *heads],
        *([name, *(Number.rounded(weight, digits) for weight in row)] for name, row in rows),
    ]


def estimate_lines(recording: Recording, estimates: Sequence[Estimate], digits: int = 4) -> list[list[Cell]]:
    """One contrast, as R prints it, with the odds ratios. `digits` are those of the estimate itself."""
    heads: list[Cell] = [Message("term"), Message("estimate"), Message("std. error"), "z", "p"]
    lines = [[*heads, Message("odds ratio"), Message("95% from"), Message("to")]]
    for name, each in zip(term_cells(recording), estimates, strict=True):
        weight, error, z, p, *odds = each
        tests = Number.rounded(weight, digits), Number.rounded(error), Number.rounded(z), p_number(p)
        ratios = (odds_number(value, max(abs(weight), error), min(digits, 5)) for value in odds)
        lines.append([name, *tests, *ratios])
    return lines


def _deviance_lines(inference: Inference) -> list[list[Cell]]:
    """The fit as a whole, and its likelihood-ratio test against the model with no terms."""
    test = Message("likelihood ratio, {degrees} df", degrees=inference.degrees_of_freedom)
    return [
        [Message("whole model"), Message("value"), "p"],
        [Message("deviance"), fixed_number(inference.deviance), ""],
        [Message("null deviance"), fixed_number(inference.null_deviance), ""],
        ["AIC", fixed_number(inference.aic), ""],
        [test, fixed_number(inference.likelihood_ratio), p_number(inference.p)],
    ]


def term_cells(recording: Recording) -> list[Cell]:
    own = {name: name for name in recording.dataset.feature_names}  # a made-up one can be translated
    return [*(own.get(name, name) for name in recording.transform.term_names()), Message("intercept")]


def fixed_number(value: float) -> Number:
    """For deviances, of which only the differences matter."""
    return Number.of(value, f"{value:.2f}") if value >= 10 else Number.rounded(value)


def p_number(p: float, digits: int = 3) -> Number:
    return _positive(p, digits)


def odds_number(odds: float, distance: float, digits: int) -> Number:
    """An odds ratio near 1 gets more digits, since what it tells is its `distance` from 1."""
    return _positive(odds, max(digits, digits - 1 - math.floor(math.log10(max(distance, 1e-10)))))


def _positive(value: float, digits: int) -> Number:
    """For numbers that may be past what a float can hold."""
    if math.isinf(value):
        return Number.of(value, ">1e308")
    return Number.rounded(value, digits) if value >= _TINY else Number.of(value, "<1e-300")
