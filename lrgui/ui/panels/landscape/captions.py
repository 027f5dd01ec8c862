"""The landscape's words."""

from lrgui.explain.equation import RICH
from lrgui.explain.landscape import LossSlice
from lrgui.model.training.recording import Recording
from lrgui.ui.plots.plot import name_title
from lrgui.ui.translation import shortened, tr


def weight_names(run: Recording) -> list[tuple[str, str]]:
    """Each weight's symbol, and what it multiplies."""
    terms = run.transform.terms.names()
    return [*((f"w{number}", term) for number, term in enumerate(terms, 1)), ("b", tr("intercept"))]


def axis_title(run: Recording, index: int) -> str:
    """In rich text."""
    symbol, term = weight_names(run)[index]
    weight = RICH.symbol.format("b") if symbol == "b" else RICH.name(symbol)
    if term == f"x{index + 1}":
        return tr("{weight} (standardized)", weight=weight) if run.settings.standardize else weight
    term = name_title(shortened(term))
    if run.settings.standardize:
        return tr("{weight} ({term}, std.)", weight=weight, term=term)
    return f"{weight} ({term})"


def description(surface: LossSlice) -> str:
    """What the contours are of."""
    has_others = len(surface.held) > 2
    if surface.is_optimum:
        notes = [tr("Other weights held at the optimum ★.") if has_others else tr("★ is the optimum.")]
    elif not surface.problem.optimum().separable:
        notes = [tr("Rounding hides the optimum.")]
    elif has_others:
        notes = [tr("Separable: no optimum. Other weights held at a lightly penalized fit.")]
    else:
        notes = [tr("Separable: no optimum.")]
    if surface.rows < surface.training_rows:
        notes.append(
            tr("Contours from {rows:,} of {total:,} points.", rows=surface.rows, total=surface.training_rows)
        )
    return " ".join(notes)
