"""Reads the weights and costs that a user's program printed or saved. It never runs code."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.common.cancellation import check_cancelled
from lrgui.common.messages import InputError, Message
from lrgui.explain.check.printed import Names, Printed, Series
from lrgui.files.disk import checked_size, reading
from lrgui.files.tables.formats.matlab import is_matlab
from lrgui.files.tables.formats.workbook import is_workbook
from lrgui.files.tables.reader import detect_encoding, read_pasted, read_table
from lrgui.files.tables.table import FileTable

MAX_BYTES = 200_000_000

_NUMBER = r"(?<![a-z_\d.])[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan\b|inf\b)"
_NUMBERS = re.compile(_NUMBER)
_LETTER = re.compile(r"[^\W\d_e]|e(?![-+]?\d)")
_LEADING_COUNT = re.compile(r"\s*\d+(?![\d.e])[\s,:;]")

_LANGUAGES = {
    "pytorch": re.compile(r"tensor\(|parameter containing|epoch \[\d"),
    "r": re.compile(r"(?m)^ *\[\d+,?\] +[-\d\"]|\[,1\]|\(intercept\)"),
    "octave": re.compile(r"(?m)^\w+ = *\n *\n|columns? \d+ (?:through|and)"),
}
_DECORATION = re.compile(  # what R, Octave, NumPy, PyTorch, loggers and progress bars put around numbers
    r"(?m)^ *\[\d+,\]|\[,\d+\]|^ *columns? \d+.*|\b(?:dtype|device|grad_fn|requires_grad)[=:][^,)\n]*"
    r"|\b(?:np\.float\d+|array|tensor|matrix)\(|\d+:\d\d:[\d.,]+|\d{4}-\d\d-\d\d|\[[=>.#]{3,}\]"
    r"|^.*\d%\|.*\| *\d+/\d+ \[[^\]\n,]*(?:,[^\]\n,]*)?\]?"
)
_R_INDEX = re.compile(r"\n *\[(\d+)\] ")
_COMMON_FACTOR = re.compile(r"(?m)^ *1(?:\.0*)?(e[-+]\d+) \*\s*\n((?:[-\d. ]+(?:\n|\Z))+)")
_PANDAS_HEADER = re.compile(r"\A,?0,1(?:,2(?:,\d+)*)?(?=\n.)")
_INDEX = re.compile(r"(?<=[a-zθβ])(?:\[\d+\]|\(\d+\))")

_ITERATION = re.compile(
    r"(?:\b(?:iter[a-z]*|epochs?|steps?|round|it|[ikt])(?![a-z])|迭代|第|^(?= *\[ *\d+/\d+\]))"
    r"\D{0,3}? *(?<![-.])(\d+)(?:\.0)?"
    r"(?!\.?\d|e[-+])(?:\s*(?:/|of)\s*\d+)?(?:(?<=\d)\](?=[\s,:]))?"
    r"|(?<![\d.])(\d+) ?(?:iterations?|epochs?|steps)\b"
)
_FINAL = re.compile(r"final|最终")
_WEIGHTS = re.compile(
    r"\b(?:[wbθβx]_?\d*|const)\b|theta|beta|weight|bias|coef|intercept|param|slope|权重|参数|偏置|系数"
)
_COST = re.compile(
    r"loss|cost|likelihood|log-?lik|objective|function value|entropy|损失|代价|似然|\b(?:j|n?ll|fun|e_?in)\b"
    r"|\$(?:value|minimum)"  # R's optim and nlm
)
_OTHER_FIGURE = re.compile(
    r"\b(?:test|val[a-z]*|dev|expected)[ _](?:loss|cost)|(?:change|diff[a-z]*|delta)(?: in \w+)?"
    r"|acc|error|norm|rate|time|elapsed|准确率|\b(?:lr|alpha|eta|lambda|tol[a-z]*)\b"
    r"|\$(?:convergence|code|iterations|evaluations)"
)
_OTHER_VECTOR = re.compile(
    r"\b(?:grad(?:ients?|s)?(?! ?[da]e?scent)|d[wb]|dtheta|g|jac|hess\w*|pred\w*|prob\w*|expected)\b"
    r"|梯度(?![下上])"
)
_FIGURE = re.compile(
    rf"(?:({_OTHER_FIGURE.pattern})|{_COST.pattern})[^\d\[,;]{{0,36}}?(?:({_NUMBER})|\[+\s*({_NUMBER})\s*\]+)"
)
_VECTOR = re.compile(
    rf"(?:{_OTHER_VECTOR.pattern})(?:[a-z ()]{{0,25}}\W{{0,3}}\[[^\]]*\]+|\W{{0,3}}?{_NUMBER})"
)


class _Line(NamedTuple):
    place: int  # from 1
    text: str


class _Found(NamedTuple):
    """The numbers of one line that may be weights, or one cost."""

    place: int
    iteration: float
    values: list[float]
    is_remark: bool = False  # it has words, and none that names weights
    is_named: bool = False  # as weights, in it or in its heading
    is_counted: bool = False  # it begins with a whole number, which may be the iteration

    def uncounted(self) -> "_Found":
        if not self.is_counted:
            return self
        return self._replace(iteration=self.values[0], values=self.values[1:], is_counted=False)

    def cut(self, width: int) -> list["_Found"]:
        if len(self.values) == width:
            return [self]
        return [
            self._replace(values=self.values[at : at + width]) for at in range(0, len(self.values), width)
        ]


def read_weights(path: Path, names: Names) -> Printed:
    """From text, a .npy file or any table."""
    with reading(path):
        checked_size(path, MAX_BYTES)
        content = path.read_bytes()
        if content.startswith(np.lib.format.MAGIC_PREFIX):
            try:
                array = np.load(path, allow_pickle=False, mmap_mode="r")
            except (ValueError, EOFError):
                raise InputError("It is damaged, or holds Python objects. Save an array of floats.") from None
            return weights_of(array, names)
        if not (is_workbook(content) or is_matlab(content)):
            return parse_weights(content.decode(detect_encoding(content), errors="replace"), names)
    table = read_table(path)
    with reading(path):
        return _from_lines(_lines_of(table), names)


def parse_weights(text: str, names: Names) -> Printed:
    """From whatever a loop printed: other figures and remarks are passed over."""
    text = text.lower().replace("−", "-").replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    if re.search(r"[\d.\]],?\s+\.\.\.,?\s+[-\d\[]", text):
        raise InputError(
            "NumPy left some numbers out, at the “...”. Save them all with np.save or np.savetxt."
        )
    language = next((name for name, sign in _LANGUAGES.items() if sign.search(text[:50_000])), "python")
    if language == "r":  # a long vector goes on after [8] or so
        text = _R_INDEX.sub(lambda index: "\n" if index[1] == "1" else " ", "\n" + text).removeprefix("\n")
    text = _COMMON_FACTOR.sub(_multiplied_out, _DECORATION.sub(" ", _PANDAS_HEADER.sub("", text)))
    lines = [_Line(place, line) for place, line in enumerate(text.split("\n"), 1) if line.strip()]
    lines = _lines_of(read_pasted(text)) if language != "r" and _is_table(lines) else list(_joined(lines))
    return _from_lines(lines, names)._replace(language=language)


def _multiplied_out(match: re.Match[str]) -> str:
    """MATLAB prints a common power of ten above the numbers."""
    return "\n\n" + _NUMBERS.sub(lambda number: number[0] + match[1], match[2])


def _is_table(lines: list[_Line]) -> bool:
    """Whether it has a header or a spreadsheet's semicolons, which the table reader knows about."""
    if len(lines) < 2 or any(re.search(r"[\[(]|[^\W\de]{4}", line.text) for line in lines[1:]):
        return False
    header, cells = lines[0].text, len(_NUMBERS.findall(lines[1].text))
    is_alike = cells > 1 and cells in (len(header.split()), len(re.split(r"[,\t]", header)))
    return ";" in header or (
        is_alike and not (_NUMBERS.search(header) or header.rstrip().endswith((":", "=", ".")))
    )


