"""The `lrgui report` command that gives the same fit."""

from collections.abc import Iterator
from dataclasses import asdict, replace

import numpy as np

from lrgui.common.messages import InputError
from lrgui.files.columns.choice import select
from lrgui.files.columns.options import quoted
from lrgui.files.experiment.saved import is_experiment
from lrgui.files.request import FileRequest
from lrgui.model.data.dataset import Dataset
from lrgui.model.formula.expression import names_in
from lrgui.model.results.report.best_fit import BestFit
from lrgui.model.training.settings import Settings

_MODEL_SETTINGS = ("where", "test_where", "degree", "l2", "l1", "test_fraction", "reference")


def with_formula(request: FileRequest, dataset: Dataset, settings: Settings) -> FileRequest:
    """With this formula and its table's categories, in place of the options that chose the first model."""
    choice = replace(request.choice, formula=str(dataset.formula))
    if is_experiment(request.path):
        return replace(request, choice=choice)
    labels = names_in(dataset.formula.outcome)
    if settings.formula is None and not dataset.table[labels[0]].header:
        return request  # with no header, a formula would take the last column for the label
    categorical = tuple(
        (column.name, column.declared.reference)
        for column in dataset.table.columns
        if column.is_category
        and column.name not in labels
        and (column.number_count or column.declared.reference)
    )
    choice = replace(choice, label=None, features=None, trials=None, failures=None, unused=())
    return replace(request, choice=replace(choice, categorical=categorical))


def gives_same_rows(request: FileRequest, fit: BestFit) -> bool:
    """Reads the file again, since the points or the file may have been edited since."""
    interactions = () if request.choice.formula else fit.settings.interactions
    settings, own = replace(fit.settings, interactions=interactions, start="zeros"), fit.training
    try:
        again = settings.split(select(request.read(), request.choice, settings).dataset).training
    except InputError:
        return False
    arrays = (again.x, own.x), (again.y, own.y), (again.class_counts, own.class_counts)
    is_alike = (again.features, again.class_names) == (own.features, own.class_names)
    return is_alike and all(np.array_equal(new, old, equal_nan=True) for new, old in arrays)


def report_command(request: FileRequest, settings: Settings, against: str | None) -> str:
    words = ["lrgui", "report", quoted(request.path.name)]
    for name, value in _options(request, settings, against):
        option = f"--{name.replace('_', '-')}"
        if value is True:
            words.append(option)
        elif value:
            text = f"{value:.15g}" if isinstance(value, float) else str(value)
            words.append(f"{option}{'=' if text.startswith('-') else ' '}{quoted(text)}")
    return " ".join(words)


def _options(request: FileRequest, settings: Settings, against: str | None) -> Iterator[tuple[str, object]]:
    choice = asdict(request.choice)
    yield "formula", choice.pop("formula")
    if request.choice.formula is None:
        yield from (("interaction", ":".join(pair)) for pair in settings.interactions)
    yield from (("missing", value) for value in choice.pop("missing"))
    choice["categorical"] = [
        name if level is None else f"{name}={level}" for name, level in choice["categorical"]
    ]
    yield from (
        (name, ",".join(value) if isinstance(value, list | tuple) else value)
        for name, value in choice.items()
    )
    yield from (("sheet", request.sheet), ("encoding", request.encoding))
    yield from (
        ("labels", request.labels and request.labels.name),
        ("test", request.test and request.test.name),
    )
    for name in _MODEL_SETTINGS:
        if getattr(settings, name) != getattr(Settings, name):
            yield name, getattr(settings, name)
    yield "seed", settings.test_fraction and settings.seed
    yield "no_standardize", not settings.standardize and (settings.is_penalized or settings.degree > 1)
    yield "against", against
