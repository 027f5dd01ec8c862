"""Building designs (see objective.py) and choosing their transforms."""

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Flags, Floats
from lrgui.common.cancellation import BLOCK_ROWS, Poll, blocks
from lrgui.common.messages import InputError
from lrgui.common.parallel import in_parallel, shared
from lrgui.model.data.dataset import CANVAS_RANGE
from lrgui.model.features import polynomial
from lrgui.model.features.scaling import Scaling, standardize_in_place
from lrgui.model.features.transform import Transform
from lrgui.model.training.settings import Settings

_CANVAS_CENTER = sum(CANVAS_RANGE) / 2
_CANVAS_SCALE = 2.0
_MOST_OFFSET = 1e11  # in spreads; rounding then moves the loss by up to 1e-7
_SIGNS = np.array([1.0, -1.0])
_COPIED_CELLS = 60_000  # transposed at a time, so that they stay in the cache


def fixed_inputs(features: int, placed: bool, settings: Settings) -> Scaling | None:
    """The solver's input scaling, unless that is the data's own mean and standard deviation."""
    if not settings.standardize:
        return Scaling.uniform(features)
    return Scaling.uniform(features, _CANVAS_CENTER, _CANVAS_SCALE) if placed else None


def design_under(transform: Transform, x: Floats, y: Flags, poll: Poll) -> Floats:
    design = _unsigned(x, y, transform.weight_count, poll, 1)
    for block in blocks(len(y), poll):
        transform.apply_in_place(design[:-1, block])
        design[:-1, block] *= design[-1, block]
    return design


def standard_design(
    x: Floats, y: Flags, degree: int, inputs: Scaling | None, poll: Poll, threads: int
) -> tuple[Floats, Transform]:
    """A design whose terms all have mean 0 and standard deviation 1."""
    features = x.shape[1]
    design = _unsigned(x, y, polynomial.weight_count(features, degree), poll, threads)
    if degree == 1:
        return design, Transform(_standardize_and_sign(design, poll, threads))
    if inputs is None:
        inputs = standardize_in_place(design[:features])
    else:
        inputs.apply_in_place(design[:features])
    for block in blocks(len(y), poll):
        polynomial.expand_in_place(design[:, block], features, degree)
    return design, Transform(inputs, degree, _standardize_and_sign(design, poll, threads))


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


def check_offsets(x: Floats, degree: int) -> None:
    """A penalty ties the fit to the raw powers, so those must keep the digits in which the points differ."""
    offsets = np.abs(x.mean(axis=0))
    ratios = offsets / np.maximum(x.std(axis=0), 1)
    if ratios.max() > _MOST_OFFSET ** (1 / degree):
        raise InputError(
            "Values near {value:.3g} lose too many digits at degree {degree}. Turn on Standardize.",
            value=float(offsets[ratios.argmax()]),
            degree=degree,
        )


def _unsigned(x: Floats, y: Flags, size: int, poll: Poll, threads: int) -> Floats:
    """The features in the first rows, and in the last the signs: +1 for red and -1 for green."""
    design = np.empty((size, len(y)))

    def fill(parts: list[slice]) -> None:
        for part in parts:
            poll()
            design[: x.shape[1], part] = x[part].T
            _SIGNS.take(y[part], out=design[-1, part], mode="clip")

    length = max(_COPIED_CELLS // x.shape[1], 1000)
    in_parallel(fill, shared(list(blocks(len(y), poll, length)), threads))
    return design


def _standardize_and_sign(design: Floats, poll: Poll, threads: int) -> Scaling:
    def treat(terms: Floats) -> Scaling:
        poll()
        scaling = standardize_in_place(terms)
        terms *= design[-1]
        return scaling

    if design.shape[1] <= BLOCK_ROWS:
        return treat(design[:-1])
    # One long term at a time stays in the cache for all of its passes.
    terms = [design[index : index + 1] for index in range(len(design) - 1)]
    shares = in_parallel(lambda share: list(map(treat, share)), shared(terms, threads))
    return Scaling(*np.concatenate([scaling for share in shares for scaling in share], axis=1))
