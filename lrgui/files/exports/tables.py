"""Points and histories as CSV, with every digit."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from lrgui.common.arrays import Floats, Labels
from lrgui.common.cancellation import blocks, report_progress
from lrgui.files.atomic import replacing
from lrgui.files.tables.layout.exported import EXTRAS, headers_of
from lrgui.files.tables.spreadsheet_text import escape
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.labels import write_number
from lrgui.model.results.predictor import Predictor
from lrgui.model.results.summary import reported
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Recording

Cells = Iterable[str]

BYTE_ORDER_MARK = "\ufeff"  # without it, Excel reads a CSV in the system's own encoding
_BLOCK_CELLS = 10_000  # a few milliseconds, after which other threads get their turn


def export_points(path: Path, dataset: Dataset, predictor: Predictor | None) -> None:
    """Writes the points with their probabilities. A cell is left empty where there is no value."""

    def columns(rows: slice) -> list[Cells]:
        points = dataset.subset(rows)
        features = (
            name_cells(map(_cell, feature.levels), values) if feature.is_category else number_cells(values)
            for feature, values in zip(dataset.features, points.x.T, strict=True)
        )
        chances = np.full((len(dataset.class_names), len(points)), np.nan)
        if predictor:
            chances[list(predictor.layout.classes)] = predictor.class_probabilities(points.x)
        extras = (points.row_values[field] for field in EXTRAS.values() if field in points.row_values)
        return [
            *features,
            name_cells(map(_cell, dataset.class_names), points.y),
            *map(number_cells, chances[dataset.reported_labels]),
            *(map(write_number, values.tolist()) for values in extras),
        ]

    write_csv(path, _header(headers_of(dataset)), len(dataset), columns)


def export_history(path: Path, recording: Recording) -> None:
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

    write_csv(path, _header(headers), len(iterations), columns)


def write_csv(path: Path, header: list[str], count: int, columns: Callable[[slice], list[Cells]]) -> None:
    """`columns` gives the cells of some of the `count` rows. All are quoted already, where they must be."""
    with replacing(path) as file:
        file.write(_encoded([header]))
        for rows in blocks(count, max(1, _BLOCK_CELLS // len(header))):
            report_progress(rows.start / count)
            file.write(_encoded(zip(*columns(rows), strict=True)))
        report_progress(1.0)


def number_cells(values: Floats) -> Cells:
    texts = map(repr, values.tolist())
    return (text.replace("nan", "") for text in texts) if np.isnan(values).any() else texts


def name_cells(cells: Iterable[str], places: Floats | Labels) -> Cells:
    """The cell at each place; an empty one for NaN and for -1."""
    return map([*cells, ""].__getitem__, np.nan_to_num(places, nan=-1).astype(np.intp).tolist())


def in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _header(names: Iterable[str]) -> list[str]:
    first, *others = map(_cell, names)
    return [BYTE_ORDER_MARK + first, *others]


def _cell(name: str) -> str:
    return name if name.isalnum() else in_quotes(escape(name))


def _encoded(rows: Iterable[Cells]) -> bytes:
    """The rows as CSV. Joining is several times faster than the csv module, which scans each cell."""
    return ("\r\n".join(map(",".join, rows)) + "\r\n").encode(errors="replace")
