"""A run as the text of a standalone NumPy script. Names from the user's file enter it only through repr."""

from collections.abc import Iterator

import numpy as np

from lrgui.common.arrays import Flags, Floats
from lrgui.explain.script.source import assignment
from lrgui.explain.script.training import training_code
from lrgui.explain.worksheet.scales import has_fixed_scale
from lrgui.model.features.terms import Term, Terms, powers
from lrgui.model.formula.expression import COMPARISONS, FUNCTIONS, LEVEL_NUMBERS, Call, Expression, Name
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Recording

_ANY_TERMINAL = 'sys.stdout.reconfigure(errors="backslashreplace")  # the terminal may lack a character\n'

_STANDARDIZE = '''
def center_and_scale(rows, counts):
    """Each row's mean and standard deviation, as columns. A constant gets a scale of 1."""
    varies = np.ptp(rows, axis=1) > 0
    center = np.where(varies, np.average(rows, axis=1, weights=counts), rows[:, 0])[:, None]
    spread = np.sqrt(np.average((rows - center) ** 2, axis=1, weights=counts))
    return center, np.where(varies, spread, 1)[:, None]
'''


def script(recording: Recording, iteration: int, points_file: str | None) -> str:
    """`points_file` names a file beside it that holds `points`; without one, they stand in the script."""
    imports, parts, training_lines = training_code(recording, iteration)
    sections = (
        _data(recording, points_file),
        _design(recording),
        training_lines,
        _coefficients(recording),
        _report(recording, iteration),
    )
    run = ["\n".join(lines) for lines in sections]
    if points_file:
        imports.add("from pathlib import Path")
    if not "".join(run).isascii():
        imports.add("import sys")
        run[-1] = _ANY_TERMINAL + run[-1]
    solver = SOLVERS[recording.settings.solver]
    head = [
        f'"""Logistic regression, as lrgui trained it. Solver: {solver.title}."""',
        "\n".join(sorted(imports, key=lambda line: (line.startswith("from"), line))),
        "import numpy as np",
    ]
    is_scaling_learned = recording.transform.is_written_in_u or not has_fixed_scale(recording)
    if recording.settings.standardize and is_scaling_learned:
        parts.append(_STANDARDIZE)
    return (
        "\n\n\n".join(part.strip() for part in ["\n\n".join(filter(None, head)), *parts, "\n\n".join(run)])
        + "\n"
    )


def points(recording: Recording, rows: slice) -> Floats:
    dataset = recording.dataset
    labels = recording.layout.own_labels(dataset.y[rows])
    others = [column[rows] for column in (dataset.counts, _held_out(recording)) if column is not None]
    return np.column_stack([dataset.x[rows], labels, *others])


def _held_out(recording: Recording) -> Floats | Flags | None:
    split = recording.split
    return split.is_test if split.test_counts is None else split.test_counts


def _data(recording: Recording, points_file: str | None) -> Iterator[str]:
    dataset, fill = recording.dataset, recording.transform.terms.fill
    has_counts, has_tests = dataset.counts is not None, recording.is_test is not None
    is_divided = recording.split.test_counts is not None
    label = dataset.feature_count  # its column
    yield assignment("class_names", [dataset.class_names[each] for each in recording.layout.classes])
    for index, feature in enumerate(dataset.features):
        if feature.is_category:
            yield f"# In feature {index}, the numbers from 0 on stand for {list(feature.levels)!r}."
    others = ", the count" * has_counts + (
        ", and how many are test points" if is_divided else ", and 1 for a test point" * has_tests
    )
    yield f"# The features, then the class{others}."
    if points_file:
        yield f"points = np.load(Path(__file__).resolve().with_name({points_file!r}))"
    else:
        yield "points = np.array(["
        for row in points(recording, slice(None)).tolist():
            cells = ("np.nan" if np.isnan(value) else repr(value).removesuffix(".0") for value in row)
            yield f"    [{', '.join(cells)}],"
        yield "], dtype=float)"
    if is_divided:
        yield f"points[:, {label + 1}] -= points[:, -1]  # nothing is learned from the test points"
    elif has_tests:
        yield "points = points[points[:, -1] == 0]  # nothing is learned from the test points"
    if has_counts:
        yield f"points = points[points[:, {label + 1}] > 0]"
    yield f"x, y = points[:, :{label}].T, points[:, {label}]  # x has a row for each feature"
    yield f"counts = points[:, {label + 1}]" if has_counts else "counts = np.ones(len(y))"
    if fill is not None:
        yield "# A gap gets the training points' median, or their commonest level."
        yield f"x = np.where(np.isnan(x), np.vstack({list(fill)}), x)"


