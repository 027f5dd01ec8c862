"""The one question about a table that is not clean, already filled in with the best guess."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QTextBrowser, QWidget

from lrgui.app.background.jobs import Jobs, Latest
from lrgui.app.document.source import Source
from lrgui.app.document.view_state import ViewState, fitted_view
from lrgui.app.frame import Frame
from lrgui.app.persistence.opening import Opening
from lrgui.common.messages import InputError, Message
from lrgui.common.wording import listing
from lrgui.files.columns.choice import Selection
from lrgui.files.columns.options import Choice
from lrgui.files.columns.roles import Review, review
from lrgui.files.tables.reader import ENCODINGS
from lrgui.files.tables.table import FileTable
from lrgui.model.training.settings import Settings
from lrgui.ui.canvas.captions import point_counts
from lrgui.ui.canvas.plot import CanvasPlot
from lrgui.ui.dialogs.cell_form import CellForm
from lrgui.ui.dialogs.class_form import ClassForm
from lrgui.ui.dialogs.dialog import Dialog
from lrgui.ui.dialogs.paths import ask_to_open
from lrgui.ui.dialogs.role_list import RoleList
from lrgui.ui.translation import tr, words
from lrgui.ui.widgets.controls import Choices, button
from lrgui.ui.widgets.focus_policy import control
from lrgui.ui.widgets.layout import STRETCH, box, column, label, labeled, row

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 30, 60
_INLINE_ROWS, _INLINE_COLUMNS = 2_000, 50  # a larger table is reviewed off the GUI thread
_CHECK = Message("Check that these are the columns you want.")


class ImportDialog(Dialog):
    def __init__(
        self, parent: QWidget, jobs: Jobs, opening: Opening, source: Source, question: Message | None
    ) -> None:
        super().__init__(parent, "import", tr("Open {file}", file=source.title))
        self._opening, self._source = opening, source
        self._choice, self._settings = source.choice, opening.settings_for(source)
        self._choice_in_use: Choice | None = None  # as first shown, if the points on screen came from it
        self._selection: Selection | None = None
        self._reading = Latest(jobs, self, self._show_source)
        self._reviewing = Latest(jobs, self, self._show_review)

        classes, cell_form = ClassForm(self._change), CellForm(self._change)
        roles = RoleList(self._change, classes.last_control)
        self._forms = classes, roles, cell_form
        tip = tr("The workbook's sheet")
        self._sheet: Choices[str] = Choices(tr("Sheet"), tip, lambda name: self._read_again(sheet=name))
        tip = tr("Change it if the names look garbled")
        self._encoding: Choices[str] = Choices(
            tr("Encoding"), tip, lambda name: self._read_again(encoding=name)
        )
        self._sheet_row, self._encoding_row = labeled(self._sheet, 130), labeled(self._encoding, 130)
        tip = tr("A file with one label for each row")
        labels = button(tr("Labels in another file…"), tip, self._ask_for_labels)
        labels.setEnabled(source.request is not None)
        self._cells = control(QTableWidget(), tr("Preview"), tr("The first rows, as they were understood"))
        self._cells.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._cells.setTabKeyNavigation(False)
        self._cells.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self._cells.verticalHeader().setDefaultSectionSize(22)
        self._picture = CanvasPlot("preview", jobs, bare=True)
        self._notes = control(QTextBrowser(), tr("Notes"), tr("What is used, and what is left out"))
        self._notes.setObjectName("notes")
        self._ok = button(tr("Open"), tr("Use these columns"), self.accept, "primary")
        self._ok.setDefault(True)

        columns = box(column(roles, cell_form, grow=roles))
        columns.setFixedWidth(430)
        lower = row(self._picture, self._notes, grow={self._picture: 1, self._notes: 1})
        body = row(columns, column(self._cells, lower, grow={self._cells: 2, lower: 3}), spacing=12)
        cancel = button(tr("Cancel"), tr("Keep the present points"), self.reject, "transport")
        buttons = row(self._sheet_row, self._encoding_row, labels, STRETCH, cancel, self._ok, spacing=8)
        self._asking = label(words(question or _CHECK), wrap=True)
        self.setLayout(
            column(self._asking, classes, body, buttons, spacing=10, grow=body, margins=(14, 14, 14, 12))
        )
        self.resize(QSize(1000, 560).boundedTo(parent.screen().availableSize() - QSize(16, 40)))
        self._show_source(source)

    def accept(self) -> None:
        if self._selection:
            if self._choice != self._choice_in_use:  # otherwise even the run stays as it is
                self._opening.take(replace(self._source, choice=self._choice), self._selection)
            super().accept()

    def _ask_for_labels(self) -> None:
        folder = self._source.request.path.parent if self._source.request else None
        title, filters = tr("Labels in another file…"), f"{tr('All files')} (*)"
        ask_to_open(self, title, filters, lambda path: self._read_again(labels=path), folder)

    def _read_again(self, **changes: Any) -> None:
        assert self._source.request is not None
        request = replace(self._source.request, **changes)
        source = replace(self._source, request=request, choice=Choice(), is_revision=False)
        self._choice_in_use = None

        def read() -> Source | Message:
            try:
                return replace(source, table=request.read())
            except InputError as error:
                return error.message

        self._asking.setText(words(_CHECK))  # the first question was about another table
        self._reviewing.cancel()
        self._show_source(Message("Reading {file}", file=request.path.name))
        self._reading.cancel()
        self._reading.request(read)

    def _show_source(self, source: Source | Message) -> None:
        for form in self._forms:
            form.setEnabled(False)
        if isinstance(source, Message):
            self._show_outcome(source)
            return
        self._source, self._choice, table = source, source.choice, source.table
        encoding = table.encoding if table else ""
        self._sheet_row.setVisible(table is not None and len(table.sheets) > 1)
        self._encoding_row.setVisible(encoding is not None)
        self._encoding.set_entries((name, name) for name in dict.fromkeys([*ENCODINGS, encoding or "utf-8"]))
        self._encoding.show_value(encoding or "")
        if table is None:
            self._show_outcome(Message("Choose the encoding…"))
            return
        self._sheet.set_entries((name, name) for name in table.sheets)
        self._sheet.show_value(table.sheet or "")
        self._show_cells(table)
        self._change(lambda choice: choice)

    def _show_cells(self, table: FileTable) -> None:
        rows = table.preview(_PREVIEW_ROWS)
        self._cells.setRowCount(len(rows))
        self._cells.setColumnCount(min(len(table.columns), _PREVIEW_COLUMNS))
        self._cells.setHorizontalHeaderLabels([words(each.name) for each in table.columns[:_PREVIEW_COLUMNS]])
        self._cells.setVerticalHeaderLabels([str(line) for line in table.lines[: len(rows)]])
        for place, cells in enumerate(rows):
            for index, text in enumerate(cells[:_PREVIEW_COLUMNS]):
                self._cells.setItem(place, index, QTableWidgetItem(text))
        self._cells.resizeColumnsToContents()

    def _change(self, change: Callable[[Choice], Choice]) -> None:
        table, choice, settings = self._source.table, change(self._choice), self._settings
        assert table is not None
        self._choice, self._selection = choice, None
        self._ok.setEnabled(False)
        self._reviewing.cancel()
        is_small = table.row_count <= _INLINE_ROWS and len(table.columns) <= _INLINE_COLUMNS
        self._reviewing.request(lambda: review(table, choice, settings), inline=is_small)

    def _show_review(self, reviewed: Review) -> None:
        self._choice = reviewed.choice
        if self._source.is_revision and not self._choice_in_use:
            self._choice_in_use = reviewed.choice
        for form in self._forms:
            form.setEnabled(True)
            form.show_review(reviewed)
        self._show_outcome(reviewed.outcome, reviewed.terms, reviewed.questions)

    def _show_outcome(
        self, outcome: Selection | Message, terms: Sequence[str] = (), questions: Sequence[Message] = ()
    ) -> None:
        self._selection = outcome if isinstance(outcome, Selection) else None
        self._ok.setEnabled(self._selection is not None)
        self._picture.setVisible(self._selection is not None)
        if isinstance(outcome, Selection) and not outcome.features:
            self._show_outcome(Message("The model needs at least one term."))
            return
        if isinstance(outcome, Message):
            self._notes.setPlainText(words(outcome))
            return
        dataset = outcome.dataset
        notes = [*map(words, questions), point_counts(dataset)]
        if (request := self._source.request) and request.labels:
            notes.append(tr("The labels are from {file}.", file=request.labels.name))
        notes += map(words, (*outcome.warnings, *outcome.notes))  # what needs a second look comes first
        # The terms come last, since many levels make a long list. Without a category they are the features.
        if len(terms) > dataset.feature_count or any(feature.is_category for feature in dataset.features):
            notes.append(tr("Terms: {terms}.", terms=listing(terms, most=100)))
        self._notes.setPlainText("\n".join(dict.fromkeys(notes)))
        self._picture.show_frame(Frame(dataset, Source(""), Settings(), ViewState(**fitted_view(dataset))))
