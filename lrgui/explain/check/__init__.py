"""Checks the weights that a user's own program printed.

A guess at that program (guess.py) is a rule for one step (rules.py) under a convention (conventions.py).
search.py lists the guesses, fitting.py and strides.py find each one's numbers, and each is then replayed.
Only a guess that reproduces every row is named.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.common.messages import InputError
from lrgui.explain.check.conventions import SCALINGS, Convention, conventions
from lrgui.explain.check.optimum import compared_with_optimum
from lrgui.explain.check.other_rates import fits_another_rate
from lrgui.explain.check.printed import Printed
from lrgui.explain.check.report import Check
from lrgui.explain.check.rules import RIGHT
from lrgui.explain.check.search import Search
from lrgui.model.data.dataset import Dataset
from lrgui.model.features.transform import Transform
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings

_SOLVERS = ("newton", *dict.fromkeys(rule.solver for rule in RIGHT))


class Checked(NamedTuple):
    report: Check
    transform: Transform  # the user's scaling
    iterations: Rows
    weights: Floats  # the user's at those iterations, in lrgui's order


def weight_names(dataset: Dataset, settings: Settings) -> tuple[str, ...]:
    terms, layout = settings.model_of(dataset)
    names = (*terms.names(), "intercept")
    if layout.is_binary:
        return names
    return tuple(f"{dataset.class_names[label]}: {name}" for label in layout.classes for name in names)


def check_run(
    dataset: Dataset,
    read: Callable[[tuple[str, ...]], Printed],
    given: Mapping[str, Any],
) -> Checked:
    """`read` gives the user's weights, from the names of those that the model needs.

    `given` holds the settings that the user has stated. Those that are left out are worked out.
    """
    settings = Settings.of(**given)
    if settings.solver not in _SOLVERS or settings.l1:
        raise InputError("The check knows gradient descent and Newton's method, with no penalty or with L2.")
    names = weight_names(dataset, settings)
    printed = _without_repeats(read(names))
    raw = Problem(dataset, replace(settings, standardize=False, l2=0.0, iterations=0))
    scalings = [name for name in SCALINGS if given.get("standardize") in (None, name != "raw")]
    known = {name: getattr(settings, name) for name in ("solver", "learning_rate", "l2") if name in given}
    if "start" in given and settings.start != "random":
        known["start"] = settings.start_weights(len(names))
    with raw.computing():
        candidates = conventions(raw, scalings)
        if len(printed.weights) == 1:
            return _of_one_row(printed, candidates, known.get("l2"), names)
        return _of_run(printed, candidates, known, names)


def _without_repeats(printed: Printed) -> Printed:
    """A start that was printed twice counts once. So does a history that holds one array many times."""
    weights, iterations = printed
    is_first = np.isclose(weights, weights[0], rtol=1e-11, atol=0).all(axis=1)  # but for the last bits
    if printed.is_whole or len(weights) == 1:
        return printed
    if is_first.all():
        return Printed(weights[:1], iterations[:1])
    is_twice = is_first[1] and not is_first[2] and np.isin(weights[0], (0, 1)).all() and not iterations[1] > 0
    return Printed(weights[1:], iterations[1:]) if is_twice else printed


def _of_run(
    printed: Printed,
    candidates: list[Convention],
    known: Mapping[str, Any],
    names: tuple[str, ...],
) -> Checked:
    guess = Search(printed, candidates, known).run()
    rule, convention = guess.rule, guess.convention
    right = replace(guess, rule=next(each for each in RIGHT if each.solver == rule.solver)).outcome()
    iterations = np.append(0, np.cumsum(right.guess.gaps if right.is_complete else guess.gaps))
    row = min(right.reached + 1, guess.last)
    start = convention.theirs(guess.rows[0])
    starts = {"zeros": 0, "ones": 1, "given": known.get("start", np.nan)}
    unusual = "first-row" if guess.is_start_printed else "inferred"
    has_rate = (rule.solver == "gd" or guess.rate != 1) and np.ptp(guess.rows, axis=0).any()
    is_rate_fitted = has_rate and rule.solver == "gd" and "learning_rate" not in known
    is_rate_open = is_rate_fitted and fits_another_rate(guess, candidates, is_numbered=printed.is_numbered)
    report = Check(
        verdict="matches" if right.is_complete else "differs",
        cause=None if right.is_complete else rule.cause,
        first_difference=None if right.is_complete else int(iterations[row]),
        solver=rule.solver,
        learning_rate=float(guess.rate) if has_rate else None,
        is_rate_sure=not (is_rate_open and (right.is_complete or rule.cause)),
        l2=guess.l2,
        start=next((name for name, value in starts.items() if (start == value).all()), unusual),
        is_start_printed=guess.is_start_printed,
        every=int(np.median(guess.gaps[-3:])),
        yours=convention.theirs(guess.rows[row]).tolist(),
        right=convention.theirs(guess.rows[row] if right.expected is None else right.expected).tolist(),
        **_described(printed, convention, names),
    )
    return Checked(report, convention.surface.transform, iterations, guess.rows)


def _of_one_row(
    printed: Printed, candidates: list[Convention], l2: float | None, names: tuple[str, ...]
) -> Checked:
    convention, best, is_best, has_default_penalty = compared_with_optimum(printed, candidates, l2)
    report = Check(
        verdict="matches" if is_best else "differs",
        cause="default-penalty" if has_default_penalty else None,
        l2=l2 or 0.0,
        yours=printed.weights[0].tolist(),
        right=convention.theirs(best.weights).tolist() if best.is_found else [],
        **_described(printed, convention, names),
    )
    weights = convention.ours(printed.weights)
    return Checked(report, convention.surface.transform, np.zeros(1, np.intp), weights)


def _described(printed: Printed, convention: Convention, names: tuple[str, ...]) -> dict[str, Any]:
    surface = convention.surface
    first_class = surface.raw.dataset.class_names[surface.layout.classes[0]]
    return {
        "scaling": surface.name,
        "intercept": "last" if surface.is_term[convention.order[0]] else "first",
        "positive": first_class if convention.sign < 0 else None,
        "rows": len(printed.weights),
        "points": surface.objective.n,
        "names": [names[place] for place in convention.order],
    }
