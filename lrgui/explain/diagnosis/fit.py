"""Fits that a penalty improves: separable points, redundant features and overfitting."""

import numpy as np

from lrgui.common.messages import Message
from lrgui.explain.diagnosis.course import course_of, is_over
from lrgui.explain.diagnosis.finding import Diagnosis, Fix
from lrgui.explain.diagnosis.trials import Trials, rounded
from lrgui.explain.verdicts import imprecision, partial_split
from lrgui.model.results.predictor import Predictor
from lrgui.model.results.scores import scores_of
from lrgui.model.training.recording import Recording, Status

_UNEXPLAINED = 1e-4  # of a redundant feature's variance, once the others are known
_ROWS_PER_WEIGHT = 10  # with more, a line cannot learn the noise; a bad test loss is bad luck
_MOST_WORK = 2_000_000  # rows times weights. A sample overfits more than the whole, so it cannot stand in.


def separable(run: Recording, iteration: int, trials: Trials) -> Diagnosis | None:
    if run.status_at(iteration) is not Status.SEPARABLE:
        return None
    if not is_over(run, iteration) and scores_of(Predictor.at(run, iteration), run.split)[0].mistakes:
        return None
    message = partial_split(run) or Message(
        "Good news: a boundary can split these points. With no penalty the weights grow forever."
    )
    return Diagnosis("separable", message, trials.once(_settling_penalty))


def imprecise(run: Recording, iteration: int, trials: Trials) -> Diagnosis | None:
    if run.status_at(iteration) is not Status.IMPRECISE:
        return None
    fix = trials.once(_precise_model)
    return fix and Diagnosis("imprecise", imprecision(run), fix)


def _precise_model(trials: Trials) -> Fix | None:
    """The least change under which the optimum can be found."""
    settings = trials.settings
    title = Message("Use the raw numbers") if settings.standardize else Message("Standardize features")
    fixes = [Fix(title, {"standardize": not settings.standardize})]
    fixes += [
        Fix(Message("Use degree {degree}", degree=each), {"degree": each})
        for each in range(settings.degree - 1, 0, -1)
    ]
    for fix in fixes:
        run = trials.run(whole=True, iterations=0, start="zeros", **fix.changes)
        if run and run.optimum and run.optimum.is_found:
            return fix
    return None


def redundant(run: Recording, iteration: int, trials: Trials) -> Diagnosis | None:
    assert run.optimum is not None
    if run.settings.is_penalized or not (is_over(run, iteration) or course_of(run, iteration).is_sound):
        return None
    message = trials.once(_repeated_feature)
    if message is None and not run.optimum.unique:
        message = Message("Some terms repeat others, so many different weights give the same fit.")
    return Diagnosis("redundant", message, trials.once(_settling_penalty)) if message else None


def overfit(run: Recording, iteration: int, trials: Trials) -> Diagnosis | None:
    if run.test_loss is None or len(run.dataset) * run.layout.size > _MOST_WORK:
        return None
    if run.settings.degree == 1 and len(trials.training_rows) > _ROWS_PER_WEIGHT * run.layout.size:
        return None
    test, training = float(run.test_loss[iteration]), float(run.loss[iteration])
    if test < 1.5 * training + 0.1 or test < 1.2 * run.test_loss[: iteration + 1].min():
        return None
    cured, l2 = trials.once(_best_penalty)
    if cured > 0.75 * test:
        return None
    message = Message(
        "Overfitting: the fit follows the training points' noise, and does worse on the test points."
    )
    return Diagnosis("overfit", message, _penalty_fix(l2))


def _penalty_fix(l2: float) -> Fix:
    return Fix(Message("Use an L2 penalty of {l2:g}", l2=l2), {"l2": l2})


def _settling_penalty(trials: Trials) -> Fix:
    """Any L2 penalty leaves exactly one best fit. This is the lightest under which the run reaches it."""
    penalties = [rounded(len(trials.training_rows) * share) for share in (0.002, 0.01, 0.05)]
    for l2 in penalties:
        if (run := trials.run(l2=l2)) and run.status_at(run.last) is Status.CONVERGED:
            return _penalty_fix(l2)
    if trials.course(l2=penalties[1]).is_sound:
        return _penalty_fix(penalties[1])
    title = Message("Use an L2 penalty of {l2:g} and Newton", l2=penalties[0])
    return Fix(title, {"l2": penalties[0], "solver": "newton"})


def _best_penalty(trials: Trials) -> tuple[float, float]:
    """The lowest test loss that a stronger penalty gives, and that penalty."""
    outcomes = [(np.inf, 0.0)]
    for l2 in (0.1, 1.0, 10.0, 100.0):
        run = trials.run(whole=True, l2=l2) if l2 > trials.settings.l2 else None
        if run and run.test_loss is not None and not course_of(run).is_unstable:
            outcomes.append((float(run.test_loss[-1]), l2))
    return min(outcomes)


def _repeated_feature(trials: Trials) -> Message | None:
    """Gaussian elimination on the covariance leaves each feature's variance given those before it."""
    names = trials.first_order_names
    left = trials.moments[1][: len(names), : len(names)].copy()
    for index, (name, variance) in enumerate(zip(names, left.diagonal().tolist(), strict=True)):
        if variance <= 0:
            return Message("{name} never changes, so its weight could be anything.", name=name)
        if left[index, index] < _UNEXPLAINED * variance:
            return Message("{name} repeats other features, so very different weights fit alike.", name=name)
        left -= np.outer(left[index], left[index] / left[index, index])
    return None
