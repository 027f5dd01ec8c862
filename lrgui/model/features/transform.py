"""From a row of data to the numbers that the solver sees: scale, expand to the degree, scale again."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.features import polynomial
from lrgui.model.features.scaling import Scaling


class Transform(NamedTuple):
    inputs: Scaling
    degree: int = 1
    terms: Scaling | None = None  # only above degree 1

    @property
    def weight_count(self) -> int:
        return polynomial.weight_count(len(self.inputs.center), self.degree)

    @property
    def is_written_in_u(self) -> bool:
        """A standardized polynomial stays in u, because multiplying it out loses every digit on years."""
        return self.terms is not None and not self.inputs.is_identity

    def apply_in_place(self, columns: Floats) -> None:
        """`columns` has a row for each term, and starts with the features in its first rows."""
        features = len(self.inputs.center)
        self.inputs.apply_in_place(columns[:features])
        if self.terms:
            polynomial.expand_in_place(columns, features, self.degree)
            self.terms.apply_in_place(columns)

    def columns(self, x: Floats) -> Floats:
        """A row for each term and a column for each point."""
        columns = np.empty((self.weight_count - 1, len(x)))
        columns[: x.shape[1]] = x.T
        self.apply_in_place(columns)
        return columns

    def written(self, weights: Floats) -> Floats:
        """The solver's weights as they are reported: in the data's units, or see `is_written_in_u`."""
        return (self.terms or self.inputs).unscale(weights)

    def conversion_to(self, other: "Transform") -> Floats:
        """The matrix that turns weights under this transform into the same model under the other."""
        if not (self.terms and other.terms):
            return self.inputs.conversion_to(other.inputs)
        if self.inputs is other.inputs:
            return self.terms.conversion_to(other.terms)
        plain = Scaling.uniform(len(self.terms.center))
        substitution = polynomial.substitution(self.degree, self.inputs, other.inputs)
        return plain.conversion_to(other.terms) @ substitution @ self.terms.conversion_to(plain)

    def term_names(self, features: tuple[str, ...]) -> tuple[str, ...]:
        """A name for each written weight but the intercept."""
        names = tuple(f"u({name})" for name in features) if self.is_written_in_u else features
        return polynomial.term_names(names, self.degree)
