"""A worksheet's formulas in any notation, and the whole of it as plain text or LaTeX."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from lrgui.common.messages import Message
from lrgui.explain.equation import LATEX, LATEX_SIGNS, RICH, TEXT, Notation
from lrgui.model.data.class_words import ColorWord
from lrgui.model.solvers.notation import Cell, Element, Heading, Math, Rule, WorkTable

FRACTION = re.compile(r"\[(.*?);(.*?)\]")
_SCRIPT = re.compile(r"([_^])(?:\{(.*?)\}|(<i>.</i>|.))")
_LETTERS = re.compile(r"[A-Za-z]{2,}|[A-Za-zα-ω]\u0302?")
_LATEX_MATHS = str.maketrans(LATEX_SIGNS | {"Σ": r"\sum ", "Π": r"\prod "})
_PLAIN = str.maketrans({"−": "-", "′": "'", "·": "*"})
_PAGE_COLUMNS = 4

Words = Callable[[Message | ColorWord], str]  # translates


@dataclass(frozen=True)
class Writer:
    notation: Notation
    words: Words = str
    digits: int = 6

    def cell(self, cell: Cell) -> str:
        if isinstance(cell, Math):
            return self._formula(cell)
        if isinstance(cell, Message | ColorWord | str):
            return self.notation.text(" ".join((cell if isinstance(cell, str) else self.words(cell)).split()))
        if isinstance(cell, int):
            return str(cell)
        if not math.isfinite(cell):
            return self.cell(Message("overflow"))
        return self.notation.number(float(cell), self.digits)

    def _formula(self, formula: Math) -> str:
        written, *rest = _typeset(formula.markup, self.notation).split("#")
        for value, before, after in zip(formula.values, formula.markup.split("#"), rest, strict=False):
            needs_brackets = isinstance(value, float | int) and value < 0 and not before.endswith("= ")
            written += (f"({self.cell(value)})" if needs_brackets else self.cell(value)) + after
        return written


def as_text(blocks: Sequence[Element], words: Words = str, digits: int = 6) -> str:
    cell = Writer(TEXT, words, digits).cell

    def write(block: Element) -> str:
        if isinstance(block, WorkTable):
            rows = [list(map(cell, cells)) for cells in (block.head, *(line.cells for line in block.lines))]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            return "\n" + "".join("   ".join(map(str.rjust, row, widths)) + "\n" for row in rows)
        if isinstance(block, Heading):
            return f"\n{cell(block.title)}\n{'-' * len(cell(block.title))}"
        return cell(Math(block.markup) if isinstance(block, Rule) else block)

    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(write, blocks))).strip("\n") + "\n"


def as_latex(blocks: Sequence[Element], words: Words = str, digits: int = 6) -> str:
    """For the body of a document that uses amsmath."""
    cell = Writer(LATEX, words, digits).cell

    def paragraph(message: Message) -> str:
        return cell(message).removeprefix(r"\text{").removesuffix("}")

    def array(table: WorkTable) -> str:
        head, *rows = (
            " & ".join(map(cell, cells)) + r" \\"
            for cells in (table.head, *(line.cells for line in table.lines))
        )
        begin = rf"\[\begin{{array}}{{{'r' * len(table.head)}}}"
        return "\n".join([begin, head + r" \hline", *rows, r"\end{array}\]"])

    def write(block: Element) -> str:
        match block:
            case WorkTable():
                return "\n".join(map(array, block.split(_PAGE_COLUMNS)))
            case Heading():
                return rf"\subsection*{{{paragraph(block.title)}}}"
            case Rule():
                return rf"\[{cell(Math(block.markup))}\]"
            case Math():  # inline, so that a long one can break
                return f"${cell(block)}$"
        return paragraph(block)

    return "% Needs \\usepackage{amsmath}\n" + "\n\n".join(map(write, blocks)) + "\n"


@lru_cache(maxsize=1000)
def _typeset(markup: str, notation: Notation) -> str:
    if notation is LATEX:
        markup = re.sub(r"[A-Za-z]{2,}", r"\\operatorname{\g<0>}", markup)
        markup = re.sub(r"√(.[\u0302′]?)", r"\\sqrt{\1}", FRACTION.sub(r"\\frac{\1}{\2}", markup))
        return re.sub(r"(.)\u0302", r"\\hat{\1}", markup).replace("   ", r"\quad ").translate(_LATEX_MATHS)
    markup = FRACTION.sub(lambda match: f"({' / '.join(map(_grouped, match.groups()))})", markup)
    if notation is RICH:
        markup = _LETTERS.sub(lambda word: word[0] if word[0][1:].isalpha() else f"<i>{word[0]}</i>", markup)
        return _SCRIPT.sub(_rich_script, markup).replace("   ", " \u2003")
    markup = _SCRIPT.sub(lambda match: match[1].strip("_") + (match[2] or match[3]).replace(" ", ""), markup)
    return markup.translate(_PLAIN)


def _grouped(markup: str) -> str:
    return f"({markup})" if " " in markup else markup


def _rich_script(match: re.Match[str]) -> str:
    tag = "sub" if match[1] == "_" else "sup"
    return f"<{tag}>{match[2] or match[3]}</{tag}>"
