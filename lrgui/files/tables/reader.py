"""Opens a table of any format that lrgui reads. The format is known by content, not by extension."""

import io
from dataclasses import replace
from pathlib import Path

from lrgui.common import limits
from lrgui.common.cancellation import part_of_progress
from lrgui.common.messages import InputError
from lrgui.files.disk import checked_size, reading
from lrgui.files.tables.formats.arff import is_arff, read_arff
from lrgui.files.tables.formats.delimited import read_delimited
from lrgui.files.tables.formats.libsvm import is_libsvm, read_libsvm
from lrgui.files.tables.formats.lists import is_list, read_list
from lrgui.files.tables.formats.matlab import is_matlab, read_matlab
from lrgui.files.tables.formats.spss_stata import is_spss_or_stata, read_spss_or_stata
from lrgui.files.tables.formats.unsupported import refuse_other_format
from lrgui.files.tables.formats.workbook import is_workbook, read_workbook
from lrgui.files.tables.labels_file import with_labels
from lrgui.files.tables.layout.rows import COMMENT_MARKS, SAMPLE_ROWS
from lrgui.files.tables.table import EncodingError, FileTable
from lrgui.files.tables.text.line_source import LineSource

# Detection chooses among a few, as it misjudges short headers when given more.
_DETECTED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
ENCODINGS = (*_DETECTED, "big5", "cp932", "cp949", "cp1250", "cp1251", "mac-roman")
_DETECTION_BYTES = 200_000


def read_table(
    path: Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    labels: Path | None = None,
    as_written: bool = False,
) -> FileTable:
    """The table in a file.

    `labels` is a second file with one label for each row. `as_written` also keeps each cell's text for
    `FileTable.written_columns`, which is slower.
    """
    with part_of_progress(0, 0.8 if labels else 1):
        table = _read_file(path, sheet, encoding, as_written=as_written)
    if labels is None:
        return table
    with part_of_progress(0.8, 1):
        return with_labels(table, _read_file(labels, None, encoding), labels.name)


def read_pasted(text: str) -> FileTable:
    return _read_text(LineSource(io.StringIO(text, newline=""), len(text)))


def _read_file(path: Path, sheet: str | None, encoding: str | None, *, as_written: bool = False) -> FileTable:
    with reading(path):
        size = checked_size(path, limits.MAX_FILE_BYTES)
        with path.open("rb") as file:
            start = file.read(_DETECTION_BYTES)
        if is_workbook(start):
            return read_workbook(path, sheet, as_written=as_written)
        refuse_other_format(start, path.suffix)
        if sheet is not None:
            raise InputError("It is no workbook, so it has no sheet {sheet}.", sheet=sheet)
        if is_spss_or_stata(start):
            return read_spss_or_stata(path, start, encoding, as_written=as_written)
        if is_matlab(start):
            return read_matlab(path, start)
        is_guess = not encoding
        encoding = encoding or detect_encoding(start)
        try:
            with _open_text(path, encoding) as stream:
                table = _read_text(LineSource(stream, size, as_written=as_written))
            return replace(table, encoding=encoding, is_encoding_guessed=is_guess)
        except UnicodeError:
            raise EncodingError(
                "It is not {encoding} text. Choose its encoding, or save it as UTF-8.", encoding=encoding
            ) from None


def detect_encoding(start: bytes) -> str:
    import chardet

    encoding = chardet.detect(start, include_encodings=("ascii", *_DETECTED), compat_names=False)["encoding"]
    if encoding is None:
        raise InputError("It is a binary file, not a table. Save the data as CSV or xlsx.")
    return encoding.replace("ascii", "utf-8")  # its superset, since only the start was seen


def _open_text(path: Path, encoding: str) -> io.TextIOWrapper:
    try:
        return path.open(encoding=encoding, newline="")
    except LookupError:
        raise InputError(
            "There is no encoding {name}. Try one of: {names}.", name=encoding, names=", ".join(ENCODINGS)
        ) from None


def _read_text(source: LineSource) -> FileTable:
    stripped = (line.strip() for line in source.head)
    statements = [line for line in stripped if line and not line.startswith(COMMENT_MARKS)][:SAMPLE_ROWS]
    if not statements:
        raise InputError("There are no rows of data.")
    if is_arff(statements[0]):
        return read_arff(source)
    if is_list(statements):
        return read_list(source)
    if is_libsvm(statements):
        return read_libsvm(source)
    return read_delimited(source)
