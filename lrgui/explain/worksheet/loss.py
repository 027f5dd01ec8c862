"""From each point's scores to its probabilities, and from those to the loss."""

from collections.abc import Iterator

import numpy as np

from lrgui.common.messages import Message
from lrgui.explain.worksheet.numbers import Numbers
from lrgui.explain.worksheet.scales import input_letter
from lrgui.explain.worksheet.tables import by_point, class_names, counted, summed
from lrgui.model.data.class_words import class_word
from lrgui.model.solvers.notation import Element, Heading, Math, Rule, indexed

_LARGEST_EXPONENT = 200  # most calculators overflow soon after


def predictions(numbers: Numbers) -> Iterator[Element]:
    yield Heading(Message("Each point's prediction"))
    yield from _sigmoid(numbers) if numbers.layout.is_binary else _softmax(numbers)
    is_test, counts = numbers.recording.is_test, numbers.dataset.counts
    for row in numbers.unsummed.tolist():
        if row not in numbers.listed:
            yield Message(
                "Point {number} has a level that training never saw: no prediction.", number=row + 1
            )
        elif is_test is not None and is_test[row]:
            yield Message("Point {number} is a test point, so it is in no sum.", number=row + 1)
        elif counts is None or counts[row]:
            yield Message(
                "Point {number} is not in this batch, so it is not in the gradient.", number=row + 1
            )


def _sigmoid(numbers: Numbers) -> Iterator[Element]:
    rows = numbers.listed
    predicted = numbers.predictions_of(rows)
    z, p, residuals = predicted.z[0], predicted.p[1], predicted.residuals[0]
    yield Rule(f"z = w · {input_letter(numbers)} + b,   p = [1;1 + e^{{−z}}]")
    yield Message("p is the probability of {name}, for which y is 1.", name=class_names(numbers)[0])
    yield from _first_score(numbers, indexed("z", rows[0]))
    y = (numbers.dataset.y[rows] == numbers.layout.classes[1]).astype(int).tolist()
    yield by_point(rows, map(Math, ("y", "z", "p", "p − y")), [y, z, p, residuals], labels=2)


def _softmax(numbers: Numbers) -> Iterator[Element]:
    rows, names = numbers.listed, class_names(numbers)
    z, p, _, residuals = numbers.predictions_of(rows)
    yield Message("Each class has weights of its own, and gives each point a score z.")
    yield Rule(f"z = w · {input_letter(numbers)} + b")
    yield from _first_score(numbers, indexed("z", rows[0]) + "(#)")
    yield by_point(rows, names, z)
    yield Message("Softmax raises e to each score, and divides by the sum over the classes.")
    if abs(z).max() > _LARGEST_EXPONENT:
        yield Message(
            "Each point's highest score is taken off its scores first, which changes no probability."
        )
        z = z - z.max(axis=0)
    yield Rule("e^z")
    yield by_point(rows, [*names, Math("Σ e^z")], [*np.exp(z), np.exp(z).sum(axis=0)])
    yield Rule("p = [e^z;Σ e^z]")
    yield by_point(rows, names, p)
    yield Message("y is 1 for a point's own class and 0 for the others.")
    own = [class_word(numbers.dataset, label) for label in numbers.dataset.y[rows].tolist()]
    yield by_point(rows, [Message("own class")], [own])
    yield Rule("p − y")
    yield by_point(rows, names, residuals)


def _first_score(numbers: Numbers, markup: str) -> Iterator[Math]:
    """The first point's z, multiplied out for each row of weights."""
    if not numbers.shows_all_terms:
        return
    first = numbers.listed[:1]
    inputs, scores = numbers.inputs_of(first)[0], numbers.predictions_of(first).z[:, 0]
    weights = numbers.by_class(numbers.current.weights)
    for name, w, score in zip(class_names(numbers), weights, scores, strict=True):
        factors = np.column_stack([w[:-1], inputs[:-1]]).ravel()
        values = [name] * ("#" in markup) + [*factors, w[-1], score]
        yield Math(f"{markup} = {'# · # + ' * len(numbers.terms)}# = #", *values)


def loss(numbers: Numbers) -> Iterator[Element]:
    rows, objective, weights = numbers.rows, numbers.objective, numbers.current.weights
    _, p, losses, _ = numbers.predictions_of(rows)
    yield Heading(Message("The loss"))
    yield Rule(f"L = [1;n] Σ {counted(numbers)}ℓ,   ℓ = −ln q")
    yield Message(
        "q is the probability that a point's own class gets. The lower it is, the higher the loss ℓ."
    )
    if numbers.layout.is_binary:
        yield Message("So q is p where y is 1, and 1 − p where y is 0.")
    q = p[numbers.layout.own_labels(numbers.dataset.y[rows]), range(len(rows))]
    given = {"q": q, "ℓ": losses} if counted(numbers) else {"q": q}
    yield summed(numbers, objective, ["ℓ"], losses[None], np.array([numbers.mean_loss]), given)

    yield Message(
        "The likelihood is the probability of all the labels together: the product of every q. "
        "The lower the loss, the higher the likelihood."
    )
    total = numbers.mean_loss * objective.n
    likelihood = f"Π q{'^{nᵢ}' if counted(numbers) else ''} = exp(−Σ) = exp(−#)"
    yield Math(f"{likelihood} = #", total, np.exp(-total)) if total < 700 else Math(likelihood, total)

    if not objective.penalty.is_none:
        yield Message("The penalty is added, summed over every weight but b.")
        parts = {
            "λ_2 Σ w^2 / (2 n)": objective.penalty._replace(l1=None),
            "λ_1 Σ |w| / n": objective.penalty._replace(l2=None),
        }
        values = {name: part.value(weights) for name, part in parts.items() if not part.is_none}
        yield from (Math(f"{name} = #", value) for name, value in values.items())
        yield Math(
            f"L = #{' + #' * len(values)} = #", numbers.mean_loss, *values.values(), numbers.current.loss
        )
