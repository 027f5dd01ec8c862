"""What a coefficient says, in words and with the data's own names."""

from functools import reduce

from lrgui.common.messages import Message
from lrgui.model.data.class_words import ColorWord, class_word, has_class_names
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.labels import is_yes_or_no, label_key
from lrgui.model.features.terms import Factor
from lrgui.model.features.transform import Transform
from lrgui.model.results.inference import Inference
from lrgui.model.results.summary import odds_number
from lrgui.model.training.recording import Recording

_MOST_CONDITIONS = 4


def meaning(recording: Recording, inference: Inference, label: int, place: int) -> Message:
    """Of the term at `place`, the intercept being last, in the contrast of `label` with the reference."""
    transform, terms = recording.transform, recording.transform.terms
    estimate = inference.contrasts[label][place]
    outcome = outcome_words(recording, label, inference.reference)
    words = {"outcome": outcome, "ratio": odds_number(estimate.odds_ratio, abs(estimate.estimate), 3)}
    if place == len(terms):
        baseline = _baseline(transform, range(len(terms.features)))
        return Message("Where {baseline}, the odds of {outcome} are {ratio}.", baseline=baseline, **words)

    term, name = terms.products[place], transform.term_names()[place]
    features = {factor.feature for factor in term}
    others = [each for each in terms.products if each != term and features <= {f.feature for f in each}]
    if len(features) < len(term) or len(term) > 2 or any(len(set(each)) < len(each) for each in others):
        sentence = Message(
            "{term}: one more unit of this term multiplies the odds of {outcome} by {ratio}. "
            "The terms of a curve move together, so read them as a whole.",
            term=name,
            **words,
        )
    elif len(term) == 2:
        sentence = Message(
            "{term}: {second} multiplies the odds ratio of {first} by {ratio}.",
            term=name,
            first=_change(transform, term[0]),
            second=_change(transform, term[1]),
            ratio=words["ratio"],
        )
    else:
        change = _change(transform, term[0])
        effect = Message("{change} multiplies the odds of {outcome} by {ratio}", change=change, **words)
        if partners := sorted({factor.feature for each in others for factor in each} - features):
            effect = Message(
                "where {baseline}, {effect}", baseline=_baseline(transform, partners), effect=effect
            )
        sentence = (
            Message("{term}: {effect}, the others held fixed.", term=name, effect=effect)
            if len(terms.features) > 1 + len(partners)
            else Message("{term}: {effect}.", term=name, effect=effect)
        )
    return reduce(_then, _u_definitions(transform, features), sentence)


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


def _change(transform: Transform, factor: Factor) -> Message:
    feature = transform.terms.features[factor.feature]
    if factor.level is None:
        return Message("one more unit of {feature}", feature=_number_name(transform, factor.feature))
    return Message(
        "{feature} = {level} instead of {reference}",
        feature=feature.name,
        level=feature.levels[factor.level],
        reference=_reference_level(transform, factor.feature),
    )


def _baseline(transform: Transform, places: range | list[int]) -> Message | str:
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
    return f"u({name})" if transform.is_written_in_u else name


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
        if inputs and not features[place].is_category
    ]


def _then(first: Message, second: Message) -> Message:
    return Message("{first} {second}", first=first, second=second)
