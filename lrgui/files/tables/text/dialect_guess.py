"""Which dialect a text table is written in."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from statistics import mode
from typing import NamedTuple

from lrgui.common.messages import InputError
from lrgui.files.tables.cells import is_number, number_with
from lrgui.files.tables.layout.exported import exported_layout
from lrgui.files.tables.layout.rows import COMMENT_MARKS, SAMPLE_ROWS, Row, filled_length
from lrgui.files.tables.number_style import shared_unit
from lrgui.files.tables.text.dialect import WIDE_GAP, Dialect
from lrgui.model.data.labels import is_yes_or_no

_DELIMITERS = "\t;；|,，、"  # a tie goes to the earlier, as commas also stand inside numbers
_SAMPLE_CHARACTERS = 30_000
_IN_SINGLE_QUOTES = re.compile(r"'[^']*'[\s,;|]+'[^']*'")  # the first two names of a header


class _Fit(NamedTuple):
    dialect: Dialect
    width: int  # the usual number of cells in a row
    digits: int = 0  # characters that end up in numbers, in rows of that width
    words: int = 0  # cells that are no numbers, in such a row
    odd_rows: int = 0  # rows of another width
    last_words: frozenset[str] = frozenset()  # the distinct cells without digits that end rows of numbers


def guess_dialect(lines: Sequence[str]) -> Dialect:
    """The dialect that makes the most numbers of the first lines, in rows of one width."""
    exact = Dialect(",", skips_spaces=False)
    if exported_layout(_leading_rows(exact, lines[:SAMPLE_ROWS])):
        return exact
    sample = [line for line in lines if line.strip() and not line.startswith(COMMENT_MARKS)] or lines
    sample = sample[: min(SAMPLE_ROWS, max(5, _SAMPLE_CHARACTERS // len(sample[-1])))]
    text = "".join(sample)
    quote = "'" if _IN_SINGLE_QUOTES.match(sample[0]) else '"'
    fits = [_marked_fit(Dialect(mark, quote), sample) for mark in _DELIMITERS if mark in text]
    best = max(fits, key=lambda fit: (fit.digits, fit.width > 1), default=_Fit(Dialect("\t"), 1))
    for dialect in () if best.width < 2 and _are_amounts(sample) else _spaced_dialects(sample, quote):
        fit = _fit(dialect, sample)
        if _spaces_fit_better(fit, best, len(sample)):
            best = fit
    return replace(best.dialect, width=best.width) if best.width > 1 else Dialect("\t")


def _are_amounts(lines: Sequence[str]) -> bool:
    """True for one column such as 60 kg, 70 kg. Below a header of two names, that word would be a class."""
    has_header = not any(map(str.isdigit, lines[0]))
    rows = lines[has_header:]
    units = {line.split()[-1] for line in rows if len(line.split()) == 2}
    is_one_name = not has_header or len(lines[0].split()) != 2
    return is_one_name and len(units) == 1 and not is_yes_or_no(*units) and bool(shared_unit([*rows, *rows]))


def _spaces_fit_better(spaced: _Fit, best: _Fit, lines: int) -> bool:
    """Whether spaces separate the cells. More numbers are no proof: dates and names hold spaces too."""
    if best.width < 2:
        is_table_of_words = spaced.width > 2 and lines > 2 and not spaced.odd_rows
        return spaced.digits > 0 or is_table_of_words
    if not best.digits:
        return spaced.digits > 0 and spaced.odd_rows <= best.odd_rows
    ours, theirs = ((fit.words, fit.odd_rows) for fit in (spaced, best))
    # "1,5 no" is a number and a class, while "1,5 mg" and "3,Room 12" are two cells.
    ends_in_class = len(spaced.last_words) > 1
    return spaced.digits > best.digits and (ours < theirs or (ours == theirs and ends_in_class))


def _marked_fit(dialect: Dialect, lines: Sequence[str]) -> _Fit:
    """How well a delimiter fits. Its cells are split again if that brings out more numbers."""
    fit = _fit(dialect, lines)
    widths = [len(dialect.split_again(row.cells)) for row in _leading_rows(dialect, lines)]
    if not widths or mode(reversed(widths)) == fit.width:
        return fit
    return max(fit, _fit(replace(dialect, width=mode(reversed(widths))), lines), key=lambda each: each.digits)


def _spaced_dialects(lines: Sequence[str], quote: str) -> Iterator[Dialect]:
    ends = mode(tuple(word.end() for word in re.finditer(r"\S+", line)) for line in reversed(lines))
    plain = Dialect(" ", quote, column_ends=ends)
    [(aligned, aligned_rows)] = Counter(len(WIDE_GAP.split(line.strip())) for line in lines).most_common(1)
    [(_, plain_rows)] = Counter(len(line.split()) for line in lines).most_common(1)
    if aligned > 1 and aligned_rows >= plain_rows:  # or else the wide gaps are only uneven padding
        yield replace(plain, aligned_columns=aligned)
    yield plain
    # Where one class is named in two words, the rows of the other show the width.
    widths = Counter(len(row.cells) for row in _leading_rows(plain, lines) if any(map(is_number, row.cells)))
    common = [width for width, count in widths.items() if 10 * count >= widths.total()]
    if len(common) > 1:
        yield replace(plain, width=min(common))


def _fit(dialect: Dialect, lines: Sequence[str]) -> _Fit:
    rows = [row.cells for row in _leading_rows(dialect, lines)]
    width = mode(map(len, reversed(rows))) if rows else 0
    usual = [cells for cells in rows if len(cells) == width]
    if width < 2:
        return _Fit(dialect, width)
    # Those who type Chinese commas write decimal points, so there 16,1 is two cells.
    counts = _is_number_with_point if dialect.delimiter in "，、" else is_number
    numbers = [[cell.strip() for cell in cells if counts(cell)] for cells in usual]
    words = width - mode(map(len, reversed(numbers)))
    if dialect.delimiter == " ":  # cut at its space, "70 kg,a,1" would end in one cell that is really three
        words += mode(sum(map(_marks_among_words, cells)) for cells in usual)
    ends = (cells[filled_length(cells) - 1] for cells, found in zip(usual, numbers, strict=True) if found)
    last_words = frozenset(end for end in ends if not any(map(str.isdigit, end)))
    return _Fit(dialect, width, sum(map(len, chain(*numbers))), words, len(rows) - len(usual), last_words)


def _marks_among_words(cell: str) -> int:
    return 0 if is_number(cell) else len(re.findall(rf"(?<=[^\W\d])[{_DELIMITERS}]", cell))


def _is_number_with_point(cell: str) -> bool:
    return not math.isnan(number_with(".", cell))


def _leading_rows(dialect: Dialect, lines: Sequence[str]) -> list[Row]:
    rows: list[Row] = []
    with suppress(InputError):  # a sample can end inside a quoted cell
        rows.extend(dialect.split(lines, 1))
    return rows
