"""Checks what a user's own program printed: weights, costs or both. It says only what a replay proves.

1. proposals.py lists guesses at it: a rule for one step (rules.py), conventions, a schedule.
2. search.py fits the rate and the penalty of the nearest ones.
3. replay.py runs each from the start, and compares it with every printed digit.
4. verdict.py decides. Where no replay fits, departure.py finds what can still be said.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lrgui.common.messages import InputError
from lrgui.common.parallel import one_blas_thread
from lrgui.explain.check.conventions import SCALINGS, Effort, Points
from lrgui.explain.check.printed import Names, Printed, Series
from lrgui.explain.check.proposals import Stated
from lrgui.explain.check.replay import Guess, Replay
from lrgui.explain.check.report import DOUBTS, FAULTS, Check
from lrgui.explain.check.rules import ADVICE, RIGHT
from lrgui.explain.check.verdict import Finding, judge
from lrgui.model.data.dataset import Dataset
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings

_SIGNED_CLASSES = (("0", "1"), ("-1", "1"))  # nobody takes the first of these for the positive one


class Checked(NamedTuple):
    report: Check
    guess: Guess  # the right run that is nearest to the user's
    series: Series  # the user's rows that the report is about


def weight_names(dataset: Dataset, settings: Settings) -> Names:
    terms, layout = settings.model_of(dataset)
    names = (*terms.names(), "intercept")
    if layout.is_binary:
        return Names(names, (len(names), len(terms)))
    classes = [dataset.class_names[label] for label in layout.classes]
    names = tuple(f"{each}: {name}" for each in classes for name in names)
    return Names(names, (len(names), len(names) - len(classes)))


def check_run(dataset: Dataset, read: Callable[[Names], Printed], given: Mapping[str, Any]) -> Checked:
    """`read` gives what the user printed. `given` holds the settings that the user has stated."""
    settings = Settings.of(**given)
    if settings.solver not in ("newton", *(rule.solver for rule in RIGHT)) or settings.l1:
        raise InputError("The check knows gradient descent and Newton's method, with no penalty or with L2.")
    names = weight_names(dataset, settings)
    printed = read(names)
    stated = Stated(**{name: getattr(settings, name) for name in Stated._fields if name in given})
    widths = {printed.weights.values.shape[1]} if printed.weights else set(names.widths)
    if isinstance(stated.start, tuple) and not (widths := widths & {len(stated.start)}):
        raise InputError("The start must have as many weights as each of your rows.")
    intercepts = [width == names.widths[0] for width in names.widths if width in widths]
    scalings = [name for name in SCALINGS if given.get("standardize") in (None, name != "raw")]
    raw = Problem(dataset, replace(settings, standardize=False, l2=0.0, iterations=0, start="zeros"))
    may_swap, effort = raw.layout.is_binary and dataset.class_names not in _SIGNED_CLASSES, Effort()
    choices = product(intercepts, (1, -1)[: 1 + may_swap], scalings)
    with np.errstate(all="ignore"), one_blas_thread:
        ways = [Points(raw, name, sign, has_intercept, effort) for has_intercept, sign, name in choices]
        return _described(judge(printed, ways, stated), printed, names, dataset)


def _described(finding: Finding, printed: Printed, names: Names, dataset: Dataset) -> Checked:
    reason, series, found, ending, factors, is_rate_sure, other_rate = finding
    basis = found or ending
    assert basis is not None
    guess, right = basis.guess, basis.expected if isinstance(basis, Replay) else basis.best
    points, steps, cost, row = guess.points, guess.steps, guess.cost, found.row if found else -1
    verdict = "undecided" if reason in DOUBTS else "differs" if reason in ADVICE | FAULTS else "matches"
    report = Check(
        verdict=verdict,
        reason=reason,
        cause=reason if reason in ADVICE else None,
        first_difference=int(steps[row]) if found and verdict == "differs" else None,
        solver=guess.rule.solver if found else None,
        learning_rate=guess.rate if found and guess.rule.has_rate else None,
        is_rate_sure=is_rate_sure,
        other_rate=other_rate,
        l2=float(f"{guess.l2 * points.n:.12g}"),
        scaling=points.scaling,
        intercept=("first", "last")[int(points.is_term[guess.order[0]])] if points.has_intercept else "none",
        positive=dataset.class_names[points.layout.classes[0]] if points.sign < 0 else None,
        start=guess.start_name or None,
        is_start_printed=bool(found and steps[0] == 0),
        every=int(np.median(np.diff(steps)[-3:])) if len(steps) > 2 else 1,
        iterations=int(steps[-1]) if found else None,
        cost=("mean", "sum")[abs(cost.factor) > 1] + "-likelihood" * (cost.factor < 0) if cost else None,
        rows=len(printed.weights),
        costs=len(printed.costs),
        points=points.n,
        names=["cost"] if cost else [names.weights[place] for place in guess.order],
        yours=series.values[row].tolist(),
        right=right.tolist() if np.isfinite(right).all() else [],
        factors=list(factors),
        loss=ending.loss if ending else None,
        best_loss=ending.best_loss if ending else None,
        language=printed.language,
    )
    return Checked(report, guess, series)
