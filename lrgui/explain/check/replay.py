"""A guess at the user's program, its replay, and how that compares with what was printed."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.common.cancellation import blocks
from lrgui.explain.check.conventions import Cost, Points
from lrgui.explain.check.printed import Schedule, Series
from lrgui.explain.check.rules import Loop, Rule, descent


@dataclass(frozen=True, eq=False)
class Guess:
    rule: Rule
    points: Points
    order: Rows
    start: Floats  # in lrgui's order
    start_name: str
    schedule: Schedule
    cost: Cost | None = None  # None: the rows are weights
    rate: float = 1.0
    l2: float = 0.0  # on the mean loss

    @property
    def steps(self) -> Rows:
        return self.schedule.steps

    @property
    def wobble(self) -> float:
        """About how far single points or zigzags may take the run from its smooth path, as a share."""
        reach = self.rate * self.points.curvature
        is_jumpy = reach > 2 or self.rule.is_newton
        return min(reach, 0.3) ** 0.5 if self.rule.solver == "sgd" else float(is_jumpy)

    def with_stride(self, stride: int) -> "Guess":
        """At the rate that goes as far from one row to the next."""
        rate = self.rate * self.schedule.stride / stride
        return replace(self, schedule=self.schedule.every(stride, self.schedule.form), rate=rate)

    def loop(self, rate: Floats | float | None = None, l2: Floats | None = None) -> Loop:
        """Given a column of rates or of penalties, it takes a run for each."""
        rates, l2 = self.rate if rate is None else rate, self.points.is_term * (self.l2 if l2 is None else l2)
        return Loop(self.points, self.order, self.start, rates, l2 if l2.any() else None)

    def placed(self, rows: Floats) -> Floats:
        """Printed weights in lrgui's order."""
        return rows @ np.eye(len(self.start))[self.order]

    def printed(self, w: Floats, l2: Floats | None = None) -> Floats:
        """What the program would print at these weights, which have a first axis."""
        if self.cost is None:
            return w[..., self.order]
        l2s = self.l2 if l2 is None else l2
        size = 1 + 50_000 * w.shape[-1] // (w[0].size * self.points.y.size)  # so the scores stay in the cache
        return np.concatenate([self.cost.of(self.points, w[part], l2s) for part in blocks(len(w), size)])

    def tolerance(self, series: Series, rows: Rows | slice) -> Floats:
        """A start that was read from the first row brings that row's rounding along."""
        carried = np.linalg.norm(series.rounding[0]) if self.start_name == "first-row" else 0.0
        return series.tolerance(rows, self.steps[rows], self.start[self.order]) + carried

    def miss(self, series: Series, rows: Rows, printed: Floats) -> Floats:
        """Beyond the tolerance, as a share of the way from the start. `printed` ends in these rows' axes."""
        values, tolerance = series.values[rows], self.tolerance(series, rows)
        beyond = np.linalg.norm(np.maximum(abs(printed - values) - tolerance, 0), axis=-1)
        way = np.linalg.norm(abs(values - self.printed(self.start[None])) + tolerance, axis=-1)
        if self.cost and len(series) > 2:  # a start far above them would make any miss look small
            way = np.minimum(way, np.ptp(series.values) + tolerance[:, 0])
        return np.asarray(np.nan_to_num((beyond / way).mean(axis=-1), nan=np.inf))


def extended(rule: Rule, loop: Loop, known: Floats, steps: int) -> Floats:
    """The weights at the start and after each step: those that are `known`, and on to this many steps."""
    history = np.concatenate([known, np.empty((max(steps + 1 - len(known), 0), *known.shape[1:]))])
    w = known[-1]
    for loop.count in range(len(known) - 1, steps):
        history[loop.count + 1] = w = w + rule.step(loop, w)
    return history


def estimate(rule: Rule, loop: Loop, w: Floats, steps: Rows, growth: float) -> Floats:
    """About the weights after each of these numbers of steps, in far fewer passes than a replay takes.

    While the change c is nearly linear in w, with Jacobian A, m steps add ((1 + A)^m - 1) c / A. The power is
    replaced by 1 / (1 - m A + m (m + 1) A^2 / 2), which agrees to second order and never zigzags.
    """
    step, done, found = descent if rule.solver == "sgd" else rule.step, 0, []  # single points average out
    nudges = np.resize(1e-6 / (abs(loop.points.X).mean(axis=1) + 1e-3), w.shape[-1])
    offsets, unit = np.vstack([0 * nudges, np.diag(nudges)])[:, None], np.eye(len(nudges))
    for goal in steps.tolist():
        while done < goal:
            m, changes = min(goal - done, max(int(done * growth), 1)), step(loop, w + offsets)
            loop.points.effort.add(5e-5 + 3e-8 * changes.size)
            A = np.fmin(np.fmax((changes[1:] - changes[0]).transpose(1, 2, 0) / nudges, -1e3), 1e3)
            second = m * (m + 1) / 2 * A
            try:
                leap = np.linalg.solve(unit - m * A + second @ A, (m * unit - second) @ changes[0][..., None])
            except np.linalg.LinAlgError:
                return np.full((len(steps), *w.shape), np.nan)
            w, done = w + leap[..., 0], done + m
        found.append(w)
    return np.array(found)


class Replay(NamedTuple):
    guess: Guess
    history: Floats  # from the start, at least up to `row`
    row: int  # the first that it misses, or else the last
    is_whole: bool = False  # it gives every row, to its digits

    @property
    def expected(self) -> Floats:
        return np.asarray(self.guess.printed(self.history[self.guess.steps[[self.row]]])[0])

    def miss(self, series: Series) -> float:
        return float(self.guess.miss(series, np.array([self.row]), self.expected))


def replay(guess: Guess, series: Series, known: Floats | None = None) -> Replay:
    """Takes every step from the start, or from the end of a `known` history, until a row is missed."""
    loop, history, last = guess.loop(), guess.start[None] if known is None else known, len(series) - 1

    def misses(rows: slice, steps: Rows) -> Floats:
        """In units of the tolerance."""
        nonlocal history
        history = extended(guess.rule, loop, history, steps[-1])
        shares = abs(guess.printed(history[steps]) - series.values[rows]) / guess.tolerance(series, rows)
        return np.asarray(np.nan_to_num(shares, nan=np.inf).max(axis=1))

    for power in range(last.bit_length()):
        rows = slice(2**power - 1, min(2 ** (power + 1) - 1, last))
        if (is_missed := misses(rows, guess.steps[rows]) > 1).any():
            return Replay(guess, history, rows.start + int(is_missed.argmax()))
    for steps in (guess.steps[-1:], guess.schedule.last_steps()):
        if (each := misses(slice(last, None), steps)).min() <= 1:
            ended = guess.schedule._replace(steps=np.append(guess.steps[:-1], steps[each.argmin()]))
            return Replay(replace(guess, schedule=ended), history, last, is_whole=True)
    return Replay(guess, history, last)
