"""The probability against one feature, with the others held."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.labels import is_yes_or_no, label_key
from lrgui.model.formula.expression import names_in
from lrgui.model.loss.binary import sigmoid
from lrgui.model.results.inference import Z_95
from lrgui.model.results.report.best_fit import BestFit
from lrgui.model.results.report.goodness import table_rows

NO_FEATURE = " "  # as the second one, for a single curve. No column has this name

_MOST_CURVES = 6
_CURVE_POINTS = 121
_FEW_VALUES = 4  # a number with no more than these gets a curve for each; any other, for its quartiles
_SAMPLE_ROWS, _MARKED_ROWS = 20_000, 600


class Curve(NamedTuple):
    label: int  # the class whose probability it is
    level: Message | str  # of the second feature, if there is one
    p: Floats
    band: tuple[Floats, Floats] | None  # 95%, if there are standard errors


class Effect(NamedTuple):
    feature: int
    by: int | None
    across: Floats
    names: tuple[str, ...]  # of the places across, for a category or a number with two values
    curves: list[Curve]
    held: list[Message]  # such as "age = 23.2"
    marks: tuple[Floats, Floats]  # some of the rows: the feature, and the class or the share of events
    has_more_levels: bool  # than have curves


def chosen_features(fit: BestFit, name: str = "", by: str = "") -> tuple[int, int | None]:
    """The places of the features with these names, or else of a pair that makes a telling picture."""
    dataset, names = fit.training, fit.training.feature_names
    places = range(len(names))
    if name in names:
        first = names.index(name)
    else:
        first = next((place for place in places if _few_values(dataset, place) is None), 0)
    if not fit.layout.is_binary or by == NO_FEATURE:
        return first, None
    if by in names and by != names[first]:
        return first, names.index(by)
    sizes = {place: len(values) for place in places if (values := _few_values(dataset, place)) is not None}
    few = [place for place, size in sizes.items() if place != first and 1 < size <= _FEW_VALUES]
    return first, min(few, key=lambda place: (not _interact(fit, first, place), sizes[place]), default=None)


def _interact(fit: BestFit, first: int, second: int) -> bool:
    pair = {fit.dataset.feature_names[first], fit.dataset.feature_names[second]}
    return any(
        pair <= {name for each in term for name in names_in(each)} for term in fit.dataset.formula.terms
    )


def effect_of(fit: BestFit, feature: int, by: int | None) -> Effect:
    dataset, values = fit.training, _few_values(fit.training, feature)
    is_discrete = values is not None and (dataset.features[feature].is_category or len(values) <= 2)
    if values is None or not is_discrete:
        known = _known(dataset, feature)
        values = np.linspace(known.min(), known.max(), _CURVE_POINTS)
    typical = [_typical(fit, place) for place in range(dataset.feature_count)]
    x = np.tile(typical, (len(values), 1))
    x[:, feature] = values
    if by is None:
        curves = _curves(fit, x, "")
    else:
        curves = []
        for level in _levels(dataset, by).tolist():
            x[:, by] = level
            word = _value_text(dataset, by, level)
            speaks = isinstance(label_key(word), str) and not is_yes_or_no(word)  # "Gentoo" does, but not "2"
            curves += _curves(fit, x, word if speaks else _condition(dataset, by, level))
    held = [_condition(dataset, *each) for each in enumerate(typical) if each[0] not in (feature, by)]
    names = tuple(_value_text(dataset, feature, value) for value in values.tolist() if is_discrete)
    across = np.arange(len(values), dtype=float) if is_discrete else values
    levels = None if by is None else _few_values(dataset, by)
    has_more = levels is not None and len(levels) > _MOST_CURVES
    return Effect(feature, by, across, names, curves, held, _marks(fit, feature), has_more)


def _curves(fit: BestFit, x: Floats, level: Message | str) -> list[Curve]:
    curves = []
    with np.errstate(all="ignore"):  # NaN outside a function's domain, and infinite log-odds far out
        p = fit.predictor.class_probabilities(x)
        reaches = Z_95 * np.sqrt(fit.variances(x)) if fit.inference else None
        for place in range(fit.layout.is_binary, len(p)):
            z = np.log(p[place] / np.delete(p, place, axis=0).sum(axis=0))
            band = None if reaches is None else (sigmoid(z - reaches[place]), sigmoid(z + reaches[place]))
            curves.append(Curve(fit.layout.classes[place], level, p[place], band))
    return curves


def _known(dataset: Dataset, place: int) -> Floats:
    values = dataset.x[:, place]
    known = values[~np.isnan(values)]
    return known if len(known) else np.zeros(1)


def _few_values(dataset: Dataset, place: int) -> Floats | None:
    """A category's levels that have rows, or the values of a number that has only a few."""
    known = _known(dataset, place)
    if not dataset.features[place].is_category and len(np.unique(known[:_SAMPLE_ROWS])) > _FEW_VALUES:
        return None
    values = np.unique(known)
    return values if dataset.features[place].is_category or len(values) <= _FEW_VALUES else None


def _levels(dataset: Dataset, place: int) -> Floats:
    """The values that get a curve each: of many levels the commonest, and of a number its quartiles."""
    values, known = _few_values(dataset, place), _known(dataset, place)
    if values is None:
        return np.unique(np.quantile(known, [0.25, 0.5, 0.75], method="nearest"))
    counts = np.bincount(values.searchsorted(known))
    return values[np.sort(np.argsort(-counts, kind="stable")[:_MOST_CURVES])]


def _typical(fit: BestFit, place: int) -> float:
    """Where a feature is held: at its reference level, the lower of two values, or else its mean."""
    dataset, values = fit.training, _few_values(fit.training, place)
    if values is not None and dataset.features[place].is_category:
        reference = dataset.features[place].reference
        return float(reference if reference in values else values[0])
    if values is not None and len(values) <= 2:
        return float(values[0])
    is_known = ~np.isnan(dataset.x[:, place])
    counts = None if dataset.counts is None else dataset.counts[is_known]
    return float(np.average(dataset.x[is_known, place], weights=counts))


def _condition(dataset: Dataset, place: int, value: float) -> Message:
    return Message(
        "{name} = {value}", name=dataset.feature_names[place], value=_value_text(dataset, place, value)
    )


def _value_text(dataset: Dataset, place: int, value: float) -> str:
    if levels := dataset.features[place].levels:
        return levels[int(value)]
    return f"{value:.0f}" if 100 <= abs(value) < 1e15 else f"{value:.3g}"


def _marks(fit: BestFit, feature: int) -> tuple[Floats, Floats]:
    dataset = fit.training
    x, y = dataset.x[:, feature], fit.problem.objective.y.astype(float)
    if fit.has_trials and fit.layout.is_binary:
        groups = fit.calibration[1]
        x, y = x[table_rows(dataset)[0]], groups.observed[1] / groups.sizes
    some = np.random.default_rng(0).choice(len(x), min(len(x), _MARKED_ROWS), replace=False)
    return x[some], y[some]
