"""Brings what an earlier release saved into today's form."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from lrgui.common import limits
from lrgui.common.messages import InputError
from lrgui.files.experiment.table_form import Form, require, table_form
from lrgui.model.data.column import Column, Declaration, NumberNotation
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import Feature
from lrgui.model.data.names import places_named
from lrgui.model.data.table import Table
from lrgui.model.features.terms import Factor
from lrgui.model.formula.expression import written
from lrgui.model.formula.formula import Formula, events_of
from lrgui.model.training.settings import Settings

_VERSION_1_TOLERANCE = 1e-6  # by which version 1 judged a run that never stopped early


def from_version_2(content: Form, window: Form) -> tuple[Form, Form]:
    """Version 2 held the points alone, and in the window's state how their file had been read."""
    window, points = dict(window), _points(content["dataset"])
    table = points.table
    with suppress(LookupError, TypeError, ValueError):  # it may be missing, and nothing checked it
        table = _with_origin(points, window.pop("origin"))
    aliased = [
        (at, level)
        for at, each in enumerate(content["dataset"]["features"])
        for level in each.get("aliased", ())
    ]

    def settings(old: Form) -> Form:
        """With what keeps the split and the terms as they were, where today's would differ."""
        new = Settings(**old)
        dataset = new.points(table)
        new = replace(new, splits_whole_rows=bool(new.test_fraction) and dataset.counts is not None)
        interacting = {
            places_named(dataset.feature_names, name)[0] for pair in new.interactions for name in pair
        }
        kept = replace(
            new, left_out_terms=tuple((Factor(*each),) for each in aliased if each[0] not in interacting)
        )
        is_same = kept.model_of(dataset)[0].products == new.model_of(dataset)[0].products
        return vars(new if is_same else kept)

    def run(old: Form) -> Form:
        return old | {"changes": [each | {"settings": settings(each["settings"])} for each in old["changes"]]}

    with suppress(LookupError, TypeError, InputError):
        window["pending_runs"] = list(map(settings, window["pending_runs"]))
    with suppress(LookupError, TypeError, InputError):
        window["checked"] = window["checked"] | {"settings": settings(window["checked"]["settings"])}
    return {
        "table": _as_read_back(table_form(table)),
        "settings": settings(content["settings"]),
        "recording": content["recording"] and run(content["recording"]),
        "cursor": content["cursor"],
        "compared_runs": list(map(run, content["compared_runs"])),
    }, window


def _points(form: Form) -> Dataset:
    features = tuple(
        Feature(each["name"], tuple(each.get("levels", ())), each.get("reference", 0))
        for each in form["features"]
    )
    x, y, classes = form["x"], form["y"], tuple(form["class_names"])
    require(features and x.dtype == float and x.shape == (len(y), len(features)))
    require(
        2 <= len(classes) <= limits.MAX_CLASSES
        and y.dtype == np.int8
        and ((y >= 0) & (y < len(classes))).all()
    )
    for feature, values in zip(features, x.T, strict=True):
        require(
            not feature.is_category or (np.isin(values, range(len(feature.levels))) | np.isnan(values)).all()
        )
    optional = {name: form[name] for name in ("placed", "counts", "groups", "fills_missing") if name in form}
    return Dataset(
        x, y, features, form["label_name"], classes, is_test=form.get("from_test_file"), **optional
    )


def _with_origin(points: Dataset, origin: Form) -> Table:
    """Their table, with each column knowing its place, header, unit and missing codes in the file."""
    table, headers, counting = points.table, origin["headers"], origin["counting"]
    positions = [*origin["features"], origin["label"], *([counting[1]] if counting else [len(headers)])]
    units, columns = dict(enumerate(origin["units"])), []
    require(len(set(positions)) == len(positions) == points.feature_count + 2)
    for column, position in zip(table.columns, positions, strict=False):
        header = headers[position] if origin["is_named"] and position < len(headers) else ""
        pairs = (code.rpartition("=") for code in origin["missing"])
        missing = tuple(
            value
            for name, _, value in pairs
            if name in ("", str(position + 1), f"#{position + 1}") or places_named([header], name)
        )
        # A code may since have been typed as a value, which must not vanish.
        missing = tuple(value for value in missing if not column.holding(value).any())
        notation = NumberNotation(str(units.get(position, "")))
        columns.append(
            replace(column, header=str(header), position=int(position), missing=missing, notation=notation)
        )
    label, spelled = columns[points.feature_count], tuple(map(str, origin["classes"]))
    table = replace(table, columns=tuple(columns), file_width=len(headers))
    if counting and counting[0] != "counts":
        return _as_trials(points, table, *counting[::2])
    if spelled:  # the user may have renamed the classes, and one may stand for all other values
        codes = (*spelled, *points.class_names[len(spelled) :])[: len(points.class_names)]
        labels = tuple(
            (code, name) for code, name in zip(codes, points.class_names, strict=True) if code != name
        )
        rest = next((at for at in (0, 1) if len(spelled) == 2 and codes[at] == f"not {codes[1 - at]}"), None)
        declared = Declaration(True, codes, labels=labels, classes=codes, rest=rest)
        known = {"header": label.header, "position": label.position, "missing": label.missing}
        table = table.with_column(Column.of_values(label.name, codes, points.y, declared=declared, **known))
    return table


