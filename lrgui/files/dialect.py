"""Which mark separates the cells of a text table, and splitting lines by it."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from statistics import mode
from typing import NamedTuple

from lrgui.files.cells import is_number
from lrgui.files.layout import exported_layout
from lrgui.files.rows import COMMENT_MARKS, SAMPLE_ROWS, Row
from lrgui.model.messages import InputError

_DELIMITERS = "\t;|,，"  # a tie goes to the earlier, as commas also stand inside numbers
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_SAMPLE_CHARACTERS = 30_000


@dataclass(frozen=True)
class Dialect:
    delimiter: str  # a space stands for any run of spaces and tabs
    quote: str = '"'
    escape: str | None = None
    skips_spaces: bool = True  # after a delimiter
    aligned_columns: int = 0  # a line with this many cells between wide gaps may have spaces inside them

    def split(self, lines: Sequence[str], first_line: int, following: Iterable[str] = ()) -> Iterator[Row]:
        """The rows that are not blank. A quoted cell may run on into the `following` lines."""
        source: Iterator[str] = chain(lines, following, _past_the_end())
        reader = csv.reader(
            map(self._single_spaced, source) if self.delimiter == " " else source,
            delimiter=self.delimiter,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=self.skips_spaces,
        )
        while reader.line_num < len(lines):
            line = first_line + reader.line_num
            try:
                cells = next(reader)
            except csv.Error:
                raise InputError(
                    "A cell on line {line} never ends. Is a closing quotation mark missing?", line=line
                ) from None
            if "".join(cells).strip():
                yield Row(line, cells)

    def _single_spaced(self, line: str) -> str:
        # A comment mark stays with its first word, so that a header in a comment keeps its width.
        line = re.sub(r"^(#|%|//)\s+", "\\1\N{NO-BREAK SPACE}", line.strip())
        cells = _WIDE_GAP.split(line)
        if len(cells) == self.aligned_columns and self.quote not in line:
            return " ".join(f"{self.quote}{cell}{self.quote}" for cell in cells)
        return line.replace("\t", " ")


class _Fit(NamedTuple):
    dialect: Dialect
    digits: int  # characters that end up in numbers, in rows of the usual width
    leftovers: tuple[int, int]  # other cells in such a row, and rows of another width
    width: int


def guess_dialect(lines: Sequence[str]) -> Dialect:
    """The dialect that makes the most numbers of the first lines, in rows of one width."""
    exact = Dialect(",", skips_spaces=False)
    if exported_layout(_leading_rows(exact, lines[:SAMPLE_ROWS])):
        return exact
    sample = [line for line in lines if line.strip() and not line.startswith(COMMENT_MARKS)] or lines
    sample = sample[: min(SAMPLE_ROWS, max(5, _SAMPLE_CHARACTERS // len(sample[-1])))]
    text = "".join(sample)
    fits = [_fit(Dialect(mark), sample) for mark in _DELIMITERS if mark in text]
    best = max(fits, key=lambda fit: (fit.digits, fit.width > 1), default=_Fit(Dialect("\t"), 0, (0, 0), 1))
    aligned = mode(len(_WIDE_GAP.split(line.strip())) for line in sample)
    for dialect in [Dialect(" ", aligned_columns=aligned)] * (aligned > 1) + [Dialect(" ")]:
        # Spaces also stand inside dates and names, so they must explain the lines better on both counts.
        fit = _fit(dialect, sample)
        if fit.digits > best.digits and (not best.digits or fit.leftovers < best.leftovers):
            best = fit
    return best.dialect if best.width > 1 else Dialect("\t")


def _fit(dialect: Dialect, lines: Sequence[str]) -> _Fit:
    rows = [row.cells for row in _leading_rows(dialect, lines)]
    width = mode(map(len, reversed(rows))) if rows else 0
    usual = [cells for cells in rows if len(cells) == width]
    if width < 2:
        return _Fit(dialect, 0, (0, 0), width)
    numbers = [[cell.strip() for cell in cells if is_number(cell)] for cells in usual]
    leftovers = width - mode(map(len, reversed(numbers))), len(rows) - len(usual)
    return _Fit(dialect, sum(map(len, chain(*numbers))), leftovers, width)


def _leading_rows(dialect: Dialect, lines: Sequence[str]) -> list[Row]:
    rows: list[Row] = []
    with suppress(InputError):  # a sample can end inside a quoted cell
        rows.extend(dialect.split(lines, 1))
    return rows


def _past_the_end() -> Iterator[str]:
    """Only a quote left open reads this far. The csv module would take all the rest for one cell."""
    yield from ()
    raise csv.Error
