"""Proposes programs that may have printed a series, each with a first rate and how far it misses some rows.

Early rows are tried at many rates at once. For late rows it is enough to trace one path, since descent
follows the same one at any small rate, as far as the rate times the steps.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.explain.check.conventions import Cost, Points
from lrgui.explain.check.printed import Schedule, Series, schedules
from lrgui.explain.check.replay import Guess, Replay, estimate, extended
from lrgui.explain.check.rules import Rule

USUAL_RATES = np.array([float(f"{digit}e{power}") for power in range(-7, 2) for digit in (1, 2, 3, 5)])
_SHARES_OF_NEWTON = np.array([1e-4, 0.01, 0.1, 0.3, 0.5, 1.0])
_MOST_GUESSED_STEPS = 250_000  # on up to 1,000 points, and fewer on more
_PENALTIES = np.array([0.0, 0.003, 0.03, 0.3])
_EVER_FARTHER = np.unique(np.append(0, 1.5 ** np.arange(52)).astype(np.intp))

Candidate = tuple[float, Guess]  # with its miss


class Stated(NamedTuple):
    """What the user has said about the program. The rest is worked out."""

    solver: str | None = None
    learning_rate: float | None = None
    l2: float | None = None
    start: str | tuple[float, ...] | None = None
    iterations: int | None = None

    def rates(self, guess: Guess) -> list[float]:
        """Empty if the rate is unknown. That of descent may be on the mean loss or on the sum."""
        if not guess.rule.has_rate or self.learning_rate is None:
            return [] if guess.rule.has_rate else [1.0]
        return [self.learning_rate, self.learning_rate * guess.points.n][: 1 + (guess.rule.solver == "gd")]


def views(series: Series, points: Points) -> list[tuple[Rows, Cost | None]]:
    """The ways in which weights may have become this series."""
    if not series.is_costs:
        return [(order, None) for order in points.orders()]
    return [(points.orders()[0], Cost(-each if series.values[0] < 0 else each)) for each in (1.0, points.n)]


class Proposals:
    def __init__(self, series: Series, ways: list[Points], stated: Stated, ends: list[int]) -> None:
        self.series, self.ways, self.stated = series, ways, stated
        self.near: list[Candidate] = []  # those of the right rules that a search has met
        self.replays: list[Replay] = []  # likewise
        self.longest = _MOST_GUESSED_STEPS * 1_000 // max(len(ways[0].shares), 1_000)
        self._schedules = [schedules(series, is_printed, ends, self.longest) for is_printed in (False, True)]

    def of(self, rule: Rule) -> Iterator[tuple[Guess, list[Schedule]]]:
        """Each convention and start, the likeliest first, with the schedules that go with it."""
        is_stated = self.stated.solver in (None, rule.solver, rule.solver.removesuffix("-plain"))
        is_possible = rule.cause != "integer-weights" or not self.series.rounding.any()
        is_possible &= self.ways[0].is_binary or not rule.needs_two_classes
        for points in self.ways if is_stated and is_possible else ():
            l2, n = (self.stated.l2 or 0.0) / points.n, len(points.shares)
            for order, cost in views(self.series, points):
                for name, start, is_printed in self._starts(points, order, cost):
                    times = self._schedules[is_printed]
                    times = [each for each in times if each.stride < 2 or rule.solver == "gd"]
                    if rule.solver == "sgd":  # the numbers may count points, or passes over all of them
                        passes = [Schedule(n * each.steps, slack=0) for each in times]
                        times += [each for each in passes if each.steps[-1] <= _MOST_GUESSED_STEPS]
                    if times:
                        yield Guess(rule, points, order, start, name, times[0], cost, l2=l2), times

    def _starts(self, points: Points, order: Rows, cost: Cost | None) -> list[tuple[str, Floats, bool]]:
        """Each with whether it is the first row."""
        series, stated, places = self.series, self.stated.start, np.eye(points.layout.size)[order]
        usual = {"given": stated} if isinstance(stated, tuple) else {"zeros": (0.0,), "ones": (1.0,)}
        found, can_be_first = [], cost is None and len(series) > 1
        for name in usual.keys() & {stated} if isinstance(stated, str) else usual:
            start = np.resize(usual[name], len(order)) @ places
            first = cost.of(points, start, 0.0) if cost else start[order]
            epsilon = 1e-4 * abs(first) if cost else 0.0  # that some programs add inside the log
            is_first = (abs(first - series.values[0]) <= series.tolerance(slice(1)) + epsilon).all()
            if is_first and can_be_first:
                return [(name, start, True)]
            # A cost may have a penalty in it, and may hardly change in the first step.
            if cost and (is_first or (start.any() and abs(first) < abs(series.values[0]))):
                found.append((name, start, True))
            found.append((name, start, False))
        if can_be_first and stated in (None, "random"):
            found.append(("first-row", series.values[0] @ places, True))
        return found

    def marked_rows(self, guess: Guess) -> Rows:
        """A few rows to fit: from the first that has clearly moved, ever farther apart, but not the last."""
        last = len(self.series) - 1 - (len(self.series) > 2 + (guess.steps[0] == 0))
        rows = np.unique(np.minimum(_EVER_FARTHER, last))
        moves = abs(self.series.values[rows] - guess.printed(guess.start[None]))
        is_clear = (moves > 30 * guess.tolerance(self.series, rows)).any(axis=1) & (guess.steps[rows] > 0)
        return rows[is_clear.argmax() if is_clear.any() else -1 :]

    def _penalties(self, guess: Guess) -> Floats:
        is_open = self.stated.l2 is None and guess.rule.cause in (None, "intercept-penalized")
        return _PENALTIES if is_open else np.array([guess.l2])

    def by_trial(self, rule: Rule) -> Iterator[Candidate]:
        for whole, times in self.of(rule):
            guess = replace(whole, points=whole.points.sample)
            stated, marked = self.stated.rates(guess), self.marked_rows(guess)[:3]
            usual = np.unique([USUAL_RATES, USUAL_RATES * guess.points.n ** (rule.solver == "gd")])
            usual = _SHARES_OF_NEWTON if rule.is_newton else usual
            pairs = product(stated, self._penalties(guess)) if stated else product(usual, [guess.l2])
            rates, l2 = np.array(list(pairs)).T[..., None]
            most = (2e5 if rule.cause or rule.is_newton else 3e6) / (2_500 + len(rates) * guess.points.y.size)
            loop, history = guess.loop(rates, l2), np.tile(guess.start, (1, len(rates), 1))
            for schedule in (each for each in times if each.stride < 2):
                rows = marked[schedule.steps[marked] <= max(most, 50 if stated else 2)]
                if self.series.values[rows].size < (1 if stated else 2):  # some rate gives any one number
                    continue
                steps, found = schedule.steps[rows], np.hstack([rates, l2])
                history = extended(rule, loop, history, steps[-1])
                printed = guess.printed(history[steps], l2).swapaxes(0, 1)
                if not stated:  # the rate may lie between two that were tried
                    place = _nearest(printed.reshape(len(rates), -1), self.series.values[rows].reshape(1, -1))
                    printed, found = _at(printed, place), _at(found, place)
                misses = guess.miss(self.series, rows, printed).tolist()
                for miss, (rate, penalty) in zip(misses, found.tolist(), strict=True):
                    yield miss, replace(whole, schedule=schedule, rate=rate, l2=penalty)

    def by_path(self, rule: Rule) -> Iterator[Candidate]:
        paths: dict[object, Floats] = {}
        for whole, times in () if rule.is_newton else self.of(rule):
            rows = self.marked_rows(guess := replace(whole, points=whole.points.sample))
            rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), 4)).astype(np.intp)]
            if not (times := [each for each in times if each.steps[rows[-1]] > 3]):
                continue
            l2, small = self._penalties(guess)[:, None], 1e-3 / guess.points.curvature
            if (begun := (guess.points, guess.start.tobytes())) not in paths:
                starts = np.tile(guess.start, (len(l2), 1))
                paths[begun] = estimate(rule, guess.loop(small, l2), starts, _EVER_FARTHER, 1.0)
            steps, stated = np.array([each.steps[rows] for each in times]), self.stated.rates(guess)
            best: dict[object, Candidate] = {}
            for penalty, path in zip(l2.ravel(), guess.printed(paths[begun], l2).swapaxes(0, 1), strict=True):
                passed = _at(_EVER_FARTHER * np.float64(small), _nearest(path, self.series.values[rows]))
                rates = np.tile(stated, (len(steps), 1)) if stated else passed / steps.clip(min=1) + 1e-300
                places = np.interp(rates[..., None] * steps[:, None] / small, _EVER_FARTHER, range(len(path)))
                misses = guess.miss(self.series, rows, _at(path, places))
                for which, choice in np.argwhere(misses < (1 if stated else 0.5)):
                    # The search goes on to shorter strides and fits the rest, so one of each kind is enough.
                    schedule, miss, rate = times[which], misses[which, choice], float(rates[which, choice])
                    kind = schedule.form if 1 < schedule.stride <= 100 else -1 - which
                    if miss + 0.01 < best.get(key := (kind, penalty > 0, rate * bool(stated)), (9, guess))[0]:
                        best[key] = miss, replace(whole, schedule=schedule, rate=rate, l2=float(penalty))
            yield from best.values()


def _nearest(line: Floats, targets: Floats) -> Floats:
    """For each target, the place where the line through these points is nearest: an index with a fraction."""
    along, left = np.diff(line, axis=0), targets[:, None] - line[:-1]
    shares = np.nan_to_num(np.vecdot(along, left) / np.vecdot(along, along)).clip(0, 1)
    best = np.nan_to_num(np.linalg.norm(left - shares[..., None] * along, axis=-1), nan=np.inf).argmin(axis=1)
    return np.asarray(best + shares[range(len(best)), best])


def _at(line: Floats, places: Floats) -> Floats:
    before = np.minimum(places.astype(np.intp), len(line) - 2)
    shares = np.reshape(places - before, before.shape + (1,) * (line.ndim - 1))
    return np.asarray(line[before] + shares * (line[before + 1] - line[before]))
