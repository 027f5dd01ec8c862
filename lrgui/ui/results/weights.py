"""The lines of the coefficient table, of which the view selects one by its name."""

from typing import NamedTuple

from lrgui.common.messages import Message
from lrgui.explain.meaning import outcome_words
from lrgui.model.data.class_words import ColorWord
from lrgui.model.results.report.best_fit import BestFit
from lrgui.ui.translation import class_text


class Weight(NamedTuple):
    label: int  # the class whose contrast with the reference it is in
    place: int  # of its term; the intercept is last
    name: str  # the same in every language


def weights_of(fit: BestFit) -> list[Weight]:
    """Those that have standard errors."""
    names, classes = [*fit.recording.transform.term_names(), "intercept"], fit.dataset.class_names
    return [
        Weight(label, place, name if fit.layout.is_binary else f"{classes[label]}: {name}")
        for label in (fit.inference.contrasts if fit.inference else ())
        for place, name in enumerate(names)
    ]


def selected_weight(fit: BestFit, name: str) -> Weight | None:
    """The one with this name, or else the first."""
    weights = weights_of(fit)
    return next((weight for weight in weights if weight.name == name), weights[0] if weights else None)


def class_names(fit: BestFit) -> list[str]:
    return [class_text(fit.dataset, label) for label in range(len(fit.dataset.class_names))]


def positive_outcome(fit: BestFit) -> Message | ColorWord | str:
    """Of two classes, the one whose odds the weights give."""
    return outcome_words(fit.recording, *fit.layout.classes[::-1])
