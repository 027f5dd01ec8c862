"""Selects a dataset from a table: the formula gives its columns, and the conditions its rows."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Flags, Floats, Labels, Rows
from lrgui.common.cancellation import check_cancelled
from lrgui.common.messages import InputError, Message
from lrgui.common.wording import line_numbers, listing
from lrgui.model.data.classes import ordered_classes
from lrgui.model.data.dataset import Dataset, Query
from lrgui.model.data.feature import Feature
from lrgui.model.data.names import places_named
from lrgui.model.data.outcome import Outcome, check_counts, class_parts, outcome_of
from lrgui.model.data.rows import (
    Reasons,
    gaps,
    missing_reason,
    outside_domains,
    rows_without,
    skipped,
    values_of,
    without_numbers,
)
from lrgui.model.data.table import Table
from lrgui.model.formula.expression import Name, is_condition, names_in, written
from lrgui.model.formula.formula import Formula, column_name, factor_column, term_text
from lrgui.model.formula.parser import parse_condition, parse_formula

Interactions = tuple[tuple[str, str], ...]  # pairs of features' names


def points_of(
    table: Table,
    formula: str | None = None,
    where: str | None = None,
    test_where: str | None = None,
    interactions: Interactions = (),
) -> Dataset:
    """With no formula, the table's own. Asking again gives the same object, for as long as it is in use."""
    key = formula, where, test_where, interactions
    dataset: Dataset | None = table.datasets.get(key)
    if dataset is None:
        conditions = (
            None if text is None else parse_condition(text, table.names) for text in (where, test_where)
        )
        query = Query(table, _with_interactions(formula_in(table, formula), interactions), *conditions)
        dataset = table.datasets[key] = selected(query)
    return dataset


def formula_in(table: Table, text: str | None) -> Formula:
    if text is None:
        assert table.formula is not None
        return table.formula
    return parse_formula(text, table.names, tuple(each.name for each in table.columns if each.is_default))


def selected(query: Query) -> Dataset:
    table, formula = query.table, query.formula
    features, columns = _features(query)
    outcome = outcome_of(table, formula)
    _check_terms(formula, features, len(outcome.classes))
    keep, _ = _usable_rows(query, outcome, features)
    _check_domains(query, keep)

    rows, y, counts = _labeled_rows(query, outcome, keep)
    classes, is_all = outcome.classes, len(rows) == table.row_count and keep.all()
    limits.check_table_size(len(rows), len(features))
    x = np.empty((len(rows), len(features)), order="F")  # it is written and read a column at a time
    in_functions = {name for function in formula.functions for name in names_in(function)}
    for place, (feature, values) in enumerate(zip(features, columns, strict=True)):
        check_cancelled()
        x[:, place] = values if is_all else values[rows]
        if feature.is_category and not is_all and feature.name not in in_functions:
            features[place] = _without_skipped_levels(feature, values, x[:, place])
    if len(classes) > 2 and outcome.y is not None and not is_all:
        classes, y = _without_skipped_classes(table, outcome, y)

    is_test = table.is_test if query.test_where is None else values_of(table, query.test_where) != 0
    groups = rows if len(outcome.counts) == 2 else None if table.groups is None else table.groups[rows]
    return Dataset(
        x,
        y,
        tuple(features),
        outcome.name,
        classes,
        table.placed,
        counts,
        groups,
        None if is_test is None else is_test[rows],
        table.fills_missing,
        query,
        rows,
    )


def unused_row_notes(dataset: Dataset) -> list[Message]:
    """Why its table's other rows are not among the points."""
    return [*where_notes(dataset), *skipped_notes(dataset)]


def where_notes(dataset: Dataset) -> list[Message]:
    if dataset.query is None or dataset.query.where is None:
        return []
    table, where = dataset.table, dataset.query.where
    rows = int(np.count_nonzero(_is_wanted(dataset.query)))
    return [
        Message(
            "{condition} is true in {rows:,} of {total:,} rows.",
            condition=written(where),
            rows=rows,
            total=table.row_count,
        )
    ]


def skipped_notes(dataset: Dataset) -> list[Message]:
    """On the rows that are wanted, but cannot be used."""
    query = dataset.query
    if query is None or dataset.row_count == query.table.row_count:
        return []
    query = query._replace(table=query.table.without_test_rows())  # their lines are another file's
    return _usable_rows(query, outcome_of(query.table, query.formula), dataset.features)[1]


def _with_interactions(formula: Formula, interactions: Interactions) -> Formula:
    names = [factor_column(each) or written(each, str) for each in formula.variables]
    terms = {frozenset(term): term for term in formula.terms}
    for pair in interactions:
        for name in pair:
            if not places_named(names, name):
                raise InputError(
                    "An interaction names {name}, which is no feature. The features are: {names}.",
                    name=name,
                    names=listing(names),
                )
        first, second = (formula.variables[places_named(names, name)[0]] for name in pair)
        if first == second:
            raise InputError("An interaction needs two different features, not {name} twice.", name=pair[0])
        terms.setdefault(frozenset((first, second)), (first, second))
    return Formula(formula.outcome, tuple(terms.values()), is_last_fastest=True) if interactions else formula


