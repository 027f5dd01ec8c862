"""From a table or an experiment, and the options given with it, to a finished run."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from lrgui.common.messages import InputError, Message
from lrgui.common.parallel import CORES
from lrgui.files.columns.choice import select
from lrgui.files.columns.new_rows import with_test_file
from lrgui.files.columns.notes import model_notes
from lrgui.files.columns.options import Choice
from lrgui.files.experiment.saved import Experiment, is_experiment, load
from lrgui.files.request import FileRequest
from lrgui.model.data.dataset import Dataset
from lrgui.model.training.given import (
    COMMAND_LINE,
    refuse_empty_test_split,
    refuse_unused_reference,
    terms_and_split,
    unused_option_notes,
)
from lrgui.model.training.loop import Trainer, Watcher
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording
from lrgui.model.training.settings import Settings


class Run(NamedTuple):
    recording: Recording
    problem: Problem  # with it, standard errors need not lay the points out again
    notes: tuple[Message, ...]  # all that was used, left out or guessed
    warnings: tuple[Message, ...]  # those of the notes that must not go unseen
    rows: int  # of the first file, in use
    skipped_rows: int = 0


def finished_run(
    source: FileRequest, given: Mapping[str, Any], progress: Watcher = None, *, has_new_rows: bool = False
) -> Run:
    """Trains on a table or an experiment. `given` holds only the Settings fields that the user named."""
    if source.test and (
        Settings.of(test_fraction=given.get("test_fraction", 0)).test_fraction or given.get("test_where")
    ):
        raise InputError("Give just one of --test, --test-fraction and --test-where.")
    if is_experiment(source.path):
        refuse_data_options(source, has_new_rows=has_new_rows)
        return _experiment_run(source, given, progress)
    settings = Settings.of(**{**given, "formula": None})  # the choice has it, and makes it the table's own
    unused = unused_option_notes(settings, given, COMMAND_LINE, is_solver_chosen="solver" in given)
    selection = select(source.read(), source.choice, settings)
    if selection.skipped_rows and not selection.dataset.can_train:
        raise InputError(
            "The rows that can be used are all of one class; training needs two. {reasons}",
            reasons=" ".join(map(str, selection.warnings)),
        )
    dataset, remarks = _with_test(selection.dataset, settings, source)
    if options := " ".join(code.option for code in selection.likely_codes):
        remarks.insert(0, Message("To treat such a code as missing, add {options}.", options=options))
    trained = _trained(dataset, settings, given, progress)
    notes, warnings = (*selection.notes, *remarks, *unused), (*selection.warnings, *remarks, *unused)
    return Run(*trained, notes, warnings, selection.rows, selection.skipped_rows)


def untrained_points(
    source: FileRequest, given: Mapping[str, Any]
) -> tuple[Dataset, dict[str, Any], tuple[Message, ...]]:
    """The points, untrained; `given`, with an experiment's terms and split added; and any warnings."""
    if is_experiment(source.path):
        refuse_data_options(source)
        experiment = load(source.path)
        given = {**terms_and_split(_with_options(experiment, given)), **given}
        return Settings.of(**given).points(experiment.dataset.table), given, ()
    selection = select(source.read(), source.choice, Settings.of(**given))
    return selection.dataset, {**given, "formula": None}, selection.warnings


def refuse_data_options(source: FileRequest, *, has_new_rows: bool = False) -> None:
    """Refuses options that choose columns or classes: an experiment's were chosen before it was saved."""
    unset = asdict(Choice())
    options = asdict(source.choice) | {
        name: getattr(source, name) for name in ("labels", "sheet", "encoding")
    }
    del options["formula"]  # which is a setting too
    if has_new_rows or source.test:  # these then tell how to read the second table
        del options["missing"], options["encoding"]
    if named := [f"--{name}" for name, value in options.items() if value != unset.get(name)]:
        raise InputError(
            "{file} is an experiment, with its points already chosen. Leave out {options}.",
            file=source.path.name,
            options=", ".join(named),
        )


def _experiment_run(source: FileRequest, given: Mapping[str, Any], progress: Watcher) -> Run:
    experiment = load(source.path)
    dataset, saved = experiment.dataset, experiment.recording
    if saved and not given and not source.test:
        problem = Problem(dataset, saved.settings)
        note = Message("The saved run, which had reached iteration {iteration:,}.", iteration=saved.last)
        return Run(
            Trainer.resuming(problem, saved).finish(progress), problem, (note,), (), *_row_counts(dataset)
        )
    settings = _with_options(experiment, given)
    if source.test:
        settings = settings.updated(test_where=None)
    dataset = settings.points(dataset.table)
    rows, remarks = _row_counts(dataset), model_notes(dataset, settings)
    dataset, test_notes = _with_test(dataset, settings, source)
    remarks += [*test_notes, *unused_option_notes(settings, given, COMMAND_LINE, is_solver_chosen=True)]
    note = Message("A new run on the saved points.")
    return Run(*_trained(dataset, settings, given, progress), (note, *remarks), tuple(remarks), *rows)


def _with_options(experiment: Experiment, given: Mapping[str, Any]) -> Settings:
    """A new formula replaces the saved interactions too, and one kind of test split the other."""
    replaced: dict[str, dict[str, Any]] = {
        "formula": {"interactions": ()},
        "test_where": {"test_fraction": 0},
        "test_fraction": {"test_where": None},
    }
    cleared: dict[str, Any] = {
        name: value for option in given for name, value in replaced.get(option, {}).items()
    }
    return experiment.settings.updated_for(experiment.dataset, **cleared | dict(given))


def _row_counts(dataset: Dataset) -> tuple[int, int]:
    """How many rows of the first file are used, and how many are not."""
    table = dataset.table
    own = dataset if table.is_test is None else dataset.subset(~table.is_test[dataset.rows_in_table])
    return own.row_count, table.without_test_rows().row_count - len(np.unique(own.rows_in_table))


def _trained(
    dataset: Dataset, settings: Settings, given: Mapping[str, Any], progress: Watcher
) -> tuple[Recording, Problem]:
    """A new run. An option that would have no effect is refused, unless it came with an experiment."""
    if given.keys() & {"test_fraction", "test_where"}:
        refuse_empty_test_split(dataset, settings)
    if "reference" in given:
        refuse_unused_reference(dataset, settings)
    problem = Problem(dataset, settings, CORES)
    return Trainer.starting(problem, settings).finish(progress), problem


def _with_test(dataset: Dataset, settings: Settings, source: FileRequest) -> tuple[Dataset, list[Message]]:
    if source.test is None:
        return dataset, []
    table, notes = with_test_file(dataset, source.test, source.encoding, source.missing_in_new_rows)
    return settings.points(table), notes
