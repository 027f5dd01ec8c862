"""Why separable points have no best fit: a column, a level, a class, or only the boundary as a whole."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Flags, Floats
from lrgui.common.cancellation import blocks, check_cancelled
from lrgui.common.messages import Message
from lrgui.explain.diagnosis.finding import Diagnosis, Fix
from lrgui.explain.diagnosis.fit import settling_penalty
from lrgui.explain.diagnosis.trend import is_over, trend_of
from lrgui.explain.diagnosis.trials import Trials
from lrgui.model.data.class_words import class_word
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import Feature, default_features
from lrgui.model.results.predictor import Predictor
from lrgui.model.results.scores import scores_of
from lrgui.model.solvers.step import LN2
from lrgui.model.training.recording import Recording, Status

_CERTAIN = 1e-3  # how near to 0 or 1 the search leaves the probability of a class that is split off


class _Separator(NamedTuple):
    """A condition on one feature under which some class never occurs, so that its score can fall forever."""

    is_complete: bool  # the feature alone tells every row's class
    rows: int  # that meet the condition
    feature: int
    condition: str
    has_class: Flags  # among those rows, for each class of the model


def separable(run: Recording, iteration: int, trials: Trials) -> Diagnosis | None:
    if run.status_at(iteration) is not Status.SEPARABLE:
        return None
    if found := trials.cached(separating_column):
        return found
    split_off = trials.cached(_classes_split_off)
    if len(split_off) < len(run.layout.classes):
        if not (is_over(run, iteration) or trend_of(run, iteration).is_near_best):
            return None
        message = Message(
            "A boundary splits off some points and the rest lie on it, so weights grow forever."
        )
        if split_off:
            message = Message(
                "A boundary splits {name} from the rest, so with no penalty the weights grow forever.",
                name=class_word(run.dataset, split_off[0]),
            )
    elif not is_over(run, iteration) and scores_of(Predictor.at(run, iteration), run.split)[0].mistakes:
        return None
    elif _is_made_up(run.dataset):
        message = Message(
            "Good news: a boundary can split these points. With no penalty the weights grow forever."
        )
    else:
        message = Message(
            "A boundary splits these rows with no mistake, so with no penalty the weights grow forever."
        )
    return Diagnosis("separable", message, trials.cached(settling_penalty))


def separating_column(trials: Trials) -> Diagnosis | None:
    """In real data, a column that separates the classes usually restates the label, or has too few rows."""
    dataset = trials.dataset
    if _is_made_up(dataset) or not (
        found := max(_separators(trials), key=lambda each: each[:2], default=None)
    ):
        return None
    if not (found.is_complete or trials.layout.is_binary) and trials.cached(_classes_split_off):
        return None  # to name that class says more
    column = trials.transform.terms.features[found.feature].name
    names = np.array(dataset.class_names)[list(trials.layout.classes)]
    if found.is_complete:
        message = Message(
            "{column} gives away {label}: it alone tells the classes apart, so the weights grow forever.",
            column=column,
            label=dataset.label_name,
        )
    elif found.has_class.sum() == 1:
        message = Message(
            "Where {condition}, {label} is always {name}, so the weights grow forever.",
            condition=found.condition,
            label=dataset.label_name,
            name=str(names[found.has_class][0]),
        )
    else:
        message = Message(
            "Where {condition}, {label} is never {name}, so the weights grow forever.",
            condition=found.condition,
            label=dataset.label_name,
            name=str(names[~found.has_class][0]),
        )
    if dataset.feature_count == 1 or found.feature >= dataset.feature_count:  # the latter is a function
        return Diagnosis("separating-column", message, trials.cached(settling_penalty))
    fix = Fix(Message("Leave out {column}", column=column), {}, found.feature)
    return Diagnosis("separating-column", message, fix)


def _is_made_up(dataset: Dataset) -> bool:
    """Placed by hand or generated: two unnamed features that no table gave."""
    return dataset.placed or (not dataset.table.file_width and dataset.features == default_features(2))


def _separators(trials: Trials) -> Iterator[_Separator]:
    """Only among features and functions that are terms by themselves: no other can separate alone."""
    training, terms = trials.split.training, trials.transform.terms
    x, members = terms.filled(training.x), [training.y == each for each in trials.layout.classes]
    for index in sorted({term[0].feature for term in terms.products if len(term) == 1}):
        feature = terms.features[index]
        check_cancelled()
        find = _separating_levels if feature.is_category else _separating_cuts
        yield from find(index, feature, [x[is_member, index] for is_member in members])


def _separating_levels(index: int, feature: Feature, by_class: list[Floats]) -> Iterator[_Separator]:
    counts = np.array(
        [np.bincount(codes.astype(np.intp), minlength=len(feature.levels)) for codes in by_class]
    )
    is_complete = bool(((counts > 0).sum(axis=0) <= 1).all())
    for level, rows in zip(feature.levels, counts.T, strict=True):
        if rows.any() and not rows.all():
            yield _Separator(is_complete, int(rows.sum()), index, f"{feature.name} = {level}", rows > 0)


def _separating_cuts(index: int, feature: Feature, by_class: list[Floats]) -> Iterator[_Separator]:
    """A cut separates if each class lies wholly on one side of it. Rows may lie on the cut itself."""
    lows, highs = np.array([(values.min(), values.max()) for values in by_class]).T
    is_complete = bool((np.sort(highs)[:-1] < np.sort(lows)[1:]).all())
    for cut in {*lows.tolist(), *highs.tolist()}:
        if ((highs <= cut) | (lows >= cut)).all():
            for sign, is_beyond in ((">", np.greater), ("<", np.less)):
                rows = np.array([np.count_nonzero(is_beyond(values, cut)) for values in by_class])
                if rows.any() and not rows.all():
                    condition = f"{feature.name} {sign} {cut:.12g}"
                    yield _Separator(is_complete, int(rows.sum()), index, condition, rows > 0)


def _classes_split_off(trials: Trials) -> list[int]:
    """The labels of those that no point is mistaken for, and none of whose own points is in doubt."""
    training, classes = trials.split.training, np.array(trials.layout.classes)
    least_count = 1.0 if training.counts is None else training.counts.min()
    if trials.optimum.loss * trials.training_count < LN2 * least_count:  # what one point in doubt would cost
        return list(trials.layout.classes)
    predictor = Predictor(trials.transform, trials.layout, trials.optimum.weights)
    doubt = np.zeros(len(classes))
    for block in blocks(len(training)):
        p, is_own = predictor.class_probabilities(training.x[block]), training.y[block] == classes[:, None]
        doubt = np.maximum(doubt, abs(p - is_own).max(axis=1))
    labels: list[int] = classes[doubt < _CERTAIN].tolist()
    return labels
