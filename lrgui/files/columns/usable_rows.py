"""Which rows a choice can use, and why it cannot use the others."""

from collections.abc import Iterator, Sequence

import numpy as np

from lrgui.common.arrays import Flags
from lrgui.common.messages import Message
from lrgui.files.columns.label_choice import Classes
from lrgui.files.tables.table import Table
from lrgui.files.tables.wording import line_numbers, shortened


def usable_rows(
    table: Table, label: int, classes: Classes, features: Sequence[int]
) -> tuple[Flags, Flags, list[Message]]:
    """The rows to keep, the green rows, and a note for each reason to skip. No row is counted twice."""
    column = table.columns[label]
    red, green = (None if name is None else column.holding(name) for name in classes)
    keep = np.ones(table.row_count, dtype=bool)
    notes = []

    def reasons() -> Iterator[tuple[Message, Flags]]:
        for reason, rows in table.faults:
            faulty = np.zeros_like(keep)
            faulty[rows] = True
            yield reason, faulty
        yield Message("{column} is missing", column=shortened(column.name)), ~column.filled()
        if red is not None and green is not None:
            yield Message("{column} is neither of the classes", column=shortened(column.name)), ~(red | green)
        for feature in (table.columns[index] for index in features):
            if feature.number_count < table.row_count:
                name = shortened(feature.name)
                yield Message("{column} is missing", column=name), ~feature.filled()
                words = keep & np.isnan(feature.numbers)
                example = shortened(feature.text(int(words.argmax())))
                yield Message('{column} is no number, as in "{cell}"', column=name, cell=example), words

    for reason, unusable in reasons():
        lines = table.lines[keep & unusable]
        keep &= ~unusable
        if len(lines):
            count = Message("1 row") if len(lines) == 1 else Message("{count:,} rows", count=len(lines))
            notes.append(
                Message(
                    "Skipped {rows} ({reason}): {lines}.",
                    rows=count,
                    reason=reason,
                    lines=line_numbers(lines),
                )
            )
    return keep, ~column.holding(classes.negative or "") if green is None else green, notes
