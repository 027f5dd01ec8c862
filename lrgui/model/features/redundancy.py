"""Terms that add nothing: each is a linear combination of the intercept and of earlier terms."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from lrgui.common.arrays import Flags, Floats, Rows
from lrgui.common.cancellation import blocks
from lrgui.common.messages import Message
from lrgui.common.wording import listing
from lrgui.model.data.dataset import Dataset
from lrgui.model.features.scaling import Scaling
from lrgui.model.features.terms import Factor, Term, Terms
from lrgui.model.features.transform import write_terms

_ROUNDING = 1e-7  # of a column's size, as in R's lm; single precision keeps about as much
_FEWEST_SAMPLED = 500


def redundant_terms(terms: Terms, training: Dataset, tolerance: float = _ROUNDING) -> list[Term]:
    """Those that the earlier ones give, but for at most this share of their size."""
    if sum(training.class_counts) <= len(terms) + 1:  # with so few points, any term follows from the others
        return []
    sample = training.x[_sample(training, max(_FEWEST_SAMPLED, 3 * len(terms)))]
    scaling = _typical_sizes(terms, sample)
    is_new = _independent_terms(terms, scaling, sample, tolerance)
    # What is independent in some of the rows is independent in all, which is the usual case.
    if not is_new.all() and len(sample) < len(training):
        is_new = _independent_terms(terms, scaling, training.x, tolerance)
    return [term for term, new in zip(terms.products, is_new, strict=True) if not new]


def aliased_terms(training: Dataset) -> list[Term]:
    """The redundant terms of categories, which get no weight, as in R. An empty cell makes one.

    A feature that is redundant as a whole keeps its terms: leaving it out is for the user to decide.
    """
    terms = Terms.of(training)
    if not terms.references or len(terms.groups) == 1:
        return []
    redundant, aliased = set(redundant_terms(terms, training)), []
    for group in terms.groups if redundant else ():
        own = [terms.products[place] for place in group.places]
        if any(factor.level is not None for factor in own[0]) and (own[0][1:] or not redundant >= set(own)):
            aliased += [term for term in own if term in redundant]
    return aliased


def left_out_notes(terms: Terms, training: Dataset) -> Iterator[Message]:
    """Names the terms that have no weight, and the empty cells that are the reason."""
    if not terms.left_out:
        return
    names = listing(map(terms.name, terms.left_out))
    yield Message("Terms left out (a combination of earlier columns): {terms}.", terms=names)
    crossed = {tuple(each.feature for each in term if each.level is not None) for term in terms.left_out}
    for features in sorted(each for each in crossed if len(each) > 1):
        codes = terms.filled(training.x)[:, features].astype(np.intp)
        is_filled = np.zeros(codes.max(axis=0) + 1, dtype=bool)
        is_filled[tuple(codes.T)] = True
        cells = product(*(np.flatnonzero(np.bincount(each)).tolist() for each in codes.T))
        if empty := [terms.name(tuple(map(Factor, features, cell))) for cell in cells if not is_filled[cell]]:
            yield Message("No training row is in these cells: {cells}.", cells=listing(empty))


def _sample(dataset: Dataset, size: int) -> Rows:
    """Evenly spaced rows, and a few of each level that those lack."""
    spaced = np.arange(0, len(dataset), max(1, len(dataset) // size))
    rare = [
        np.flatnonzero(codes == level)[:3]
        for feature, codes in zip(dataset.features, dataset.x.T, strict=True)
        if feature.is_category and len(spaced) < len(dataset)
        for level in set(range(len(feature.levels))) - set(codes[spaced].tolist())
    ]
    return np.unique(np.concatenate([spaced, *rare])) if rare else spaced


def _typical_sizes(terms: Terms, x: Floats) -> Scaling:
    """Each number's median, and its median distance from that. Far values do not sway them."""
    scaling = Scaling.uniform(len(terms.features))
    for place, column in enumerate(terms.filled(x).T):
        if not terms.features[place].is_category:
            scaling.center[place] = center = np.sort(column)[len(column) // 2] * terms.can_shift[place]
            distances = np.sort(np.abs(column[column != center] - center))
            scaling.scale[place] = distances[len(distances) // 2] if len(distances) else 1.0
    return scaling


def _independent_terms(terms: Terms, scaling: Scaling, x: Floats, tolerance: float) -> Flags:
    """Which terms are new. The columns of the QR decomposition's R depend on each other as they do."""
    triangle = np.empty((0, len(terms) + 1))
    for rows in blocks(len(x)):
        columns = np.empty((len(terms) + 1, len(x[rows])))
        with np.errstate(over="ignore"):
            write_terms(terms, scaling, x[rows], columns)
        # Scaling a point changes no dependence, and keeps one far value from drowning the other points.
        columns = np.nan_to_num(columns) if not np.isfinite(columns).all() else columns
        columns /= np.abs(columns).max(axis=0)
        with_intercept_first = np.roll(columns, 1, axis=0).T
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, with_intercept_first]), mode="r"))
    return _independent_columns(triangle, tolerance)[1:]


def _independent_columns(triangle: Floats, tolerance: float) -> Flags:
    """Gram-Schmidt, which passes over each column that the earlier ones explain."""
    least = tolerance * np.linalg.norm(triangle, axis=0)
    if len(triangle) == len(least) and (abs(triangle.diagonal()) > least).all():
        return np.ones(len(least), dtype=bool)  # the diagonal is what is left of each
    basis = np.zeros((len(least), len(triangle)))
    for place, rest in enumerate(triangle.T):
        for _ in range(2):  # the second pass takes out the rounding errors of the first
            rest = rest - (basis[:place] @ rest) @ basis[:place]
        if np.linalg.norm(rest) > least[place]:
            basis[place] = rest / np.linalg.norm(rest)
    return np.asarray(basis.any(axis=1))
