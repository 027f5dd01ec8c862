"""A small read-only table of text."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from lrgui.common.text_tables import Cell, Lines, Number
from lrgui.ui import theme
from lrgui.ui.translation import words
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.focus_policy import as_tip, control

UNDEFINED = "–"


class TextTable(QTableWidget):
    """The first column holds names, and the others numbers.

    `even` columns share the width; otherwise the names get what the numbers leave. Unless it `scrolls`,
    the table is as tall as its rows.
    """

    row_height, gap = 17, 12  # in pixels; the gap is between columns
    spare_columns: Sequence[int] = ()  # hidden, in this order, while the names have too little room
    name_pixels = 150  # the most room that the names may claim

    def __init__(self, name: str, tip: str, *, even: bool = False, scrolls: bool = False) -> None:
        super().__init__()
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        control(self, name, tip)
        self.lines: Sequence[Sequence[str]] = ()  # as shown, the headings first
        self.widths: list[int] = []  # that each column needs
        self._is_even, self._scrolls = even, scrolls
        self.setProperty("role", "table")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(theme.scaled(self.row_height))
        header = self.horizontalHeader()
        header.setFixedHeight(theme.scaled(18))
        header.setMinimumSectionSize(16)
        header.setSectionsClickable(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch if even else QHeaderView.ResizeMode.Fixed)

    def show_lines(self, cells: Lines) -> None:
        old, lines = self.lines, [list(map(_shown, line)) for line in cells]
        is_other_table = [line[0] for line in lines] != [line[0] for line in old] or lines[0] != old[0]
        self.lines = lines
        if is_other_table:
            self.widths = []  # first, since new rows resize the table
            self._make_cells()
        for row, line in enumerate(lines[1:]):
            for column, text in enumerate(line):
                self.cell(row, column).setText(text)
        if not self._is_even:
            self._fit_columns()
        self.arrange_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.arrange_columns()

    def cell(self, row: int, column: int) -> QTableWidgetItem:
        """The item at this place. Row -1 holds the headings."""
        cell = self.horizontalHeaderItem(column) if row < 0 else self.item(row, column)
        assert cell is not None
        return cell

    def add_remove_button(self, row: int, name: str, tip: str, remove: Callable[[], object]) -> None:
        """A cross in the row's last column."""
        cross = button(name, tip, remove, "quiet", icon="close")
        cross.setIconSize(QSize(10, 10))
        self.setCellWidget(row, self.columnCount() - 1, cross)

    def _make_cells(self) -> None:
        header, rows = self.horizontalHeader(), len(self.lines) - 1
        self.setRowCount(rows)
        self.setColumnCount(len(self.lines[0]))
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        numbers = Qt.AlignmentFlag.AlignHCenter if self._is_even else Qt.AlignmentFlag.AlignRight
        for row, line in enumerate(self.lines, -1):
            for column, text in enumerate(line):
                cell = QTableWidgetItem(text)
                cell.setTextAlignment(
                    (numbers if column else Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignVCenter
                )
                if text and (row < 0 or column == 0):  # a long name is cut short
                    cell.setToolTip(as_tip(text))
                if row < 0:
                    self.setHorizontalHeaderItem(column, cell)
                else:
                    self.setItem(row, column, cell)
        if not self._scrolls:
            self.setFixedHeight(header.height() + rows * self.verticalHeader().defaultSectionSize())

    def _fit_columns(self) -> None:
        """While only numbers change, columns only grow, so that nothing jitters."""
        self.ensurePolished()
        measure, old = self.fontMetrics().horizontalAdvance, self.widths
        columns = zip(*self.lines, strict=True)
        widths = [max(map(measure, sorted(texts, key=len)[-4:])) + self.gap for texts in columns]
        self.widths = list(map(max, old, widths)) if old else widths
        for column, width in list(enumerate(self.widths))[1:]:
            self.setColumnWidth(column, width)

    def arrange_columns(self) -> None:
        """Hides spare columns while the names have too little room."""
        if not self.widths:
            return
        names = min(
            self.widths[0] + max(self.iconSize().width(), 0), self.name_pixels * theme.current().scale
        )
        room = self.viewport().width() - sum(self.widths[1:])
        for column in range(1, len(self.widths)):
            if column not in self.spare_columns:
                self.showColumn(column)
        for column in self.spare_columns:
            self.setColumnHidden(column, room < names)
            room += self.widths[column]


def share_cell(share: float | None) -> str:
    """A share to three decimals, never rounded up to 1.000."""
    if share is None:
        return UNDEFINED
    return Number.of(share, f"{share if share == 1 else min(share, 0.999):.3f}")


def _shown(cell: Cell) -> str:
    return cell.replace("-", "−") if isinstance(cell, Number) else words(cell)
