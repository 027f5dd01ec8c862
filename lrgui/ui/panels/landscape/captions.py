"""The landscape's words."""

from lrgui.explain.equation import RICH
from lrgui.explain.landscape.along_step import StepProfile
from lrgui.explain.landscape.surface import LossSlice
from lrgui.explain.landscape.weight_plane import Axes
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Recording
from lrgui.ui.plots.plot import name_title
from lrgui.ui.translation import short_class_text, short_name, tr, words

_NEAR_LOWEST = (0.75, 1.5)  # in steps


def weight_names(run: Recording) -> list[tuple[str, str]]:
    """Each weight's symbol, and what it multiplies. Of three or more classes, that begins with its class."""
    names = run.transform.terms.names(list(map(words, run.dataset.feature_names)))
    terms = [(f"w{number}", term) for number, term in enumerate(names, 1)]
    terms.append(("b", tr("intercept")))
    if run.layout.is_binary:
        return terms
    places = map(run.layout.place_of, range(run.layout.size))
    return [
        (terms[term][0], f"{short_class_text(run.dataset, label, 10)}, {terms[term][1]}")
        for label, term in places
    ]


def axis_titles(run: Recording, axes: Axes) -> list[str]:
    """In rich text."""
    if not axes:
        return [tr("from the start to the best fit"), tr("the path's bend")]
    return [_weight_title(run, index) for index in axes]


def _weight_title(run: Recording, index: int) -> str:
    symbol, term = weight_names(run)[index]
    weight = RICH.symbol.format("b") if symbol == "b" else RICH.name(symbol)
    if term == f"x{index + 1}":
        return tr("{weight} (standardized)", weight=weight) if run.settings.standardize else weight
    term = name_title(short_name(term))
    if run.settings.standardize and run.layout.is_binary:  # beside a class, there is no room for it
        return tr("{weight} ({term}, std.)", weight=weight, term=term)
    return f"{weight} ({term})"


def description(surface: LossSlice) -> str:
    """What the contours are of."""
    count = len(surface.plane.best)
    has_others = count > 2
    if surface.is_optimum and not surface.plane.axes:
        notes = [tr("{count} weights, in the path's plane. ★ is the optimum.", count=count)]
    elif surface.is_optimum:
        notes = [tr("Other weights held at the optimum ★.") if has_others else tr("★ is the optimum.")]
    elif not surface.is_separable:
        notes = [tr("Rounding hides the optimum.")]
    elif not surface.plane.axes:
        notes = [tr("Separable: no optimum. The plane goes through a lightly penalized fit.")]
    elif has_others:
        notes = [tr("Separable: no optimum. Other weights held at a lightly penalized fit.")]
    else:
        notes = [tr("Separable: no optimum.")]
    if surface.rows < surface.training_rows:
        notes.append(
            tr("Contours from {rows:,} of {total:,} points.", rows=surface.rows, total=surface.training_rows)
        )
    return " ".join(notes)


def step_description(profile: StepProfile, solver: str) -> str:
    """What the picture of a step shows."""
    text = _step_verdict(profile, solver)
    if profile.sampled_rows:
        return f"{text} {tr('Curve from {rows:,} points.', rows=profile.sampled_rows)}"
    return text


def _step_verdict(profile: StepProfile, solver: str) -> str:
    lowest, first_try = profile.t[profile.loss.argmin()], profile.trials[:, 0].max(initial=0)
    trusts_parabola = SOLVERS[solver].uses_hessian and profile.t[profile.parabola.argmin()] == 1
    if first_try > 1:
        return tr(
            "The line search tried longer steps (×), and kept {share:.2g} of the first.", share=1 / first_try
        )
    if profile.change > 0 and trusts_parabola:
        return tr("Newton's parabola is too flat here, so the step overshoots.")
    if trusts_parabola:
        return tr("Newton goes to the bottom of its parabola.")
    if profile.tangent[profile.t == 1] > 0:
        return tr("This step points uphill, so the loss rises.")
    if profile.change > 0:
        return tr("The step is too long: it jumps over the lowest point, and the loss rises.")
    if lowest < _NEAR_LOWEST[0]:
        return tr("The step passes the lowest point, but the loss still falls.")
    if lowest > _NEAR_LOWEST[1]:
        return tr("The loss keeps falling past this step: a longer one would gain more.")
    return tr("The step lands near the lowest point on its line.")
