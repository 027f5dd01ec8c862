"""The points of a step: generated, listed in the lesson, or from a table."""

import os
from dataclasses import fields, replace
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from lrgui.common import limits
from lrgui.common.messages import InputError
from lrgui.files.columns.choice import select
from lrgui.files.columns.options import Choice, Question
from lrgui.files.lessons.keys import Keys
from lrgui.files.lessons.lesson import Points
from lrgui.files.request import FileRequest
from lrgui.files.resources import DATA
from lrgui.model.data.dataset import Dataset, empty_canvas
from lrgui.model.data.generators import GENERATORS
from lrgui.model.data.names import with_reference

MOST_POINTS = 10_000  # few enough to be made without a wait
_COLUMN_KEYS = [each.name for each in fields(Choice)]
_LISTS = ("features", "categorical", "numeric", "unused", "missing")


class PointsReader:
    """For one lesson, in this folder. A table that several steps name is read once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read_table = cache(FileRequest.read)

    def read(self, step: Keys) -> Points:
        step.require("points")
        given = step.values["points"]
        if not isinstance(given, dict):
            step.choice("points", ["empty"])
            return Points(empty_canvas())
        if "file" in given:
            keys = step.table("points", ("file", "sheet", "encoding", *_COLUMN_KEYS))
            path, sheet, encoding = self._beside_the_lesson(keys), keys.name("sheet"), keys.name("encoding")
            return self._from_table(step, FileRequest(path, sheet=sheet, encoding=encoding), _choice(keys))
        if "sample" in given:
            keys = step.table("points", ("sample", *_COLUMN_KEYS))
            samples = {path.stem: path for path in sorted(DATA.glob("*.csv"))}
            request = FileRequest(samples[keys.choice("sample", samples)])
            return self._from_table(step, request, _choice(keys))._replace(warnings=())
        return _listed(step) if "red" in given or "green" in given else _generated(step)

    def _beside_the_lesson(self, keys: Keys) -> Path:
        """A lesson may come from anyone, so it reads nothing outside its folder, not even through a link."""
        name = keys.name("file") or ""
        written = PureWindowsPath(name)  # which takes either slash, and knows drives and network shares
        if name.isprintable() and written.parts and not written.anchor and ".." not in written.parts:
            path = self._folder.joinpath(*written.parts)
            if Path(os.path.realpath(path)).is_relative_to(self._folder.resolve()):
                return path
        with keys.blaming("file"):
            raise InputError("Name a file in the lesson's own folder, such as exam.csv.")

    def _from_table(self, step: Keys, request: FileRequest, choice: Choice) -> Points:
        with step.blaming("points"):
            table = self._read_table(request)
            try:
                selection = select(table, choice)
            except Question as question:
                raise InputError(
                    "{question} Keys such as label and features choose the columns.",
                    question=question.message,
                ) from None
        return Points(selection.dataset, None, replace(request, choice=choice), table, selection.warnings)


def _choice(keys: Keys) -> Choice:
    given: dict[str, Any] = {
        name: keys.names(name) if name in _LISTS else keys.flag(name) if name == "fill" else keys.name(name)
        for name in _COLUMN_KEYS
        if name in keys
    }
    given["categorical"] = tuple(map(with_reference, given.get("categorical", ())))
    return Choice(**given)


def _generated(step: Keys) -> Points:
    keys = step.table("points", ("generator", "count", "noise", "seed"))
    keys.require("generator")
    name = keys.choice("generator", GENERATORS)
    options = {
        "count": keys.number("count", 100, 2, MOST_POINTS),
        "noise": keys.number("noise", 0.5, 0, 1),
        "seed": keys.number("seed", 0, 0, 2**32 - 1),
    }
    return Points(GENERATORS[name].make(**options), {"name": name, **options})


def _listed(step: Keys) -> Points:
    keys = step.table("points", ("red", "green"))
    red, green = _pairs(keys, "red"), _pairs(keys, "green")
    labels = np.repeat(np.array([0, 1], np.int8), [len(red), len(green)])
    with step.blaming("points"):
        return Points(Dataset(np.concatenate([red, green]), labels) if len(labels) else empty_canvas())


def _pairs(keys: Keys, color: str) -> Any:
    pairs = keys.values.get(color, [])
    with keys.blaming(color):
        if not isinstance(pairs, list) or not all(map(_is_pair, pairs)):
            raise InputError("Give pairs of numbers, such as [[1, 2], [3.5, 4]].")
    return np.array(pairs, dtype=np.float64).reshape(-1, 2)


def _is_pair(pair: Any) -> bool:
    is_two = isinstance(pair, list) and len(pair) == 2
    return is_two and all(type(value) in (int, float) and abs(value) <= limits.MAX_VALUE for value in pair)
