"""A second file, to test on or to predict, read as the first one was: its units, marks, levels and codes."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lrgui.common.arrays import Flags, Floats
from lrgui.common.messages import InputError, Message
from lrgui.common.wording import about_file
from lrgui.files.columns.cell_choice import check_codes, with_decimal, without_codes
from lrgui.files.disk import reading
from lrgui.files.tables.cells import is_word
from lrgui.files.tables.number_style import NumberStyle, singular
from lrgui.files.tables.table import FileTable
from lrgui.model.data.column import Column
from lrgui.model.data.dataset import Dataset, Query
from lrgui.model.data.edits import Splice
from lrgui.model.data.labels import write_number
from lrgui.model.data.names import places_named
from lrgui.model.data.new_rows import feature_values, matched_columns, read_into, unpredictable
from lrgui.model.data.points import selected, unused_row_notes
from lrgui.model.data.rows import Reasons, gaps, no_prediction, rows_without, skipped
from lrgui.model.data.table import Table
from lrgui.model.formula.expression import names_in


def rows_for(
    training: Dataset, new: FileTable, missing: Sequence[str] = ()
) -> tuple[Floats, Flags, list[Message]]:
    """The x of the rows of `new` that a model of these points can predict, which they are, and notes."""
    new, rows, notes = _read(training.table, new, training.formula.feature_names, missing)
    x = feature_values(training, rows)
    reasons = _faults(new), gaps(rows, training.features), unpredictable(training, rows, x)
    keep, left_out = rows_without(rows, no_prediction, *reasons)
    return x[keep], keep, notes + left_out


def with_test_file(
    dataset: Dataset, path: Path, encoding: str | None = None, missing: Sequence[str] = ()
) -> tuple[Table, list[Message]]:
    from lrgui.files.tables.reader import read_table

    new = read_table(path, encoding=encoding)
    with reading(path):
        table, notes = with_test_rows(dataset, new, missing)
    return table, about_file(path.name, notes)


def with_test_rows(
    dataset: Dataset, new: FileTable, missing: Sequence[str] = ()
) -> tuple[Table, list[Message]]:
    """The dataset's table with the rows of `new` as its test rows, in place of any that it had, and notes."""
    table = dataset.table.without_test_rows()
    formula, where = dataset.formula, dataset.query and dataset.query.where
    if table.groups is not None:
        raise InputError("These points are events and trials. Open their table to test on a second one.")
    needed = [*formula.feature_names, *names_in(formula.outcome), *(names_in(where) if where else ())]
    new, rows, notes = _read(table, new, dict.fromkeys(needed), missing)
    if table.counts and rows[table.counts].is_empty:  # with no counts, each row counts once
        rows = rows.with_column(rows[table.counts].with_cells(slice(None), ["1"]))
    keep, faults = rows_without(rows, skipped, _faults(new))
    rows = rows.take(np.flatnonzero(keep))
    test = selected(Query(rows, formula, where))
    notes += [*faults, *unused_row_notes(test)]
    if not len(test):
        raise InputError("No row can be used. {reason}", reason=notes[-1])
    training, used = selected(Query(table, formula, where)), rows.take(np.unique(test.rows_in_table))
    reasons = unpredictable(training, used, feature_values(training, used))
    notes += rows_without(used, no_prediction, reasons)[1]
    added = replace(rows, is_test=np.ones(rows.row_count, dtype=bool))
    splice = Splice(np.empty(0, np.intp), added, table.row_count + np.arange(rows.row_count))
    return splice.apply(replace(table, is_test=np.zeros(table.row_count, dtype=bool)))[0], notes


def _read(
    table: Table, new: FileTable, needed: Collection[str], missing: Sequence[str]
) -> tuple[FileTable, Table, list[Message]]:
    """The file, its rows in the columns of `table`, and notes on how they were read."""
    headers = new.written_header()
    if new.label_index is not None and table.formula and any(np.delete(headers, new.label_index)):
        headers[new.label_index] = names_in(table.formula.outcome)[0]  # whatever it is called there
    places = matched_columns(table, headers, needed)
    if new.with_summaries and any(
        _ends_in_a_level(table[name], new, place) for name, place in places.items()
    ):
        new = new.with_summaries
    columns = {}
    for name, place in places.items():
        try:
            columns[name] = _written_as(table[name], new.columns[place])
        except InputError:
            if name in needed:
                raise
    check_codes(table, missing)
    rows = without_codes(read_into(table, new, columns), missing)
    return new, rows, [*new.notes, *(note for name in needed for note in columns[name].notes)]


def _faults(new: FileTable) -> Reasons:
    for reason, rows in new.faults:
        yield reason, np.isin(np.arange(new.row_count), rows)


def _ends_in_a_level(own: Column, new: FileTable, place: int) -> bool:
    """Whether a last row that was taken for a summary, such as Average, has one of our levels."""
    assert new.with_summaries is not None
    levels = [own.label_of(each) for each in (*own.declared.levels, *own.declared.classes) if is_word(each)]
    return any(places_named(levels, new.with_summaries.columns[place].text(row)) for row in new.faults[-1][1])


def _written_as(own: Column, new: Column) -> Column:
    """Their column, with its numbers read as ours were. Refused where that is not what they mean."""
    ours, theirs = own.notation, new.notation
    if own.is_category and not ours.unit:
        # 10mg is a word again, if it is one of our levels but was read as 10.
        for level in filter(is_word, own.declared.levels if theirs.unit else ()):
            new = new.with_cells(new.numbers == NumberStyle(unit=theirs.unit).read(level), [level])
        return replace(new, notes=())
    mark = "," if "," in theirs.either else "."
    if theirs.either and mark in (ours.decimal, ours.thousands):
        new = with_decimal(new, mark if mark == ours.decimal else ",."[mark == ","])
    is_misread = bool(theirs.either) and mark == ours.thousands == new.notation.decimal
    if new.notation.is_unsettled or is_misread:
        raise InputError(
            "In {column}, {cell} can be read in two ways. Write it with no thousands mark.",
            column=own.name,
            cell=theirs.either,
        )
    _check_unit(own, new)
    # 12 kg is a number, even where too few cells showed that unit.
    numbers = map(NumberStyle(ours.decimal or ".", ours.unit).read, new.words if ours.unit else ())
    cells = [
        word if np.isnan(each) else write_number(each) for word, each in zip(new.words, numbers, strict=False)
    ]
    return new.with_cells(new.codes > 0, cells, new.codes[new.codes > 0]) if cells else new


def _check_unit(own: Column, new: Column) -> None:
    """A spreadsheet holds 0.6 in a cell that shows 60%, so with percentages even no unit is in doubt."""
    ours, theirs = (singular(each.notation.unit.casefold()).replace("％", "%") for each in (own, new))
    if ours and theirs and ours != theirs:
        raise InputError(
            "{column} is in {theirs} here, but in {ours} in the first table. Convert one of them.",
            column=own.name,
            theirs=new.notation.unit,
            ours=own.notation.unit,
        )
    percent, plain = (own, new) if ours == "%" else (new, own)
    are_fractions = plain.number_count and not (abs(plain.numbers) > 1).any()
    if {ours, theirs} == {"%", ""} and are_fractions and (abs(percent.numbers) > 1).any():
        raise InputError(
            "{column} is in % in one table, and holds fractions such as {value:g} in the other. "
            "Write both in the same way: saved as CSV, a spreadsheet's cells keep their %.",
            column=own.name,
            value=float(np.nanmax(plain.numbers)),
        )
