"""What each status means, in words."""

from lrgui.common.messages import Message
from lrgui.model.solvers.step import LN2
from lrgui.model.training.recording import Ending, Recording, Status

_EXACT = 1e-11  # above this gap in the loss, the weights can differ from the best in a digit that is shown


def partial_split(recording: Recording) -> Message | None:
    """For separable points. Those that stay on the boundary keep the loss up, which is no good news."""
    assert recording.optimum is not None
    rows = len(recording.dataset) - (0 if recording.is_test is None else int(recording.is_test.sum()))
    if recording.optimum.loss * rows < LN2:
        return None
    return Message(
        "A boundary can split off some points, while the rest lie on it or too near to tell, as beside a far "
        "outlier. So there is no single best fit."
    )


def verdict(recording: Recording, iteration: int) -> Message:
    match recording.status_at(iteration):
        case Status.CONVERGED if (gap := _gap(recording, iteration)) > _EXACT:
            return Message(
                "Converged at iteration {iteration:,}: the loss is only {gap:.0e} above the best possible.",
                iteration=iteration,
                gap=gap,
            )
        case Status.CONVERGED:
            return Message("Converged at iteration {iteration:,}: this is the best fit.", iteration=iteration)
        case Status.SEPARABLE:
            return partial_split(recording) or Message(
                "Good news: a boundary can split these points with none on its wrong side. "
                "The loss falls for as long as the weights grow, so there is no single best fit."
            )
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
        case Status.ITERATION_LIMIT:
            return Message(
                "Stopped at iteration {iteration:,}, with the loss still {gap:.2g} above the best possible.",
                iteration=iteration,
                gap=_gap(recording, iteration),
            )


def _gap(recording: Recording, iteration: int) -> float:
    assert recording.optimum is not None
    return float(recording.loss[iteration] - recording.optimum.loss)
