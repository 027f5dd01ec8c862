"""Points and histories as CSV, with every digit."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from lrgui.common.arrays import Floats, Labels
from lrgui.common.cancellation import Progress, no_progress
from lrgui.files.atomic import replacing
from lrgui.files.tables.layout.exported import EXTRAS, headers_of
from lrgui.files.tables.spreadsheet_text import escape
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.labels import write_number
from lrgui.model.results.predictor import Predictor
from lrgui.model.results.result import reported
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Recording

Cells = Iterable[str]

_BLOCK_CELLS = 10_000  # a few milliseconds, after which other threads get their turn


def export_points(
    path: Path, dataset: Dataset, predictor: Predictor | None, progress: Progress = no_progress
) -> None:
    """A probability is left empty where there is none, as is a missing value."""

    def columns(rows: slice) -> list[Cells]:
        points = dataset.subset(rows)
        features = (
            _names(feature.levels, values) if feature.is_category else number_cells(values)
            for feature, values in zip(dataset.features, points.x.T, strict=True)
        )
        chances = np.full((len(dataset.class_names), len(points)), np.nan)
        if predictor:
            chances[list(predictor.layout.classes)] = predictor.class_probabilities(points.x)
        extras = (points.row_values[field] for field in EXTRAS.values() if field in points.row_values)
        return [
            *features,
            _names(dataset.class_names, points.y),
            *map(number_cells, chances[dataset.reported_labels]),
            *(map(write_number, values.tolist()) for values in extras),
        ]

    _write_table(path, headers_of(dataset), len(dataset), columns, progress)


def export_history(path: Path, recording: Recording, progress: Progress = no_progress) -> None:
    """A row for each iteration. Its learning rate is that of the step that leaves it."""
    iterations, layout = range(recording.last + 1), recording.layout
    figures = {"loss": recording.loss}
    if recording.test_loss is not None:
        figures["test loss"] = recording.test_loss
    if SOLVERS[recording.settings.solver].default_rate:
        figures["learning rate"] = rates = np.empty(len(iterations))
        for iteration, settings in recording.changes:
            rates[iteration:] = settings.learning_rate
    names = [*recording.transform.term_names(), "intercept"]
    if not layout.is_binary:
        names = [
            f"{recording.dataset.class_names[label]}: {name}" for label in layout.classes for name in names
        ]
    headers = ["iteration", *figures, *names]

    def columns(rows: slice) -> list[Cells]:
        numbers = [
            *(figure[rows] for figure in figures.values()),
            *reported(recording, recording.weights[rows]).reshape(-1, layout.size).T,
        ]
        return [map(str, iterations[rows]), *map(number_cells, numbers)]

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


def number_cells(values: Floats) -> Cells:
    texts = map(repr, values.tolist())
    return (text.replace("nan", "") for text in texts) if np.isnan(values).any() else texts


def _names(names: Sequence[str], places: Floats | Labels) -> Cells:
    cells = [*(_quoted(escape(name)) for name in names), ""]
    return map(cells.__getitem__, np.nan_to_num(places, nan=-1).astype(np.intp).tolist())


def _quoted(text: str) -> str:
    return text if text.isalnum() else '"' + text.replace('"', '""') + '"'


def _encoded(lines: Iterable[str]) -> bytes:
    return ("\r\n".join(lines) + "\r\n").encode(errors="replace")
