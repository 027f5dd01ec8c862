"""The last row of a run, compared with the best fit."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.explain.check.conventions import Cost, Points
from lrgui.explain.check.printed import Series
from lrgui.explain.check.proposals import views
from lrgui.explain.check.replay import Guess
from lrgui.explain.check.rules import RIGHT, newton
from lrgui.explain.check.schedules import Schedule

_CLOSE = 3e-5  # of the best loss: libraries stop about this far above it


class Ending(NamedTuple):
    guess: Guess  # only its conventions count
    is_best: bool
    loss: float
    best_loss: float | None = None  # None: there is no best fit
    best: Floats = np.empty(0)  # as the user would print it


def ending(series: Series, ways: list[Points], l2: float) -> Ending:
    """Under the conventions by which the last row is nearest to the best fit. `l2` is on the summed loss."""
    endings, last, tolerance = [], series.values[-1], series.tolerance(slice(-1, None))[0]
    for points in ways:
        zeros, at_once = np.zeros(points.layout.size), Schedule(np.zeros(1, np.intp))
        best = _best_fit(
            plain := Guess(RIGHT[0], points, at_once.steps, zeros, "", at_once, l2=l2 / points.n)
        )
        for order, cost in views(series, points):
            guess = replace(plain, order=order, cost=cost)
            loss = float(last[0] / cost.factor) if cost else _loss(guess, guess.placed(last))
            endings.append(Ending(guess, False, loss))
            if best is not None:
                best_loss, printed = _loss(guess, best), guess.printed(best[None])[0]
                is_rounded = (abs(printed - last) <= tolerance).all() and tolerance.max() < abs(
                    last
                ).max() / 100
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
