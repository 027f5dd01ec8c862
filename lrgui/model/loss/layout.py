"""Where each weight stands in the flat vector that solvers work on, and which loss goes with it.

Two classes have one row of weights, for the log-odds of the second. More classes have a row each. A row holds
a weight for each term and then the intercept, and the rows follow each other.
"""

from typing import NamedTuple, Protocol

import numpy as np

from lrgui.common.arrays import Floats, Labels
from lrgui.model.loss import binary, softmax


class Loss(Protocol):
    """What binary.py and softmax.py both define. Each states its formulas at its top."""

    def probabilities(self, z: Floats, /) -> Floats: ...
    def targets(self, y: Labels, classes: int, /) -> Floats: ...
    def losses_and_residuals(self, z: Floats, targets: Floats, /) -> tuple[Floats, Floats]: ...
    def total_loss_and_residuals(self, z: Floats, targets: Floats, /) -> tuple[float, Floats] | None: ...
    def hessian_root(self, X: Floats, z: Floats, /) -> Floats: ...
    def hessian(self, X: Floats, z: Floats, /) -> Floats: ...


class Layout(NamedTuple):
    classes: tuple[int, ...]  # the dataset's labels that have training points
    width: int  # of a row of weights

    @property
    def is_binary(self) -> bool:
        return len(self.classes) <= 2

    @property
    def loss(self) -> Loss:
        return binary if self.is_binary else softmax

    @property
    def shape(self) -> tuple[int, ...]:
        """Weights of this shape, times the design, are the scores z that the loss takes."""
        return (self.width,) if self.is_binary else (len(self.classes), self.width)

    @property
    def row_count(self) -> int:
        return 1 if self.is_binary else len(self.classes)

    @property
    def size(self) -> int:
        return self.row_count * self.width

    def shaped(self, weights: Floats) -> Floats:
        """One flat vector, or a table of them, in `shape`."""
        return weights.reshape(*weights.shape[:-1], *self.shape)

    def place_of(self, index: int) -> tuple[int, int]:
        """The dataset's label that this weight is for, and its term; the last term is the intercept."""
        row, term = divmod(index, self.width)
        return self.classes[row + self.is_binary], term

    def by_class(self, values: Floats) -> Floats:
        """Shaped weights or scores, with a row for each class. Of two classes, the first has zeros."""
        return np.array([np.zeros_like(values), values]) if self.is_binary else values

    def from_classes(self, rows: Floats) -> Floats:
        """The flat weights that give the same probabilities as a row for each class."""
        weights: Floats = rows[1] - rows[0] if self.is_binary else rows - rows.mean(axis=0)
        return weights.ravel()

    def centered(self, weights: Floats) -> Floats:
        """Adding the same to each class's row changes no probability, so this makes the rows sum to zero."""
        if self.is_binary:
            return weights
        rows = self.shaped(weights)
        centered: Floats = (rows - rows.sum(axis=-2, keepdims=True) / self.row_count).reshape(weights.shape)
        return centered

    def without_shared(self, weights: Floats) -> Floats:
        """Where a term's weights have one sign in all classes, the smallest is taken off each of them."""
        rows = self.by_class(self.shaped(weights))
        return np.ravel(self.shaped(weights) - np.clip(0, rows.min(axis=0), rows.max(axis=0)))

    def is_term(self) -> Floats:
        """1 for a term's weight and 0 for an intercept, which is never penalized."""
        return np.array(([1.0] * (self.width - 1) + [0.0]) * self.row_count)

    def own_labels(self, y: Labels) -> Labels:
        """The dataset's labels as places in `classes`; -1 for a class that the model lacks."""
        places = np.full(max(self.classes[-1], y.max(initial=0)) + 1, -1, np.int8)
        places[list(self.classes)] = range(len(self.classes))
        return places[y]
