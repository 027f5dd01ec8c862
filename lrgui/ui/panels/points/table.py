"""The view of the points, which takes typing as a spreadsheet does."""

from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from lrgui.ui import theme
from lrgui.ui.panels.points.model import Index, PointsModel
from lrgui.ui.translation import tr
from lrgui.ui.widgets.copy_menu import offer_copies
from lrgui.ui.widgets.focus_policy import control, shortcut_key

_ICON_PIXELS, _PADDING, _WIDEST = 24, 14, 130
_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_MOVES = {
    Qt.Key.Key_Tab: (0, 1),
    Qt.Key.Key_Backtab: (0, -1),
    Qt.Key.Key_Return: (1, 0),
    Qt.Key.Key_Enter: (1, 0),
}


class PointsTable(QTableView):
    flip_requested = Signal()

    def __init__(self, points: PointsModel) -> None:
        super().__init__()
        tip = tr("Type to edit a cell, or to add a point in the last row. Ctrl-click on the canvas selects.")
        control(self, tr("Points"), tip)
        self._points = points
        points.setParent(self)
        self.setObjectName("points_table")
        self.setModel(points)
        self.setItemDelegate(_Editors(self, points))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)  # outside an editor, Tab leaves the table
        self.setWordWrap(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(theme.scaled(22))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # A header that shows or takes selections asks about every row, which at a million takes seconds.
            header.setSelectionModel(QItemSelectionModel(points, header))
            header.setSectionsClickable(False)
        offer_copies(self, "points")
        points.modelReset.connect(self._fit_columns)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    @Slot()
    def _fit_columns(self) -> None:
        """Each is wide enough for its heading and its levels, and they share the room that is left."""
        cells, measure = self._points.cells, self.fontMetrics().horizontalAdvance
        widths, widest = [], theme.scaled(_WIDEST)
        for column, heading in enumerate(cells.headings):
            icon = _ICON_PIXELS * (column == cells.label_column)
            content = max(map(measure, cells.choices(column) or ["0.0000"])) + icon
            widths.append(min(max(content, measure(heading)) + _PADDING, widest))
        spare = max(self.viewport().width() - sum(widths), 0) // len(widths)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width + spare)

    def event(self, event: QEvent) -> bool:
        """Letters and digits begin an entry here, though elsewhere they are shortcuts."""
        key = shortcut_key(event)
        if key and key.text().strip() and key.text().isprintable() and not key.modifiers() & _COMMAND_KEYS:
            event.accept()
            return True
        return super().event(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Of two classes the label flips at once; more get a list."""
        index, points = self.indexAt(event.position().toPoint()), self._points
        is_label = index.column() == points.cells.label_column and index.row() != points.new_row
        if is_label and len(points.cells.dataset.class_names) == 2:
            self.flip_requested.emit()
        else:
            super().mouseDoubleClickEvent(event)

    def finish_entry(self, editor: QWidget, down: int, right: int) -> None:
        """Takes the editor's text and moves on. In the last row, Enter moves on as Tab does."""
        points, row, column = self._points, self.currentIndex().row(), self.currentIndex().column()
        is_new, had_text = row == points.new_row, bool(_field_of(editor).text().strip())
        self.commitData(editor)
        if points.was_refused:
            _field_of(editor).selectAll()
            return
        self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)
        if is_new and row != points.new_row:
            self.setCurrentIndex(points.index(points.new_row, 0))
        elif is_new and (had_text or right < 0):
            self._edit(row, (column + (right or 1)) % (points.cells.label_column + 1))
        elif not is_new and right:
            width = points.cells.editable_columns
            self._edit(*divmod(max(row * width + column + right, 0), width))
        elif not is_new:
            self.setCurrentIndex(points.index(row + down, column))

    def _edit(self, row: int, column: int) -> None:
        self.setCurrentIndex(index := self._points.index(row, column))
        self.edit(index)


class _Editors(QStyledItemDelegate):
    """A field for a number, and a list that also takes typing for a level or a class."""

    def __init__(self, table: PointsTable, points: PointsModel) -> None:
        super().__init__(table)
        self._table, self._points = table, points

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if not (choices := self._points.cells.choices(index.column())):
            return super().createEditor(parent, option, index)
        editor = QComboBox(parent, editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        editor.setStyleSheet("QComboBox { padding: 0 2px; min-height: 0; border-radius: 0; }")
        editor.addItems(choices)
        editor.setCompleter(QCompleter(editor))  # an empty one, as its own would complete a typed 1 to 10
        editor.view().setMinimumWidth(min(editor.view().sizeHintForColumn(0) + 24, 400))
        editor.activated.connect(lambda: self._take_choice(editor))
        return editor

    def _take_choice(self, editor: QComboBox) -> None:
        if editor.hasFocus():  # Qt reports the choice once more as the editor closes
            self.commitData.emit(editor)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QComboBox):
            editor.setCurrentIndex(editor.findText(index.data(Qt.ItemDataRole.EditRole)))
            _field_of(editor).selectAll()
        else:
            super().setEditorData(editor, index)

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        is_key = event.type() == QEvent.Type.KeyPress
        if is_key and isinstance(event, QKeyEvent) and isinstance(editor, QWidget) and event.key() in _MOVES:
            self._table.finish_entry(editor, *_MOVES[Qt.Key(event.key())])
            return True
        return super().eventFilter(editor, event)


def _field_of(editor: QWidget) -> QLineEdit:
    field = editor.lineEdit() if isinstance(editor, QComboBox) else editor
    assert isinstance(field, QLineEdit)
    return field
