"""From a row of data to the numbers that the solver sees: scale the features, form the terms, scale those."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.features.scaling import Scaling
from lrgui.model.features.terms import Term, Terms


class Transform(NamedTuple):
    terms: Terms
    inputs: Scaling | None  # of the features, before they are raised to powers; only numbers are scaled
    scaling: Scaling  # of the terms

    @property
    def is_written_in_u(self) -> bool:
        """A standardized polynomial stays in u, because multiplying it out loses every digit on years."""
        return self.inputs is not None

    def columns(self, x: Floats) -> Floats:
        """A row for each term, then one of ones for the intercept, and a column for each point."""
        columns = np.empty((len(self.terms) + 1, len(x)))
        write_terms(self.terms, self.inputs, x, columns)
        self.scaling.apply_in_place(columns[:-1])
        return columns

    def written(self, weights: Floats) -> Floats:
        """The solver's weights as they are reported: in the data's units, or see `is_written_in_u`."""
        return self.scaling.unscale(weights)

    def term_names(self) -> tuple[str, ...]:
        """A name for each written weight but the intercept."""
        if not self.is_written_in_u:
            return self.terms.names()
        features = self.terms.dataset_features
        return self.terms.names([each.name if each.levels else f"u({each.name})" for each in features])

    def conversion_to(self, other: "Transform") -> Floats:
        """The matrix that turns weights under this transform into the same model under the other.

        A term that the other lacks is dropped.
        """
        if self.inputs is other.inputs and self.terms.products == other.terms.products:
            return self.scaling.conversion_to(other.scaling)
        unscale = self.scaling.conversion_to(Scaling.uniform(len(self.terms)))
        rescale = Scaling.uniform(len(other.terms)).conversion_to(other.scaling)
        return rescale @ self._substitution(other) @ unscale

    def _substitution(self, other: "Transform") -> Floats:
        """Puts `stretch * new + shift` for each old feature in each term, and multiplies out."""
        old, new = (each.inputs or Scaling.uniform(len(self.terms.features)) for each in (self, other))
        stretch, shift = (new.scale / old.scale).tolist(), ((new.center - old.center) / old.scale).tolist()
        places = {tuple(sorted(term)): place for place, term in enumerate([*other.terms.products, ()])}
        matrix = np.zeros((len(places), len(self.terms) + 1))
        matrix[-1, -1] = 1.0

        @cache
        def expanded(term: Term) -> dict[Term, float]:
            if not term:
                return {(): 1.0}
            last, parts = term[-1], defaultdict[Term, float](float)
            for start, coefficient in expanded(term[:-1]).items():
                parts[*start, last] += coefficient * stretch[last.feature]
                parts[start] += coefficient * shift[last.feature]
            return parts

        for column, term in enumerate(self.terms.products):
            for part, coefficient in expanded(tuple(sorted(term))).items():
                if part in places:
                    matrix[places[part], column] = coefficient
        return matrix


def write_terms(terms: Terms, inputs: Scaling | None, x: Floats, columns: Floats) -> None:
    """Fills `columns` with the terms of these points, before their own scaling."""
    values = terms.filled(x).T
    if inputs:
        inputs.apply_in_place(values := values.copy())
    terms.write_columns(values, columns)
