"""A recording as an experiment holds it. What comes back is checked, part against part."""

from dataclasses import asdict
from typing import Any

import numpy as np

from lrgui.common import limits
from lrgui.files.experiment.table_form import Form, require
from lrgui.model.data.table import Table
from lrgui.model.features.scaling import Scaling
from lrgui.model.features.transform import Transform
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.optimum import Optimum, SearchOutcome
from lrgui.model.training.recording import LOSS, Change, Checkpoint, Ending, Recording
from lrgui.model.training.settings import Settings


def recording_form(recording: Recording) -> Form:
    _, inputs, scaling = recording.transform
    return {
        "changes": [{"iteration": at, "settings": asdict(settings)} for at, settings in recording.changes],
        "is_test": recording.is_test,
        "inputs": inputs and inputs._asdict(),
        "scaling": scaling._asdict(),
        "table": recording.table,
        "checkpoints": [checkpoint._asdict() for checkpoint in recording.checkpoints],
        "ending": recording.ending,
        "optimum": recording.optimum and recording.optimum._asdict(),
    }


def recording_from(form: Form, table: Table) -> Recording:
    changes = tuple(Change(each["iteration"], Settings(**each["settings"])) for each in form["changes"])
    settings, optimum = changes[-1].settings, form["optimum"]
    split = settings.split(settings.points(table))
    require(split.training.can_train and np.array_equal(split.is_test, form["is_test"]))  # type: ignore[arg-type]
    terms, layout = settings.terms_and_layout(split.training)
    recording = Recording(
        split,
        Transform(terms, form["inputs"] and Scaling(**form["inputs"]), Scaling(**form["scaling"])),
        layout,
        changes,
        form["table"],
        tuple(Checkpoint(**each) for each in form["checkpoints"]),
        None if form["ending"] is None else Ending(form["ending"]),
        None if optimum is None else Optimum(**optimum | {"outcome": SearchOutcome(optimum["outcome"])}),
    )
    _check_settings(recording)
    _check_numbers(recording)
    _check_checkpoints(recording)
    return recording


def _check_settings(recording: Recording) -> None:
    last = recording.settings
    require(recording.changes[0].iteration == 0)
    _check_order(recording, [change.iteration for change in recording.changes])
    for _, settings in recording.changes:
        settings.check_size(len(recording.dataset), recording.layout)
        require((settings.solver, settings.model) == (last.solver, last.model))


def _check_numbers(recording: Recording) -> None:
    terms, inputs, scaling = recording.transform
    size, rows = recording.layout.size, len(recording.table)
    require((inputs is not None) == (terms.degree > 1 and recording.settings.standardize))
    for each, length in ((inputs, len(terms.features)), (scaling, len(terms))):
        require(each is None or (all(_is_finite(part, length) for part in each) and (each.scale > 0).all()))
    require(0 < rows <= limits.MAX_ITERATIONS + 1)
    require(_is_finite(recording.table[:, LOSS], rows) and _is_finite(recording.weights, rows, size))
    if optimum := recording.optimum:
        require(isinstance(optimum.loss, float) and np.isfinite(optimum.loss))
        require(_is_finite(optimum.weights, size))
        require(optimum.flat is None or _is_finite(optimum.flat, len(optimum.flat), size))
        require(optimum.negligible is None or _is_finite(optimum.negligible, recording.layout.width))


def _check_checkpoints(recording: Recording) -> None:
    """What a solver remembers is counts, and arrays with a column for each weight."""
    solver, rows = SOLVERS[recording.settings.solver], len(recording.split.training)
    _check_order(recording, [checkpoint.iteration for checkpoint in recording.checkpoints])
    for iteration, memory in recording.checkpoints:
        require(solver.remembers and memory.keys() == set(solver.remembers) and memory.get("used", 0) <= rows)
        require(len({np.shape(value) for value in memory.values()} - {()}) <= 1)
        for name, value in memory.items():
            if type(getattr(solver.state(), name)) is int:
                require(type(value) is int and 0 <= value <= max(iteration, rows))
            elif value is not None:
                require(value.dtype == float and value.shape[-1] == recording.layout.size)


def _check_order(recording: Recording, iterations: list[int]) -> None:
    require(all(type(iteration) is int and 0 <= iteration <= recording.last for iteration in iterations))
    require(iterations == sorted(iterations))


def _is_finite(array: Any, *shape: int) -> bool:
    return bool(array.dtype == float and array.shape == shape and np.isfinite(array).all())
