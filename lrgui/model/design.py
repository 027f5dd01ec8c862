"""Building designs (see objective.py) and choosing their transforms."""

import numpy as np

from lrgui.model import limits, polynomial
from lrgui.model.arrays import Flags, Floats
from lrgui.model.dataset import CANVAS_RANGE
from lrgui.model.messages import InputError
from lrgui.model.polling import Poll, blocks
from lrgui.model.scaling import Scaling, standardize_in_place
from lrgui.model.settings import Settings
from lrgui.model.transform import Transform

_CANVAS_CENTER = sum(CANVAS_RANGE) / 2
_CANVAS_SCALE = 2.0
_SIGNS = np.array([1.0, -1.0])


def fixed_inputs(features: int, placed: bool, settings: Settings) -> Scaling | None:
    """The solver's input scaling, unless that is the data's own mean and standard deviation."""
    if not settings.standardize:
        return Scaling.uniform(features)
    return Scaling.uniform(features, _CANVAS_CENTER, _CANVAS_SCALE) if placed else None


def design_under(transform: Transform, x: Floats, y: Flags, poll: Poll) -> Floats:
    design = _unsigned(x, y, transform.weight_count, poll)
    for block in blocks(len(y), poll):
        transform.apply_in_place(design[:-1, block])
    design[:-1] *= design[-1]
    return design


def standard_design(
    x: Floats, y: Flags, degree: int, inputs: Scaling | None, poll: Poll
) -> tuple[Floats, Transform]:
    """A design whose terms all have mean 0 and standard deviation 1."""
    features = x.shape[1]
    design = _unsigned(x, y, polynomial.weight_count(features, degree), poll)
    if degree == 1 or inputs is None:
        inputs = standardize_in_place(design[:features])
    else:
        inputs.apply_in_place(design[:features])
    terms = None
    if degree > 1:
        polynomial.expand_in_place(design, features, degree)
        poll()
        terms = standardize_in_place(design[:-1])
    design[:-1] *= design[-1]
    return design, Transform(inputs, degree, terms)


def check_powers(x: Floats, inputs: Scaling, degree: int) -> None:
    largest = float(
        np.max(np.maximum(x.max(axis=0) - inputs.center, inputs.center - x.min(axis=0)) / inputs.scale)
    )
    if largest > limits.MAX_VALUE ** (1 / degree):
        raise InputError(
            "A value of {value:.3g} is too large to raise to the power {degree}. Turn on Standardize.",
            value=largest,
            degree=degree,
        )


def _unsigned(x: Floats, y: Flags, size: int, poll: Poll) -> Floats:
    """The features in the first rows, and in the last the signs: +1 for red and -1 for green."""
    design = np.empty((size, len(y)))
    for block in blocks(len(y), poll):
        design[: x.shape[1], block] = x[block].T
        design[-1, block] = _SIGNS.take(y[block])
    return design
