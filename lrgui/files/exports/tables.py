"""Points and histories as CSV, with every digit."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import Progress, no_progress
from lrgui.files.atomic import replacing
from lrgui.files.tables.spreadsheet_text import escape, probability_header
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.predictor import Predictor
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Recording

Cells = Iterable[str]

_BLOCK_CELLS = 10_000  # a few milliseconds, after which other threads get their turn


def export_points(
    path: Path, dataset: Dataset, predictor: Predictor | None, progress: Progress = no_progress
) -> None:
    """The features, the class and P(green), which is left empty where there is no model."""
    classes = [_quoted(escape(name)) for name in dataset.class_names]
    headers = [*dataset.feature_names, dataset.label_name, probability_header(dataset.class_names[1])]

    def columns(rows: slice) -> list[Cells]:
        x = dataset.x[rows]
        probabilities = _numbers(predictor.probabilities(x)) if predictor else [""] * len(x)
        return [*map(_numbers, x.T), map(classes.__getitem__, dataset.y[rows].tolist()), probabilities]

    _write_table(path, headers, len(dataset), columns, progress)


def export_history(path: Path, recording: Recording, progress: Progress = no_progress) -> None:
    """A row for each iteration. Its learning rate is that of the step that leaves it."""
    transform, iterations = recording.transform, range(recording.last + 1)
    figures = {"loss": recording.loss}
    if recording.test_loss is not None:
        figures["test loss"] = recording.test_loss
    if SOLVERS[recording.settings.solver].default_rate:
        figures["learning rate"] = rates = np.empty(len(iterations))
        for iteration, settings in recording.changes:
            rates[iteration:] = settings.learning_rate
    headers = ["iteration", *figures, *transform.term_names(), "intercept"]

    def columns(rows: slice) -> list[Cells]:
        numbers = [
            *(figure[rows] for figure in figures.values()),
            *transform.written(recording.weights[rows]).T,
        ]
        return [map(str, iterations[rows]), *map(_numbers, numbers)]

    _write_table(path, headers, len(iterations), columns, progress)


def _write_table(
    path: Path,
    headers: Sequence[str],
    count: int,
    columns: Callable[[slice], list[Cells]],
    progress: Progress,
) -> None:
    block_rows = max(1, _BLOCK_CELLS // len(headers))
    with replacing(path) as file:
        # Without the byte order mark, Excel reads the names in the system's own encoding.
        file.write(_encoded(["\ufeff" + ",".join(_quoted(escape(header)) for header in headers)]))
        for start in range(0, count, block_rows):
            progress(start / count)
            file.write(_encoded(map(",".join, zip(*columns(slice(start, start + block_rows)), strict=True))))
        progress(1.0)


def _numbers(values: Floats) -> Cells:
    return map(repr, values.tolist())


def _quoted(text: str) -> str:
    return text if text.isalnum() else '"' + text.replace('"', '""') + '"'


def _encoded(lines: Iterable[str]) -> bytes:
    return ("\r\n".join(lines) + "\r\n").encode(errors="replace")
