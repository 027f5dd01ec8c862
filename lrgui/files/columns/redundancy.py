"""Terms that add nothing: each is a linear combination of the intercept and of earlier terms."""

from dataclasses import replace

import numpy as np

from lrgui.common.arrays import Flags, Floats, Rows
from lrgui.common.cancellation import check_cancelled
from lrgui.common.messages import Message
from lrgui.files.columns.feature_choice import CONSTANT
from lrgui.files.tables.wording import listing
from lrgui.model.data.dataset import Dataset
from lrgui.model.features.scaling import Scaling
from lrgui.model.features.terms import Factor, Terms
from lrgui.model.features.transform import write_terms

_ROUNDING = 1e-7  # of a column's size, as in R's lm; single precision keeps about as much
_BLOCK_ROWS = 20_000
_FEWEST_SAMPLED = 500


def redundant_terms(dataset: Dataset) -> dict[Factor, bool]:
    """For each number, and each level but the references, whether it follows from those before it."""
    if dataset.counts is not None:
        dataset = dataset.subset(dataset.counts > 0)
    terms = Terms.of(dataset)
    is_new = np.ones(len(terms), dtype=bool)
    # With no more points than weights, any term follows from the others.
    if sum(dataset.class_counts) > len(terms) + 1:
        sample = _sample(dataset, max(_FEWEST_SAMPLED, 3 * len(terms)))
        scaling = _typical_sizes(terms, dataset.x[sample])
        is_new = _independent_terms(terms, scaling, dataset.x[sample])
        # What is independent in some of the rows is independent in all, which is the usual case.
        if not is_new.all() and len(sample) < len(dataset):
            is_new = _independent_terms(terms, scaling, dataset.x)
    return {term[0]: not new for term, new in zip(terms.products, is_new, strict=True)}


def useless_features(dataset: Dataset, redundant: dict[Factor, bool]) -> dict[int, Message]:
    """Why each leaves the optimum undecided: it is constant, or all of its terms are redundant."""
    needed = {factor.feature for factor, is_redundant in redundant.items() if not is_redundant}
    reasons = {}
    for place, values in enumerate(dataset.x.T):
        if (values == values[0]).all():
            reasons[place] = CONSTANT
        elif redundant and place not in needed:
            reasons[place] = Message("a combination of earlier columns")
    return reasons


def with_aliased_levels(dataset: Dataset, redundant: dict[Factor, bool]) -> tuple[Dataset, list[Message]]:
    """The dataset less the redundant terms of categories that have others too, as in R, and a note."""
    features, names = list(dataset.features), []
    for place, feature in enumerate(dataset.features):
        terms = [level for level in range(len(feature.levels)) if (place, level) in redundant]
        aliased = tuple(level for level in terms if redundant[Factor(place, level)])
        if 0 < len(aliased) < len(terms):
            features[place] = replace(feature, aliased=aliased)
            names += [f"{feature.name}[{feature.levels[level]}]" for level in aliased]
    if not names:
        return dataset, []
    note = Message("Terms left out (a combination of earlier columns): {terms}.", terms=listing(names))
    return replace(dataset, features=tuple(features)), [note]


def _sample(dataset: Dataset, size: int) -> Rows:
    """Evenly spaced rows, and a few of each level that those lack."""
    spaced = np.arange(0, len(dataset), max(1, len(dataset) // size))
    rare = [
        np.flatnonzero(codes == level)[:3]
        for feature, codes in zip(dataset.features, dataset.x.T, strict=True)
        for level in set(range(len(feature.levels))) - set(codes[spaced].tolist())
    ]
    return np.unique(np.concatenate([spaced, *rare]))


def _typical_sizes(terms: Terms, x: Floats) -> Scaling:
    """Each number's median, and its median distance from that. Far values do not sway them."""
    scaling = Scaling.uniform(len(terms.features))
    for place, column in enumerate(terms.filled(x).T):
        if not terms.features[place].is_category:
            scaling.center[place] = center = np.sort(column)[len(column) // 2]
            distances = np.sort(np.abs(column[column != center] - center))
            scaling.scale[place] = distances[len(distances) // 2] if len(distances) else 1.0
    return scaling


def _independent_terms(terms: Terms, scaling: Scaling, x: Floats) -> Flags:
    """Which terms are new. The columns of the QR decomposition's R depend on each other as they do."""
    triangle = np.empty((0, len(terms) + 1))
    for block in np.split(x, range(_BLOCK_ROWS, len(x), _BLOCK_ROWS)):
        check_cancelled()
        columns = np.empty((len(terms) + 1, len(block)))
        write_terms(terms, scaling, block, columns)
        # Scaling a point changes no dependence, and keeps one far value from drowning the other points.
        columns /= np.abs(columns).max(axis=0)
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, columns.T]), mode="r"))
    return _independent_columns(np.roll(triangle, 1, axis=1))[1:]  # the intercept goes first


def _independent_columns(matrix: Floats) -> Flags:
    """Gram-Schmidt, which passes over each column that the earlier ones explain."""
    basis = np.zeros((matrix.shape[1], len(matrix)))
    for place, column in enumerate(matrix.T):
        rest = column
        for _ in range(2):  # the second pass takes out the rounding errors of the first
            rest = rest - (basis[:place] @ rest) @ basis[:place]
        if np.linalg.norm(rest) > _ROUNDING * np.linalg.norm(column):
            basis[place] = rest / np.linalg.norm(rest)
    return np.asarray(basis.any(axis=1))
