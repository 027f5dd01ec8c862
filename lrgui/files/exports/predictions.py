"""A table of new rows with a model's predictions beside them, as CSV."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lrgui.common.cancellation import part_of_progress
from lrgui.common.messages import InputError, Message
from lrgui.common.wording import about_file
from lrgui.files.columns.column_names import column_index
from lrgui.files.columns.new_rows import rows_for
from lrgui.files.disk import reading
from lrgui.files.exports.tables import BYTE_ORDER_MARK, Cells, in_quotes, name_cells, number_cells, write_csv
from lrgui.files.request import FileRequest
from lrgui.files.tables.cells import is_number
from lrgui.files.tables.reader import read_table
from lrgui.files.tables.spreadsheet_text import escape, may_need_escapes
from lrgui.files.tables.table import FileTable
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.predictor import NO_CLASS, Predictor


class Model(NamedTuple):
    """All that it takes to turn a table's rows into predictions."""

    training: Dataset
    predictor: Predictor
    threshold: float = 0.5


def export_predictions(
    path: Path, source: FileRequest, model: Model, keep: Sequence[str] | None = None
) -> list[Message]:
    """Writes each row of `source` as it was, with its prediction. Returns notes on those that have none.

    With `keep`, it writes only those columns and then the class, under the label's own name.
    """
    source.refuse_overwriting(path)
    if path.suffix.lower() not in ("", ".csv", ".txt"):
        raise InputError("Predictions are written as CSV. Give the file a name that ends in .csv.")
    with part_of_progress(0, 0.5):
        new = read_table(source.path, encoding=source.encoding, as_written=True)
    new = _with_empty_lines(new) if len(new.columns) == 1 else new
    with reading(source.path):
        x, is_usable, notes = rows_for(model.training, new, source.choice.missing)
        kept = range(len(new.columns)) if keep is None else [column_index(new, name) for name in keep]
    predictor, classes = model.predictor, model.training.class_names
    by_class = [f"probability[{classes[label]}]" for label in predictor.layout.classes]
    headers = ["probability"] if predictor.layout.is_binary else by_class
    probabilities, labels = np.empty((new.row_count, len(headers))), np.full(new.row_count, NO_CLASS)
    probabilities[is_usable] = predictor.probabilities(x).reshape(-1, len(headers))
    labels[is_usable] = predictor.predicted(predictor.scores(x), model.threshold)
    probabilities[labels == NO_CLASS] = np.nan

    def columns(rows: slice) -> list[Cells]:
        written = new.written_columns(rows)
        return [
            *(map(_cell, written[each]) if _may_need_care(written[each]) else written[each] for each in kept),
            *map(number_cells, probabilities[rows].T if keep is None else ()),
            name_cells(map(_cell, classes), labels[rows]),
        ]

    own = [*headers, "predicted"] if keep is None else [model.training.label_name]
    header = list(map(_cell, [*(new.columns[each].header for each in kept), *own]))
    texts = header, classes, *(column.written or column.words for column in new.columns)
    if not all(all(map(str.isascii, each)) for each in texts):  # programs other than Excel may trip on a mark
        header[0] = BYTE_ORDER_MARK + header[0]
    with part_of_progress(0.5, 1):
        write_csv(path, header, new.row_count, columns)
    return about_file(source.path.name, notes)


def _with_empty_lines(table: FileTable) -> FileTable:
    """A table of one column with a row for each empty line among its rows: there, that is an empty cell."""
    (column,), lines = table.columns, table.lines
    every = np.setdiff1d(np.arange(lines[0], lines[-1] + 1, dtype=lines.dtype), table.text_lines)
    if len(every) <= len(lines) or not column.written:
        return table
    places = np.searchsorted(every, lines)
    sources = np.full(len(every), -1)
    sources[places] = np.arange(len(lines))
    spread = replace(
        column.take(sources), written=["" if row < 0 else column.written[row] for row in sources]
    )
    faults = tuple((reason, places[rows]) for reason, rows in table.faults)
    return replace(table, columns=(spread,), lines=every, faults=faults, with_summaries=None)


def _may_need_care(texts: Sequence[str]) -> bool:
    return may_need_escapes(texts) or _needs_quotes("".join(texts))


def _needs_quotes(text: str) -> bool:
    return "," in text or '"' in text or "\n" in text or "\r" in text


def _cell(text: str) -> str:
    """Escaped if a spreadsheet would run it. It runs neither a lone sign nor a number such as -2,5."""
    escaped = escape(text)
    if escaped != text and len(text) > 1 and not (is_number(text) and text[0] in "+-"):
        text = escaped
    return in_quotes(text) if _needs_quotes(text) else text
