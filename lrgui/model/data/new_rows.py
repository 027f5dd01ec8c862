"""The rows of a second table, to test on or to predict, read into the columns of the first."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from lrgui.common.arrays import Flags, Floats
from lrgui.common.messages import InputError, Message
from lrgui.common.wording import listing
from lrgui.model.data.column import Column
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.labels import label_key
from lrgui.model.data.levels import too_many_levels
from lrgui.model.data.names import place_of, places_named
from lrgui.model.data.rows import Reasons, outside_domains
from lrgui.model.data.table import Table
from lrgui.model.formula.expression import names_in
from lrgui.model.formula.formula import column_name


def matched_columns(table: Table, headers: Sequence[str], needed: Collection[str]) -> dict[str, int]:
    """Where the table's columns are among these headers: all that are `needed`, and others if they are there.

    They go by name, or by position if either side has no names.
    """
    width = table.file_width or len(table.columns)
    found = {each.name: places_named(headers, each.name) for each in table.columns}
    for column in table.columns:  # one that the user has renamed is still found by its header
        places = found[column.name] or (places_named(headers, column.header) if column.header else [])
        position = column.position or 0  # which tells two columns of one header apart
        is_as_before = len(headers) == width and position in places and headers[position] == column.header
        found[column.name] = [position] if is_as_before else places
    has_names = any(each.header for each in table.columns) or any(found[name] for name in needed)
    if not (any(headers) and has_names):
        return _by_position(table, width, len(headers), needed)
    if absent := [name for name in needed if not found[name]]:
        raise InputError(
            "It has no column {absent}. Its columns are: {names}.",
            absent=listing(absent),
            names=listing(headers),
        )
    claims = [found[name] for name in needed]
    for name in needed:
        if len(found[name]) > 1 or claims.count(found[name]) > 1:
            raise InputError("It is not clear which of its columns is {name}.", name=name)
    return {name: places[0] for name, places in found.items() if len(places) == 1}


def _by_position(table: Table, width: int, count: int, needed: Collection[str]) -> dict[str, int]:
    """A second table has all columns of the first, all but the label, or just those that are needed."""
    positions = {each.name: each.position or 0 for each in table.columns}
    wanted = sorted(positions[name] for name in needed)
    label = positions[names_in(table.formula.outcome)[0]] if table.formula else None
    for layout in (range(width), [each for each in range(width) if each != label], wanted):
        if len(layout) == count and set(wanted) <= set(layout):
            return {
                name: layout.index(position) for name, position in positions.items() if position in layout
            }
    raise InputError(
        "Its columns go by position, but it has {count} of them where the first table has {expected}. "
        "Give both tables a header.",
        count=count,
        expected=width,
    )


def read_into(table: Table, new: Table, columns: dict[str, Column]) -> Table:
    """The rows of `new` as rows of `table`. `columns` has theirs by our names; any other stays empty."""
    empty = table.take(np.full(new.row_count, -1))
    filled = [_read_into(own, columns[own.name]) if own.name in columns else own for own in empty.columns]
    return replace(empty, columns=tuple(filled), lines=new.lines)


def _read_into(own: Column, new: Column) -> Column:
    """Our column with their cells, and so with our levels, labels and missing codes."""
    known = [*own.declared.levels, *own.declared.classes, *(label for _, label in own.declared.labels)]
    for level in known:
        new = new.with_value(level)
    is_word = new.codes > 0
    column = replace(own, stored_numbers=new.numbers, notes=new.notes)
    column = column.with_cells(is_word, list(map(own.code_of, new.words)), new.codes[is_word])
    # Two files may number the same labels differently, so a label that we know counts for more than its code.
    for code, label in new.declared.labels:
        if places_named(known, label):
            column = column.with_cells(new.holding(code), [own.code_of(label)])
    for code, label in own.declared.labels:
        if not isinstance(label_key(label), str) and own.code_of(label) == code:
            column = column.with_cells(new.holding(label), [code])
    return column


def feature_values(dataset: Dataset, rows: Table) -> Floats:
    """The x of rows that were read into the dataset's table. A new level gets a code past the last."""
    x = np.empty((rows.row_count, dataset.feature_count), order="F")
    for place, (name, feature) in enumerate(dataset.features_by_column.items()):
        if not feature.is_category:
            x[:, place] = rows[name].numbers
        elif values := rows[name].values:
            places = (place_of(level, feature.levels) for level in values.names)
            codes = [len(feature.levels) if each is None else each for each in places]
            x[:, place] = np.array([*codes, np.nan])[values.codes]
        else:
            raise too_many_levels(name)
    return x


def unpredictable(training: Dataset, rows: Table, x: Floats) -> Reasons:
    """The rows with a level that training never saw, or with a value outside a function's domain."""
    own_terms = set(map(column_name, training.formula.variables))
    for place, (name, feature) in enumerate(training.features_by_column.items()):
        # Words that stand only in a function are just compared there, which works for a new level too.
        are_compared = name not in own_terms and None in map(feature.number_of, feature.levels)
        values = rows[name].values if feature.is_category and not are_compared else None
        if values and (is_unseen := _is_unseen(x[:, place], training.x[:, place])).any():
            levels = listing(values.names[code] for code in np.unique(values.codes[is_unseen]))
            reason = Message("{column} is {levels}, which no training row has", column=name, levels=levels)
            yield reason, is_unseen
    yield from outside_domains(rows, training.formula.functions)


def _is_unseen(codes: Floats, seen: Floats) -> Flags:
    levels = np.flatnonzero(np.bincount(seen[seen >= 0].astype(np.intp)))
    return ~np.isnan(codes) & ~np.isin(codes, levels)
