"""What each status means, in words. These are quick; the search for a cause is the diagnosis."""

from lrgui.common.messages import Message
from lrgui.explain.diagnosis.trend import NOISE
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.optimum import RELATIVE_ERROR
from lrgui.model.training.recording import Ending, Recording, Status

_FEWEST_STEPS = 16  # to tell noise from progress


def verdict(recording: Recording, iteration: int) -> Message:
    optimum = recording.optimum
    assert optimum is not None
    gap = float(recording.loss[iteration] - optimum.loss)
    match recording.status_at(iteration):
        case Status.CONVERGED if _weight_error(recording, iteration) > RELATIVE_ERROR:
            return Message(
                "Converged at iteration {iteration:,}: the loss is only {gap:.0e} above the best possible.",
                iteration=iteration,
                gap=max(gap, 0.0),
            )
        case Status.CONVERGED:
            return Message("Converged at iteration {iteration:,}: this is the best fit.", iteration=iteration)
        case Status.SEPARABLE:
            return Message(
                "Separable: the loss falls for as long as the weights grow, so there is no best fit."
            )
        case Status.IMPRECISE:
            return Message("Rounding hides the best fit, so these weights cannot be trusted.")
        case Status.DIVERGED if recording.ending is Ending.STUCK and iteration == recording.last:
            return Message(
                "Diverged: the step after iteration {iteration:,} cannot be taken.", iteration=iteration
            )
        case Status.DIVERGED:
            return Message(
                "Diverged: the loss rose from {start:.4g} to {loss:.4g}.",
                start=recording.loss[0],
                loss=recording.loss[iteration],
            )
        case _ if is_hovering(recording, iteration):
            return Message(
                "SGD hovers near the best fit, as its noisy steps always do: the loss is {gap:.2g} above it.",
                gap=gap,
            )
        case _ if gap < 1e-6:
            return Message(
                "Stopped at iteration {iteration:,}, very near the best fit: "
                "the weights are within {share:.2g}%.",
                iteration=iteration,
                share=100 * _weight_error(recording, iteration),
            )
    return Message(
        "Stopped at iteration {iteration:,}, with the loss still {gap:.2g} above the best possible.",
        iteration=iteration,
        gap=gap,
    )


def is_hovering(recording: Recording, iteration: int) -> bool:
    """Whether the noise of the batches outweighs a run's progress, so that more iterations would not help."""
    optimum, settings, loss = recording.optimum, recording.settings, recording.loss[: iteration + 1]
    rows = len(recording.split.training)
    has_batches = SOLVERS[settings.solver].uses_batches and settings.batch_size < rows
    if not (optimum and has_batches and iteration >= _FEWEST_STEPS):
        return False
    earlier, latest = loss[iteration // 2 : iteration * 3 // 4], loss[iteration * 7 // 8 :]
    return bool(latest.max() > earlier.min() and loss[-1] - optimum.loss <= NOISE)


def _weight_error(recording: Recording, iteration: int) -> float:
    optimum = recording.optimum
    assert optimum is not None
    return optimum.relative_error(recording.weights[iteration], recording.transform, recording.layout)
