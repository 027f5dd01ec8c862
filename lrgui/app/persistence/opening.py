"""Bringing points in: tables, pasted cells, samples and experiments, all read off the GUI thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from lrgui.app.background.jobs import Task
from lrgui.app.document.source import Source
from lrgui.app.document.work import Work
from lrgui.app.notice import Notice
from lrgui.app.persistence.experiments import file_stamp, work_from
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
    """A table that has been read, and the points that the present choice of columns gives."""

    source: Source
    selection: Selection | Message  # or what the choice leaves open


class _Opened(NamedTuple):
    work: Work
    stamp: object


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

        def read(task: Task) -> Reading | _Opened | EncodingError:
            if experiment.is_experiment(request.path):
                refuse_data_options(request)
                stamp = file_stamp(request.path)
                saved = experiment.load(request.path, task.progress)
                return _Opened(work_from(saved, request.path.name, request.path.parent), stamp)
            try:
                return reading_of(source, request.read(task.progress))
            except EncodingError as error:
                return error

        def done(result: Reading | _Opened | EncodingError) -> None:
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
            self.take(reading.source, reading.selection)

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
            work = workspace.document.new_work(selection.dataset, source)
            is_pasted = source.request is None  # so no file could give these points again
            workspace.document.replace_work(replace(work, revision=object()) if is_pasted else work)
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

    def _take_experiment(self, opened: _Opened, path: Path) -> None:
        with self._workspace.attempt():
            self._workspace.document.replace_work(opened.work)
            self._workspace.document.mark_saved(opened.work, path, opened.stamp)
            self._preferences.remember_file(path)
            self._apply_options()

    def _apply_options(self) -> None:
        options, self._options = self._options, {}
        self._workspace.update_settings(**options)

    def _start(self, work: Callable[[Task], T], done: Callable[[T], object], title: Message | None) -> None:
        self._workspace.stop_loading()
        self._options = {}
        self._workspace.loading = self._workspace.jobs.start(work, done, title, self._workspace.publish)
