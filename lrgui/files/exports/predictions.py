"""A table of new rows with a model's predictions beside them, as CSV."""

import csv
import io
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lrgui.common.cancellation import Progress, no_progress
from lrgui.common.messages import InputError, Message
from lrgui.files.atomic import replacing
from lrgui.files.columns.new_rows import about_file, rows_for
from lrgui.files.columns.origin import Origin
from lrgui.files.columns.row_notes import no_prediction
from lrgui.files.disk import reading
from lrgui.files.exports.tables import number_cells
from lrgui.files.request import FileRequest
from lrgui.files.tables.cells import is_number
from lrgui.files.tables.reader import read_table
from lrgui.files.tables.spreadsheet_text import escape, may_need_escapes
from lrgui.files.tables.table import Table
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.predictor import NO_CLASS, Predictor

_BLOCK_ROWS = 1_000  # a few milliseconds, after which other threads get their turn


class Model(NamedTuple):
    """All that it takes to turn a table's rows into predictions."""

    dataset: Dataset
    origin: Origin
    predictor: Predictor
    threshold: float = 0.5


def export_predictions(
    path: Path, source: FileRequest, model: Model, progress: Progress = no_progress
) -> list[Message]:
    """Writes each row of `source` as it was, with its prediction. Returns notes on those that have none."""
    source.refuse_overwriting(path)
    if path.suffix.lower() not in ("", ".csv", ".txt"):
        raise InputError("Predictions are written as CSV. Give the file a name that ends in .csv.")
    new = read_table(
        source.path, encoding=source.encoding, as_written=True, progress=lambda share: progress(share / 2)
    )
    new = _with_empty_lines(new) if len(new.columns) == 1 else new
    with reading(source.path):
        x, is_usable, notes = rows_for(model.dataset, model.origin, new)
    predictor, classes = model.predictor, model.dataset.class_names
    by_class = [f"probability[{classes[label]}]" for label in predictor.layout.classes]
    headers = ["probability"] if predictor.layout.is_binary else by_class
    probabilities, labels = np.empty((new.row_count, len(headers))), np.full(new.row_count, NO_CLASS)
    probabilities[is_usable] = predictor.probabilities(x).reshape(-1, len(headers))
    labels[is_usable] = predictor.predicted(predictor.scores(x), model.threshold)
    # The rows of a level may all have been held out for testing.
    if len(blank := new.lines[is_usable & (labels == NO_CLASS)]):
        notes.append(no_prediction(Message("a level that no training row has"), blank))

    names = [*new.written_header(), *headers, "predicted"]
    class_cells = {NO_CLASS: "", **dict(enumerate(map(_as_text, classes)))}
    probabilities[labels == NO_CLASS] = np.nan
    # Excel needs a byte order mark to read other letters than ASCII, and other programs may trip on one.
    texts = chain(names, classes, *(column.written or column.words for column in new.columns))
    mark = "" if all(map(str.isascii, texts)) else "\ufeff"
    with replacing(path) as file:
        file.write(mark.encode() + _csv([map(_as_text, names)]))
        for start in range(0, new.row_count, _BLOCK_ROWS):
            progress((1 + start / new.row_count) / 2)
            rows = slice(start, start + _BLOCK_ROWS)
            own = (
                map(_as_text, each) if may_need_escapes(each) else each for each in new.written_columns(rows)
            )
            predicted = map(class_cells.__getitem__, labels[rows].tolist())
            file.write(_csv(zip(*own, *map(number_cells, probabilities[rows].T), predicted, strict=True)))
    return about_file(source.path, notes)


def _csv(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(errors="replace")


def _with_empty_lines(table: Table) -> Table:
    """A table of one column with a row for each empty line among its rows: there, that is an empty cell."""
    (column,), lines = table.columns, table.lines
    every = np.setdiff1d(np.arange(lines[0], lines[-1] + 1, dtype=lines.dtype), table.text_lines)
    if len(every) <= len(lines) or not column.written:
        return table
    places = np.searchsorted(every, lines)
    cells = dict(zip(lines, column.written, strict=True))
    spread = column.spread(np.arange(len(lines)), places, len(every))
    spread = replace(spread, written=[cells.get(line, "") for line in every])
    faults = tuple((reason, places[rows]) for reason, rows in table.faults)
    return replace(table, columns=(spread,), lines=every, faults=faults)


def _as_text(cell: str) -> str:
    """Escaped if a spreadsheet would run it. It runs neither a lone sign nor a number such as -2,5."""
    escaped = escape(cell)
    return cell if escaped == cell or len(cell) == 1 or (is_number(cell) and cell[0] in "+-") else escaped
