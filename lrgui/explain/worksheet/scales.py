"""From the data's units to the numbers that the solver sees, and the way back."""

from collections.abc import Iterator

from lrgui.common.messages import Message
from lrgui.explain.worksheet.blocks import Block, Formula, Heading, Line, Table, by_weight, indexed
from lrgui.explain.worksheet.working import MOST_WEIGHTS, Working
from lrgui.model.features.terms import powers


def input_letter(working: Working) -> str:
    """For what the weights multiply."""
    return "a" if working.settings.degree > 1 else "u" if working.settings.standardize else "x"


def inputs(working: Working) -> Iterator[Block]:
    dataset, transform = working.recording.dataset, working.recording.transform
    is_scaled, letter = working.settings.standardize, input_letter(working)
    features, terms = range(min(dataset.feature_count, MOST_WEIGHTS - 1)), working.shown_weights[:-1]
    yield Heading(Message("What the solver sees"))
    if is_scaled and dataset.placed:
        yield Message("Points placed on an empty canvas are standardized with a fixed center and scale.")
    elif is_scaled:
        yield Message(
            "Standardize takes off the training points' mean and divides by their standard deviation "
            "(of the population; a constant gets 1)."
        )
    for index in features:
        name, x = dataset.feature_names[index], indexed("x", index)
        if name != f"x{index + 1}":
            yield Formula(f"{x} = #", name)
        if is_scaled:
            center, scale = (each[index] for each in transform.inputs or transform.scaling)
            yield Formula(f"{indexed('u', index)} = ({x} − #) / #", center, scale)
    if transform.terms.degree > 1:
        if is_scaled:
            yield Message("Each term is then standardized by its own mean and standard deviation.")
        for index in terms:
            a, product = indexed("a", index), _product(working, index)
            center, scale = transform.scaling.center[index], transform.scaling.scale[index]
            yield (
                Formula(f"{a} = ({product} − #) / #", center, scale)
                if is_scaled
                else Formula(f"{a} = {product}")
            )
    yield _by_point(working, [indexed("x", index) for index in features], working.x[:, features].tolist())
    if letter != "x":
        yield _by_point(
            working, [indexed(letter, index) for index in terms], working.inputs[:, terms].tolist()
        )


def way_back(working: Working) -> Iterator[Block]:
    transform = working.recording.transform
    if not working.settings.standardize or working.there is None:
        return
    center, scale = transform.scaling
    after, terms = working.there.weights, working.shown_weights[:-1]
    written = transform.written(after)
    if transform.terms.degree > 1:
        yield Heading(Message("Back to the equation in u"))
        yield Message("A polynomial stays in u, because multiplying it out could lose every digit.")
    else:
        yield Heading(Message("Back to the data's units"))
    yield Message(
        "Each coefficient c is a new weight divided by its scale. The intercept makes up for the centers."
    )
    for index in terms:
        yield Formula(f"{indexed('c', index)} = # / # = #", after[index], scale[index], written[index])
    if working.shows_all_weights:
        shifts = [value for index in terms for value in (written[index], center[index])]
        yield Formula(f"c_0 = #{' − # · #' * len(terms)} = #", after[-1], *shifts, written[-1])
    else:
        yield Formula("c_0 = # − # = #", after[-1], float(written[:-1] @ center), written[-1])
    table = by_weight(
        working, (Message("before"), transform.written(working.here.weights)), (Message("after"), written)
    )
    yield table._replace(
        head=[Formula(name) for name in ("", *(indexed("c", index) for index in terms), "c_0")]
    )


def point_lines(working: Working, values: list[list[float]]) -> list[Line]:
    """Numbered from 1, as in the Points tab."""
    return [Line([row + 1, *each], row) for row, each in zip(working.rows.tolist(), values, strict=False)]


def _by_point(working: Working, names: list[str], values: list[list[float]]) -> Table:
    return Table([Message("point"), *map(Formula, names)], point_lines(working, values))


def _product(working: Working, term: int) -> str:
    letter = "u" if working.settings.standardize else "x"
    return " ".join(
        indexed(letter, feature) + (f"^{power}" if power > 1 else "")
        for (feature, _), power in powers(working.recording.transform.terms.products[term])
    )
