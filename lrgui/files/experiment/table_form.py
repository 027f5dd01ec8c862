"""A table as an experiment holds it. What comes back is checked, part against part."""

from typing import Any

import numpy as np

from lrgui.common import limits
from lrgui.model.data.column import Column, Declaration, NumberNotation
from lrgui.model.data.table import Table
from lrgui.model.formula.parser import parse_formula

Form = dict[str, Any]


def require(condition: object) -> None:
    if not condition:
        raise ValueError("The parts of the experiment do not fit together.")


def table_form(table: Table) -> Form:
    plain = {name: getattr(table, name) for name in ("counts", "groups", "is_test", "outcome_names")}
    plain |= {name: getattr(table, name) for name in ("fills_missing", "placed", "file_width")}
    columns = list(map(_column_form, table.columns))
    return {"columns": columns, "lines": table.lines, "formula": str(table.formula), **plain}


def table_from(form: Form) -> Table:
    lines = _array(form["lines"], np.intc, len(form["lines"]))
    columns = tuple(_column_from(each, len(lines)) for each in form["columns"])
    names = tuple(column.name for column in columns)
    require(len(set(names)) == len(names) <= limits.MAX_COLUMNS and form["counts"] in (None, *names))
    require(len({column.position for column in columns}) == len(columns))
    return Table(
        columns,
        lines,
        parse_formula(form["formula"], names),
        form["counts"],
        None if form["groups"] is None else _array(form["groups"], np.int64, len(lines)),
        None if form["is_test"] is None else _array(form["is_test"], np.bool_, len(lines)),
        _plain(form["fills_missing"], bool),
        _plain(form["placed"], bool),
        _plain(form["file_width"], int),
        _texts(form["outcome_names"]),
    )


def _column_form(column: Column) -> Form:
    declared, counts = column.declared, np.bincount(column.stored_codes, minlength=len(column.words))
    # The words of rows that are gone, such as a footnote or an erased point, are not passed on.
    kept = (
        np.flatnonzero(counts | (np.arange(len(counts)) == 0)) if column.words[1:] else np.zeros(1, np.intp)
    )
    return {
        "name": column.name,
        "header": column.header,
        "position": column.position,
        "numbers": None if np.isnan(column.stored_numbers).all() else column.stored_numbers,
        "codes": np.searchsorted(kept, column.stored_codes).astype(np.int16) if len(kept) > 1 else None,
        "words": [column.words[code] for code in kept],
        "missing": column.missing,
        "is_default": column.is_default,
        "is_category": column.is_category,
        **{name: getattr(declared, name) for name in ("levels", "labels", "reference", "classes", "rest")},
        **{name: getattr(column.notation, name) for name in ("unit", "decimal", "thousands")},
    }


def _column_from(form: Form, rows: int) -> Column:
    words, classes, reference = _texts(form["words"]), _texts(form["classes"]), form["reference"]
    numbers = np.full(rows, np.nan) if form["numbers"] is None else _array(form["numbers"], np.float64, rows)
    codes = np.zeros(rows, np.int16) if form["codes"] is None else _array(form["codes"], np.int16, rows)
    require(words[0] == "" and len(set(words)) == len(words) and ((codes >= 0) & (codes < len(words))).all())
    require(
        len(classes) != 1
        and len(classes) <= limits.MAX_CLASSES
        and form["rest"] in (None, *range(len(classes)))
    )
    declared = Declaration(
        _plain(form["is_category"], bool),
        _texts(form["levels"]),
        labels=tuple((code, label) for code, label in map(_texts, form["labels"])),
        reference=None if reference is None else _plain(reference, str),
        classes=classes,
        rest=form["rest"],
    )
    return Column(
        _plain(form["name"], str),
        _plain(form["header"], str),
        numbers,
        codes,
        words,
        _texts(form["missing"]),
        declared,
        NumberNotation(*(_plain(form[name], str) for name in ("unit", "decimal", "thousands"))),
        _plain(form["position"], int),
        _plain(form["is_default"], bool),
    )


def _plain(value: Any, kind: type) -> Any:
    require(type(value) is kind)
    return value


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(_plain(value, str) for value in _plain(values, list))


def _array(values: Any, kind: Any, rows: int) -> Any:
    require(values.dtype == kind and values.shape == (rows,))
    return values
