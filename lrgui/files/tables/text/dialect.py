"""How a text table separates its cells, and splitting lines that way."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from lrgui.common.messages import InputError
from lrgui.files.tables.cells import is_number, is_word
from lrgui.files.tables.layout.rows import Row

WIDE_GAP = re.compile(r"\s{2,}|\t")
# A Chinese keyboard types either form of a mark, depending on its mode.
_SAME_KEY = (",，、", ";；")
_NBSP = "\N{NO-BREAK SPACE}"


@dataclass(frozen=True)
class Dialect:
    delimiter: str  # a space stands for any run of spaces and tabs
    quote: str = '"'
    skips_spaces: bool = True  # after a delimiter
    width: int = 0  # the usual number of cells; a row of another width is mended if that gives this one
    aligned_columns: int = 0  # a line with this many cells between wide gaps may have spaces inside them
    column_ends: tuple[int, ...] = ()  # of a table printed flush right
    keeps_empty_rows: bool = False  # those with delimiters and nothing else; never empty lines

    def split(self, lines: Sequence[str], first_line: int, following: Iterable[str] = ()) -> Iterator[Row]:
        """The rows that are not blank. A quoted cell may run on into the `following` lines."""
        beyond: list[str] = []
        reader = csv.reader(
            self._prepared(chain(lines, _past_the_end(following, beyond))),
            delimiter=self.delimiter,
            quotechar=self.quote,
            skipinitialspace=self.skips_spaces,
        )
        while (start := reader.line_num) < len(lines):
            line = first_line + start
            try:
                cells = next(reader)
            except csv.Error as error:
                if error.args and reader.line_num == start + 1:
                    raise InputError(
                        "A cell on line {line} is longer than the limit of {limit:,} characters.",
                        line=line,
                        limit=csv.field_size_limit(),
                    ) from None
                raise InputError(
                    "A cell on line {line} never ends. Is a closing quotation mark missing?", line=line
                ) from None
            if reader.line_num > start + 1:
                spanned = self._prepared([*lines[start : reader.line_num], *beyond])
                rows = [Row(number, self._cells_of(text)) for number, text in enumerate(spanned, line)]
                rows = [row for row in rows if "".join(row.cells).strip()]
                if any(
                    _are_whole_rows(a.cells, b.cells, self.width or len(cells)) for a, b in pairwise(rows)
                ):
                    yield from rows
                    continue
            if "".join(cells).strip() or (self.keeps_empty_rows and (len(cells) > 1 or cells == [""])):
                yield Row(line, cells if self.width in (0, len(cells)) else self._mended(cells))

    def split_again(self, cells: list[str]) -> list[str]:
        """The cells of a line that is all in quotes, or that mixes the delimiter's narrow and wide forms."""
        if len(cells) == 1:
            cells = self._cells_of(cells[0])
        forms = next((marks for marks in _SAME_KEY if self.delimiter in marks), "").replace(
            self.delimiter, ""
        )
        return [part for cell in cells for part in re.split(f"[{forms}]", cell)] if forms else cells

    def _mended(self, cells: list[str]) -> list[str]:
        if len(cells) < self.width:
            again = self.split_again(cells)
            return again if len(again) == self.width else cells
        start, end = cells[: self.width - 1], cells[self.width - 1 :]
        is_phrase = self.delimiter == " " and all(map(is_word, end)) and any(map(is_number, start))
        return [*start, " ".join(end)] if is_phrase else cells

    def _cells_of(self, line: str) -> list[str]:
        """The cells of one line by itself, where a quote that is left open is ordinary text."""
        try:
            reader = csv.reader(
                [line], delimiter=self.delimiter, quotechar=self.quote, skipinitialspace=True, strict=True
            )
            return next(reader)
        except csv.Error:
            return line.rstrip("\r\n").split(None if self.delimiter == " " else self.delimiter)

    def _prepared(self, lines: Iterable[str]) -> Iterable[str]:
        return map(self._single_spaced, lines) if self.delimiter == " " else lines

    def _single_spaced(self, line: str) -> str:
        cells = self._cut_at_column_ends(line)
        line = line.strip()
        if not line.isascii():
            line = line.replace("\N{IDEOGRAPHIC SPACE}", "\t")
            # Beside ordinary spaces, one that does not break may be setting off thousands.
            line = re.sub(rf"(?<!\d){_NBSP}|{_NBSP}(?!\d)" if re.search("[ \t]", line) else _NBSP, " ", line)
        # A comment mark stays with its first word, so that a header in a comment keeps its width.
        line = re.sub(r"^(#|%|//)\s+", rf"\1{_NBSP}", line)
        if not cells and len(aligned := WIDE_GAP.split(line)) == self.aligned_columns:
            cells = aligned
        if cells and self.quote not in line:
            return " ".join(f"{self.quote}{cell}{self.quote}" for cell in cells)
        return line.replace("\t", " ")

    def _cut_at_column_ends(self, line: str) -> list[str]:
        """The names in a header that pandas printed, which line up with their columns. Empty for others."""
        ends = self.column_ends
        if not ends or not line[: ends[0]].isspace() or len(line.rstrip()) != ends[-1]:
            return []
        if not {word.end() for word in re.finditer(r"\S+", line)}.issuperset(ends[1:]):
            return []
        return [line[start:end].strip() for start, end in pairwise((0, *ends))]


def _are_whole_rows(upper: Sequence[str], lower: Sequence[str], width: int) -> bool:
    """Whether two lines inside quotes are rows. Those of one real cell have no column of numbers."""
    is_wide = min(len(upper), len(lower)) >= width
    return is_wide and any(is_number(a) and is_number(b) for a, b in zip(upper, lower, strict=False))


def _past_the_end(following: Iterable[str], taken: list[str]) -> Iterator[str]:
    """The lines that an open quote runs on into. The csv module would not mind if it never closed."""
    for line in following:
        taken.append(line)
        yield line
    raise csv.Error
