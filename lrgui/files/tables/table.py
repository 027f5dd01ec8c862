"""A table as its file gave it, before a label and features are chosen, with how it was read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lrgui.common import limits
from lrgui.common.arrays import Rows
from lrgui.common.messages import InputError, Message
from lrgui.model.data.table import Table

MAX_CELLS = limits.MAX_ROWS_TIMES_WEIGHTS + 2 * limits.MAX_ROWS  # the largest dataset, exported


class EncodingError(InputError):
    """A text that is not in the encoding tried. Another encoding may yet read it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class FileTable(Table):
    faults: tuple[tuple[Message, Rows], ...] = ()  # rows that no choice can use, left blank, by reason
    with_summaries: "FileTable | None" = None  # the same, but with its last rows not taken for totals
    notes: tuple[Message, ...] = ()  # what was left out or guessed while reading
    label_index: int | None = None  # where the format itself says which column is the label
    exported_positive: str | None = None  # the positive class, or the last, of points that lrgui exported
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    is_encoding_guessed: bool = False
    text_lines: Sequence[int] = ()  # the header, titles and comments; other lines with no row are empty
    line_count: int = 0  # with the empty lines at the end, where the format shows them

    @property
    def is_exported(self) -> bool:
        return self.exported_positive is not None

    def is_mostly_empty(self, index: int) -> bool:
        """True for a column such as notes beside a few rows."""
        return 4 * self.columns[index].filled_count < self._labeled_rows

    @cached_property
    def _labeled_rows(self) -> int:
        """About how many rows have a label, before it is chosen. Row numbers may run on below the data."""
        return max((column.filled_count for column in self.columns if len(column.classes) > 1), default=1)

    def preview(self, rows: int) -> list[list[str]]:
        """The first rows as they were understood: plain numbers, and nothing for a missing value."""
        return [
            [column.zero_padded.get(text := column.text(row), text) for column in self.columns]
            for row in range(min(rows, self.row_count))
        ]

    def written_header(self) -> list[str]:
        """The columns' names in the file; empty for a column that has none."""
        return [column.header for column in self.columns]

    def written_columns(self, rows: slice) -> list[Sequence[str]]:
        """These rows' cells as the file spells them, if it was read `as_written`, and else as understood."""
        places = range(self.row_count)[rows]
        return [column.written[rows] or list(map(column.text, places)) for column in self.columns]


def check_size(rows: int, columns: int) -> None:
    if rows > limits.MAX_ROWS:
        raise InputError("The table has more rows than the limit of {limit:,}.", limit=limits.MAX_ROWS)
    if columns > limits.MAX_COLUMNS:
        raise InputError(
            "The table has {columns:,} columns; the limit is {limit:,}.",
            columns=columns,
            limit=limits.MAX_COLUMNS,
        )
    if rows * columns > MAX_CELLS:
        raise InputError("The table has more cells than the limit of {limit:,}.", limit=MAX_CELLS)