def _as_trials(points: Dataset, table: Table, kind: str, scale: int) -> Table:
    """A row for each group again, so that a second file reads like the first, unless a pair was edited."""
    assert points.counts is not None and table.formula is not None
    is_paired = np.array_equal(points.y, np.arange(len(points) // 2 * 2) % 2) and all(
        np.array_equal(each[::2], each[1::2], equal_nan=True)
        for each in (points.x, points.groups)
        if each is not None
    )
    if not is_paired or (points.counts % 1).any() or points.row_count != len(points) // 2:
        return table
    failures, events = points.counts[::2], points.counts[1::2]
    pairs = table.take(np.arange(0, len(points), 2))
    *features, label, sizes = pairs.columns
    sizes = Column.of_numbers(
        sizes.header or sizes.name,
        failures if kind == "failures" else failures + events,
        header=sizes.header,
        position=sizes.position,
        is_default=False,
    )
    cells = events / np.maximum(sizes.numbers, 1) * scale if scale else events
    label = Column.of_numbers(
        label.name, cells, header=label.header, position=label.position, is_default=False
    )
    outcome = events_of(label.name, kind, sizes.name, scale)
    wide = replace(
        pairs,
        columns=(*features, label, sizes),
        formula=Formula(outcome, table.formula.terms),
        counts=None,
        groups=None,
        outcome_names=(written(outcome), points.label_name, *points.class_names),
    )
    return wide if len(set(wide.names)) == len(wide.names) else table


def _as_read_back(form: Any) -> Any:
    """With lists for tuples, as JSON gives them."""
    if isinstance(form, dict):
        return {key: _as_read_back(value) for key, value in form.items()}
    return list(map(_as_read_back, form)) if isinstance(form, list | tuple) else form


def from_version_1(content: Form) -> Form:
    dataset = dict(content["dataset"])
    dataset["features"] = [{"name": name} for name in dataset.pop("feature_names")]
    dataset["y"] = dataset["y"].astype(np.int8)
    return {
        "dataset": dataset,
        "settings": _settings(content["settings"]),
        "recording": content["recording"] and _run(content["recording"]),
        "cursor": content["cursor"],
        "compared_runs": [_run(run) for run in content["rivals"]],
    }


def window_from_version_1(window: Any) -> Any:
    match window:
        case {"view": {"adds_green": bool(adds_green), **view}}:
            return window | {"view": view | {"adds_label": int(adds_green)}}
    return window


def _settings(old: Form) -> Form:
    """Version 1's settings, with the tolerance for the loss that keeps each run's status what it was."""
    return old | {"tolerance": old["tolerance"] or _VERSION_1_TOLERANCE, "early_stop": old["tolerance"] > 0}


def _run(old: Form) -> Form:
    changes = [change | {"settings": _settings(change["settings"])} for change in old["changes"]]
    is_in_u = old["terms"] is not None and changes[0]["settings"]["standardize"]
    return old | {
        "changes": changes,
        "inputs": old["inputs"] if is_in_u else None,
        "scaling": old["terms"] or old["inputs"],
        "optimum": old["optimum"] and _optimum(old["optimum"]),
    }


def _optimum(old: Form) -> Form:
    return {
        "outcome": {True: "separable", False: "found"}[old["separable"]],
        "loss": old["loss"],
        "weights": old["weights"],
        "flat": None if old["unique"] else np.empty((0, len(old["weights"]))),
    }
