"""What is wrong with a run, and what would put it right. A fix is tried before it is offered."""

from lrgui.explain.diagnosis.finding import Diagnosis, Fix
from lrgui.explain.diagnosis.fit import overfit, redundant
from lrgui.explain.diagnosis.precision import imprecise
from lrgui.explain.diagnosis.separation import separable, separating_column
from lrgui.explain.diagnosis.shape import underfit
from lrgui.explain.diagnosis.steps import descent_trouble, newton_trouble
from lrgui.explain.diagnosis.trials import Trials
from lrgui.model.training.recording import Recording, Status

__all__ = ["Diagnosis", "Fix", "Trials", "diagnose", "diagnose_data"]

# The first to find something wins. The fit is judged only where the steps that lead to it work.
_STEP_CHECKS = (newton_trouble, descent_trouble)
_FIT_CHECKS = (imprecise, overfit, separable, underfit, redundant)


def diagnose(recording: Recording, iteration: int, trials: Trials | None = None) -> Diagnosis | None:
    """The first trouble that shows by this iteration. Pass the same `trials` again to repeat no work."""
    if recording.optimum is None or not (iteration or (recording.ending and not recording.last)):
        return None
    trials = trials or Trials(recording)
    is_diverged = recording.status_at(iteration) is Status.DIVERGED
    for check in _STEP_CHECKS + (() if is_diverged else _FIT_CHECKS):
        if found := check(recording, iteration, trials):
            return found
    return None


def diagnose_data(recording: Recording, trials: Trials) -> Diagnosis | None:
    """Trouble that lies in the columns whatever the solver does, for a fit that has no steps to judge."""
    if recording.status_at(0) is Status.SEPARABLE:
        return trials.cached(separating_column)
    if trials.optimum.is_found and not trials.optimum.unique:
        return redundant(recording, 0, trials)
    return imprecise(recording, 0, trials)
