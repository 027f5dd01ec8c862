"""The points as a Qt table model. Only the cells in sight are ever computed."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common import limits
from lrgui.common.messages import Message
from lrgui.common.ranges import Range
from lrgui.model.data.edits import Update
from lrgui.ui import theme
from lrgui.ui.translation import class_text
from lrgui.ui.widgets.field import number_text, plain_number
from lrgui.ui.widgets.focus_policy import as_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

VALUE = Range(Message("A value"), float, -limits.MAX_VALUE, limits.MAX_VALUE)
_ROOT = QModelIndex()
_DISPLAY, _EDIT, _ICON, _ALIGN = (
    role.value for role in (Role.DisplayRole, Role.EditRole, Role.DecorationRole, Role.TextAlignmentRole)
)
_TIP = Role.ToolTipRole.value
_PAGE = 64


class PointsModel(QAbstractTableModel):
    """Its columns are the features, the label and the probability."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._frame = workspace.frame
        self._probabilities: dict[int, list[float]] = {}  # by page

    @property
    def label_column(self) -> int:
        return self._frame.dataset.feature_count

    def show_frame(self, frame: Frame) -> bool:
        """True if the table has another shape now."""
        old, new = self._frame.dataset, frame.dataset
        if new is old and frame.predictor is self._frame.predictor:
            return False
        is_reshaped = len(new) != len(old) or (new.feature_names, new.class_names) != (
            old.feature_names,
            old.class_names,
        )
        if is_reshaped:
            self.beginResetModel()
        self._frame, self._probabilities = frame, {}
        if is_reshaped:
            self.endResetModel()
        return is_reshaped

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._frame.dataset)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.label_column + 2

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1)
        dataset = self._frame.dataset
        name = (*dataset.feature_names, dataset.label_name, f"P({class_text(dataset, 1)})")[section]
        return as_tip(name) if role == _TIP else name

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() < self.label_column else flags

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _EDIT, _ICON, _ALIGN):
            return None
        dataset, row, column = self._frame.dataset, index.row(), index.column()
        if column == self.label_column:
            is_green = bool(dataset.y[row])
            if role == _ICON:
                return theme.icon("green" if is_green else "red", theme.current().class_color(is_green))
            return None if role == _ALIGN else dataset.class_names[is_green]
        if role in (_ICON, _ALIGN):
            return None if role == _ICON else Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if column > self.label_column:
            return self._probability(row)
        value = float(dataset.x[row, column])
        return number_text(value) if role == _EDIT else f"{value:.{max(6, len(str(int(value))) % 16)}g}"

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        dataset, rows = self._frame.dataset, np.array([index.row()])
        with self._workspace.attempt():
            x = dataset.x[rows]
            x[0, index.column()] = VALUE.parse(plain_number(str(value)))
            if dataset is self._workspace.document.dataset and not np.array_equal(x, dataset.x[rows]):
                self._workspace.edit(Update(rows, x, dataset.y[rows]))
        return True

    def _probability(self, row: int) -> str:
        predictor, (page, place) = self._frame.predictor, divmod(row, _PAGE)
        if predictor is None:
            return ""
        if page not in self._probabilities:
            rows = self._frame.dataset.x[page * _PAGE : (page + 1) * _PAGE]
            self._probabilities[page] = predictor.probabilities(rows).tolist()
        return f"{self._probabilities[page][place]:.4f}"
