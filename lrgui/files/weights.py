"""Reads the weights that a user's program printed or saved. It reads numbers, and never runs code."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lrgui.common.cancellation import check_cancelled
from lrgui.common.messages import InputError, Message
from lrgui.explain.check.printed import Printed, wrong_count
from lrgui.files.disk import checked_size, reading
from lrgui.files.tables.formats.matlab import is_matlab
from lrgui.files.tables.formats.workbook import is_workbook
from lrgui.files.tables.reader import detect_encoding, read_pasted, read_table
from lrgui.files.tables.table import Table

MAX_BYTES = 200_000_000

_NUMBER = r"(?<![a-z_\d.])[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan\b|inf\b)"
_NUMBERS = re.compile(_NUMBER)
_ITERATION = re.compile(
    r"(?:\b(?:iter[a-z]*|epochs?|steps?|round|it|[ikt])(?![a-z])|迭代|第)\D{0,3}?(?<![-.])(\d+)(?:\.0)?(?![\d.]\d)"
    r"(?:\s*/\s*\d+)?(?:(?<=\d)\](?=[\s,:]))?"
)
_OTHER_FIGURE = re.compile(
    r"(?:loss|cost|acc|error|likelihood|norm|rate|time|损失|代价|准确率|\b(?:j|n?ll|lr|alpha|eta)\b)"
    rf"[^\d\[,;]{{0,12}}?(?:{_NUMBER}|\[+\s*{_NUMBER}\s*\]+)"
)
_GRADIENT = re.compile(r"(?:\b(?:grad[a-z]*|d[wb]|g)|梯度)\W{0,3}(?:array\(|tensor\()?\[[^\]]*\]+")
_INDEX = re.compile(r"(?<=[a-zθβ])\[\d+\]")
_INNER_BREAK = re.compile(r"\]\)?\s*,?\s*(?:array\(|tensor\()?\[")
_PANDAS_HEADER = re.compile(r"\A,?0,1(?:,2(?:,\d+)*)?(?=\r?\n.)")
_LEADING_COUNT = re.compile(r"\s*(\d+)(?![\d.e])")


class _Line(NamedTuple):
    place: int  # from 1
    text: str


def read_weights(path: Path, names: tuple[str, ...]) -> Printed:
    """From text, a .npy file or any table. `names` are those of the weights that the model needs."""
    with reading(path):
        checked_size(path, MAX_BYTES)
        content = path.read_bytes()
        if content.startswith(np.lib.format.MAGIC_PREFIX):
            try:
                array = np.load(path, allow_pickle=False, mmap_mode="r")
            except (ValueError, EOFError):
                raise InputError("It is damaged, or holds Python objects. Save an array of floats.") from None
            return Printed.of(array, names)
        if not (is_workbook(content) or is_matlab(content)):
            return parse_weights(content.decode(detect_encoding(content), errors="replace"), names)
    table = read_table(path)
    with reading(path):
        return _from_lines(_lines_of(table), names)


def weights_of(given: Any, names: tuple[str, ...]) -> Printed:
    """From printed text, or from an array of any likely shape."""
    return parse_weights(given, names) if isinstance(given, str) else Printed.of(given, names)


def parse_weights(text: str, names: tuple[str, ...]) -> Printed:
    """From whatever a loop printed: other figures and remarks are passed over."""
    text = text.lower().replace("−", "-").replace("\ufeff", "")
    if re.search(r"[\d.\]],?\s+\.\.\.,?\s+[-\d\[]", text):
        raise InputError(
            "NumPy left some numbers out, at the “...”. Save them all with np.save or np.savetxt."
        )
    text = _PANDAS_HEADER.sub("", text)
    lines = [_Line(place, line) for place, line in enumerate(text.splitlines(), 1) if line.strip()]
    return _from_lines(
        _lines_of(read_pasted(text)) if _is_table(lines) else _printed_rows(lines, names), names
    )


def _is_table(lines: list[_Line]) -> bool:
    """Whether it has a header or a spreadsheet's semicolons, which the table reader knows about."""
    if len(lines) < 2 or any(re.search(r"[\[(]|[^\W\de]{4}", line.text) for line in lines[1:]):
        return False
    header = lines[0].text
    return ";" in header or not (_NUMBERS.search(header) or header.rstrip().endswith((":", "=")))


