"""Fits the rate and the penalty of the nearest proposals, and replays them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product, takewhile
from operator import itemgetter

import numpy as np

from lrgui.common.arrays import Rows
from lrgui.explain.check.printed import SHORT_STRIDES
from lrgui.explain.check.proposals import USUAL_RATES, Candidate, Proposals
from lrgui.explain.check.replay import Guess, Replay, estimate, extended, replay
from lrgui.explain.check.rules import Rule

_FEW_STEPS = 200  # longer runs are estimated while they are fitted
_MANY_STEPS = 20_000  # longer runs are replayed only under likely guesses
_MOST_TRIED = 40
_MOST_SECONDS = 2.7  # for all searches of one check


class Search(Proposals):
    is_cut_short = False  # before it had tried every right guess that may fit

    def proofs(self, rules: tuple[Rule, ...], seconds: float) -> Iterator[Replay]:
        """Replays that give every row, with enough digits to rule out luck. One for each cause at most."""
        effort, causes, is_right = self.ways[0].effort, set(), rules[0].cause is None
        self._unit: float = max(self.ways[0].X.size / 50_000, 1) ** 0.5  # more points get more time
        self._limit = effort.spent + seconds * self._unit
        for rank, guess in self._in_order(rules):
            for each in takewhile(lambda each: each.rule.cause not in causes, self._refined(guess)):
                found = replay(each, self.series)
                self.replays += [found] * is_right
                if found.is_whole and self.spare_digits(found.guess) >= 0:
                    yield found
                    causes.add(guess.rule.cause)
                    self._limit = min(self._limit, effort.spent + 0.1)  # to see if another fits too
            self.is_cut_short |= is_right and rank < 0.05 + guess.wobble and self._is_spent()

    def _is_spent(self) -> bool:
        return self.ways[0].effort.spent >= min(self._limit, _MOST_SECONDS * self._unit)

    def _in_order(self, rules: tuple[Rule, ...]) -> Iterator[Candidate]:
        """One that hits its rows, or nearly does and is quick to try, need not wait for the others."""
        waiting: dict[Rule, list[Candidate]] = {rule: [] for rule in rules}
        for propose, rule in product((self.by_trial, self.by_path), rules):
            for miss, guess in () if self._is_spent() else propose(rule):
                self.near += [(miss, guess)] * (rule.cause is None)
                is_quick = guess.steps[:3].max() <= 10 and guess.start_name != "first-row"
                if propose == self.by_trial and miss <= 0.01 * is_quick:
                    yield miss, guess
                else:
                    waiting[rule].append((_rank(miss, guess), guess))
        # One rule has many candidates that are much alike. They must not crowd out the other rules.
        ranked = (enumerate(sorted(each, key=itemgetter(0))[:_MOST_TRIED]) for each in waiting.values())
        spread = [(rank * 1.15**place, guess) for each in ranked for place, (rank, guess) in each]
        yield from sorted(spread, key=itemgetter(0))[:_MOST_TRIED]

    def _refined(self, guess: Guess) -> Iterator[Guess]:
        """The guess with its numbers fitted to ever more rows, for as long as it stays near them."""
        marked, stride, least, seen = self.marked_rows(guess), guess.schedule.stride, np.inf, set()
        for k in [stride, *(k for k in SHORT_STRIDES if k < stride <= 100)]:
            if k != stride:
                shorter = guess.with_stride(k)
                guess = replace(shorter, rate=guess.rate) if self.stated.rates(guess) else shorter
            for count in (3 ** np.arange(5) * (3 if guess.cost else 1 + (k > 1 or guess.l2 > 0))).tolist():
                if self._is_spent():
                    return
                fits = self.fits(guess, rows := marked[:count])
                for each in (each for fit in fits for each in self._rounded(*fit, rows)):
                    if (key := (each.rate, each.l2, each.cost, k)) not in seen and not self._is_spent():
                        seen.add(key)
                        yield each
                guess, miss = fits[0][1], min(miss for miss, _ in fits)
                if count >= len(marked) or miss > (3e-3 if guess.steps[rows[-1]] > _FEW_STEPS else 1e-4):
                    break
            if miss > min(3 * (least := min(least, miss)) + 1e-3, 0.3):
                return

    def fits(self, guess: Guess, rows: Rows) -> list[Candidate]:
        """The guess fitted to these rows and, if that misses them, with a penalty too."""
        miss, guess = (fits := [self.fitted(guess, rows)])[0]
        if 0 < miss < (0.05 if guess.cost else np.inf) and self.stated.l2 is None and not guess.l2:
            fits.append(self.fitted(guess := replace(guess, l2=1e-9), rows))
        if miss and guess.l2 and guess.cost and guess.cost.has_penalty:
            fits.append(self.fitted(replace(guess, cost=guess.cost._replace(has_penalty=False)), rows))
        return fits[:1] + [fit for fit in fits[1:] if fit[0] < miss / 2]

    def _free(self, guess: Guess) -> tuple[bool, bool]:
        """Whether the rate is to be fitted, and whether the penalty is."""
        return not self.stated.rates(guess), self.stated.l2 is None and guess.l2 > 0

    def _rounded(self, miss: float, guess: Guess, rows: Rows) -> Iterator[Guess]:
        """With numbers as people type them, and then as they were fitted."""
        (fits_rate, fits_l2), n, steps = self._free(guess), guess.points.n, guess.steps[rows]
        is_likely = steps[-1] < _MANY_STEPS or not (fits_rate or fits_l2 or guess.rule.cause)
        is_slow = guess.rule.cause == "not-simultaneous" and not is_likely  # a pass for each weight
        if is_slow or miss > 0.01 + guess.wobble * (steps[-1] > _FEW_STEPS and is_likely):
            return
        most, unit = 1 + (miss < 0.02), n if guess.rule.solver == "gd" else 1
        usual = [each for each in USUAL_RATES.tolist() if abs(np.log(each / guess.rate)) < 0.25]
        rates = usual + typed_forms(guess.rate, unit, most) if fits_rate else [guess.rate]
        pairs = product(rates, typed_forms(guess.l2, 1 / n, most) if fits_l2 else [guess.l2])
        for each in filter(self._is_allowed, (replace(guess, rate=rate, l2=l2) for rate, l2 in pairs)):
            if steps[0] <= 10 * _FEW_STEPS or self.fitted(each, rows, rounds=1)[0] <= 2 * miss + 0.003:
                yield each
                yield replace(each, cost=each.cost and each.cost._replace(epsilon=1e-5))
        is_timed = guess.rule.solver != "sgd" or steps[0] < n  # a pass over the points is much like a step
        if (fits_rate or fits_l2) and is_timed and is_likely and miss < 0.003 and self._is_allowed(guess):
            yield guess if steps[-1] <= _FEW_STEPS else self.fitted(guess, rows, is_exact=True)[1]

    def _is_allowed(self, guess: Guess) -> bool:
        """Newton's step may be damped. But 1 / n of it is a known slip, unless the user has stated that."""
        is_odd = guess.rate > 0.99 or abs(guess.rate * guess.points.n - 1) < 0.01
        is_moot = guess.rule.cause == "intercept-penalized" and not guess.l2  # it takes the right steps
        return not (is_moot or (is_odd and guess.rule.is_newton and self._free(guess)[0]))

    def fitted(self, guess: Guess, rows: Rows, *, is_exact: bool = False, rounds: int = 10) -> Candidate:
        """The least-squares fit to these rows, by Gauss-Newton in the log of the rate and in the penalty."""
        nudges = 1e-6 * np.eye(3)[[True, *self._free(guess)], 1:]
        tolerance, steps = guess.tolerance(self.series, rows), guess.steps[rows]
        best, least, starts = (np.inf, guess), np.inf, np.tile(guess.start, (len(nudges), 1))
        for _ in range(rounds):
            loop = guess.loop(guess.rate * (1 + nudges[:, :1]), l2 := guess.l2 + nudges[:, 1:])
            if steps[-1] <= _FEW_STEPS or (is_exact and not self._is_spent()):
                weights = extended(guess.rule, loop, starts[None], steps[-1])[steps]
            else:
                weights = estimate(guess.rule, loop, starts, steps, 0.25)
            printed = guess.printed(weights, l2).swapaxes(0, 1)
            guess.points.effort.add(3e-4)
            residuals, *nudged = ((printed - self.series.values[rows]) / tolerance).reshape(len(nudges), -1)
            if not ((size := float(np.linalg.norm(residuals))) < least and np.isfinite(nudged).all()):
                break
            best, least = (float(guess.miss(self.series, rows, printed[0])), guess), size
            slopes = (np.reshape(nudged, (-1, len(residuals))) - residuals).T
            change = np.linalg.lstsq(slopes, -residuals)[0]
            if np.linalg.norm(slopes @ change) < 0.2 * size + 0.01:
                break
            log_factor, more_l2 = (change @ nudges[1:]).tolist()
            rate = guess.rate * float(np.exp(np.clip(log_factor, -1, 1)))
            guess = replace(guess, rate=rate, l2=min(max(guess.l2 + more_l2, guess.l2 / 10), guess.l2 + 10))
        return best

    def spare_digits(self, guess: Guess) -> float:
        """How many more digits the rows hold than were spent on choosing this guess."""
        moves = self.series.values - guess.printed(guess.start[None])
        bends = moves - moves[-1] * (guess.steps / guess.steps[-1])[:, None]  # what a straight line leaves
        sizes = abs(np.array([moves, bends])) / guess.tolerance(self.series, slice(None))
        digits = np.log10(sizes.max(axis=1).clip(min=1))
        (fits_rate, fits_l2), n = self._free(guess), guess.points.n
        if fits_l2 and not np.isclose(typed_forms(guess.l2, 1 / n, 2), guess.l2, 1e-3, 0).any():
            return -np.inf  # over a short way, some odd penalty can stand in for many a fault
        for_rate = fits_rate * (1.5 if is_typed(guess) else 1.25 * digits.max())
        return float(digits.sum() - for_rate - 2 * fits_l2 - (guess.schedule.stride > 1) - 2.5)


def _rank(miss: float, guess: Guess) -> float:
    """The lowest is tried first. Of guesses that are about as near, that is the most usual one."""
    oddities = (guess.l2 > 0) + (guess.start_name != "zeros") + (guess.schedule.stride > 100)
    return (round(miss, 3) + 0.01) * 1.4 ** (oddities + 2 * (guess.rule.solver != "gd"))


def is_typed(guess: Guess) -> bool:
    return guess.rate in typed_forms(guess.rate, guess.points.n, 2)


def typed_forms(value: float, unit: float, most_digits: int) -> list[float]:
    """The value cut to a digit or more, as it is or as a multiple of `unit`."""
    cut = [[float(f"{value / each:.{more}e}") * each for each in (1, unit)] for more in range(most_digits)]
    forms = [form for pair in cut for form in sorted(pair, key=lambda form: abs(form - value))]
    return list(dict.fromkeys(float(f"{form:.12g}") for form in forms))  # 1e-7 times 1e6 is not quite 0.1
