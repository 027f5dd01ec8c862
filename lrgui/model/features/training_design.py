"""The design of the training rows, and the scaling that is learned from them on the way."""

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError
from lrgui.model.data.dataset import CANVAS_RANGE, Dataset
from lrgui.model.features.design import Design, design_under, standardized_design
from lrgui.model.features.scaling import Scaling
from lrgui.model.features.terms import Terms
from lrgui.model.features.transform import Transform

_CANVAS_CENTER, _CANVAS_SCALE = sum(CANVAS_RANGE) / 2, 2.0


def training_design(
    training: Dataset, terms: Terms, standardize: bool, threads: int
) -> tuple[Design, Transform]:
    """Points that were placed by hand have a fixed scaling, so that it stays put while more are added."""
    x, count = training.x, training.feature_count
    fixed = Scaling.uniform(count, _CANVAS_CENTER, _CANVAS_SCALE) if training.placed else None
    inputs = (fixed or _input_scaling(training)) if standardize and terms.degree > 1 else None
    if terms.order > 1:
        _check_powers(terms.filled(x), inputs or Scaling.uniform(count), terms.order)
    if not standardize:
        transform = Transform(terms, None, Scaling.uniform(len(terms)))
    elif fixed and len(terms) == count:
        transform = Transform(terms, None, fixed)
    else:
        return standardized_design(terms, inputs, x, training.counts, threads)
    return design_under(transform, x, threads), transform


def _input_scaling(training: Dataset) -> Scaling:
    """Each number's mean and standard deviation. Categories are left as they are."""
    linear, scaling = Terms.of(training), Scaling.uniform(training.feature_count)
    center, scale = standardized_design(linear, None, training.x, training.counts)[1].scaling
    for place, ((feature, level),) in enumerate(linear.products):
        if level is None:
            scaling.center[feature], scaling.scale[feature] = center[place], scale[place]
    return scaling


def _check_powers(x: Floats, inputs: Scaling, order: int) -> None:
    reach = np.maximum(x.max(axis=0) - inputs.center, inputs.center - x.min(axis=0)) / inputs.scale
    if reach.max() > limits.MAX_VALUE ** (1 / order):
        raise InputError(
            "A value of {value:.3g} is too large to raise to the power {degree}. Turn on Standardize.",
            value=float(reach.max()),
            degree=order,
        )
