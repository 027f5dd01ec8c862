"""Several models of one table, side by side, and the likelihood-ratio test between nested ones."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Rows
from lrgui.common.cancellation import blocks
from lrgui.common.messages import InputError
from lrgui.model.data.dataset import Dataset
from lrgui.model.formula.formula import term_text
from lrgui.model.results.inference import chi2_tail
from lrgui.model.results.report.best_fit import BestFit

_ROUNDING = 1e-7  # of a term's size; what is left of it when the other model's terms give it


class NestedTest(NamedTuple):
    larger: BestFit
    smaller: BestFit
    df: int
    chi2: float
    p: float


class Compared(NamedTuple):
    fit: BestFit  # on the common rows, if it has the same outcome
    has_same_outcome: bool = True
    test: NestedTest | None = None  # against the first model, where one contains the other


class Comparison(NamedTuple):
    models: list[Compared]
    has_lost_rows: bool  # some model could use more rows alone

    @property
    def rows(self) -> int:
        return self.models[0].fit.training.row_count


def compare(first: BestFit, others: Sequence[BestFit]) -> Comparison:
    """All are fitted on the training rows that all can use, since deviances of other rows do not compare."""
    alike = [first, *(fit for fit in others if _has_same_outcome(first.training, fit.training))]
    common = reduce(
        lambda rows, more: rows[np.isin(rows, more)], (fit.training.rows_in_table for fit in alike)
    )
    refitted = {fit: _on_rows(fit, common) for fit in alike}
    models = [
        Compared(refitted[fit], test=_nested_test(refitted[first], refitted[fit]))
        if fit in refitted
        else Compared(fit, has_same_outcome=False)
        for fit in others
    ]
    return Comparison(
        [Compared(refitted[first]), *models], any(new is not old for old, new in refitted.items())
    )


def against(fit: BestFit, formula: str) -> BestFit:
    """The best fit of another formula, exactly as it is written, on the same table."""
    settings = replace(
        fit.settings, formula=formula, interactions=(), degree=1, left_out_terms=None, start="zeros"
    )
    dataset = settings.points(fit.dataset.table)
    if dataset.formula.outcome != fit.dataset.formula.outcome:
        raise InputError(
            "Two models compare only if they have the same left side, here {outcome}.",
            outcome=term_text((fit.dataset.formula.outcome,)),
        )
    return BestFit.shared(dataset, settings)


def _has_same_outcome(first: Dataset, second: Dataset) -> bool:
    """Whether they share rows, and agree on their classes and counts."""
    own, other = (
        (np.isin(each.rows_in_table, rest.rows_in_table)) for each, rest in ((first, second), (second, first))
    )
    if not own.any() or not np.array_equal(first.y[own], second.y[other]):
        return False
    if first.counts is None or second.counts is None:
        return first.counts is second.counts
    return np.array_equal(first.counts[own], second.counts[other])


def _on_rows(fit: BestFit, common: Rows) -> BestFit:
    if (is_common := np.isin(fit.training.rows_in_table, common)).all():
        return fit
    rows = fit.training.subset(is_common)
    if not rows.can_train:
        raise InputError("The rows that all of these models can use are all of one class.")
    return BestFit.shared(rows, replace(fit.settings, test_fraction=0.0, start="zeros"))


def _nested_test(first: BestFit, second: BestFit) -> NestedTest | None:
    smaller, larger = sorted((first, second), key=lambda fit: fit.free_weights)
    df = larger.free_weights - smaller.free_weights
    if not (smaller.inference and larger.inference and df and _contains(larger, smaller)):
        return None
    chi2 = max(smaller.inference.deviance - larger.inference.deviance, 0.0)
    return NestedTest(larger, smaller, df, chi2, chi2_tail(chi2, df))


def _contains(larger: BestFit, smaller: BestFit) -> bool:
    """Whether its terms give all of the other's. By the numbers, not the names: factor(x) contains x."""
    width = larger.layout.width
    R = np.empty((0, width + smaller.layout.width))
    for rows in blocks(len(larger.training)):
        columns = [fit.problem.transform.columns(fit.training.x[rows]) for fit in (larger, smaller)]
        R = np.asarray(np.linalg.qr(np.vstack([R, np.vstack(columns).T]), mode="r"), np.float64)
    left, whole = (np.linalg.norm(part, axis=0) for part in (R[width:, width:], R[:, width:]))
    return bool((left <= _ROUNDING * whole).all())
