"""Tables as text for a spreadsheet, for Markdown or for LaTeX. Users' text stays text in each."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from lrgui.common.messages import InputError
from lrgui.common.text_tables import Number, as_html
from lrgui.explain.equation import LATEX
from lrgui.files.atomic import replacing
from lrgui.files.exports.tables import BYTE_ORDER_MARK
from lrgui.files.tables.spreadsheet_text import escape

Texts = Sequence[Sequence[str]]  # the headings first

_LINE_POINTS = 330  # the line of an A4 article, less a paragraph's indent
_WIDEST_EMS = 14  # a longer text wraps
_NUMBER_EMS = {".": 0.28, ",": 0.28, "-": 0.78, "<": 1.1, ">": 1.1, "e": 2.1}  # e is set as a power of ten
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


def pasteable_html(rows: Texts) -> str:
    """A word processor pastes it as a table of the rounded numbers. A spreadsheet may take it too."""
    return as_html(
        [[cell if isinstance(cell, Number) else escape(_one_line(cell)) for cell in row] for row in rows]
    )


def latex(rows: Texts) -> str:
    """A tabular that needs no package and fits an A4 page: in smaller type, or else in several pieces."""
    widths = [min(max(map(_ems, column)), _WIDEST_EMS) for column in zip(*rows, strict=True)]
    if len(widths) <= 2 or _fits(widths, 10, 6):
        return _tabular(rows)
    names = [0] if any(_numeric_columns(rows)[:2]) else [0, 1]  # the columns that begin each piece
    others = range(len(names), len(widths))
    for count in range(1, len(others) + 1):
        size = math.ceil(len(others) / count)
        pieces = [[*names, *others[start : start + size]] for start in range(0, len(others), size)]
        if all(_fits([widths[column] for column in piece], 8, 3) for piece in pieces):
            break
    tabulars = (_tabular([[row[column] for column in piece] for row in rows]) for piece in pieces)
    return "{\\footnotesize\\setlength{\\tabcolsep}{3pt}\n" + "\n\\par\\medskip\n".join(tabulars) + "\\par}"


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


def _tabular(rows: Texts) -> str:
    heads, *lines = (" & ".join(map(_latex_cell, row)) + r" \\" for row in rows)
    columns = "".join(
        f"p{{{_WIDEST_EMS}em}}" if max(map(_ems, cells)) > _WIDEST_EMS else "r" if is_numeric else "l"
        for cells, is_numeric in zip(zip(*rows, strict=True), _numeric_columns(rows), strict=True)
    )
    rule = r"\hline"
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", rule, heads, rule, *lines, rule, r"\end{tabular}"])


def _fits(widths: list[float], font_points: float, gap_points: float) -> bool:
    """Below 10 points, LaTeX's letters are about 6% wider for their size."""
    em = font_points * (1 if font_points == 10 else 1.065)
    return sum(em * width + 2 * gap_points for width in widths) <= _LINE_POINTS


def _ems(cell: str) -> float:
    """About how wide LaTeX sets it, and seldom less."""
    if isinstance(cell, Number):
        return sum(_NUMBER_EMS.get(letter, 0.5) for letter in cell)
    return sum(map(_letter_ems, _one_line(cell)))


def _letter_ems(letter: str) -> float:
    if letter in " .,:;[]()fijlrt":
        return 0.36
    if letter.isupper() or letter in "mw%&=+<>":
        return 0.85
    return 0.55 if letter.isascii() else 1


def _latex_cell(cell: str) -> str:
    if isinstance(cell, Number):
        number = re.sub(r"e\+?(-?\d+)", r"\\times 10^{\1}", cell).replace(",", "{,}")
        return f"${number}$"
    # The equation's \text{...} needs a package. Its braces alone keep a [ from the line break before it.
    text = LATEX.text(_one_line(cell)).removeprefix(r"\text").replace("|", r"\textbar{}").replace("–", "--")
    if _ems(cell) > _WIDEST_EMS:  # a term's name has no space to wrap at
        text = re.sub(r"(:|\\_)", r"\1\\allowbreak{}", text)
    return text if cell.lstrip().startswith(("[", "*")) else text[1:-1]


def _numeric_columns(rows: Texts) -> list[bool]:
    return [any(isinstance(cell, Number) for cell in column) for column in zip(*rows, strict=True)]


def _one_line(text: str) -> str:
    return " ".join(text.split())
