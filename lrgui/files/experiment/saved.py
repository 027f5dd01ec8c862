"""Saving and opening `.lrgui` experiments. The format is in assets/manual/experiments.md."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from lrgui.common.cancellation import report_progress
from lrgui.common.messages import InputError
from lrgui.files.atomic import replacing
from lrgui.files.disk import checked_size, reading
from lrgui.files.experiment.archive import check_members, read_with_arrays, write_arrays, write_json
from lrgui.files.experiment.migration import from_version_1, from_version_2, window_from_version_1
from lrgui.files.experiment.run_form import recording_form, recording_from
from lrgui.files.experiment.table_form import require, table_form, table_from
from lrgui.model.data.dataset import Dataset
from lrgui.model.training.comparisons import MAX_COMPARED_RUNS
from lrgui.model.training.recording import Recording
from lrgui.model.training.settings import Settings

SUFFIX = ".lrgui"
VERSION = 3
MAX_BYTES = 4_000_000_000  # the largest dataset and eight of the longest runs fit

_MARK, _CONTENT, _WINDOW = "lrgui.json", "experiment.json", "window.json"
_FIRST_NAME_AT = 30  # in any zip
# What zipfile, json and the checks raise on bytes that are not what was saved.
_DAMAGE = (
    *(BadZipFile, EOFError, NotImplementedError, OSError, RecursionError),
    *(AttributeError, LookupError, OverflowError, TypeError, ValueError),
)


@dataclass(frozen=True, eq=False)
class Experiment:
    dataset: Dataset
    settings: Settings
    recording: Recording | None = None
    cursor: int = 0
    compared_runs: tuple[Recording, ...] = ()  # other runs on the dataset's table
    window: dict[str, Any] = field(default_factory=dict)  # anything that JSON can hold

    def __post_init__(self) -> None:
        runs = [*self.compared_runs, self.recording] if self.recording else self.compared_runs
        require(len(self.compared_runs) <= MAX_COMPARED_RUNS and isinstance(self.window, dict))
        require(all(run.dataset.table is self.dataset.table for run in runs))
        require(0 <= self.cursor <= max((run.last for run in runs), default=0))


def is_experiment(path: Path) -> bool:
    """Whether its suffix says so or, for a renamed file, the name of the zip's first member."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        if not path.is_file():  # opening a pipe would wait forever
            return False
        with path.open("rb") as file:
            start = file.read(_FIRST_NAME_AT + len(_MARK))
    except OSError:
        return False
    return start.startswith(b"PK\3\4") and start[_FIRST_NAME_AT:] == _MARK.encode()


def source_tables(window: dict[str, Any], folder: Path) -> tuple[Path, ...]:
    """The tables that an experiment's points came from: where they were, and in its `folder` now."""
    names = window.get("tables")
    tables = [Path(name) for name in names if isinstance(name, str)] if isinstance(names, list) else []
    return tuple(dict.fromkeys([*tables, *(folder.absolute() / table.name for table in tables)]))


def saved_window(path: Path) -> dict[str, Any]:
    """`Experiment.window` alone, which is quick to read. Empty for a damaged file, which `load` refuses."""
    try:
        with ZipFile(path) as archive:
            check_members(archive, path.stat().st_size)
            return dict(json.loads(archive.read(_WINDOW)))
    except _DAMAGE:
        return {}


def save(path: Path, experiment: Experiment) -> None:
    content = {
        "table": table_form(experiment.dataset.table),
        "settings": asdict(experiment.settings),
        "recording": experiment.recording and recording_form(experiment.recording),
        "cursor": experiment.cursor,
        "compared_runs": [recording_form(compared) for compared in experiment.compared_runs],
    }
    with replacing(path) as file, ZipFile(file, "w") as archive:
        write_json(archive, _MARK, {"version": VERSION})
        write_json(archive, _WINDOW, experiment.window)
        write_arrays(archive, write_json(archive, _CONTENT, content))
        report_progress(1.0)


def load(path: Path) -> Experiment:
    with reading(path):
        size = checked_size(path, MAX_BYTES)
        with path.open("rb") as file:
            try:
                with ZipFile(file) as archive:
                    check_members(archive, size)
                    version = json.loads(archive.read(_MARK))["version"]
                    require(type(version) is int and version >= 1)
                    if version <= VERSION:
                        return _read(archive, version)
            except _DAMAGE:
                raise InputError("It is damaged, or it is not an lrgui experiment.") from None
        raise InputError("It was saved by a newer lrgui. Update lrgui to open it.")


def _read(archive: ZipFile, version: int) -> Experiment:
    content = read_with_arrays(archive, _CONTENT)
    window = json.loads(archive.read(_WINDOW))
    if version == 1:
        content, window = from_version_1(content), window_from_version_1(window)
    if version <= 2:
        content, window = from_version_2(content, window)
    table, settings, run = table_from(content["table"]), Settings(**content["settings"]), content["recording"]
    require(type(content["cursor"]) is int)
    dataset, recording = settings.points(table), None if run is None else recording_from(run, table)
    require(dataset.feature_count and (recording is None or recording.dataset is dataset))
    return Experiment(
        dataset,
        settings,
        recording,
        content["cursor"],
        tuple(recording_from(compared, table) for compared in content["compared_runs"]),
        window,
    )