def _lines_of(table: FileTable) -> list[_Line]:
    """Each cell after its column's name, as a loop might have printed it."""
    names = [re.sub(r"\d", "", name.lower()) for name in table.written_header()]
    names = [name if name not in ("t", "i", "k") or not place else "" for place, name in enumerate(names)]
    rows = np.array([column.numbers for column in table.columns]).T.tolist()
    return [
        _Line(int(place), ", ".join(f"{name} = {value!r}" for name, value in zip(names, row, strict=True)))
        for place, row in zip(table.lines, rows, strict=True)
    ]


def _joined(lines: list[_Line]) -> Iterator[_Line]:
    """Joins the lines of each array."""
    parts, depth = [], 0
    for line in lines:
        parts.append(line)
        depth = max(depth + line.text.count("[") - line.text.count("]"), 0)
        if not depth or line is lines[-1]:
            yield line if len(parts) == 1 else _Line(parts[0].place, " ".join(part.text for part in parts))
            parts = []


def _from_lines(lines: list[_Line], names: Names) -> Printed:
    found, costs = _sorted_out(lines, names)
    (size, shorter), counted = names.widths, [each for each in found if each.is_counted]
    has_fractions = any(value % 1 for each in counted for value in each.values)
    if (
        has_fractions
        and len(counted) >= len(found) - size
        and _counts_up(np.array([each.values[0] for each in counted]))
    ):
        found = [each.uncounted() for each in found]
    unnamed = [
        each
        for each in found
        if not (each.is_named or each.is_remark or len(each.values) in (size, max(shorter, 2)))
    ]
    if not costs and _are_costs(unnamed, names):
        costs = [cost for each in unnamed for cost in each.cut(1)]
        places = {each.place for each in unnamed}
        found = [each for each in found if each.place not in places]
    rows, fault = _rows(found, size)
    bare = [each for each in found if not each.is_remark]
    if (
        (fault or not rows)
        and shorter > 1
        and all(len(each.values) not in (size, 2 * shorter) for each in bare)
    ):
        short_rows, short_fault = _rows(bare, shorter)
        rows, fault = (rows, fault) if short_fault else (short_rows, None)
    if fault:
        raise _wrong_count(names, Message("Line {line:,}", line=fault.place), len(fault.values))
    if rows and len(costs) > 1 and len({each.values[0] for each in costs}) == 1:
        costs = []  # a figure that never changes is no record of the run
    tables = ([[each.iteration, *each.values] for each in part] or np.empty((0, 2)) for part in (rows, costs))
    return _checked(*map(np.array, tables))


