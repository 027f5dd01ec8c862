"""Bringing points in: tables, pasted cells, samples and experiments, all read off the GUI thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from lrgui.app.background.jobs import Task
from lrgui.app.document.source import Source
from lrgui.app.notice import Notice
from lrgui.app.persistence import snapshots
from lrgui.app.persistence.preferences import Preferences
from lrgui.app.workspace import Workspace
from lrgui.common.messages import InputError, Message
from lrgui.files.columns.choice import Choice, Selection, best_guess, select
from lrgui.files.experiment import saved as experiment
from lrgui.files.request import EncodingError, FileRequest
from lrgui.files.runs import refuse_data_options
from lrgui.files.samples import Sample
from lrgui.files.tables.table import Table

T = TypeVar("T")


class Reading(NamedTuple):
    source: Source
    selection: Selection | Message  # or what the choice leaves open


def reading_of(source: Source, table: Table) -> Reading:
    best_guess(table)  # fills the columns' caches here, so that the dialog opens at once
    source = replace(source, table=table)
    try:
        return Reading(source, select(table, source.choice))
    except InputError as error:
        return Reading(source, error.message)


class Opening(QObject):
    needs_choice = Signal(object, object)  # a Source whose columns the user should choose, and perhaps why

    def __init__(self, workspace: Workspace, preferences: Preferences) -> None:
        super().__init__()
        self._workspace, self._preferences = workspace, preferences
        self._options: dict[str, Any] = {}

    def open(self, request: FileRequest, options: dict[str, Any] | None = None) -> None:
        """`options` are settings to apply once its points are there."""
        source = Source(request.path.name, request=request, choice=request.choice)

        def read(task: Task) -> Reading | experiment.Experiment | EncodingError:
            if experiment.is_experiment(request.path):
                refuse_data_options(request)
                return experiment.load(request.path, task.progress)
            try:
                return reading_of(source, request.read(task.progress))
            except EncodingError as error:
                return error

        def done(result: Reading | experiment.Experiment | EncodingError) -> None:
            if isinstance(result, EncodingError):
                offer = (
                    Message("Choose the encoding…"),
                    partial(self.needs_choice.emit, source, result.message),
                )
                self._workspace.tell(Notice((result.message,), (offer,), is_error=True))
                return
            if isinstance(result, Reading):
                self._take_or_ask(result)
            else:
                self._take_experiment(result, request.path)

        self._start(read, done, Message("Reading {file}", file=request.path.name))
        self._options = options or {}

    def open_sample(self, sample: Sample) -> None:
        source = Source(sample.title, request=FileRequest(sample.path), choice=sample.choice)

        def take(reading: Reading) -> None:
            assert isinstance(reading.selection, Selection)
            self._workspace.document.replace_points(reading.selection.dataset, reading.source)

        self._start(lambda task: reading_of(source, FileRequest(sample.path).read(task.progress)), take, None)

    def paste(self, text: str) -> None:
        from lrgui.files.tables.reader import read_pasted

        source = Source(Message("Pasted cells"))
        self._start(
            lambda task: reading_of(source, read_pasted(text)),
            self._take_or_ask,
            Message("Reading the cells"),
        )

    def take(self, source: Source, selection: Selection, notes: tuple[Message, ...] = ()) -> None:
        workspace = self._workspace
        with workspace.attempt():
            workspace.document.replace_points(selection.dataset, source, unsaved=source.request is None)
            if notes:
                workspace.tell(Notice(notes))
            self._apply_options()
        if source.request and isinstance(source.title, str):
            self._preferences.remember_file(source.request.path)

    def _take_or_ask(self, reading: Reading) -> None:
        source, selection = reading
        was_told = source.choice != Choice() or (
            source.request is not None and source.request.labels is not None
        )
        if isinstance(selection, Selection) and (selection.is_clean or was_told):
            self.take(source, selection, selection.notes)
        else:
            self.needs_choice.emit(source, selection if isinstance(selection, Message) else None)

    def _take_experiment(self, saved: experiment.Experiment, path: Path) -> None:
        snapshots.restore(self._workspace, saved, Source(path.name, experiment=path))
        self._workspace.mark_saved(self._workspace.frame)
        self._preferences.remember_file(path)
        self._apply_options()

    def _apply_options(self) -> None:
        options, self._options = self._options, {}
        self._workspace.update_settings(**options)

    def _start(self, work: Callable[[Task], T], done: Callable[[T], object], title: Message | None) -> None:
        self._workspace.stop_loading()
        self._options = {}
        self._workspace.loading = self._workspace.jobs.start(work, done, title, self._workspace.publish)