def _design(recording: Recording) -> Iterator[str]:
    """From the features x to X, the numbers that the weights multiply."""
    transform, is_fixed = recording.transform, has_fixed_scale(recording)
    terms = transform.terms

    def scaling(of: str, *, is_fixed: bool) -> str:
        if not is_fixed:
            return f"center_and_scale({of}, counts)"
        center, scale = transform.inputs or transform.scaling
        return f"np.vstack({center.tolist()}), np.vstack({scale.tolist()})  # fixed for points placed by hand"

    if transform.is_written_in_u:
        yield f"u_center, u_scale = {scaling('x', is_fixed=is_fixed)}"
        if unshifted := [
            at for at in range(len(terms.features)) if terms.is_number(at) and not terms.can_shift[at]
        ]:
            yield f"u_center[{unshifted}] = 0  # with lower terms missing, a shift would be another model"
        yield "u = (x - u_center) / u_scale"
    yield "terms = ["
    for name, term in zip(transform.term_names(), terms.products, strict=True):
        yield f"    ({name!r}, {_product(terms, term, 'u' if transform.is_written_in_u else 'x')}),"
    yield "]"
    yield "X = np.array([values for _, values in terms], dtype=float).reshape(-1, len(y))"
    if recording.settings.standardize:
        yield f"center, scale = {scaling('X', is_fixed=is_fixed and not transform.is_written_in_u)}"
        yield "X = (X - center) / scale"
    yield "X = np.vstack([X, np.ones(len(y))])  # the last weight is the intercept"


def _product(terms: Terms, term: Term, letter: str) -> str:
    def factor(feature: int, level: int | None) -> str:
        if level is not None:
            return f"(x[{feature}] == {level})"
        if terms.is_number(feature):
            return f"{letter}[{feature}]"
        return _in_numpy(terms.numeric_functions[feature - len(terms.dataset_features)], terms)

    return " * ".join(factor(*each) + f" ** {power}" * (power > 1) for each, power in powers(term))


def _in_numpy(expression: Expression, terms: Terms) -> str:
    """Built from the parsed formula, so none of the user's text becomes code."""
    if isinstance(expression, Name):
        return f"x[{[each.name for each in terms.features].index(expression.name)}]"
    if not isinstance(expression, Call):
        return repr(float(expression))
    function, (first, *others) = (
        expression.function,
        [_in_numpy(each, terms) for each in expression.arguments],
    )
    if function == LEVEL_NUMBERS:
        return f"np.take([{', '.join(others)}], {first}.astype(int))"
    if function in FUNCTIONS:
        return f"np.{function}({first})"
    if function in ("&", "|", "!"):
        logic = {"&": "and", "|": "or", "!": "not"}[function]
        return f"np.logical_{logic}({', '.join([first, *others])}).astype(float)"
    if not others:
        return first if function == "I" else f"(-{first})"
    text = f"({first} {function.replace('^', '**')} {others[0]})"
    return f"np.float64{text}" if function in COMPARISONS else text


def _coefficients(recording: Recording) -> Iterator[str]:
    settings, layout = recording.settings, recording.layout
    if not layout.is_binary:
        yield "w = w.reshape(CLASSES, -1)"
    yield "coefficients, intercept = w[..., :-1], w[..., -1]"
    if settings.standardize:
        yield "coefficients = coefficients / scale.ravel()  # for the terms as they were before scaling"
        yield "intercept = intercept - coefficients @ center.ravel()"
    if not layout.is_binary:
        yield "# Adding the same to every class changes no probability, so these are made to sum to zero."
        yield "intercept = intercept - intercept.mean()"
        if not settings.l1:
            yield "coefficients = coefficients - coefficients.mean(axis=0)"


def _report(recording: Recording, iteration: int) -> Iterator[str]:
    if recording.layout.is_binary:
        yield 'print("The log-odds of", class_names[1])'
    else:
        yield 'print(*(f"{name:>20}" for name in class_names))'
    yield 'for (name, _), values in zip([*terms, ("intercept", 1)], [*coefficients.T, intercept]):'
    yield """    print(*(f"{value:20.12g}" for value in np.ravel(values)), "", name)"""
    if recording.transform.is_written_in_u:
        yield 'print("u has center", u_center.ravel(), "and scale", u_scale.ravel())'
    yield 'print(f"loss after {STEPS} steps: {loss:.9g}")'
    yield f"# lrgui got {recording.loss[iteration]:.9g}. An unsteady run magnifies rounding, and can differ."
