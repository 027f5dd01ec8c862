"""New names for the features, the label and the classes. The runs stay as they are."""

from collections.abc import Sequence
from dataclasses import replace

from lrgui.app.document.work import Work
from lrgui.app.training.pending_run import AnyRun, PendingRun
from lrgui.common.messages import InputError
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.names import place_of, places_named
from lrgui.model.data.outcome import class_codes
from lrgui.model.data.points import formula_in
from lrgui.model.data.table import Table
from lrgui.model.formula.expression import Name, with_names, written
from lrgui.model.formula.parser import parse_condition
from lrgui.model.training.recording import Change
from lrgui.model.training.settings import Settings


def renamed(work: Work, columns: Sequence[str], classes: Sequence[str]) -> Work:
    """`columns` names the features and then the label."""
    old, label = work.dataset, work.dataset.formula.outcome
    own = [*old.formula.feature_names, *([label.name] if isinstance(label, Name) else [])]
    names = dict(zip(own, columns, strict=False))
    _check(old.table.names, [names.get(name, name) for name in old.table.names])
    _check([old.label_name], columns[-1:])
    _check(old.class_names, classes)
    table = _table(old, names, columns[-1], classes)

    def settings(before: Settings) -> Settings:
        def condition(text: str | None) -> str | None:
            return text and written(with_names(parse_condition(text, old.table.names), names))

        def feature(name: str) -> str:
            return next((names[own[place]] for place in places_named(own, name)), name)

        place = place_of(before.reference or "", old.class_names)
        return replace(
            before,
            formula=before.formula and str(formula_in(old.table, before.formula).with_names(names)),
            where=condition(before.where),
            test_where=condition(before.test_where),
            interactions=tuple((feature(first), feature(second)) for first, second in before.interactions),
            reference=before.reference if place is None else classes[place],
        )

    def run(before: AnyRun) -> AnyRun:
        dataset = settings(before.settings).points(table)
        if isinstance(before, PendingRun):
            return replace(before, dataset=dataset, settings=settings(before.settings))
        changes = tuple(Change(start, settings(each)) for start, each in before.changes)
        terms, _ = changes[-1].settings.model_of(dataset)
        return replace(before.on(dataset), transform=before.transform._replace(terms=terms), changes=changes)

    main, checked, new = work.runs.main, work.runs.checked, settings(work.settings)
    runs = replace(
        work.runs,
        main=main and run(main),
        compared=tuple(map(run, work.runs.compared)),
        checked=checked and replace(checked, settings=settings(checked.settings)),
    )
    return replace(
        work, dataset=new.points(table), settings=new, runs=runs, is_edited=True, revision=object()
    )


def _table(old: Dataset, names: dict[str, str], label_name: str, classes: Sequence[str]) -> Table:
    """A class's new name is a label on its code, so that a second file may use either."""
    table, label = old.table, old.formula.outcome
    if isinstance(label, Name):
        column, shown = table[label.name], dict(zip(old.class_names, classes, strict=True))
        codes = class_codes(column)
        labels = dict(column.declared.labels) | {
            code: shown.get(name := column.label_of(code), name) for code in codes
        }
        own = tuple((code, name) for code, name in labels.items() if code != name)
        table = table.with_column(column.declaring(labels=own, classes=codes))
    else:
        table = replace(table, outcome_names=(written(with_names(label, names)), label_name, *classes))
    return replace(
        table,
        columns=tuple(each.updated(name=names.get(each.name, each.name)) for each in table.columns),
        formula=formula_in(table, None).with_names(names),
        counts=table.counts and names.get(table.counts, table.counts),
    )


def _check(before: Sequence[str], names: Sequence[str]) -> None:
    for was, name in zip(before, names, strict=True):
        if name != was and not name.strip():
            raise InputError("{name} needs a name.", name=was)
        if name != was and sum(bool(places_named([other], name)) for other in names) > 1:
            raise InputError("The name {name} is there twice.", name=name)
