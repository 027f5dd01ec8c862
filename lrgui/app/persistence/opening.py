"""Bringing points in: tables, pasted cells, samples and experiments, all read off the GUI thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from operator import call
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from lrgui.app.background.jobs import INLINE_ROWS
from lrgui.app.document.defaults import fitted_start
from lrgui.app.document.source import Source
from lrgui.app.document.view_state import NO_ROWS, fitted_view
from lrgui.app.document.work import Work
from lrgui.app.notice import Notice, Offer
from lrgui.app.persistence.experiments import file_stamp, work_from
from lrgui.app.persistence.preferences import Preferences
from lrgui.app.training.pending_run import PendingRun
from lrgui.app.training.run_state import RunState
from lrgui.app.workspace import Workspace
from lrgui.common.messages import InputError, Message
from lrgui.common.wording import row_count
from lrgui.files.columns.choice import Selection, select
from lrgui.files.columns.column_names import column_reference
from lrgui.files.columns.new_rows import with_test_file
from lrgui.files.columns.options import Choice
from lrgui.files.columns.roles import choice_in_use, with_missing
from lrgui.files.experiment import saved as experiment
from lrgui.files.request import FileRequest
from lrgui.files.runs import refuse_data_options
from lrgui.files.samples import Sample
from lrgui.files.tables.table import EncodingError, FileTable
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.table import Table
from lrgui.model.training.given import refuse_unusable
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
                ask = partial(self.needs_choice.emit, source, error.message)
                notice = Notice((error.message,), ((Message("Choose the encoding…"), ask),), is_error=True)
                return partial(self._workspace.tell, notice)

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

    def choose_again(self) -> None:
        """Asks about the columns of the table on screen, as it is now."""
        dataset, source = self._document.dataset, self._document.source

        def ask(again: tuple[FileTable, Choice]) -> None:
            self.needs_choice.emit(replace(source, table=again[0], choice=again[1], is_revision=True), None)

        if dataset.table.row_count <= INLINE_ROWS:
            ask(choice_in_use(dataset, source.table))
        else:
            self._workspace.load(lambda: choice_in_use(dataset, source.table), ask, _READING_CELLS)

    def settings_for(self, source: Source) -> Settings:
        """The settings that this source's points would open with, as far as they bear on its columns."""
        if source.is_revision:  # the choice's formula has the interactions
            return self._document.settings.updated(formula=None, interactions=(), start="zeros")
        return Settings.of(**source.options)

    def take(self, source: Source, selection: Selection, notes: tuple[Message, ...] = ()) -> None:
        def with_test_rows(path: Path) -> tuple[Dataset, list[Message]]:
            try:
                table, remarks = with_test_file(selection.dataset, path, source.encoding)
            except InputError as error:  # the columns that were just chosen are still worth having
                return selection.dataset, [Message("There are no test rows. {reason}", reason=error.message)]
            return settings.points(table), remarks

        def take(result: tuple[Dataset, list[Message]]) -> None:
            dataset, remarks = result
            if source.is_revision:
                self._revise(dataset.table, self._document.source, remarks, formula=None, interactions=())
            else:
                offers = self._offers(source, selection) if notes else ()
                self._take_points(source, dataset, (*notes, *remarks), offers)

        settings = self.settings_for(source).updated(formula=None)
        # The test rows in a table that is revised lack only the columns that it has gained.
        gained = set(selection.dataset.table.names) - set(self._document.dataset.table.names)
        if source.test and (gained or not source.is_revision):
            self._workspace.load(partial(with_test_rows, source.test), take, _READING_CELLS)
        else:
            take((selection.dataset, []))

    def test_on(self, path: Path) -> None:
        """Scores the model on the rows of another table, in place of any test rows so far."""
        dataset, source = self._document.dataset, self._document.source

        def take(result: tuple[Table, list[Message]]) -> None:
            table, notes = result
            if self._document.dataset is not dataset:  # edited meanwhile
                self.test_on(path)
                return
            with self._workspace.attempt():
                self._revise(table, replace(source, test=path), [], test_fraction=0, test_where=None)
                rows = row_count(self._document.settings.split(self._document.dataset).test_size)
                testing = Message("Testing on {rows} of {file}.", rows=rows, file=path.name)
                self._workspace.tell(Notice((testing, *notes)))

        reading = Message("Reading {file}", file=path.name)
        self._workspace.load(lambda: with_test_file(dataset, path, source.encoding), take, reading)

    def remove_test_file(self) -> None:
        table = self._document.dataset.table.without_test_rows()
        self._revise(table, replace(self._document.source, test=None), [])

    def leave_out(self, feature: int, then: Then) -> None:
        """Takes this feature out of the formula, as one undo step, and calls `then`."""
        formula = self._document.dataset.formula
        with self._workspace.attempt():
            rest = formula.without(formula.feature_names[feature])
            with self._document.undo_step():
                self._document.update_settings(formula=str(rest), interactions=())
            then()

    def _select_columns(self, source: Source, table: FileTable, settings: Settings | None = None) -> Then:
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

    def _revise(self, table: Table, source: Source, notes: list[Message], **changes: Any) -> None:
        """Gives the work on screen another table, as one undo step. Its compared runs begin again on it."""
        before, compared, styles = self._document.work, [], []
        for run, style in zip(before.runs.compared, self._document.runs.compared_styles, strict=False):
            # A compared run keeps its own formula, and does not take the table's new one.
            own = {"formula": str(run.dataset.formula)} if "formula" in changes else {}
            try:
                settings = fitted_start(run.settings.updated(**changes | own), table)
                compared.append(PendingRun(settings.points(table), settings))
                styles.append(style)
            except InputError as error:
                notes.append(Message("A compared run was removed. {reason}", reason=error.message))
        with self._workspace.attempt():
            settings = fitted_start(before.settings.updated(**changes), table)
            dataset = settings.points(table)
            refuse_unusable(dataset, settings)
            runs = RunState(
                None, tuple(compared), 0, before.runs.speed, before.runs.is_live, styles=tuple(styles)
            )
            axes = before.view.axes if dataset.feature_names == before.dataset.feature_names else None
            view = replace(before.view, selection=NO_ROWS, landscape_axes=(), adds_label=1, offered_classes=2)
            view = replace(view, **fitted_view(dataset, axes))
            work = Work(dataset, source, settings, view, runs, before.is_edited, id=before.id)
            self._document.replace_work(work)
            if notes:
                self._workspace.tell(Notice(tuple(notes)))

    def _take_points(
        self, source: Source, dataset: Dataset, notes: tuple[Message, ...], offers: tuple[Offer, ...]
    ) -> None:
        document = self._document
        with self._workspace.attempt():
            work = document.new_work(dataset, source)
            refuse_unusable(work.dataset, work.settings)
            # No file could give pasted cells again.
            document.replace_work(
                replace(work, source=replace(source, options={}), is_edited=source.request is None)
            )
            if notes:
                self._workspace.tell(Notice(notes, offers))
            document.update_settings(**source.options | {"formula": None})  # it has become the table's own
        if source.request and isinstance(source.title, str):
            self._preferences.remember_file(source.request.path)

    def _offers(self, source: Source, selection: Selection) -> tuple[Offer, ...]:
        def treat_as_missing() -> None:
            table, choice = choice_in_use(self._document.dataset, source.table)
            places = [each.position for each in table.columns]  # the columns may have been renamed since
            codes = (
                code._replace(column=column_reference(table, places.index(code.place)))
                for code in selection.likely_codes
            )
            again = replace(source, table=table, choice=reduce(with_missing, codes, choice), is_revision=True)
            settings = self.settings_for(again)
            self._workspace.load(lambda: self._select_columns(again, table, settings), call, _READING_CELLS)

        return ((Message("Treat it as missing"), treat_as_missing),) * bool(selection.likely_codes)