def _sorted_out(lines: list[_Line], names: Names) -> tuple[list[_Found], list[_Found]]:
    """The lines that may hold weights, and the costs. A line of words alone heads the numbers below it."""
    found, costs, iteration, heading, size = [], [], np.nan, "", names.widths[0]
    terms = {name.lower() for name in names.weights}
    for place, text in lines:
        check_cancelled()
        figures = []
        has_words = bool(_LETTER.search(text))
        if (has_words or "/" in text) and (match := _ITERATION.search(text)):
            iteration, text = float(match[1] or match[2]), f"{text[: match.start()]} {text[match.end() :]}"
        if has_words:
            iteration = np.nan if _FINAL.search(text) else iteration
            heading, figures = text, _FIGURE.findall(text)
            text = _INDEX.sub(" ", _FIGURE.sub(" ", _VECTOR.sub(" ", text)))
        numbers, words = _NUMBERS.findall(text), text if has_words else heading
        is_named = bool(words) and bool(_WEIGHTS.search(words) or terms.intersection(words.split()[:1]))
        is_remark, is_counted = has_words and not is_named, bool(_LEADING_COUNT.match(text))
        line = _Found(place, iteration, list(map(float, numbers)), is_remark, is_named, is_counted)
        if is_counted and (len(numbers) > size or (figures and len(numbers) < size)):
            iteration = (line := line.uncounted()).iteration
        costs += [line._replace(values=[float(each[1] or each[2])]) for each in figures if not each[0]][:1]
        if (
            len(in_brackets := _NUMBERS.findall(text[text.find("[") : text.rfind("]")] * ("[" in text)))
            == size
        ):
            line = line._replace(values=list(map(float, in_brackets)))
        if not line.values or (is_remark and all(map(str.isdigit, numbers))):  # such as "80 of 100 done"
            pass
        elif words and _COST.search(words) and not is_named and len(line.values) not in names.widths:
            costs += line.cut(1)
        elif has_words or not (
            words and (_OTHER_VECTOR.search(words) or (not is_named and _OTHER_FIGURE.search(words)))
        ):
            found.append(line)
        heading = "" if has_words and (numbers or figures) else heading
    return found, costs


def _are_costs(lines: list[_Found], names: Names) -> bool:
    """Numbers in one list, or one to a line. Weights would be more alike a row apart than side by side."""
    values = np.array([value for line in lines for value in line.values])
    if (
        len(values) < (5 if len(lines) == 1 else 2)
        or 1 < len(lines) < len(values)
        or (values > 0).any() == (values < 0).any()
    ):
        return False
    if len(lines) > 1 and lines[1].iteration > lines[0].iteration:
        return True
    change = {
        lag: np.median(abs(values[lag:] - values[:-lag])) if len(values) > lag else -1
        for lag in (1, *names.widths)
    }
    return not any(len(values) % width == 0 and change[width] < change[1] for width in names.widths)


