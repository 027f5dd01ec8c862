"""The worksheet's tables: a line for each point, or a column for each weight."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.common.messages import Message
from lrgui.explain.worksheet.numbers import Numbers
from lrgui.model.data.class_words import class_word
from lrgui.model.loss.objective import Objective
from lrgui.model.solvers.notation import Cell, Line, Math, Value, Vectors, WorkTable, indexed

_ROUNDING = 1e-15  # what is left of terms that cancel, as a share of them; it is shown as 0


def class_names(numbers: Numbers) -> list[Value]:
    """The class's name for each row of weights."""
    layout = numbers.layout
    return [class_word(numbers.dataset, label) for label in layout.classes[-layout.row_count :]]


def weight_names(numbers: Numbers, letter: str = "w", intercept: str = "b") -> list[str]:
    return [*(indexed(letter, term) for term in numbers.terms), intercept]


def by_weight(numbers: Numbers, vectors: Vectors, names: Sequence[str] = ()) -> Iterator[WorkTable]:
    """A table for each row of weights."""
    layout, head = numbers.layout, list(map(Math, names or weight_names(numbers)))
    for row, corner in enumerate([""] if layout.is_binary else class_names(numbers)):
        places = row * layout.width + np.array([*numbers.terms, layout.width - 1])
        lines = [
            Line([Math(name) if isinstance(name, str) else name, *_shown(values, layout.size, places)])
            for name, values in vectors.lines
        ]
        lines[-1] = lines[-1]._replace(is_result=vectors.has_result)
        yield WorkTable([corner, *head], lines)


def _shown(values: Floats | float, size: int, places: Rows) -> Floats:
    """The last is the intercept's. Only it has no unit, so only there can rounding be told from a value."""
    shown: Floats = np.resize(values, size)[places]
    if abs(shown[-1]) < _ROUNDING * min(np.abs(values).max(), 1):
        shown[-1] = 0
    return shown


def by_point(
    rows: Rows, head: Iterable[Cell], columns: Iterable[Iterable[Cell]], labels: int = 1
) -> WorkTable:
    """Points are numbered from 1, as in the Points tab."""
    lines = [Line([row + 1, *cells], row) for row, *cells in zip(rows.tolist(), *columns, strict=True)]
    return WorkTable([Message("point"), *head], lines, labels)


def summed(
    numbers: Numbers,
    points: Objective,
    names: Sequence[str],
    columns: Floats,
    means: Floats,
    given: Mapping[str, Floats] = {},
) -> WorkTable:
    """From each listed point's share, times its count, to the mean over all of `points`.

    The columns `given` come first, and are not summed.
    """
    shares, gap = columns * numbers.counts, [""] * len(given)
    sums = means * points.n
    head = map(Math, [*given, *(counted(numbers) + name for name in names)])
    table = by_point(numbers.rows, head, [*given.values(), *shares])
    lines = list(table.lines)
    if len(numbers.rows) < points.rows:
        lines.append(Line([Message("others"), *gap, *(sums - shares.sum(axis=1))]))
    mean = Math("Σ / n" if points is numbers.objective else "Σ / m")
    lines += [Line([Math("Σ"), *gap, *sums]), Line([mean, *gap, *means], is_result=True)]
    return table._replace(lines=lines)


def counted(numbers: Numbers) -> str:
    """The factor that each point has in a sum."""
    return "" if numbers.dataset.counts is None else "n_i "


def whole(count: float) -> float:
    """As an int if it is one, to be written without decimals."""
    return int(count) if count == int(count) else count
