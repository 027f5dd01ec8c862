"""The R code that fits the same model. It reads the user's file only if R is sure to read it as lrgui did."""

import csv
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from lrgui.common.cancellation import check_cancelled
from lrgui.model.data.column import Column
from lrgui.model.data.dataset import Dataset
from lrgui.model.features.terms import powers
from lrgui.model.formula.expression import Expression, Name, call, names_in, quoted_name, quoted_text, written
from lrgui.model.formula.formula import term_text
from lrgui.model.results.report.best_fit import BestFit

_MOST_BYTES = 20_000_000  # of a file that is read again to see whether R would


def r_call(fit: BestFit, path: Path | None) -> str:
    """`path` is the file that these very points were read from, if there is one."""
    dataset, settings, query = fit.dataset, fit.settings, fit.dataset.query
    arguments = [
        f"{_outcome(dataset)} ~ {_right_side(fit)}",
        *["binomial"] * fit.layout.is_binary,
        "data = d",
    ]
    if counts := dataset.table.counts:
        arguments.append(f"weights = {written(Name(counts))}")
    is_whole = not (dataset.fills_missing or settings.test_fraction)
    if path and query and is_whole and (reading := _reading(path, dataset)):
        conditions = [query.where, query.test_where and call("!", query.test_where)]
        if wanted := [each for each in conditions if each is not None]:
            arguments.append(f"subset = {written(call('&', *wanted) if wanted[1:] else wanted[0])}")
    else:
        reading = f"# d holds the {fit.training.row_count:,} training rows, as lrgui has them"
    lines = [reading, *_factors(fit)]
    if settings.is_penalized:
        lines.append("# R fits this without the penalty")
    if fit.problem.transform.is_written_in_u:
        lines.append("# The same fit, with coefficients in the data's units in place of u")
    if fit.layout.is_binary:
        lines += [
            f"fit <- glm({', '.join(arguments)})",
            'summary(fit); drop1(fit, test = "LRT"); confint(fit)',
        ]
    else:
        lines += [
            f"fit <- nnet::multinom({', '.join(arguments)}, maxit = 10000, reltol = 1e-14)",
            "summary(fit)",
        ]
    return "\n".join(lines)


def _outcome(dataset: Dataset) -> str:
    """A class that stands against all other values is a condition."""
    outcome = dataset.formula.outcome
    if isinstance(outcome, Name) and (rest := dataset.table[outcome.name].declared.rest) is not None:
        outcome = call("!=" if rest else "==", outcome, dataset.class_names[1 - rest])
    return term_text((outcome,))


def _right_side(fit: BestFit) -> str:
    """With the powers that the degree brings written out."""
    terms, higher = fit.problem.transform.terms, []
    for term in terms.products:
        if len(term) > 1 and not terms.is_interaction(term):
            factors = (
                (written(Name(terms.features[each.feature].name)), power) for each, power in powers(term)
            )
            higher.append(f"I({' * '.join(name + f'^{power}' * (power > 1) for name, power in factors)})")
    return " + ".join([fit.dataset.formula.right_side, *higher])


def _factors(fit: BestFit) -> Iterator[str]:
    """Each category's levels with its reference first, and the classes likewise."""
    dataset, outcome = fit.dataset, fit.dataset.formula.outcome
    firsts = {each.name: (each.levels, each.reference) for each in dataset.features if each.is_category}
    if isinstance(outcome, Name) and dataset.table[outcome.name].declared.rest is None:
        firsts[outcome.name] = dataset.class_names, fit.inference.reference if fit.inference else 0
    for name, (levels, first) in firsts.items():
        if Name(name) == outcome and dataset.table[name].classes == levels == ("0", "1"):
            continue  # R takes these as they are
        column, ordered = f"d${written(Name(name))}", dict.fromkeys([levels[first], *levels])
        yield f"{column} <- factor({column}, levels = c({', '.join(map(quoted_text, ordered))}))"


def _reading(path: Path, dataset: Dataset) -> str | None:
    """The `read.csv` that gives the table's cells in the columns that are used, if there is one."""
    assert dataset.query is not None
    table, (_, formula, *conditions) = dataset.table.without_test_rows(), dataset.query
    parts: list[Expression | None] = [formula.outcome, *formula.variables, *conditions]
    names = {name for part in parts if part for name in names_in(part)} | {*filter(None, [table.counts])}
    missing = sorted({"", "NA", *(value for name in names for value in table[name].missing)})
    try:
        if path.stat().st_size > _MOST_BYTES:
            return None
        text = path.read_text(encoding="utf-8")
        header, *rows = filter(None, csv.reader(text.removeprefix("\ufeff").splitlines(keepends=True)))
        cells = dict(zip(header, zip(*rows, strict=True), strict=True))
        if not all(
            header.count(name) == 1 and _is_alike(table[name], cells[name], missing) for name in names
        ):
            return None
    except (OSError, ValueError, csv.Error):
        return None
    arguments = [quoted_text(path.name), f"na.strings = c({', '.join(map(quoted_text, missing))})"]
    arguments += ['fileEncoding = "UTF-8-BOM"'] * text.startswith("\ufeff")
    if all(name.isascii() and name[0].isalpha() and quoted_name(name) == name for name in names):
        return f"d <- read.csv({', '.join(arguments)})"
    # R would change these names. Told not to, it cannot fit beside a column that has none.
    reading = f"d <- read.csv({', '.join(arguments)}, check.names = FALSE)"
    return reading + '; d <- d[names(d) != ""]' * ("" in header)


def _is_alike(column: Column, cells: tuple[str, ...], missing: list[str]) -> bool:
    """Raises ValueError for a word among numbers."""
    check_cancelled()
    if column.word_counts and column.is_category:
        own = list(map(column.text, range(len(column.numbers))))
        return own == ["" if cell in missing else cell for cell in cells]
    numbers = [math.nan if cell in missing else float(cell) for cell in cells]
    return not column.declared.labels and np.array_equal(numbers, column.numbers, equal_nan=True)