def _rows(found: list[_Found], width: int) -> tuple[list[_Found], _Found | None]:
    """The rows of this many weights, and the first line that fits none. A remark may hold any numbers."""
    rows: list[_Found] = []
    begun = None  # a row that is printed over several lines
    for line in (each for each in found if not each.is_remark or len(each.values) == width):
        count = len(line.values)
        # Lines of one length are rows of that length, unless together they make a matrix.
        if begun and (count >= width or (count == len(begun.values) > 1 and width % count)):
            if not begun.is_named:
                return rows, begun
            begun = None
        begun = begun._replace(values=begun.values + line.values) if begun else line
        if len(begun.values) >= width:
            if len(begun.values) % width:
                return rows, begun
            rows += begun.cut(width)
            begun = None
    return rows, None if begun and rows and begun.is_named else begun


def weights_of(given: Any, names: Names) -> Printed:
    """From printed text, or from an array of any likely shape."""
    if isinstance(given, str):
        return parse_weights(given, names)
    try:
        table = np.array(given, dtype=np.float64, ndmin=1)
    except (TypeError, ValueError):
        raise InputError("The weights must be numbers, with as many in each row.") from None
    (size, _), widths, nothing = (
        names.widths,
        [width for width in names.widths if width > 1],
        np.empty((0, 2)),
    )
    if not table.size:
        return _checked(nothing, nothing)
    is_list = table.size in table.shape
    is_one_row = table.size == size or (is_list and table.size in widths)
    table = table.reshape(1 if is_one_row else table.size if is_list else len(table), -1)
    # Whole weights may count up too.
    if not (table.shape[1] > 1 and _counts_up(table[:, 0]) and (table.shape[1] != size or (table % 1).any())):
        table = table.T if len(table) == size and table.shape[1] not in (1, *widths) else table
        table = np.column_stack([np.full(len(table), np.nan), table])
    if table.shape[1] - 1 not in (1, *widths):
        raise _wrong_count(names, Message("Each row"), table.shape[1] - 1)
    return _checked(nothing, table) if table.shape[1] == 2 else _checked(table, nothing)


def _checked(weights: Floats, costs: Floats) -> Printed:
    """Each row of both begins with its iteration, or with NaN."""
    values = (weights if len(weights) else costs)[:, 1:]
    if not values.size:
        raise InputError("There are no weights or costs to check.")
    for row in np.flatnonzero(~(abs(values) <= limits.MAX_WEIGHT).all(axis=1))[:1]:
        raise InputError(
            "Row {row:,} has NaN, infinity or a number past {limit:g}. "
            "Check the rows before it, or lower your learning rate.",
            row=int(row) + 1,
            limit=limits.MAX_WEIGHT,
        )
    limits.check_model_size(0, values.shape[1], values.shape[1], len(values) - 1)
    weights = _without_repeats(weights) if len(weights) > 1 else weights
    return Printed(Series(weights[:, 1:], weights[:, 0]), Series(costs[:, 1:], costs[:, 0], is_costs=True))


def _without_repeats(table: Floats) -> Floats:
    """A start that was printed twice counts once. So does a history that holds one array many times."""
    weights = table[:, 1:]
    is_first = np.isclose(weights, weights[0], rtol=1e-11, atol=0).all(axis=1)  # but for the last bits
    if is_first.all():
        return np.append(np.nan, weights[0])[None]
    is_twice = is_first[1] and not is_first[2] and np.isin(weights[0], (0, 1)).all() and (weights % 1).any()
    return table[1:] if is_twice and not table[1, 0] > 0 else table


def _counts_up(column: Floats) -> bool:
    steps = np.diff(column)
    is_whole = (column == np.trunc(column)).all() and (column >= 0).all()
    return bool(is_whole and (steps >= 0).all() and (steps[1:-1] > 0).all() and steps.any())


def _wrong_count(names: Names, where: Message, count: int) -> InputError:
    every = names.weights
    return InputError(
        "{where} has {count:,} numbers, but this model has {needed:,} weights: {names}. "
        "Print them all, with the intercept first or last.",
        where=where,
        count=count,
        needed=len(every),
        names=", ".join(every if len(every) <= 12 else (*every[:10], "…", every[-1])),
    )
