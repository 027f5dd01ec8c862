"""Bringing points in: tables, pasted cells, samples and experiments, all read off the GUI thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from lrgui.app.background.jobs import Task
from lrgui.app.document.defaults import fitted_settings
from lrgui.app.document.source import Source
from lrgui.app.document.view_state import NO_ROWS, fitted_view
from lrgui.app.document.work import Work
from lrgui.app.notice import Notice
from lrgui.app.persistence.experiments import file_stamp, work_from
from lrgui.app.persistence.preferences import Preferences
from lrgui.app.persistence.table_points import TablePoints, has_edits_for, table_points, without_feature
from lrgui.app.training.pending_run import PendingRun
from lrgui.app.training.run_state import RunState
from lrgui.app.workspace import Workspace
from lrgui.common.messages import InputError, Message
from lrgui.files.columns.choice import Choice, Selection, select
from lrgui.files.columns.new_rows import with_test_file, without_test_rows
from lrgui.files.columns.roles import with_missing
from lrgui.files.columns.row_notes import row_count
from lrgui.files.experiment import saved as experiment
from lrgui.files.request import FileRequest
from lrgui.files.runs import refuse_data_options
from lrgui.files.samples import Sample
from lrgui.files.tables.table import EncodingError, Table
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.names import places_named
from lrgui.model.training.settings import Settings

T = TypeVar("T")


class Reading(NamedTuple):
    """A table that has been read, and the points that the present choice of columns gives."""

    source: Source
    selection: Selection | Message  # or what the choice leaves open


class _Opened(NamedTuple):
    work: Work
    stamp: object


def reading_of(source: Source, table: Table, settings: Settings | None = None) -> Reading:
    source = replace(source, table=table)
    try:
        return Reading(source, select(table, source.choice, settings))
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
        source = Source(request.path.name, request=request, choice=request.choice, test=request.test)

        def read(task: Task) -> Reading | _Opened | EncodingError:
            if experiment.is_experiment(request.path):
                refuse_data_options(request)
                stamp = file_stamp(request.path)
                saved = experiment.load(request.path, task.progress)
                return _Opened(work_from(saved, request.path.name, request.path.parent), stamp)
            try:
                return reading_of(source, request.read(task.progress), Settings.of(**options or {}))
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
                if request.test:
                    self.test_on(request.test)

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

    def settings_for(self, source: Source) -> Settings:
        """The settings that this source's points would open with, as far as they bear on its columns."""
        document = self._workspace.document
        return document.settings if source.is_variation_of(document.source) else Settings.of(**self._options)

    def take(self, source: Source, selection: Selection, notes: tuple[Message, ...] = ()) -> None:
        source, work, options = (
            replace(source, selection=selection),
            self._workspace.document.work,
            self._options,
        )
        take = partial(self._take_points, source, work, notes)
        if source.test or has_edits_for(source, work):
            self._start(
                lambda task: table_points(source, work, task.progress), take, Message("Reading the cells")
            )
            self._options = options
        else:
            take(TablePoints(selection.dataset))

    def test_on(self, path: Path) -> None:
        """Scores the model on the rows of another table, in place of any test rows so far."""
        workspace, document = self._workspace, self._workspace.document
        dataset, source = document.dataset, document.source

        def read(task: Task) -> tuple[Dataset, list[Message]]:
            return with_test_file(dataset, source.origin(dataset), path, source.encoding, task.progress)

        def done(result: tuple[Dataset, list[Message]]) -> None:
            tested, notes = result
            if document.dataset is not dataset:  # edited meanwhile
                self.test_on(path)
                return
            with workspace.attempt():
                self._take_test_rows(tested, path)
                rows = row_count(tested.row_count - without_test_rows(dataset).row_count)
                workspace.tell(
                    Notice((Message("Testing on {rows} of {file}.", rows=rows, file=path.name), *notes))
                )

        self._start(read, done, Message("Reading {file}", file=path.name))

    def remove_test_file(self) -> None:
        with self._workspace.attempt():
            self._take_test_rows(without_test_rows(self._workspace.document.dataset), None)

    def _take_test_rows(self, dataset: Dataset, path: Path | None) -> None:
        """`dataset` is the points on screen with the test rows of `path`."""
        document = self._workspace.document
        before = document.work
        settings, *compared = (
            fitted_settings(each.updated(test_fraction=0), dataset)
            for each in (before.settings, *(run.settings for run in before.runs.compared))
        )
        pending = tuple(PendingRun(dataset, each) for each in compared)
        runs = RunState(None, pending, 0, before.runs.speed, before.runs.is_live, styles=before.runs.styles)
        view = replace(before.view, selection=NO_ROWS, **fitted_view(dataset, before.view.axes))
        source, revision = replace(before.source, test=path), before.revision or document.file_of(before)
        document.replace_work(Work(dataset, source, settings, view, runs, revision and object(), before.id))

    def leave_out(self, feature: int, then: Callable[[], object]) -> None:
        """Takes the same points without this feature, as one undo step, and calls `then`."""
        workspace, before = self._workspace, self._workspace.document.work
        name = before.dataset.feature_names[feature]
        kept = [pair for pair in before.settings.interactions if not places_named(pair, name)]
        settings = before.settings.updated(interactions=kept)

        def done(result: tuple[Source, TablePoints]) -> None:
            source, points = result
            if workspace.document.dataset is before.dataset:  # or else edited meanwhile
                with workspace.attempt():
                    self._take_points(source, before, (), points, fitted_settings(settings, points.dataset))
                    then()

        self._start(
            lambda task: without_feature(before, feature, settings), done, Message("Reading the cells")
        )

    def _take_points(
        self,
        source: Source,
        before: Work,
        notes: tuple[Message, ...],
        points: TablePoints,
        settings: Settings | None = None,
    ) -> None:
        workspace, is_edited = self._workspace, has_edits_for(source, before)
        with workspace.attempt():
            work = workspace.document.new_work(points.dataset, source)
            work = replace(work, settings=settings or work.settings)
            if is_edited or source.request is None:  # no file could give these points again
                work = replace(work, revision=object())
            is_carried_whole = is_edited and not (points.lost_edits or before.runs.has_others)
            workspace.document.replace_work(
                work, discard=is_carried_whole and workspace.document.dataset is before.dataset
            )
            if lines := (*notes, *points.notes):
                workspace.tell(Notice(lines, self._offers(source) if notes else ()))
            self._apply_options()
        if source.request and isinstance(source.title, str):
            self._preferences.remember_file(source.request.path)

    def _offers(self, source: Source) -> tuple[tuple[Message, Callable[[], object]], ...]:
        table, codes = source.table, source.selection.likely_codes if source.selection else ()
        if not (table and codes):
            return ()
        mended = replace(source, choice=reduce(with_missing, codes, source.choice))

        def treat_as_missing() -> None:
            settings = self.settings_for(source)
            self._start(
                lambda task: reading_of(mended, table, settings),
                self._take_or_ask,
                Message("Reading the cells"),
            )

        return ((Message("Treat it as missing"), treat_as_missing),)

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
