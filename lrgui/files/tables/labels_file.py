"""Pairs the rows of a table with the labels in a second file."""

from dataclasses import replace

import numpy as np

from lrgui.common.arrays import Rows
from lrgui.common.messages import InputError, Message
from lrgui.common.wording import about_file, line_numbers, unnamed_column
from lrgui.files.tables.table import FileTable


def with_labels(table: FileTable, labels: FileTable, file_name: str) -> FileTable:
    rows, partners = _pairs(table, labels, file_name)
    sources = np.full(table.row_count, -1)
    sources[rows] = partners
    label = labels.columns[-1].take(sources)
    if not label.header:
        label = replace(label, name=unnamed_column(len(table.columns)))
    remarks = list(labels.notes)
    if len(unused := np.delete(labels.lines, partners)):
        remarks.append(Message("Left out, as the table's row is empty: {lines}.", lines=line_numbers(unused)))
    notes = (*table.notes, *about_file(file_name, remarks))
    if len(labels.columns) > 1:
        notes += (Message("The labels are the last column of {file}, taken in order.", file=file_name),)
    columns = (*table.columns, label)
    return replace(
        table,
        columns=columns,
        notes=notes,
        label_index=len(columns) - 1,
        exported_positive=None,
        with_summaries=None,
    )


def _pairs(table: FileTable, labels: FileTable, file_name: str) -> tuple[Rows, Rows]:
    """The rows that have a label, and those labels' rows.

    An empty line is a missing row or label if the files then end together, and else just spacing.
    """
    (ours, our_length), (theirs, their_length) = _places(table), _places(labels)
    if ours[-1] == theirs[-1]:
        _, rows, partners = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
        return rows, partners
    if labels.row_count != table.row_count:
        raise InputError(
            "The table has {rows:,} rows, but {file} has {labels:,} labels. It needs one label a line.",
            rows=table.row_count,
            file=file_name,
            labels=labels.row_count,
        )
    if our_length == their_length or min(ours[-1], theirs[-1]) >= table.row_count:
        raise InputError(
            "The table and {file} have empty lines in different places, so it is unclear which label goes "
            "with line {line} of the table. Remove the empty lines, or write NA in them.",
            file=file_name,
            line=int(table.lines[np.argmax(ours != theirs)]),
        )
    return np.arange(table.row_count), np.arange(table.row_count)


def _places(table: FileTable) -> tuple[Rows, int]:
    """Each row's place among the rows and empty lines below the header, and how many of those there are."""
    lines, text = table.lines, np.array(table.text_lines, dtype=np.intp)
    if not np.diff(lines).all():  # a list with several rows on a line
        return np.arange(len(lines)), len(lines)
    start, comments = text[text < lines[0]].max(initial=0), text[text > lines[0]]
    places = lines - start - 1 - np.searchsorted(comments, lines)
    return places, max(places[-1] + 1, table.line_count - start - len(comments))
