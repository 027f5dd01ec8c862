"""The header of exported points, which says all that it takes to open them as the same dataset.

It has the features, the label, P(class) for the positive class or for each of three or more, and then any of
the EXTRAS. A category that would not be read back as it is lists its levels: rank ["1", "2", "3"].
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from lrgui.files.tables.layout.rows import Row, TableLayout
from lrgui.files.tables.spreadsheet_text import unescape
from lrgui.model.data.column import Declaration
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import Feature
from lrgui.model.data.missing import is_missing, is_placeholder

EXTRAS = {"count": "counts", "group": "groups", "test": "is_test"}  # with their fields of Dataset
_WITH_LEVELS = re.compile(r'(.*?) (\[".*"\])', re.DOTALL)
_PROBABILITY = re.compile(r"P\((.*)\)", re.DOTALL)


def headers_of(dataset: Dataset) -> list[str]:
    classes = (f"P({dataset.class_names[label]})" for label in dataset.reported_labels)
    extras = (name for name, field in EXTRAS.items() if field in dataset.row_values)
    return [*map(_feature_header, dataset.features), dataset.label_name, *classes, *extras]


def exported_layout(rows: Sequence[Row]) -> TableLayout | None:
    """The layout of exported points. None unless the labels fit it: any table may have a column P(a)."""
    names = list(map(unescape, rows[0].cells)) if rows else []
    end = len(names)
    while end and names[end - 1] in EXTRAS:
        end -= 1
    classes: list[str] = []
    while len(classes) < end - 2 and (found := _PROBABILITY.fullmatch(names[end - 1 - len(classes)])):
        classes.insert(0, found[1])
    while classes:  # the label's own name may look like a probability's
        label = end - len(classes) - 1
        others = {unescape(cells[label]) for _, cells in rows[1:] if len(cells) == len(names)} - set(classes)
        if len(classes) != 2 and len(others) <= (len(classes) == 1):
            return _layout(names, rows[0].line, label, classes)
        del classes[0]
    return None


def _layout(names: list[str], line: int, label: int, classes: list[str]) -> TableLayout:
    features, kinds = zip(*map(_read_feature, names[:label]), strict=True)
    outcome = Declaration(levels=tuple(classes) if classes[1:] else (), is_verbatim=True)
    extras = (Declaration(role="count" if name == "count" else "unused") for name in names[label + 1 :])
    return TableLayout(
        (*features, *names[label:]), line + 1, line, (*kinds, outcome, *extras), label, classes[-1]
    )


def _feature_header(feature: Feature) -> str:
    levels = list(feature.levels)
    are_words = all(each.isalpha() and not (is_missing(each) or is_placeholder(each)) for each in levels)
    if are_words and not feature.reference and levels == sorted(levels, key=str.casefold):
        return feature.name
    levels.insert(0, levels.pop(feature.reference))
    return f"{feature.name} {json.dumps(levels, ensure_ascii=False)}"


def _read_feature(header: str) -> tuple[str, Declaration]:
    with suppress(ValueError):
        if found := _WITH_LEVELS.fullmatch(header):
            return found[1], Declaration(True, tuple(map(str, json.loads(found[2]))), is_verbatim=True)
    return header, Declaration()
