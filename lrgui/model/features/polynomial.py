"""Polynomial terms, in scikit-learn's order: by degree, then by feature. The constant comes last."""

import math
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.model.features.scaling import Scaling


def weight_count(features: int, degree: int) -> int:
    return math.comb(features + degree, degree)


@cache
def factors(features: int, degree: int) -> tuple[tuple[int, ...], ...]:
    """For each term but the constant, the features that it multiplies."""
    orders = range(1, degree + 1)
    return tuple(term for order in orders for term in combinations_with_replacement(range(features), order))


@cache
def powers(features: int, degree: int) -> Rows:
    """For each weight, the power of each feature."""
    terms = (*factors(features, degree), ())
    return np.array([[term.count(feature) for feature in range(features)] for term in terms])


def expand_in_place(columns: Floats, features: int, degree: int) -> None:
    """Fill in the higher terms below the first `features` rows."""
    terms = factors(features, degree)
    place = {term: index for index, term in enumerate(terms)}
    for index in range(features, len(terms)):
        np.multiply(columns[place[terms[index][:-1]]], columns[terms[index][-1]], columns[index])


def substitution(degree: int, old: Scaling, new: Scaling) -> Floats:
    """The matrix that rewrites a polynomial in the old u as the same polynomial in the new u."""
    stretch, shift = new.scale / old.scale, (new.center - old.center) / old.scale
    exponents = powers(len(stretch), degree)
    after, before = exponents[:, None], exponents[None]
    binomials = np.array([[math.comb(n, k) for k in range(degree + 1)] for n in range(degree + 1)])
    parts = binomials[before, after] * stretch**after * shift ** np.maximum(before - after, 0)
    matrix: Floats = parts.prod(axis=2)
    return matrix


def term_names(names: tuple[str, ...], degree: int) -> tuple[str, ...]:
    return tuple(
        " ".join(
            names[feature] + (f"^{term.count(feature)}" if term.count(feature) > 1 else "")
            for feature in dict.fromkeys(term)
        )
        for term in factors(len(names), degree)
    )
