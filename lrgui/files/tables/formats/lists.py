"""Rows in brackets, as typed in Python or printed by NumPy."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from lrgui.common import limits
from lrgui.files.tables.cells import is_number
from lrgui.files.tables.layout.layout import find_layout
from lrgui.files.tables.layout.rows import HEAD_ROWS, SAMPLE_ROWS, Row
from lrgui.files.tables.table import FileTable
from lrgui.files.tables.table_builder import build_table
from lrgui.files.tables.text.line_source import LineSource

_CODE = re.compile(r"^\s*\w+\s*=|\b(?:np\.)?array(?=\()|\b(?:dtype|shape)=.*|(?<=[\]),])\s+#.*")
_NUMPY_SCALAR = re.compile(r"\bnp\.\w+\(([^()\[]*)\)")
# Nothing but more of the list may follow, or (1,234.5) and the interval (20, 30] would start one.
_ROW = re.compile(r"[\[(][\[(\s]*+([^\])]*+)[\])]\s*(?:[,\])]|$)")
_BETWEEN_ROWS = re.compile(r"(?<=[\])])[,\s]*(?=[\[(])")
_BRACKETS = str.maketrans("[]()", "    ")
_QUOTED = r"""'([^']*)'|"([^"]*)"|"""


def is_list(statements: list[str]) -> bool:
    texts = [text for _, text in islice(_row_texts(enumerate(statements)), SAMPLE_ROWS) if _cells(text)]
    rows = [_cells(match[1]) for match in map(_ROW.match, texts) if match]
    return 2 * sum(len(cells) > 1 and any(map(is_number, cells)) for cells in rows) > len(texts)


def read_list(source: LineSource) -> FileTable:
    rows = (Row(line, cells) for line, text in _row_texts(source.lines()) if (cells := _cells(text)))
    head = list(islice(rows, HEAD_ROWS))
    # As between spaces, no cell is empty.
    return build_table(chain(head, rows), find_layout(head, " "), " ", as_written=source.as_written)


def _row_texts(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Each row's line and text. A line may hold many rows, and NumPy wraps a long one over several."""
    start, pending = 0, list[str]()
    for number, line in lines:
        start = start if pending else number
        pending.append(_CODE.sub("", _NUMPY_SCALAR.sub(r"\1", line)).strip())
        is_open = not re.search(r"[\])]", line) if len(pending) > 1 else _is_left_open(pending[0])
        if not is_open or len(pending) > limits.MAX_COLUMNS:
            yield from ((start, text) for text in _BETWEEN_ROWS.split(" ".join(pending)))
            pending = []
    if pending:
        yield start, " ".join(pending)


def _is_left_open(text: str) -> bool:
    _, bracket, rest = text.replace("(", "[").rpartition("[")
    return bool(bracket and rest) and not re.search(r"[\])]", rest)


def _cells(text: str) -> list[str]:
    bare = r"""([^,\s][^,]*)""" if "," in text else r"(\S+)"
    return ["".join(groups).strip() for groups in re.findall(_QUOTED + bare, text.translate(_BRACKETS))]
