"""From a table or an experiment, and the options given with it, to a finished run."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from lrgui.common.messages import InputError, Message
from lrgui.files.columns.choice import select
from lrgui.files.experiment.saved import is_experiment, load
from lrgui.files.request import FileRequest
from lrgui.model.training.loop import Trainer, train
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording
from lrgui.model.training.settings import Settings

Watcher = Callable[[Recording], object] | None


class Run(NamedTuple):
    recording: Recording
    notes: tuple[Message, ...]  # all that was used, left out or guessed
    warnings: tuple[Message, ...] = ()  # those of the notes that must not go unseen
    skipped_rows: int = 0


def finished_run(source: FileRequest, given: Mapping[str, Any], progress: Watcher = None) -> Run:
    """`given` holds only the Settings fields that the user named."""
    if is_experiment(source.path):
        return _experiment_run(source, given, progress)
    settings = Settings.of(**given)
    selection = select(source.read(), source.choice)
    if selection.skipped_rows and 0 in selection.dataset.class_counts:
        raise InputError(
            "The rows that can be used are all of one class; training needs two. {reasons}",
            reasons=" ".join(map(str, selection.warnings)),
        )
    recording = train(selection.dataset, settings, progress)
    return Run(recording, selection.notes, selection.warnings, selection.skipped_rows)


def refuse_data_options(source: FileRequest) -> None:
    """For an experiment, whose columns and classes were chosen before it was saved."""
    options = asdict(source.choice) | {
        "labels": source.labels,
        "sheet": source.sheet,
        "encoding": source.encoding,
    }
    if named := [f"--{name}" for name, value in options.items() if value is not None]:
        raise InputError(
            "{file} is an experiment, with its points already chosen. Leave out {options}.",
            file=source.path.name,
            options=", ".join(named),
        )


def _experiment_run(source: FileRequest, given: Mapping[str, Any], progress: Watcher) -> Run:
    refuse_data_options(source)
    experiment = load(source.path)
    dataset, settings, saved = experiment.dataset, experiment.settings, experiment.recording
    if saved and not given:
        recording = Trainer.resuming(Problem(dataset, saved.settings), saved).finish(progress)
        note = Message("The saved run, which had reached iteration {iteration:,}.", iteration=saved.last)
        return Run(recording, (note,))
    updated = settings.updated_for(dataset, **given)
    note = Message("A new run on the saved points.")
    return Run(train(dataset, updated, progress), (note,))
