"""The design of the training rows, and the scaling that is learned from them on the way."""

from dataclasses import replace

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError
from lrgui.model.data.dataset import CANVAS_RANGE, Dataset
from lrgui.model.features.design import Design, design_under, standardized_design
from lrgui.model.features.scaling import Scaling
from lrgui.model.features.terms import Factor, Terms
from lrgui.model.features.transform import Transform

_CANVAS_CENTER, _CANVAS_SCALE = sum(CANVAS_RANGE) / 2, 2.0


def training_design(
    training: Dataset, terms: Terms, standardize: bool, threads: int
) -> tuple[Design, Transform]:
    x, count = training.x, len(terms.features)
    is_fixed = has_fixed_scaling(training, terms)
    fixed = Scaling.uniform(count, _CANVAS_CENTER, _CANVAS_SCALE) if is_fixed else None
    inputs = (fixed or _input_scaling(training, terms)) if standardize and terms.degree > 1 else None
    if terms.order > 1:
        _check_powers(terms.filled(x), inputs or Scaling.uniform(count), terms.order)
    if not standardize:
        transform = Transform(terms, None, Scaling.uniform(len(terms)))
    elif fixed and terms.order == 1:
        transform = Transform(terms, None, fixed)
    else:
        return standardized_design(terms, inputs, x, training.counts, threads)
    return design_under(transform, x, threads), transform


def has_fixed_scaling(training: Dataset, terms: Terms) -> bool:
    """True for points that were placed by hand, so that their scaling stays put while more are added."""
    return training.placed and bool(terms.can_shift.all()) and not terms.functions


def _input_scaling(training: Dataset, terms: Terms) -> Scaling:
    """Each number's mean and standard deviation. Categories and functions are left as they are."""
    numbers = [place for place in range(len(terms.features)) if terms.is_number(place)]
    linear = replace(terms, products=tuple((Factor(place),) for place in numbers), references=(), left_out=())
    center, scale = standardized_design(linear, None, training.x, training.counts)[1].scaling
    scaling = Scaling.uniform(len(terms.features))
    scaling.center[numbers], scaling.scale[numbers] = center * terms.can_shift[numbers], scale
    return scaling


def _check_powers(x: Floats, inputs: Scaling, order: int) -> None:
    reach = np.maximum(x.max(axis=0) - inputs.center, inputs.center - x.min(axis=0)) / inputs.scale
    if reach.max(initial=0) > limits.MAX_VALUE ** (1 / order):
        raise InputError(
            "A value of {value:.3g} is too large to raise to the power {degree}. Turn on Standardize.",
            value=float(reach.max()),
            degree=order,
        )
