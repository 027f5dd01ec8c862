"""Why rounding hides the best fit, and the way out."""

import numpy as np

from lrgui.common.messages import Message
from lrgui.explain.diagnosis.finding import Diagnosis, Fix
from lrgui.explain.diagnosis.trials import Trials
from lrgui.model.solvers.fallback.coordinates import median_and_spreads
from lrgui.model.training.recording import Recording, Status

_FAR = 100.0  # typical distances from the median
_MOST_ROWS_NAMED = 3


def imprecise(run: Recording, iteration: int, trials: Trials) -> Diagnosis | None:
    if run.status_at(iteration) is not Status.IMPRECISE:
        return None
    return Diagnosis("imprecise", trials.cached(_cause), trials.cached(_precise_model))


def _cause(trials: Trials) -> Message:
    """Names the column whose values are the most uneven, and a way out."""
    training, settings = trials.split.training, trials.settings
    features = trials.transform.terms.features  # with any functions of them
    numbers = [index for index, feature in enumerate(features) if not feature.is_category]
    if not numbers:
        return Message(
            "Rounding hides the best fit: the counts or the penalty are too extreme. Use milder ones."
        )
    x = trials.transform.terms.filled(training.x)[:, numbers]
    centers, spreads, reaches = np.transpose([median_and_spreads(column) for column in x.T])
    offsets, ranges = abs(centers) / spreads, reaches / spreads
    if not settings.standardize and offsets.max() > ranges.max():
        return Message(
            "Rounding hides the best fit: the values of {column} differ only in their last digits. "
            "Turn on Standardize.",
            column=features[numbers[offsets.argmax()]].name,
        )
    worst = ranges.argmax()
    distances, reach = abs(x[:, worst] - centers[worst]), reaches[worst]
    far = np.flatnonzero(distances >= min(max(_FAR * spreads[worst], reach / _FAR), reach))
    far = far[np.argsort(-distances[far], kind="stable")]
    rows = [str(row + 1) for row in trials.split.training_rows[far[:_MOST_ROWS_NAMED]]]
    problem = Message(
        "Rounding hides the best fit: {column} has values far from the rest, "
        "such as {value:.4g} (row {rows}).",
        column=features[numbers[worst]].name,
        value=x[far[0], worst],
        rows=", ".join(rows + ["…"] * (len(far) > len(rows))),
    )
    if settings.degree > 1:
        return Message("{problem} Remove those rows, lower the degree or add an L2 penalty.", problem=problem)
    return Message("{problem} Correct or remove those rows.", problem=problem)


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
