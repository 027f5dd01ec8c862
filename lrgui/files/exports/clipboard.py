"""Tables as text for a spreadsheet, for Markdown or for LaTeX. Users' text stays text in each."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from lrgui.common.messages import InputError
from lrgui.common.text_tables import Number
from lrgui.explain.equation import LATEX
from lrgui.files.atomic import replacing
from lrgui.files.exports.tables import BYTE_ORDER_MARK
from lrgui.files.tables.spreadsheet_text import escape

Texts = Sequence[Sequence[str]]  # the headings first

_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|&$~^]")


def tab_separated(rows: Iterable[Iterable[str]], delimiter: str = "\t") -> str:
    """Each cell stays one cell on its own row, and none becomes a formula. Numbers keep their digits."""

    def cell(text: str) -> str:
        if isinstance(text, Number) and math.isfinite(text.value):
            return f"{text.value:.15g}"
        return escape(_one_line(text))

    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(map(cell, row) for row in rows)
    return text.getvalue().removesuffix("\n")


def markdown(rows: Texts) -> str:
    lines = [[_MARKDOWN_MARKS.sub(r"\\\g<0>", _one_line(cell)) for cell in row] for row in rows]
    lines.insert(1, ["--:" if is_numeric else ":--" for is_numeric in _numeric_columns(rows)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def latex(rows: Texts) -> str:
    """A tabular that needs no package."""
    heads, *lines = (" & ".join(map(_latex_cell, row)) + r" \\" for row in rows)
    columns = "".join("r" if is_numeric else "l" for is_numeric in _numeric_columns(rows))
    rule = r"\hline"
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", rule, heads, rule, *lines, rule, r"\end{tabular}"])


# By the suffix of a file that holds it.
FILE_FORMATS: dict[str, Callable[[Texts], str]] = {
    ".csv": lambda rows: BYTE_ORDER_MARK + tab_separated(rows, ","),
    ".md": markdown,
    ".tex": latex,
}


def write_table(path: Path, rows: Texts) -> None:
    if path.suffix.lower() not in FILE_FORMATS:
        raise InputError("A table's name must end in {suffixes}.", suffixes=", ".join(FILE_FORMATS))
    with replacing(path) as file:
        file.write(f"{FILE_FORMATS[path.suffix.lower()](rows)}\n".encode(errors="replace"))


def _latex_cell(cell: str) -> str:
    if isinstance(cell, Number):
        number = re.sub(r"e\+?(-?\d+)", r"\\times 10^{\1}", cell).replace(",", "{,}")
        return f"${number}$"
    # The equation's \text{...} needs a package. Its braces alone keep a [ from the line break before it.
    text = LATEX.text(_one_line(cell)).removeprefix(r"\text").replace("|", r"\textbar{}").replace("–", "--")
    return text if cell.lstrip().startswith(("[", "*")) else text[1:-1]


def _numeric_columns(rows: Texts) -> list[bool]:
    return [any(isinstance(cell, Number) for cell in column) for column in zip(*rows, strict=True)]


def _one_line(text: str) -> str:
    return " ".join(text.split())
