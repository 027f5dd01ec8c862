"""What each status means, in words."""

import numpy as np

from lrgui.common.messages import Message
from lrgui.model.solvers import SOLVERS
from lrgui.model.solvers.step import LN2
from lrgui.model.training.optimum import RELATIVE_ERROR
from lrgui.model.training.recording import Ending, Recording, Status
from lrgui.model.training.robust import median_and_spreads

_NEAR = 0.02  # a loss this far above the best draws nearly the best boundary
_FAR = 100.0  # typical distances from the median
_MOST_ROWS_NAMED = 3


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
            return partial_split(recording) or Message(
                "Good news: a boundary can split these points with none on its wrong side. "
                "The loss falls for as long as the weights grow, so there is no single best fit."
            )
        case Status.IMPRECISE:
            return imprecision(recording)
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
    """Whether batches keep a run from settling, near the optimum, so that more iterations would not help."""
    optimum, settings = recording.optimum, recording.settings
    if not (
        optimum
        and SOLVERS[settings.solver].uses_batches
        and settings.batch_size < len(recording.split.training)
    ):
        return False
    latest = recording.loss[iteration - min(iteration // 4, 200) : iteration + 1]
    return (
        bool(latest[-1] - optimum.loss <= _NEAR and (np.diff(latest) > 0).mean(dtype=float) > 0.2)
        if len(latest) > 5
        else False
    )


def partial_split(recording: Recording) -> Message | None:
    """For separable points. Those that stay on the boundary keep the loss up, which is no good news."""
    assert recording.optimum is not None
    if recording.optimum.loss * sum(recording.split.training.class_counts) < LN2:
        return None
    return Message(
        "A boundary can split off some points, while the rest lie on it. So there is no single best fit."
    )


def imprecision(recording: Recording) -> Message:
    """Names the column whose values are the most uneven, and a way out."""
    training, settings = recording.split.training, recording.settings
    x = recording.transform.terms.filled(training.x)
    spreads = [median_and_spreads(column) for column in x.T]
    index = int(np.argmax([reach / spread for _, spread, reach in spreads]))
    center, spread, reach = spreads[index]
    offset = int(np.argmax([abs(center) / spread for center, spread, _ in spreads]))
    if not settings.standardize and abs(spreads[offset][0]) / spreads[offset][1] > reach / spread:
        return Message(
            "Rounding hides the best fit: the values of {column} differ only in their last digits. "
            "Turn on Standardize.",
            column=training.feature_names[offset],
        )
    distances = abs(x[:, index] - center)
    far = np.flatnonzero(distances >= min(max(_FAR * spread, reach / _FAR), reach))
    rows = [str(row + 1) for row in recording.split.training_rows[far[:_MOST_ROWS_NAMED]]]
    problem = Message(
        "Rounding hides the best fit: {column} has values far from the rest, "
        "such as {value:.4g} (row {rows}).",
        column=training.feature_names[index],
        value=x[distances.argmax(), index],
        rows=", ".join(rows + ["…"] * (len(far) > len(rows))),
    )
    if settings.degree > 1:
        return Message("{problem} Remove those rows, lower the degree or add an L2 penalty.", problem=problem)
    return Message("{problem} Correct or remove those rows.", problem=problem)


def _weight_error(recording: Recording, iteration: int) -> float:
    assert recording.optimum is not None
    return recording.optimum.relative_error(
        recording.weights[iteration], recording.transform, recording.layout
    )
