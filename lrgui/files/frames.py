"""A DataFrame and a formula as points, chosen just as a file's would be."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from lrgui.common.messages import InputError
from lrgui.files.columns.choice import select
from lrgui.files.columns.options import Choice, Question
from lrgui.files.tables.table import FileTable, check_size
from lrgui.model.data.arrays import Categorical, column_of, columns_of, is_frame, one_a_row, references
from lrgui.model.data.column import Column
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.letter_case import Case
from lrgui.model.data.names import distinct_names
from lrgui.model.training.settings import Settings


def dataset_from_frame(
    frame: Any, settings: Settings, categorical: Categorical, counts: Any, *, fill: bool, case: Case | None
) -> Dataset:
    """Rows with a missing value are skipped, as in R, and each note is a warning. Rows count from 1."""
    columns = _columns(frame)
    names, rows = [column.name for column in columns], len(columns[0].numbers)
    if not rows:
        raise InputError("There are no rows of data.")
    check_size(rows, len(columns))
    if counts is not None and not isinstance(counts, str):
        values, counts = one_a_row(counts, "counts", rows), distinct_names([*names, "counts"])[-1]
        columns.append(column_of(values, counts))
    named = tuple((names[place], level) for place, level in references(categorical, [*names, ""]).items())
    choice = Choice(formula=settings.formula, categorical=named, counts=counts, fill=bool(fill), case=case)
    try:
        selection = select(FileTable(tuple(columns), np.arange(1, rows + 1, dtype=np.intc)), choice, settings)
    except Question as question:
        raise InputError(
            "{question} Change the column, or see the options categorical, counts and case.",
            question=question.message,
        ) from None
    for note in selection.warnings:
        warnings.warn(str(note), stacklevel=4)
    return selection.dataset


def _columns(frame: Any) -> list[Column]:
    if isinstance(frame, Mapping) and frame:
        rows = len(next(iter(frame.values())))
        return [column_of(one_a_row(values, str(name), rows), str(name)) for name, values in frame.items()]
    if not (is_frame(frame) and len(frame.columns)):
        raise InputError("With a formula, give a DataFrame or a dict of columns, and no y.")
    return columns_of(frame, list(map(str, frame.columns)))
