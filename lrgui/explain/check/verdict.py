"""Decides what the numbers prove: that the run matches a right one, that it differs, or neither."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.explain.check import departure
from lrgui.explain.check.conventions import Cost, Points
from lrgui.explain.check.printed import Printed, Schedule, Series, likely_ends, schedules
from lrgui.explain.check.proposals import Stated, views
from lrgui.explain.check.replay import Guess, Replay, replay
from lrgui.explain.check.rules import RIGHT, SLIPS, newton
from lrgui.explain.check.search import Search, is_typed, typed_forms

_RIGHT_SECONDS, _SLIP_SECONDS = 1.4, 1.0
_SCIKIT_LEARN_L2 = 1.0
_CLOSE = 3e-5  # of the best loss: libraries stop about this far above it
_NEAR = 0.01  # of the way from the start: a small random start, or an estimate, may be this far off
# The other slips change a slow run too little for most digits to show it.
_TELLTALE = tuple(rule for rule in SLIPS if rule.cause not in ("not-simultaneous", "intercept-penalized"))


class Ending(NamedTuple):
    """The last row of a run, compared with the best fit."""

    guess: Guess  # only its conventions count
    is_best: bool
    loss: float
    best_loss: float | None = None  # None: there is no best fit
    best: Floats = np.empty(0)  # as the user would print it


class Finding(NamedTuple):
    reason: str  # see Check.reason
    series: Series  # the one that it is about
    right: Replay | None
    ending: Ending | None = None
    factors: tuple[float | None, ...] = ()
    is_rate_sure: bool = True
    other_rate: float | None = None


def judge(printed: Printed, ways: list[Points], stated: Stated) -> Finding:
    weights, costs, _ = printed
    ends = [stated.iterations] if stated.iterations else likely_ends(costs)
    # Many rows of weights say more than costs do, but many costs may say more than one last row.
    telling = [each for each in (weights, costs)[: 1 + (len(weights) < 3)] if each]
    searches, series, partial = [Search(each, ways, stated, ends) for each in telling], telling[0], None
    last = ending(series, ways, stated.l2 or 0.0)
    is_best = last.is_best and (len(weights) == 1 or len(weights) + len(costs) < 3)
    # A result at the best fit is no evidence of any one run, unless the user names that run.
    is_named = costs or (ends and (stated.learning_rate or stated.solver))
    for search in searches if is_named or not is_best else ():
        if proof := next(search.proofs(RIGHT, _RIGHT_SECONDS / len(searches)), None):
            partial = _of_right_run(proof, search, weights if search.series.is_costs else costs)
            if partial.reason == "replayed":
                return partial
    if is_best or partial:
        return partial if partial and not is_best else Finding("best-loss", series, None, last)
    if len(weights) == 1 and stated.l2 is None and (other := ending(series, ways, _SCIKIT_LEARN_L2)).is_best:
        return Finding("default-penalty", series, None, ending(series, [other.guess.points], 0.0))
    for search in searches:
        if whole := next((each for each in search.replays if each.is_whole), None):
            return Finding("few-digits", search.series, whole, last)
        proofs = list(search.proofs(SLIPS, _SLIP_SECONDS / len(searches)))
        if len(proofs) == 1 and (search.series is weights or _gives(proofs[0], weights)):
            return _of_slip(proofs[0].guess, search)
    at_any_rate = Search(series, ways, stated._replace(learning_rate=None), ends)
    for guess, *_ in at_any_rate.proofs(RIGHT[:1], 0.3) if stated.learning_rate else ():
        rate = min(stated.rates(guess), key=lambda each: abs(np.log(each / guess.rate)))
        is_sure = is_typed(guess) and _is_rate_sure(guess, at_any_rate)
        if is_sure and not (right := replay(replace(guess, rate=rate), series)).is_whole:
            return Finding("other-rate", series, right, other_rate=guess.rate)
    has_first_cost = any(each.guess.cost and each.row for each in searches[-1].replays)
    for search in searches:
        if nearest := departure.nearest_run(search):
            return _of_departure(search, *nearest, last, has_first_cost)._replace(ending=last)
    return Finding("no-replay" if stated.learning_rate and ends else "no-steps", series, None, last)


def _of_right_run(proof: Replay, search: Search, other: Series) -> Finding:
    proof = _with_closer_deviation(proof, search)
    guess, series = proof.guess, search.series
    if not _gives(proof, other):
        return Finding("other-weights" if series.is_costs else "other-costs", series, proof)
    if series.is_costs and not (other or guess.points.has_intercept):
        return Finding("no-or-stuck-intercept", series, proof)
    if search.spare_digits(guess) < 15 and guess.steps[-1] < 10_000 and any(search.proofs(_TELLTALE, 0.4)):
        return Finding("few-digits", series, proof)
    return Finding("replayed", series, proof, is_rate_sure=_is_rate_sure(guess, search))


def _with_closer_deviation(proof: Replay, search: Search) -> Replay:
    """Standardizing with n and with n - 1 may both fit. The latter is named only if it fits better."""
    guess, series, rows = proof.guess, search.series, search.marked_rows(proof.guess)
    if not (offset := {"standardized": 1, "sample": -1}.get(guess.points.scaling)):  # neighbors in SCALINGS
        return proof
    # A fitted rate may have made up for the wrong one of the two.
    rates = search.stated.rates(guess) or typed_forms(guess.rate, guess.points.n, 2)
    rate = min(rates, key=lambda each: abs(each - guess.rate))
    points = search.ways[search.ways.index(guess.points) + offset]
    twin = replay(replace(guess, points=points, rate=rate), series)

    def doubt(found: Replay) -> tuple[bool, float]:  # errors within the rounding count alike
        errors = abs(found.guess.printed(found.history[found.guess.steps[rows]]) - series.values[rows])
        return not is_typed(found.guess), np.max(errors / series.rounding[rows], initial=1)

    return min((proof, twin)[::offset], key=doubt) if twin.is_whole else proof


def _is_rate_sure(guess: Guess, search: Search) -> bool:
    """With few digits and no numbers, rows may show only the rate times the steps between them."""
    stride, others = guess.schedule.stride, [replace(guess, rate=guess.rate * 0.9)]
    others += [guess.with_stride(k) for k in (2 * stride, stride // 2) if k]
    if search.stated.rates(guess) or (stride > 1 and not is_typed(guess)):
        return bool(search.stated.rates(guess))
    return not any(replay(each, search.series).is_whole for each in others)


def _gives(proof: Replay, other: Series) -> bool:
    """Whether this run also gives the other series: the costs beside its weights, or the reverse."""
    guess, end, gap = proof.guess, int(proof.guess.steps[-1]), int(np.ptp(proof.guess.steps[-2:]))
    units = {1, len(guess.points.shares) if guess.rule.solver == "sgd" else 1}
    for (order, cost), unit, is_start in product(views(other, guess.points) if other else (), units, (0, 1)):
        forms = [Cost(cost.factor, *each) for each in product((True, False), (0.0, 1e-5))] if cost else [None]
        for form, each in product(forms, schedules(other, bool(is_start), [end // unit], end + gap)):
            # Weights may come a stride after the costs.
            timed = each._replace(steps=unit * each.steps, slack=each.slack if cost else gap + 1)
            seen = replace(guess, order=order, cost=form, schedule=timed)
            if seen.steps[-2:][0] <= end + 1 and replay(seen, other, proof.history).is_whole:
                return True
    return not other


def _of_slip(guess: Guess, search: Search) -> Finding:
    rule, reason = RIGHT[guess.rule.is_newton], str(guess.rule.cause)
    right = replay(replace(guess, rule=rule), search.series)
    if reason == "mean-and-sum" and np.isclose(float(f"{1 / guess.points.n:.1g}") * guess.points.n, 1):
        reason = "damped"  # somebody may have typed that share of the step
    reason = "few-digits" if right.is_whole else reason
    return Finding(reason, search.series, right, is_rate_sure=_is_rate_sure(guess, search))


def _of_departure(search: Search, miss: float, found: Replay, last: Ending, has_first_cost: bool) -> Finding:
    series, stated, guess = search.series, search.stated, found.guess
    is_numbered, is_noisy = not np.isnan(series.numbers[:-1]).all(), departure.is_noisy(series)
    gap = max(np.diff([0, *guess.steps])[found.row], guess.schedule.stride)
    wrong, is_sgd = "step" if guess.points.has_intercept else "no-intercept", guess.rule.solver == "sgd"
    if found.is_whole or departure.is_chaotic(found, series):
        return Finding("few-digits" if found.is_whole else "chaotic", series, found)
    if series.is_costs or len(series) < 3 or gap > 1:
        # Many steps can end almost anywhere, so the method, the steps and the start must all be known.
        is_described = (stated.learning_rate or stated.solver) and (stated.iterations or is_numbered)
        if not is_described or is_sgd or search.is_cut_short or is_noisy:
            return Finding("no-replay", series, found)
        is_implied = has_first_cost or guess.rule.is_newton or (guess.steps[0] == 0 and not guess.cost)
        has_start = stated.start != "random" if stated.start else is_implied and miss > _NEAR
        near = (each for each in search.replays if each.miss(series) < 0.5 and has_start)
        if any(departure.is_chaotic(each, series) for each in near):
            return Finding("chaotic", series, found)
        reason = wrong if stated.solver else "other-method"
        return Finding(reason if has_start else "no-start", series, found)
    if not departure.is_partly_right(found, series):
        is_other = last.is_best or is_noisy or departure.is_like_another_method(found, series)
        if is_sgd or (not is_numbered and miss > 0.1 and departure.may_be_far_apart(found, last.loss)):
            return Finding("no-replay", series, found)
        if is_other and not stated.solver:
            wrong = "other-method"
    return Finding(wrong, series, found, factors=tuple(departure.factors(found, series)))


def ending(series: Series, ways: list[Points], l2: float) -> Ending:
    """Under the conventions by which the last row is nearest to the best fit. `l2` is on the summed loss."""
    endings, last, tolerance = [], series.values[-1], series.tolerance(slice(-1, None))[0]
    has_digits = tolerance.max() < abs(last).max() / 100
    for points in ways:
        zeros, at_once = np.zeros(points.layout.size), Schedule(np.zeros(1, np.intp))
        plain = Guess(RIGHT[0], points, at_once.steps, zeros, "", at_once, l2=l2 / points.n)
        best = _best_fit(plain)
        for order, cost in views(series, points):
            guess = replace(plain, order=order, cost=cost)
            loss = float(last[0] / cost.factor) if cost else _loss(guess, guess.placed(last))
            endings.append(Ending(guess, False, loss))
            if best is not None:
                best_loss, printed = _loss(guess, best), guess.printed(best[None])[0]
                is_rounded = has_digits and (abs(printed - last) <= tolerance).all()
                is_best = bool(is_rounded or abs(loss / best_loss - 1) <= _CLOSE)
                endings[-1] = Ending(guess, is_best, loss, best_loss, printed)
    return min(endings, key=lambda each: (not each.is_best, abs(each.loss - (each.best_loss or 0))))


def _loss(guess: Guess, w: Floats) -> float:
    return float(np.nan_to_num(Cost(1.0).of(guess.points, w, guess.l2)[0], nan=1e300))


def _best_fit(guess: Guess) -> Floats | None:
    """By Newton's steps, halved where they overshoot. On separable points they never vanish."""
    loop, w = guess.loop(), guess.start
    for _ in range(30):
        change, loss = newton(loop, w), _loss(guess, w) + 1e-15
        if abs(guess.points.scores(change)).max() < 1e-5:
            return w + change
        w = next((each for count in range(30) if _loss(guess, each := w + change / 2**count) <= loss), w)
    return None
