"""The tables of This step as one table, to copy or export."""

from lrgui.app.frame import Frame
from lrgui.common.text_tables import Lines, Number
from lrgui.explain.equation import TEXT
from lrgui.explain.worksheet import worksheet
from lrgui.explain.worksheet.writing import Writer
from lrgui.model.solvers.notation import Cell, Heading, WorkTable
from lrgui.model.training.problem import Problem
from lrgui.ui.translation import words


def step_table(frame: Frame) -> Lines:
    """One under the other, with their headings."""
    run, write = frame.recording, Writer(TEXT, words).cell
    assert run is not None

    def text(cell: Cell) -> str:
        return Number.of(cell, write(cell)) if isinstance(cell, float) else write(cell)

    lines: list[list[str]] = []
    problem = Problem.shared(run.dataset, run.settings)
    for block in worksheet(problem, run, frame.iteration, frame.view.selection):
        if isinstance(block, Heading):
            lines.append([write(block.title)])
        elif isinstance(block, WorkTable):
            lines += [list(map(text, cells)) for cells in (block.head, *(line.cells for line in block.lines))]
            lines.append([])
    width = max(map(len, lines), default=1)
    return [line + [""] * (width - len(line)) for line in lines[:-1] or [[]]]
