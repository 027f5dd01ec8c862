"""What a coefficient says, in words and with the data's own names."""

from functools import reduce

import numpy as np

from lrgui.common.messages import Message
from lrgui.common.wording import followed_by
from lrgui.model.data.class_words import ColorWord, class_word, has_class_names
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.labels import is_yes_or_no, label_key
from lrgui.model.features.terms import Factor, Term, Terms
from lrgui.model.features.transform import Transform
from lrgui.model.formula.expression import Call, Name, is_condition, names_in
from lrgui.model.results.inference import Inference
from lrgui.model.results.summary import odds_number
from lrgui.model.training.recording import Recording

_MOST_CONDITIONS = 4
_LOG_BASES = {"log": "2.718", "log2": "2", "log10": "10"}


def meaning(recording: Recording, inference: Inference, label: int, place: int) -> Message:
    """Of the term at `place`, the intercept being last, in the contrast of `label` with the reference."""
    transform, terms = recording.transform, recording.transform.terms
    estimate = inference.contrasts[label][place]
    outcome = outcome_words(recording, label, inference.reference)
    words = {"outcome": outcome, "ratio": odds_number(estimate.odds_ratio, abs(estimate.estimate), 3)}
    used = {factor.feature for each in terms.products for factor in each}
    if place == len(terms):
        if not used:
            return Message("The odds of {outcome} are {ratio}.", **words)
        baseline = _baseline(transform, sorted(used))
        return Message("Where {baseline}, the odds of {outcome} are {ratio}.", baseline=baseline, **words)

    term, name = terms.products[place], transform.term_names()[place]
    features = {factor.feature for factor in term}
    others = [each for each in terms.products if each != term and features <= {f.feature for f in each}]
    columns = {column for each in features for column in _columns(terms, each)}
    has_power = any(len(set(each)) < len(each) for each in (term, *others))
    if has_power or any(columns & _columns(terms, each) for each in used - features):
        sentence = Message(
            "{term}: one more unit of this term multiplies the odds of {outcome} by {ratio}. "
            "The terms of a curve move together, so read them as a whole.",
            term=name,
            **words,
        )
    else:
        partners = sorted({factor.feature for each in others for factor in each} - features)
        sentence = _product_effect(recording, term, opens=not partners, **words)
        if partners:
            sentence = Message(
                "Where {baseline}, {effect}", baseline=_baseline(transform, partners), effect=sentence
            )
        if len(used) > len(features) + len(partners):
            sentence = Message("{effect}, the others held fixed.", effect=sentence)
        else:
            sentence = Message("{effect}.", effect=sentence)
    return reduce(followed_by, _u_definitions(transform, features), sentence)


def _product_effect(recording: Recording, term: Term, *, opens: bool, **words: object) -> Message:
    """`opens`: whether the sentence begins with it."""
    change, rest = _change(recording, term[-1], opens=opens), term[:-1]
    if not rest:
        return Message("{change} multiplies the odds of {outcome} by {ratio}", change=change, **words)
    lower = recording.transform.terms.name(rest) if rest[1:] else _change(recording, rest[0])
    return Message(
        "{second} multiplies the odds ratio of {first} by {ratio}", first=lower, second=change, **words
    )


def _columns(terms: Terms, feature: int) -> set[str]:
    function = terms.function_of(feature)
    return set(names_in(function)) if function else {terms.features[feature].name}


def outcome_words(recording: Recording, label: int, reference: int) -> Message | ColorWord | str:
    """What the odds are of: "low = 1", "survived = yes", or "virginica against setosa"."""
    dataset = recording.dataset
    if recording.layout.is_binary:
        return _class_phrase(dataset, label)
    return Message(
        "{name} against {other}", name=_class_phrase(dataset, label), other=_class_phrase(dataset, reference)
    )


def _class_phrase(dataset: Dataset, label: int) -> ColorWord | str:
    """A class such as "yes" or 2 says nothing without the label's name."""
    name = dataset.class_names[label]
    is_bare = is_yes_or_no(name) or not isinstance(label_key(name), str)
    if is_bare and (has_class_names(dataset) or dataset.label_name != Dataset.label_name):
        return f"{dataset.label_name} = {name}"
    return class_word(dataset, label)


def _change(recording: Recording, factor: Factor, *, opens: bool = False) -> Message:
    transform = recording.transform
    feature, function = transform.terms.features[factor.feature], transform.terms.function_of(factor.feature)
    match function:
        case Call("log" | "log2" | "log10" as log, (Name(name),)):
            return Message("{feature} being {times} times as large", feature=name, times=_LOG_BASES[log])
        case Call() if is_condition(function):
            return Message("{condition} being true", condition=feature.name)
        case None if (
            factor.level is None
            and not transform.is_written_in_u
            and _is_flag(recording.dataset, factor.feature)
        ):
            return Message(
                "{feature} = {level} instead of {reference}", feature=feature.name, level=1, reference=0
            )
    if factor.level is None:
        name = _number_name(transform, factor.feature)
        if opens:
            return Message("One more unit of {feature}", feature=name)
        return Message("one more unit of {feature}", feature=name)
    return Message(
        "{feature} = {level} instead of {reference}",
        feature=feature.name,
        level=feature.levels[factor.level],
        reference=_reference_level(transform, factor.feature),
    )


def _is_flag(dataset: Dataset, place: int) -> bool:
    """Whether a number is only ever 0 or 1."""
    values = dataset.x[:, place]
    return not ((values != 0) & (values != 1) & ~np.isnan(values)).any()


def _baseline(transform: Transform, places: list[int]) -> Message | str:
    """The values of these features at which their terms are 0."""
    if len(places) > _MOST_CONDITIONS:
        return Message("all other terms are 0")
    features = transform.terms.features
    conditions: list[Message | str] = [
        f"{features[place].name} = {_reference_level(transform, place)}"
        if features[place].is_category
        else f"{_number_name(transform, place)} = 0"
        for place in places
    ]
    return reduce(
        lambda first, second: Message("{first} and {second}", first=first, second=second), conditions
    )


def _reference_level(transform: Transform, place: int) -> str:
    level = next(factor.level for factor in transform.terms.references if factor.feature == place)
    return transform.terms.features[place].levels[level or 0]


def _number_name(transform: Transform, place: int) -> str:
    name = transform.terms.features[place].name
    return f"u({name})" if transform.is_written_in_u and transform.terms.is_number(place) else name


def _u_definitions(transform: Transform, places: set[int]) -> list[Message]:
    features, inputs = transform.terms.features, transform.inputs
    return [
        Message(
            "u({name}) is 0 where {name} is {center:.6g}, and one unit of it is {scale:.4g}.",
            name=features[place].name,
            center=inputs.center[place],
            scale=inputs.scale[place],
        )
        for place in sorted(places)
        if inputs and transform.terms.is_number(place)
    ]
