"""Bringing points in: tables, pasted cells, samples and experiments, all read off the GUI thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from operator import call
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from lrgui.app.document.defaults import fitted_settings
from lrgui.app.document.source import Source
from lrgui.app.document.view_state import NO_ROWS, fitted_view
from lrgui.app.document.work import Work
from lrgui.app.notice import Notice, Offer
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
from lrgui.files.experiment import saved as experiment
from lrgui.files.request import FileRequest
from lrgui.files.runs import refuse_data_options
from lrgui.files.samples import Sample
from lrgui.files.tables.table import EncodingError, Table
from lrgui.files.tables.wording import row_count
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.names import places_named
from lrgui.model.training.settings import Settings

Then = Callable[[], object]  # what a job leaves for the GUI thread to call

_READING_CELLS = Message("Reading the cells")


class Opening(QObject):
    needs_choice = Signal(object, object)  # a Source whose columns the user should choose, and perhaps why

    def __init__(self, workspace: Workspace, preferences: Preferences) -> None:
        super().__init__()
        self._workspace, self._document, self._preferences = workspace, workspace.document, preferences

    def open(self, request: FileRequest, options: dict[str, Any] | None = None) -> None:
        """`options` are settings to apply once its points are there."""
        path, options = request.path, options or {}
        source = Source(path.name, request=request, choice=request.choice, test=request.test, options=options)

        def read() -> Then:
            if experiment.is_experiment(path):
                refuse_data_options(request)
                stamp = file_stamp(path)
                work = work_from(experiment.load(path), path.name, path.parent)
                return partial(self._take_experiment, work, stamp, request, options)
            try:
                return self._select_columns(source, request.read(), Settings.of(**options))
            except EncodingError as error:
                offer = (
                    Message("Choose the encoding…"),
                    partial(self.needs_choice.emit, source, error.message),
                )
                return partial(self._workspace.tell, Notice((error.message,), (offer,), is_error=True))

        self._workspace.load(read, call, Message("Reading {file}", file=path.name))

    def open_sample(self, sample: Sample) -> None:
        def read() -> Then:
            request = FileRequest(sample.path)
            table = request.read()
            source = Source(sample.title, request=request, choice=sample.choice, table=table)
            return partial(self.take, source, select(table, sample.choice))

        self._workspace.load(read, call, None)

    def paste(self, text: str) -> None:
        from lrgui.files.tables.reader import read_pasted

        source = Source(Message("Pasted cells"))
        self._workspace.load(lambda: self._select_columns(source, read_pasted(text)), call, _READING_CELLS)

    def settings_for(self, source: Source) -> Settings:
        """The settings that this source's points would open with, as far as they bear on its columns."""
        is_variation = source.is_variation_of(self._document.source)
        return self._document.settings if is_variation else Settings.of(**source.options)

    def take(self, source: Source, selection: Selection, notes: tuple[Message, ...] = ()) -> None:
        source, work = replace(source, selection=selection), self._document.work
        take = partial(self._take_points, source, work, notes)
        if source.test or has_edits_for(source, work):
            self._workspace.load(lambda: table_points(source, work), take, _READING_CELLS)
        else:
            take(TablePoints(selection.dataset))

    def test_on(self, path: Path) -> None:
        """Scores the model on the rows of another table, in place of any test rows so far."""
        workspace, dataset, source = self._workspace, self._document.dataset, self._document.source

        def read() -> tuple[Dataset, list[Message]]:
            return with_test_file(dataset, source.origin(dataset), path, source.encoding)

        def take(result: tuple[Dataset, list[Message]]) -> None:
            tested, notes = result
            if self._document.dataset is not dataset:  # edited meanwhile
                self.test_on(path)
                return
            rows = row_count(tested.row_count - without_test_rows(dataset).row_count)
            testing = Message("Testing on {rows} of {file}.", rows=rows, file=path.name)
            with workspace.attempt():
                self._take_test_rows(tested, path)
                workspace.tell(Notice((testing, *notes)))

        workspace.load(read, take, Message("Reading {file}", file=path.name))

    def remove_test_file(self) -> None:
        with self._workspace.attempt():
            self._take_test_rows(without_test_rows(self._document.dataset), None)

    def leave_out(self, feature: int, then: Then) -> None:
        """Takes the same points without this feature, as one undo step, and calls `then`."""
        workspace, before = self._workspace, self._document.work
        name = before.dataset.feature_names[feature]
        kept = [pair for pair in before.settings.interactions if not places_named(pair, name)]
        settings = before.settings.updated(interactions=kept)

        def take(result: tuple[Source, TablePoints]) -> None:
            source, points = result
            if self._document.dataset is before.dataset:  # or else edited meanwhile
                with workspace.attempt():
                    self._take_points(source, before, (), points, fitted_settings(settings, points.dataset))
                    then()

        workspace.load(lambda: without_feature(before, feature, settings), take, _READING_CELLS)

    def _select_columns(self, source: Source, table: Table, settings: Settings | None = None) -> Then:
        """Runs in a job. Then the points are taken, or the user is asked what the choice leaves open."""
        source = replace(source, table=table)
        try:
            selection = select(table, source.choice, settings)
        except InputError as error:
            return partial(self.needs_choice.emit, source, error.message)
        was_told = source.choice != Choice() or (source.request and source.request.labels)
        if selection.is_clean or was_told:
            return partial(self.take, source, selection, selection.notes)
        return partial(self.needs_choice.emit, source, None)

    def _take_experiment(
        self, work: Work, stamp: object, request: FileRequest, options: dict[str, Any]
    ) -> None:
        with self._workspace.attempt():
            self._document.replace_work(work)
            self._document.mark_saved(work, request.path, stamp)
            self._preferences.remember_file(request.path)
            self._document.update_settings(**options)
        if request.test:
            self.test_on(request.test)

    def _take_test_rows(self, dataset: Dataset, path: Path | None) -> None:
        """`dataset` is the points on screen with the test rows of `path`."""
        before = self._document.work

        def without_split(settings: Settings) -> Settings:
            return fitted_settings(settings.updated(test_fraction=0), dataset)

        compared = tuple(PendingRun(dataset, without_split(run.settings)) for run in before.runs.compared)
        runs = RunState(None, compared, 0, before.runs.speed, before.runs.is_live, styles=before.runs.styles)
        view = replace(before.view, selection=NO_ROWS, **fitted_view(dataset, before.view.axes))
        source, settings = replace(before.source, test=path), without_split(before.settings)
        work = Work(dataset, source, settings, view, runs, before.is_edited, id=before.id)
        self._document.replace_work(work)

    def _take_points(
        self,
        source: Source,
        before: Work,
        notes: tuple[Message, ...],
        points: TablePoints,
        settings: Settings | None = None,
    ) -> None:
        document, has_edits = self._document, has_edits_for(source, before)
        is_carried_whole = has_edits and not (points.lost_edits or before.runs.has_others)
        with self._workspace.attempt():
            work = document.new_work(points.dataset, replace(source, options={}))
            is_edited = has_edits or source.request is None  # no file could give pasted cells again
            work = replace(work, settings=settings or work.settings, is_edited=is_edited)
            document.replace_work(work, discard=is_carried_whole and document.dataset is before.dataset)
            if lines := (*notes, *points.notes):
                self._workspace.tell(Notice(lines, self._offers(work.source) if notes else ()))
            document.update_settings(**source.options)
        if source.request and isinstance(source.title, str):
            self._preferences.remember_file(source.request.path)

    def _offers(self, source: Source) -> tuple[Offer, ...]:
        table, codes = source.table, source.selection.likely_codes if source.selection else ()
        if not (table and codes):
            return ()
        mended = replace(source, choice=reduce(with_missing, codes, source.choice))

        def treat_as_missing() -> None:
            settings = self.settings_for(source)
            self._workspace.load(lambda: self._select_columns(mended, table, settings), call, _READING_CELLS)

        return ((Message("Treat it as missing"), treat_as_missing),)
