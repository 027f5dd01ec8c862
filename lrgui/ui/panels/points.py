"""The Points tab: the table, linked to the canvas, and a prediction for any typed point."""

import re

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, Qt, Slot
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from lrgui.app import editing
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common.arrays import Floats, Rows
from lrgui.common.messages import InputError
from lrgui.model.data.edits import Insert
from lrgui.model.loss.binary import sigmoid
from lrgui.ui.panels.points_model import VALUE, PointsModel
from lrgui.ui.translation import class_text, tr, words
from lrgui.ui.view import Changed
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.field import Field, plain_number
from lrgui.ui.widgets.focus_policy import control, set_tip
from lrgui.ui.widgets.layout import Readout, column, label, row


class PointsPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._model = PointsModel(workspace)
        tip = tr("Double-click a value to edit it, or a label to flip it. Ctrl-click on the canvas selects.")
        self._table = table = control(QTableView(), tr("Points"), tip)
        table.setObjectName("points_table")
        self._model.setParent(table)
        table.setModel(self._model)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.verticalHeader().setDefaultSectionSize(22)
        table.horizontalHeader().setMinimumSectionSize(58)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            # A header that shows or takes selections asks about every row, which at a million takes seconds.
            header.setSelectionModel(QItemSelectionModel(self._model, header))
            header.setSectionsClickable(False)
        table.selectionModel().selectionChanged.connect(self._take_selection)
        table.doubleClicked.connect(self._flip_if_label)

        self._buttons = (
            button(
                tr("Flip label"),
                tr("Give the selected points the other color"),
                lambda: editing.flip_selected(workspace),
                "link",
            ),
            button(
                tr("Delete"),
                tr("Remove the selected points"),
                lambda: editing.delete_selected(workspace),
                "link",
            ),
        )
        self._query = Field(tr("Predict"), "", self._ask, is_number=False)
        self._query.setObjectName("predict")
        self._query.textChanged.connect(self._predict)
        self._answer = Readout()
        self._answer.setObjectName("prediction")
        self._typed: Floats | None = None
        self._add_button = button(
            tr("Add"), tr("Add the typed point, in the chosen color"), self._add, "link"
        )
        predict = row(label(tr("Predict"), "muted"), self._query, self._add_button, grow=self._query)
        self.setLayout(
            column(table, predict, row(self._answer, *self._buttons, spacing=2), spacing=4, grow=table)
        )
        self._is_following = False
        self._cells_changed, self._selection_changed, self._names_changed = Changed(), Changed(), Changed()

    def show_frame(self, frame: Frame) -> None:
        self._is_following = True
        is_reshaped = self._model.show_frame(frame)
        if self._selection_changed(frame.view.selection) or is_reshaped:
            self._show_selection(frame)
        self._is_following = False
        if self._cells_changed(frame.dataset, frame.predictor, frame.view.threshold):
            self._table.viewport().update()
            self._predict()
        if self._names_changed(names := frame.dataset.feature_names):
            self._query.setPlaceholderText(", ".join(names))
            set_tip(self._query, tr("Type a value for each feature: {names}", names=", ".join(names)))

    def _show_selection(self, frame: Frame) -> None:
        rows = frame.view.selection
        for widget in self._buttons:
            widget.setEnabled(len(rows) > 0)
        if np.array_equal(rows, self._selected_rows()):
            return
        selection = QItemSelection()
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else ():
            selection.select(
                self._model.index(int(run[0]), 0),
                self._model.index(int(run[-1]), self._model.columnCount() - 1),
            )
        self._table.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if len(rows):
            self._table.scrollTo(self._model.index(int(rows[0]), 0))

    def _selected_rows(self) -> Rows:
        selection = self._table.selectionModel().selection()
        is_selected = np.zeros(self._model.rowCount(), dtype=bool)
        for index in range(selection.count()):
            is_selected[selection.at(index).top() : selection.at(index).bottom() + 1] = True
        return np.flatnonzero(is_selected)

    @Slot()
    def _take_selection(self) -> None:
        if not self._is_following and self._model.rowCount() == len(self._workspace.document.dataset):
            self._workspace.update_view(selection=self._selected_rows())

    @Slot(QModelIndex)
    def _flip_if_label(self, index: QModelIndex) -> None:
        if index.column() == self._model.label_column:
            editing.flip_selected(self._workspace)

    def _ask(self, text: str) -> None:
        self._query.show_value(text)

    def _add(self) -> None:
        if self._typed is not None:
            self._workspace.edit(Insert(self._typed, np.array([self._workspace.view.adds_green])))

    @Slot()
    def _predict(self) -> None:
        frame, text, answer = self._workspace.frame, self._query.text().strip(), ""
        try:
            self._typed = _typed_row(text, frame.dataset.feature_count) if text else None
        except InputError as error:
            self._typed, answer = None, words(error.message)
        if self._typed is not None and frame.predictor:
            z = frame.predictor.scores(self._typed)
            called = class_text(frame.dataset, bool(frame.predictor.predicted(z, frame.view.threshold)[0]))
            answer = f"P = {sigmoid(z)[0]:.6g}  →  {called}"
        self._answer.setText(answer)
        self._add_button.setEnabled(self._typed is not None)


def _typed_row(text: str, count: int) -> Floats:
    """The typed values. A comma is decimal if there is one feature, or semicolons or spaces between them."""
    for separators in (r"[;；]\s*|[,，]?\s+", r"[,，;；\s]+"):
        if len(values := [part for part in re.split(separators, text) if part]) == count:
            return np.array([[VALUE.parse(plain_number(value)) for value in values]])
    raise InputError("Values needed: {count}", count=count)
