"""New names for the features, the label and the classes. The runs stay as they are."""

from collections.abc import Sequence
from dataclasses import replace

from lrgui.app.document.work import Work
from lrgui.app.training.pending_run import AnyRun, PendingRun
from lrgui.common.messages import InputError
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.names import places_named
from lrgui.model.training.recording import Change
from lrgui.model.training.settings import Settings


def renamed(work: Work, columns: Sequence[str], classes: Sequence[str]) -> Work:
    """`columns` names the features and then the label."""
    old = work.dataset
    _check(column_names(old), columns)
    _check(old.class_names, classes)
    new = with_names(old, columns, classes)
    checked = work.runs.checked
    runs = replace(
        work.runs,
        main=work.runs.main and _run(work.runs.main, old, new),
        compared=tuple(_run(run, old, new) for run in work.runs.compared),
        checked=checked and replace(checked, settings=_settings(checked.settings, old, new)),
    )
    settings = _settings(work.settings, old, new)
    return replace(work, dataset=new, settings=settings, runs=runs, is_edited=True, revision=object())


def with_names(dataset: Dataset, columns: Sequence[str], classes: Sequence[str]) -> Dataset:
    features = tuple(replace(each, name=name) for each, name in zip(dataset.features, columns, strict=False))
    return replace(dataset, features=features, label_name=columns[-1], class_names=tuple(classes))


def column_names(dataset: Dataset) -> tuple[str, ...]:
    return *dataset.feature_names, dataset.label_name


def _check(before: Sequence[str], names: Sequence[str]) -> None:
    for was, name in zip(before, names, strict=True):
        if name != was and not name.strip():
            raise InputError("{name} needs a name.", name=was)
        if name != was and sum(bool(places_named([other], name)) for other in names) > 1:
            raise InputError("The name {name} is there twice.", name=name)


def _run(run: AnyRun, old: Dataset, new: Dataset) -> AnyRun:
    if isinstance(run, PendingRun):
        return replace(run, dataset=new, settings=_settings(run.settings, old, new))
    return replace(
        run.on(new),
        transform=run.transform._replace(terms=replace(run.transform.terms, features=new.features)),
        changes=tuple(Change(start, _settings(settings, old, new)) for start, settings in run.changes),
    )


def _settings(settings: Settings, old: Dataset, new: Dataset) -> Settings:
    def feature(name: str) -> str:
        return new.feature_names[places_named(old.feature_names, name)[0]]

    places = [] if settings.reference is None else places_named(old.class_names, settings.reference)
    return replace(
        settings,
        interactions=tuple((feature(first), feature(second)) for first, second in settings.interactions),
        reference=new.class_names[places[0]] if places else None,
    )