def _features(query: Query) -> tuple[list[Feature], list[Floats]]:
    """The features, and each one's value in every row of the table."""
    table, formula = query.table, query.formula
    factors = set(map(factor_column, formula.variables))
    as_they_are = {name for each in formula.variables if not factor_column(each) for name in names_in(each)}
    features, columns, weights = [], [], 1
    for name in formula.feature_names:
        column = table[name]
        if name in factors and name in as_they_are and not column.is_category:
            raise InputError("{column} cannot be both a number and a category. Choose one.", column=name)
        feature, values = column.as_feature(is_category=column.is_category or name in factors)
        features.append(feature)
        columns.append(values)
        weights += max(len(feature.levels) - 1, 1)
        if weights > limits.MAX_WEIGHTS:  # the other columns need not be read
            raise InputError(
                "This model needs at least {weights:,} weights; the limit is {limit:,}.",
                weights=weights,
                limit=limits.MAX_WEIGHTS,
            )
    return features, columns


def _check_terms(formula: Formula, features: Sequence[Feature], classes: int) -> None:
    """Refuses too many weights before any is built, and a category that R would code in another way."""
    levels: dict[str | None, int] = {feature.name: len(feature.levels) for feature in features}
    sizes = {each: levels.get(column_name(each), 0) for each in formula.variables}
    width = 1 + sum(math.prod(max(sizes[each] - 1, 1) for each in term) for term in formula.terms)
    limits.check_model_size(0, width, width * (classes if classes > 2 else 1), 0)
    present = {frozenset(), *map(frozenset, formula.terms)}
    for term in formula.terms:
        for each in term:
            if (sizes[each] or is_condition(each)) and frozenset(term) - {each} not in present:
                raise InputError(
                    "{term} needs the terms below it too. Write {crossing}.",
                    term=term_text(term),
                    crossing=" * ".join(term_text((each,)) for each in term),
                )


def _check_domains(query: Query, keep: Flags) -> None:
    for reason, is_outside in outside_domains(query.table, query.formula.functions):
        if len(lines := query.table.lines[keep & is_outside]):
            raise InputError("{reason}: {lines}.", reason=reason, lines=line_numbers(lines))


def _usable_rows(query: Query, outcome: Outcome, features: Sequence[Feature]) -> tuple[Flags, list[Message]]:
    table = query.table
    uncounted = without_numbers(table[table.counts]) if table.counts else ()
    reasons = _missing_test_condition(query), outcome.unknown, uncounted, gaps(table, features)
    return rows_without(table, skipped, *reasons, among=_is_wanted(query))


def _is_wanted(query: Query) -> Flags:
    """A row where the condition is missing is not."""
    if query.where is None:
        return np.ones(query.table.row_count, dtype=bool)
    return abs(values_of(query.table, query.where)) > 0


def _missing_test_condition(query: Query) -> Reasons:
    if query.test_where is not None:
        yield missing_reason(written(query.test_where)), np.isnan(values_of(query.table, query.test_where))


def _labeled_rows(query: Query, outcome: Outcome, keep: Flags) -> tuple[Rows, Labels, Floats | None]:
    """Each point's row, class and count. A row of counts gives a point for each class."""
    table, rows, counts = query.table, np.flatnonzero(keep), None
    if table.counts:
        check_counts(table, Name(table.counts), table[table.counts].numbers, keep, must_be_whole=False)
        counts = table[table.counts].numbers[rows]
    if outcome.y is not None:
        return rows, outcome.y if len(rows) == len(keep) else outcome.y[rows], counts
    for part, values in reversed([*zip(class_parts(query.formula), outcome.counts, strict=True)]):
        check_counts(table, part, values, keep, must_be_whole=True)
    size, each_class = len(outcome.counts), np.column_stack(outcome.counts)[rows]
    each_class *= 1 if counts is None else counts[:, None]
    return rows.repeat(size), np.tile(np.arange(size, dtype=np.int8), len(rows)), each_class.ravel()


def _kept(in_table: Floats | Labels, in_use: Floats | Labels, count: int) -> Rows:
    """The places of all levels or classes but those that occur only in rows that are not used."""
    occur = [
        np.bincount(codes[codes >= 0].astype(np.intp), minlength=count) > 0 for codes in (in_table, in_use)
    ]
    return np.flatnonzero(occur[1] | ~occur[0])


def _without_skipped_levels(feature: Feature, in_table: Floats, codes: Floats) -> Feature:
    """`codes`, those of the rows in use, are renumbered in place."""
    kept = _kept(in_table, codes, len(feature.levels)).tolist()
    if len(kept) in (0, len(feature.levels)):
        return feature
    codes[codes >= 0] = np.searchsorted(kept, codes[codes >= 0])
    reference = kept.index(feature.reference) if feature.reference in kept else 0
    return replace(feature, levels=tuple(feature.levels[place] for place in kept), reference=reference)


def _without_skipped_classes(table: Table, outcome: Outcome, y: Labels) -> tuple[tuple[str, ...], Labels]:
    assert outcome.y is not None
    kept = [outcome.classes[label] for label in _kept(outcome.y, y, len(outcome.classes))]
    if len(kept) < 2:
        return outcome.classes, y
    classes = ordered_classes(table[outcome.name], kept)
    new_labels = [classes.index(name) if name in classes else 0 for name in outcome.classes]
    return classes, np.array(new_labels, np.int8)[y]
