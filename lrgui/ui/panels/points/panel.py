"""The table and Predict, with the selection kept in step with the canvas."""

from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Slot
from PySide6.QtWidgets import QWidget

from lrgui.app import editing
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common.arrays import Rows
from lrgui.ui.panels.points.model import PointsModel
from lrgui.ui.panels.points.predict import Predict
from lrgui.ui.panels.points.table import PointsTable
from lrgui.ui.translation import tr
from lrgui.ui.view import on_change
from lrgui.ui.widgets.controls import button, set_title
from lrgui.ui.widgets.copy_menu import copy_link
from lrgui.ui.widgets.layout import STRETCH, column, row


class PointsPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._model = PointsModel(workspace)
        self._table = table = PointsTable(self._model)
        table.selectionModel().selectionChanged.connect(self._take_selection)
        flip, delete = partial(editing.flip_selected, workspace), partial(editing.delete_selected, workspace)
        table.flip_requested.connect(flip)
        self._flip = button(tr("Flip label"), tr("Give the selected points the next class"), flip, "link")
        self._delete = button(tr("Delete"), tr("Remove the selected points"), delete, "link")
        self._predict = Predict(workspace)
        links = row(self._flip, self._delete, STRETCH, copy_link("points"), spacing=2)
        self.setLayout(column(table, links, self._predict, spacing=2, grow=table))
        self._is_following = False

    def show_frame(self, frame: Frame) -> None:
        self._is_following = True
        self._model.show_frame(frame)
        self._show_selection(frame, len(frame.dataset), self._model.cells.headings)
        self._is_following = False
        self._predict.show_data(frame.source.title, frame.dataset.features)
        self._show_values(frame)

    @on_change("dataset", "predictor", "view.threshold")
    def _show_values(self, frame: Frame) -> None:
        set_title(self._flip, tr("Flip label") if len(frame.dataset.class_names) == 2 else tr("Next class"))
        self._table.viewport().update()
        self._predict.answer()

    @on_change("view.selection")
    def _show_selection(self, frame: Frame, rows_in_all: int, headings: list[str]) -> None:
        rows = frame.view.selection
        for widget in (self._flip, self._delete):
            widget.setEnabled(len(rows) > 0)
        if np.array_equal(rows, self._selected_rows()):
            return
        selection, index, last = QItemSelection(), self._model.index, self._model.columnCount() - 1
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else ():
            selection.select(index(int(run[0]), 0), index(int(run[-1]), last))
        self._table.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if len(rows):
            self._table.scrollTo(index(int(rows[0]), 0))

    def _selected_rows(self) -> Rows:
        selection = self._table.selectionModel().selection()
        is_selected = np.zeros(self._model.new_row, dtype=bool)
        for index in range(selection.count()):
            is_selected[selection.at(index).top() : selection.at(index).bottom() + 1] = True
        return np.flatnonzero(is_selected)

    @Slot()
    def _take_selection(self) -> None:
        if not self._is_following and self._model.new_row == len(self._workspace.document.dataset):
            self._workspace.update_view(selection=self._selected_rows())
