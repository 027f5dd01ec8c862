"""From the data's units to the numbers that the solver sees, and the way back."""

from collections.abc import Iterator

import numpy as np

from lrgui.common.messages import Message
from lrgui.explain.worksheet.numbers import MOST_TERMS, Numbers
from lrgui.explain.worksheet.tables import by_point, by_weight, class_names, weight_names, whole
from lrgui.model.data.feature import Feature
from lrgui.model.features.design import are_the_features
from lrgui.model.features.terms import powers
from lrgui.model.features.training_design import has_fixed_scaling
from lrgui.model.solvers.notation import Element, Heading, Math, Value, Vectors, indexed
from lrgui.model.training.recording import Recording


def input_letter(numbers: Numbers) -> str:
    """For what the weights multiply: the features x, those standardized as u, or other terms a."""
    return (
        "a" if not are_the_features(numbers.transform.terms) else "u" if numbers.settings.standardize else "x"
    )


def has_fixed_scale(recording: Recording) -> bool:
    """Whether the features are standardized with a center and scale that the points did not give."""
    transform = recording.transform
    are_features_scaled = transform.is_written_in_u or transform.terms.order == 1
    return (
        recording.settings.standardize
        and has_fixed_scaling(recording.dataset, transform.terms)
        and are_features_scaled
    )


def inputs(numbers: Numbers) -> Iterator[Element]:
    yield Heading(Message("What the solver sees"))
    if has_fixed_scale(numbers.recording):
        yield Message("Points placed on an empty canvas are standardized with a fixed center and scale.")
    elif numbers.settings.standardize:
        yield Message(
            "Standardize takes off the training points' mean and divides by their standard deviation "
            "(of the population; a constant gets 1)."
        )
    yield from _features(numbers)
    if (letter := input_letter(numbers)) == "a":
        yield from _terms(numbers)
    if letter != "x":
        head = [Math(indexed(letter, term)) for term in numbers.terms]
        yield by_point(numbers.listed, head, numbers.inputs_of(numbers.listed).T[numbers.terms])


def _features(numbers: Numbers) -> Iterator[Element]:
    dataset, transform, rows = numbers.dataset, numbers.transform, numbers.listed
    scaling = transform.scaling if input_letter(numbers) == "u" else transform.inputs
    head, columns, filled = [], [], transform.terms.filled(dataset.x[rows])
    for index, feature in enumerate(transform.terms.features[:MOST_TERMS]):
        x = indexed("x", index)
        head.append(Math(x))
        columns.append([_value(feature, value) for value in filled[:, index]])
        if feature.name != f"x{index + 1}":
            yield Math(f"{x} = #", feature.name)
        if scaling and not feature.is_category:
            yield Math(f"{indexed('u', index)} = ({x} − #) / #", scaling.center[index], scaling.scale[index])
    if dataset.counts is not None:
        yield Message("A point with the count nᵢ stands there nᵢ times, so every sum multiplies it by nᵢ.")
        if numbers.recording.split.test_counts is not None:
            yield Message("The test split holds out a part of each count, and nᵢ is the rest.")
        head.append(Math("n_i"))
        columns.append(list(map(whole, numbers.counts_of(rows))))
    yield by_point(rows, head, columns)
    for row, index in np.argwhere(np.isnan(dataset.x[rows, :MOST_TERMS])):
        yield Message(
            "Point {number} has no {feature}, so it gets the training points' median or commonest level.",
            number=int(rows[row]) + 1,
            feature=dataset.feature_names[index],
        )


def _value(feature: Feature, value: float) -> Value:
    return feature.levels[int(value)] if feature.is_category else value


def _terms(numbers: Numbers) -> Iterator[Element]:
    transform, is_scaled = numbers.transform, numbers.settings.standardize
    names, letter = transform.term_names(), "u" if transform.is_written_in_u else "x"
    for feature, level in transform.terms.references[:MOST_TERMS]:
        category = numbers.dataset.features[feature]
        yield Message(
            "A term of {feature} is 1 at its own level, else 0. The reference, {level}, has no term.",
            feature=category.name,
            level=category.levels[level or 0],
        )
    if is_scaled:
        yield Message("Each term is then standardized by its own mean and standard deviation.")
    for index, term in zip(numbers.terms, transform.terms.products, strict=False):
        has_level = any(factor.level is not None for factor in term)
        factors = (indexed(letter, each.feature) + f"^{{{n}}}" * (n > 1) for each, n in powers(term))
        product, name = ("#", [names[index]]) if has_level else (" ".join(factors), [])
        a, center, scale = indexed("a", index), *(each[index] for each in transform.scaling)
        if is_scaled:
            yield Math(f"{a} = ({product} − #) / #", *name, center, scale)
        else:
            yield Math(f"{a} = {product}", *name)


def in_the_equation(numbers: Numbers) -> Iterator[Element]:
    """How the present weights become those of the equation under the canvas."""
    if not numbers.settings.standardize:
        return
    yield Message(
        "These weights are for standardized features. Divided by each feature's scale, they are those of "
        "the equation under the canvas:"
    )
    weights, scale = numbers.by_class(numbers.current.weights), numbers.transform.scaling.scale
    w, c = weights[0], numbers.transform.written(weights)[0]
    for term in numbers.terms[:2]:
        yield Math(f"{indexed('w', term)}:  # / # = #", w[term], scale[term], c[term])


def way_back(numbers: Numbers) -> Iterator[Element]:
    transform, terms = numbers.transform, numbers.terms
    if not (numbers.settings.standardize and numbers.candidate):
        return
    if transform.is_written_in_u:
        yield Heading(Message("Back to the equation in u"))
        yield Message("A polynomial stays in u, because multiplying it out could lose every digit.")
    else:
        yield Heading(Message("Back to the data's units"))
    yield Message(
        "Each coefficient c is a new weight divided by its scale. The intercept makes up for the centers."
    )
    if not numbers.layout.is_binary:
        yield Message("For {name}, and likewise for the other classes:", name=class_names(numbers)[0])
    old, new = numbers.by_class(numbers.current.weights), numbers.by_class(numbers.candidate.weights)
    before, after = transform.written(old), transform.written(new)
    center, scale = transform.scaling
    w, c = new[0], after[0]
    for term in terms:
        yield Math(f"{indexed('c', term)} = # / # = #", w[term], scale[term], c[term])
    if numbers.shows_all_terms:
        shifts = np.column_stack([c[:-1], center]).ravel()
        yield Math(f"c_0 = #{' − # · #' * len(terms)} = #", w[-1], *shifts, c[-1])
    else:
        yield Math("c_0 = # − # = #", w[-1], float(c[:-1] @ center), c[-1])
    lines = Vectors((Message("before"), before), (Message("after"), after))
    yield from by_weight(numbers, lines, weight_names(numbers, "c", "c_0"))
