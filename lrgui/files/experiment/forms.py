"""Datasets and recordings as an experiment holds them. What comes back is checked, part against part."""

from dataclasses import asdict
from typing import Any

import numpy as np

from lrgui.common import limits
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import numbers_named
from lrgui.model.data.split import held_out
from lrgui.model.features.scaling import Scaling
from lrgui.model.features.transform import Transform
from lrgui.model.loss.objective import Objective
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.optimum import Optimum
from lrgui.model.training.recording import LOSS, Change, Checkpoint, Ending, Recording
from lrgui.model.training.settings import Settings

Form = dict[str, Any]


def require(condition: object) -> None:
    if not condition:
        raise ValueError("The parts of the experiment do not fit together.")


def dataset_form(dataset: Dataset) -> Form:
    names = "x", "feature_names", "label_name", "class_names", "placed"
    return {name: getattr(dataset, name) for name in names} | {"y": dataset.y == 1}


def dataset_from(form: Form) -> Dataset:
    x, y, label, placed = form["x"], form["y"], form["label_name"], form["placed"]
    features, classes = tuple(form["feature_names"]), tuple(form["class_names"])
    require(x.dtype == float and x.shape == (len(y), len(features)) and y.dtype == bool and y.ndim == 1)
    require(features and len(classes) == 2 and isinstance(placed, bool))
    require(all(isinstance(name, str) for name in (*features, *classes, label)))
    return Dataset(x, y, numbers_named(features), label, classes, placed)


def recording_form(recording: Recording) -> Form:
    inputs, _, terms = recording.transform
    return {
        "changes": [{"iteration": at, "settings": asdict(settings)} for at, settings in recording.changes],
        "is_test": recording.is_test,
        "inputs": inputs._asdict(),
        "terms": terms and terms._asdict(),
        "table": recording.table,
        "checkpoints": [checkpoint._asdict() for checkpoint in recording.checkpoints],
        "ending": recording.ending,
        "optimum": recording.optimum and recording.optimum._asdict(),
    }


def recording_from(form: Form, dataset: Dataset) -> Recording:
    changes = tuple(Change(each["iteration"], Settings(**each["settings"])) for each in form["changes"])
    terms = None if form["terms"] is None else Scaling(**form["terms"])
    recording = Recording(
        dataset,
        form["is_test"],
        Transform(Scaling(**form["inputs"]), changes[0].settings.degree, terms),
        changes,
        form["table"],
        tuple(Checkpoint(**each) for each in form["checkpoints"]),
        None if form["ending"] is None else Ending(form["ending"]),
        None if form["optimum"] is None else Optimum(**form["optimum"]),
    )
    _check_settings(recording)
    _check_numbers(recording)
    _check_checkpoints(recording)
    if recording.optimum:
        _check_optimum(recording.optimum, recording.transform.weight_count)
    return recording


def _check_settings(recording: Recording) -> None:
    dataset, last = recording.dataset, recording.settings
    require(dataset.can_train and recording.changes[0].iteration == 0)
    _check_order(recording, [change.iteration for change in recording.changes])
    for _, settings in recording.changes:
        settings.check_fits(len(dataset), dataset.feature_count)
        require((settings.solver, settings.model) == (last.solver, last.model))
    is_test = held_out(dataset.y == 1, last.test_fraction, last.seed)
    if is_test is None or recording.is_test is None:
        require(is_test is recording.is_test)
    else:
        require(recording.is_test.dtype == bool and np.array_equal(recording.is_test, is_test))


def _check_numbers(recording: Recording) -> None:
    (inputs, degree, terms), count = recording.transform, recording.transform.weight_count
    require((terms is not None) == (degree > 1))
    for scaling, length in ((inputs, recording.dataset.feature_count), (terms, count - 1)):
        if scaling:
            require(all(_is_finite(part, length) for part in scaling) and scaling.scale.min() > 0)
    rows = len(recording.table)
    require(0 < rows <= limits.MAX_ITERATIONS + 1)
    require(_is_finite(recording.table[:, LOSS], rows) and _is_finite(recording.weights, rows, count))


def _check_checkpoints(recording: Recording) -> None:
    """Each must look like what the solver remembers after one step on a made-up point."""
    solver, count = SOLVERS[recording.settings.solver], recording.transform.weight_count
    _check_order(recording, [checkpoint.iteration for checkpoint in recording.checkpoints])
    if not recording.checkpoints:
        return
    require(solver.remembers)
    objective = Objective(np.ones((count, 1)))
    _, sample = solver.step(objective, objective.at(np.zeros(count)), {}, Settings())
    training_rows = len(recording.dataset) - (0 if recording.is_test is None else recording.is_test.sum())
    for iteration, memory in recording.checkpoints:
        require(memory.keys() == set(solver.remembers) and memory.get("used", 0) <= training_rows)
        require(len({np.shape(value) for value in memory.values()} - {()}) <= 1)
        for name, value in memory.items():
            require(type(value) is type(sample[name]))
            if isinstance(value, np.ndarray):
                require(value.dtype == float and value.ndim == sample[name].ndim and value.shape[-1] == count)
            else:
                require(0 <= value <= max(iteration, training_rows))


def _check_optimum(optimum: Optimum, count: int) -> None:
    size = len(optimum.curvature)
    require(isinstance(optimum.separable, bool) and isinstance(optimum.unique, bool))
    require(isinstance(optimum.loss, float) and np.isfinite(optimum.loss))
    require(_is_finite(optimum.weights, count) and size and _is_finite(optimum.curvature, size, size))
    require(size == count if optimum.back is None else _is_finite(optimum.back, count, size))


def _check_order(recording: Recording, iterations: list[int]) -> None:
    require(all(type(iteration) is int and 0 <= iteration <= recording.last for iteration in iterations))
    require(iterations == sorted(iterations))


def _is_finite(array: Any, *shape: int) -> bool:
    return bool(array.dtype == float and array.shape == shape and np.isfinite(array).all())
