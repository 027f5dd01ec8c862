"""The points as a Qt table model. Only the cells in sight are ever computed."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from lrgui.app import editing
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.model.data.edits import Update
from lrgui.ui import theme
from lrgui.ui.panels.points.cells import Cells
from lrgui.ui.plots.markers import class_icon
from lrgui.ui.translation import tr
from lrgui.ui.widgets.focus_policy import as_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_ROOT = QModelIndex()
_DISPLAY, _EDIT, _TIP = Role.DisplayRole.value, Role.EditRole.value, Role.ToolTipRole.value
_ICON, _ALIGN, _COLOR = Role.DecorationRole.value, Role.TextAlignmentRole.value, Role.ForegroundRole.value


class PointsModel(QAbstractTableModel):
    """Its last row is empty, and becomes a point once its features and its label are typed."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.cells = Cells(workspace.frame)
        self.typed: dict[int, float] = {}  # in the last row, by column
        self._is_entering = False
        self.was_refused = False  # the latest entry

    @property
    def new_row(self) -> int:
        return len(self.cells.dataset)

    def show_frame(self, frame: Frame) -> None:
        old = self.cells
        if frame.dataset is old.dataset and frame.predictor is old.predictor:
            return
        new, added = Cells(frame), len(frame.dataset) - len(old.dataset)
        has_same_columns = (new.headings, new.dataset.features) == (old.headings, old.dataset.features)
        if not has_same_columns or added not in (0, self._is_entering):
            self.beginResetModel()
            self.cells, self.typed = new, {}
            self.endResetModel()
        elif added:  # a reset would close the editor of the cell that has just added this point
            self.beginInsertRows(_ROOT, len(new.dataset), len(new.dataset))
            self.cells = new
            self.endInsertRows()
        else:
            self.cells = new

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.new_row + 1

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.cells.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            return "+" if section == self.new_row else str(section + 1)
        name = self.cells.headings[section]
        return as_tip(name) if role == _TIP else name

    def flags(self, index: Index) -> Qt.ItemFlag:
        cells, flags = self.cells, Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        editable = cells.label_column + 1 if index.row() == self.new_row else cells.editable_columns
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() < editable else flags

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _EDIT, _ICON, _ALIGN, _COLOR, _TIP):
            return None
        cells, row, column = self.cells, index.row(), index.column()
        if role == _ALIGN:
            side = Qt.AlignmentFlag.AlignHCenter if cells.choices(column) else Qt.AlignmentFlag.AlignRight
            return side | Qt.AlignmentFlag.AlignVCenter
        if row == self.new_row:
            return self._new_row_data(column, role)
        if role == _DISPLAY:
            return str(cells.text(row, column))
        value = cells.value(row, column)
        if role == _EDIT:
            return cells.spelled(column, value, exactly=True)
        if role == _ICON:
            return class_icon(int(value)) if column == cells.label_column else None
        if not math.isnan(value):
            return None
        if role == _COLOR:
            return QColor(theme.current().muted)
        return as_tip(tr("Missing. The model takes the training rows' median or commonest level."))

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        row, column, text = index.row(), index.column(), str(value)
        self._is_entering = True
        with self._workspace.attempt():
            if self.was_refused:  # its message has served its purpose
                self._workspace.drop_notice("news")
            self.was_refused = True
            if row != self.new_row:
                self._change(row, column, self.cells.parsed(column, text))
            elif text.strip():
                self._enter(column, self.cells.parsed(column, text))
            self.was_refused = False
        self.show_frame(self._workspace.frame)  # while a run plays, the tab's own frame comes late
        self._is_entering = False
        return True

    def _new_row_data(self, column: int, role: int) -> Any:
        cells, value = self.cells, self.typed.get(column, math.nan)
        if role == _EDIT and column == cells.label_column and math.isnan(value):
            value = min(self._workspace.view.adds_label, len(cells.choices(column)) - 1)
        is_hint = column == 0 and not self.typed
        if role == _DISPLAY and is_hint:
            return tr("type…")
        if role == _COLOR and is_hint:
            return QColor(theme.current().muted)
        return cells.spelled(column, value, exactly=True) if role in (_DISPLAY, _EDIT) else None

    def _enter(self, column: int, value: float) -> None:
        self.typed[column] = value
        is_complete = len(self.typed) > self.cells.label_column
        if is_complete and self.cells.dataset is self._workspace.document.dataset:
            *x, label = (self.typed[each] for each in sorted(self.typed))
            editing.add_typed(self._workspace, np.array([x], dtype=np.float64), int(label))
            self.typed = {}

    def _change(self, row: int, column: int, value: float) -> None:
        cells, dataset, rows = self.cells, self.cells.dataset, np.array([row])
        if dataset is not self._workspace.document.dataset:
            return
        if np.array_equal(value, cells.value(row, column), equal_nan=True):
            return
        x, y, counts = dataset.x[rows], dataset.y[rows], None
        if column < cells.label_column:
            x[0, column] = value
        elif column == cells.label_column:
            y[0] = value
        else:
            counts = np.array([value])
        self._workspace.document.edit(Update(rows, x, y, counts))
