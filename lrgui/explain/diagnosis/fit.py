"""Fits that a penalty improves: redundant features and overfitting."""

import numpy as np

from lrgui.common import limits
from lrgui.common.messages import Message
from lrgui.explain.diagnosis.finding import Diagnosis, Fix
from lrgui.explain.diagnosis.trend import is_over, trend_of
from lrgui.explain.diagnosis.trials import Trials, rounded
from lrgui.model.features.redundancy import redundant_terms
from lrgui.model.training.recording import Recording, Status
from lrgui.model.training.settings import Settings

_UNEXPLAINED = 0.01  # of a redundant feature's size, once the others are known
_ROWS_PER_WEIGHT = 10  # with more, a line cannot learn the noise; a bad test loss is bad luck
_MOST_WORK = 2_000_000  # rows times weights. A sample overfits more than the whole, so it cannot stand in.


def redundant(run: Recording, iteration: int, trials: Trials) -> Diagnosis | None:
    assert run.optimum is not None
    if run.settings.is_penalized or not (is_over(run, iteration) or trend_of(run, iteration).is_near_best):
        return None
    message = trials.cached(_repeated_feature)
    if message is None and not run.optimum.unique:
        message = Message("Some terms repeat others, so many different weights give the same fit.")
    return Diagnosis("redundant", message, trials.cached(settling_penalty)) if message else None


def overfit(run: Recording, iteration: int, trials: Trials) -> Diagnosis | None:
    if run.test_loss is None or len(run.dataset) * run.layout.size > _MOST_WORK:
        return None
    if run.settings.degree == 1 and trials.training_count > _ROWS_PER_WEIGHT * run.layout.size:
        return None
    test, training = float(run.test_loss[iteration]), float(run.loss[iteration])
    if test < 1.5 * training + 0.1 or test < 1.2 * run.test_loss[: iteration + 1].min():
        return None
    best, l2 = trials.cached(_best_penalty)
    if best > 0.75 * test:
        return None
    message = Message(
        "Overfitting: the fit follows the training points' noise, and does worse on the test points."
    )
    return Diagnosis("overfit", message, _penalty_fix(l2))


def _penalty_fix(l2: float) -> Fix:
    return Fix(Message("Use an L2 penalty of {l2:g}", l2=l2), {"l2": l2})


def settling_penalty(trials: Trials) -> Fix:
    """Any L2 penalty leaves exactly one best fit. This is the lightest under which the run reaches it."""
    penalties = [
        rounded(min(trials.training_count * share, limits.MAX_PENALTY)) for share in (0.002, 0.01, 0.05)
    ]
    # A trial stops at a looser tolerance, which takes a third of the iterations or more.
    iterations = min(trials.settings.iterations, Settings.iterations) // 3
    for l2 in penalties:
        if (run := trials.run(l2=l2, iterations=iterations)) and run.status_at(run.last) is Status.CONVERGED:
            return _penalty_fix(l2)
    if trials.trend(l2=penalties[1]).is_near_best:
        return _penalty_fix(penalties[1])
    title = Message("Use an L2 penalty of {l2:g} and Newton", l2=penalties[0])
    return Fix(title, {"l2": penalties[0], "solver": "newton"})


def _best_penalty(trials: Trials) -> tuple[float, float]:
    """The lowest test loss that a stronger penalty gives, and that penalty."""
    outcomes = [(np.inf, 0.0)]
    for l2 in (0.1, 1.0, 10.0, 100.0):
        run = trials.run(whole=True, l2=l2) if l2 > trials.settings.l2 else None
        if run and run.test_loss is not None and not trend_of(run).is_unstable:
            outcomes.append((float(run.test_loss[-1]), l2))
    return min(outcomes)


def _repeated_feature(trials: Trials) -> Message | None:
    """Powers and interactions are left aside, since they always follow the features closely."""
    terms, training = trials.transform.terms, trials.split.training
    singles = terms.without([term for term in terms.products if len(term) > 1])
    for term in redundant_terms(singles, training, _UNEXPLAINED)[:1]:
        name, ((feature, level),) = terms.name(term), term
        if level is None and not np.ptp(terms.filled(training.x)[:, feature]):
            return Message("{name} never changes, so its weight could be anything.", name=name)
        return Message("{name} repeats other features, so very different weights fit alike.", name=name)
    return None
