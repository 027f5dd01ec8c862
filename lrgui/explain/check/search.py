"""Tries the guesses at a user's program in turn. The right ones come first."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats, Rows
from lrgui.common.cancellation import report_progress
from lrgui.common.messages import InputError
from lrgui.explain.check import fitting
from lrgui.explain.check.conventions import Convention
from lrgui.explain.check.fitting import Free
from lrgui.explain.check.guess import NEAR, Guess, Outcome
from lrgui.explain.check.printed import Printed
from lrgui.explain.check.rules import RIGHT, SLIPS, Rule, descent, integer_weights, intercept_penalized
from lrgui.explain.check.strides import after_rough_start, overshoots_unseen, with_any_stride

_PRECISE = 1e5
_MOST_NEWTON_STEPS = 20  # between two printed rows


class Search:
    def __init__(self, printed: Printed, conventions: list[Convention], known: Mapping[str, Any]) -> None:
        """`known` holds what the user has stated of solver, learning_rate, l2 and start (as weights)."""
        self._printed, self._conventions, self._known = printed, conventions, known
        self._rounding, self._jumps_about = printed.rounding(), printed.jumps_about()
        self._closest: tuple[tuple[float, ...], Guess] | None = None

    def run(self) -> Guess:
        """The guess that reproduces every row, or else the right one that gets furthest."""
        is_chaotic, stages = False, self._stages()
        for done, (rules, way) in enumerate(stages):
            slips: list[tuple[float, Outcome]] = []
            for place, rule in enumerate(rules):
                report_progress((done + place / len(rules)) / len(stages))
                for outcome in way(rule):
                    if rule.cause is None and _is_typed(outcome.guess):
                        if outcome.is_sure:
                            return outcome.guess
                        is_chaotic |= outcome.is_complete
                        self._remember(outcome)
                    elif rule.cause and outcome.is_sure and not is_chaotic:
                        slips.append((outcome.guess.worst_miss(), outcome))
                        if slips[-1][0] <= 1 and not outcome.guess.l2:
                            return outcome.guess
                        break
            if slips:  # with few digits, several may come near
                return min(slips, key=lambda slip: slip[0])[1].guess
        assert self._closest is not None
        if is_chaotic or self._jumps_unseen(self._closest[1]):
            raise InputError(
                "These weights jump about between the printed rows, so they cannot be followed. "
                "Print every iteration, with more digits, or lower your learning rate."
            )
        return self._closest[1].outcome().guess

    def _stages(self) -> list[tuple[list[Rule], Callable[[Rule], Iterator[Outcome]]]]:
        right, slips = ([rule for rule in rules if self._may_be(rule)] for rules in (RIGHT, SLIPS))
        whole = [rule for rule in slips if rule.step is integer_weights and self._printed.is_whole]
        # The search for a stride is slow. It can wait where no slip could be mistaken for a right run.
        is_precise = np.ptp(self._printed.weights, axis=0).max() > _PRECISE * self._rounding.max()
        middle = [(right, self._with_stride), (slips, self._as_numbered)]
        return [
            (whole, self._at_usual_rates),
            (right, self._as_numbered),
            *(reversed(middle) if is_precise else middle),
            (slips, self._with_stride),
            (right, self._at_usual_rates),
            (right, partial(self._with_stride, search=after_rough_start)),
        ]

    def _may_be(self, rule: Rule) -> bool:
        solver = self._known.get("solver", rule.solver)
        fits_classes = self._conventions[0].surface.layout.is_binary or not rule.needs_two_classes
        return fits_classes and rule.solver == {"newton": "newton-plain"}.get(solver, solver)

    def _as_numbered(self, rule: Rule) -> Iterator[Outcome]:
        """A step from each row to the next, or as many as their numbers say."""
        for free in self._unknowns(rule):
            for guess in self._guesses(rule):
                if rule.solver == "gd" or guess.gaps.max() <= _MOST_NEWTON_STEPS:
                    row = fitting.first_clear_row(guess)
                    rated = fitting.with_first_rate(guess, row, free)
                    yield fitting.fitted_outcome(rated, free, row) if rated else Outcome(guess, 0)

    def _with_stride(
        self, rule: Rule, search: Callable[[Guess, Free], Iterator[Outcome]] = with_any_stride
    ) -> Iterator[Outcome]:
        """Every k-th iteration, with nothing to say so."""
        if rule.solver != "gd" or self._jumps_about:
            return
        for free in self._unknowns(rule):
            for guess in self._guesses(rule):
                if guess.gaps.max() == 1:
                    yield from search(guess, free)

    def _at_usual_rates(self, rule: Rule) -> Iterator[Outcome]:
        """For where no rate can be fitted: whole weights, and rows far apart at a rate that overshoots."""
        for guess in self._guesses(rule):
            if rule.step is integer_weights or (rule.step is descent and 1 < guess.gaps[0] <= 200):
                usual = fitting.usual_rates(guess)
                for rate in usual if "rate" in self._free(rule) else [guess.rate]:
                    if (rated := replace(guess, rate=rate)).share_missed(rated.misses(1)) < NEAR / 10:
                        yield rated.outcome()

    def _free(self, rule: Rule) -> Free:
        return ("rate",) if rule.rates[0] < rule.rates[1] and "learning_rate" not in self._known else ()

    def _unknowns(self, rule: Rule) -> list[Free]:
        """The numbers to fit: first without a penalty, and then with one."""
        free = self._free(rule)
        if rule.step is integer_weights:
            return []
        if "l2" in self._known:
            return [free]
        return [(*free, "l2")] if rule.step is intercept_penalized else [free, (*free, "l2")]

    def _guesses(self, rule: Rule) -> Iterator[Guess]:
        rate = self._known.get("learning_rate", 1.0) if rule.rates[0] < rule.rates[1] else 1.0
        for rows, rounding, gaps, is_printed in self._starts(rule):
            for convention in self._conventions:
                own = convention.ours(rows), abs(convention.ours(rounding))
                yield Guess(rule, convention, *own, gaps, is_printed, rate, self._known.get("l2", 0.0))

    def _starts(self, rule: Rule) -> Iterator[tuple[Floats, Floats, Rows, bool]]:
        """The rows, their rounding and their gaps, for each start that the run may have had."""
        (rows, numbers), rounding = self._printed, self._rounding
        told = np.diff(numbers)
        if len(told) > 1 and not told[-1] > 0:  # the final weights, printed after the loop
            told[-1] = told[-2]
        gaps = np.where(told >= 1, told, 1).clip(max=limits.MAX_ITERATIONS).astype(np.intp)
        usual = [np.zeros_like(rows[0]), np.ones_like(rows[0])]
        starts = [self._known["start"]] if "start" in self._known else usual
        exact = np.zeros_like(rounding[:1])
        if any(np.array_equal(rows[0], start) for start in starts):
            yield rows, np.vstack([exact, rounding[1:]]), gaps, True
            if np.isnan(numbers[0]) and numbers[1] >= 1:
                for gap in (int(numbers[1]), int(numbers[1]) + 1):
                    yield rows, np.vstack([exact, rounding[1:]]), np.append(gap, gaps[1:]), True
            return
        number = int(min(np.nan_to_num(numbers[0]), limits.MAX_ITERATIONS))
        for start in starts:
            for gap in sorted({max(number, 1), number + 1}):
                yield np.vstack([start, rows]), np.vstack([exact, rounding]), np.append(gap, gaps), False
        yield rows, rounding, gaps, True
        if rule.cause == "stale-gradient":  # its steps are all alike, which gives away an unprinted start
            before = rows[0] - (rows[-1] - rows[0]) / gaps.sum()
            yield np.vstack([before, rows]), np.vstack([2 * rounding[0], rounding]), np.append(1, gaps), False

    def _remember(self, outcome: Outcome) -> None:
        """Keeps the right guess that reproduces the most, and of equals the one nearest to the next row."""
        guess = outcome.guess
        is_stride_guessed = guess.gaps.max() > 1 and not self._printed.is_numbered
        is_damped = guess.rule.solver != "gd" and guess.rate != 1
        if outcome.reached < max(not guess.is_start_printed, 2 * is_damped, 3 * is_stride_guessed):
            return  # too little to bear out so unusual a guess
        missed = guess.share_missed(guess.misses(min(outcome.reached + 1, guess.last, 3)))
        score = outcome.reached, -(missed + 0.1 * (guess.l2 > 0))
        if self._closest is None or score > self._closest[0]:
            self._closest = score, guess

    def _jumps_unseen(self, closest: Guess) -> bool:
        """Whether iterations seem to be left out of a run whose weights jump back and forth."""
        gaps = np.diff(self._printed.iterations)
        if np.isnan(gaps).all():
            is_stepwise = closest.gaps.max() == 1 and closest.share_missed(closest.misses(2)) < NEAR / 10
        else:
            is_stepwise = np.nanmax(gaps) <= 1
        if is_stepwise or len(gaps) < 2:
            return False
        guesses = (guess for guess in self._guesses(Rule(descent)) if guess.is_start_printed)
        return self._jumps_about or any(map(overshoots_unseen, guesses))


def _is_typed(guess: Guess) -> bool:
    """A damped Newton step is a share that someone typed, such as 0.5."""
    return guess.rule.solver == "gd" or guess.rate == round(guess.rate, 1)