def _lines_of(table: Table) -> list[_Line]:
    """Each cell after its column's name, as a loop might have printed it."""
    names = [re.sub(r"\d", "", name.lower()) for name in table.written_header()]
    names = [name if name not in ("t", "i", "k") or not place else "" for place, name in enumerate(names)]
    rows = np.array([column.numbers for column in table.columns]).T.tolist()
    return [
        _Line(int(place), ", ".join(f"{name} = {value!r}" for name, value in zip(names, row, strict=True)))
        for place, row in zip(table.lines, rows, strict=True)
    ]


def _printed_rows(lines: list[_Line], names: tuple[str, ...]) -> list[_Line]:
    """Joins the lines of each array, and cuts a whole history into its rows."""
    joined: list[_Line] = []
    parts: list[_Line] = []
    depth = 0
    for line in lines:
        parts.append(line)
        depth = max(depth + line.text.count("[") - line.text.count("]"), 0)
        if not depth or line is lines[-1]:
            joined.append(_Line(parts[0].place, " ".join(part.text for part in parts)))
            parts = []
    return [row for line in joined for row in _cut(line, len(names))]


def _cut(line: _Line, size: int) -> Iterator[_Line]:
    pieces = _INNER_BREAK.split(line.text)
    numbers = _NUMBERS.findall(line.text[line.text.find("[") :]) if len(pieces) > 1 else []
    if len(numbers) >= 2 * size and len(numbers) % size == 0:
        yield from (
            _Line(line.place, " ".join(numbers[at : at + size])) for at in range(0, len(numbers), size)
        )
    else:
        yield line


def _from_lines(lines: list[_Line], names: tuple[str, ...]) -> Printed:
    size, number = len(names), np.nan
    rows: list[list[float]] = []
    iterations: list[float] = []
    misfits: list[tuple[_Line, int]] = []
    begun: list[float] = []  # of a row that is printed over several lines
    for line in lines:
        check_cancelled()
        found, values = _numbers_in(line.text, size)
        if found is not None:
            number, begun = found, []
        is_continued = len(values) == 1 or len(values) != len(begun)
        row = begun + values if len(values) < size and is_continued else values
        begun = row if len(row) < size else []
        if len(row) == size:
            rows.append(row)
            iterations.append(number)
            number = np.nan
            misfits = [each for each in misfits if len(values) == size or each[1] >= size]
        elif values:
            misfits.append((line, len(values)))
    # A remark may hold any numbers, but a line of numbers alone must be a row.
    faults = [each for each in misfits if not (rows and re.search(r"[^\W\de]", each[0].text))]
    if faults:
        raise wrong_count(Message("Line {line:,}", line=faults[0][0].place), faults[0][1], names)
    if not rows:
        raise InputError("There are no weights to check.")
    if len(rows) > 1 and np.nanmax([0, *np.diff(iterations)]) == 0 and not np.isnan(iterations).any():
        raise wrong_count(Message("Each row"), size + 1, names)  # what looked like a number never counts up
    return Printed.of(Printed(np.array(rows), np.array(iterations)), names)


def _numbers_in(text: str, size: int) -> tuple[float | None, list[float]]:
    """The iteration, if the line has one, and the numbers that may be weights."""
    text = _INDEX.sub(" ", _OTHER_FIGURE.sub(" ", _GRADIENT.sub(" ", text)))
    iteration = None
    if match := _ITERATION.search(text):
        iteration, text = float(match[1]), f"{text[: match.start()]} {text[match.end() :]}"
    values = list(map(float, _NUMBERS.findall(text)))
    in_brackets = list(map(float, _NUMBERS.findall(text[text.find("[") : text.rfind("]")]))) * ("[" in text)
    is_bracketed = (
        bool(in_brackets) and values[: len(in_brackets)] == in_brackets and not _LEADING_COUNT.match(text)
    )
    if iteration is None and len(values) > size and values[0].is_integer() and not is_bracketed:
        iteration = values.pop(0)
    return iteration, in_brackets if len(in_brackets) == size else values
