"""The page's tables: roomier than those of the tabs, and with a line that can be selected."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableWidget

from lrgui.ui import theme
from lrgui.ui.results.style import Sizes
from lrgui.ui.widgets.copy_menu import offer_copies
from lrgui.ui.widgets.table import TextTable

_LEAST_NAME_PIXELS, _LEAST_COLUMN_PIXELS = 110, 14


class PageTable(TextTable):
    """It scrolls sooner than hide or cut a number."""

    wide_column = 0  # the one that takes the spare width

    def __init__(self, name: str, title: str) -> None:
        super().__init__(title, "", scrolls=True)
        self._most_rows = 0
        self.setObjectName(name)
        self.setToolTip("")  # the headings have their own
        self.setSelectionMode(TextTable.SelectionMode.SingleSelection)
        self.setSelectionBehavior(TextTable.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setHorizontalScrollMode(TextTable.ScrollMode.ScrollPerPixel)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.horizontalScrollBar().rangeChanged.connect(self.updateGeometry)
        offer_copies(self, name)

    def set_sizes(self, sizes: Sizes) -> None:
        self.gap, self._most_rows = sizes.gap, sizes.most_rows
        self.verticalHeader().setDefaultSectionSize(theme.scaled(sizes.row_pixels))
        self.arrange_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Arranging changes the height, and inside a resize that can send the layouts round without end."""
        QTableWidget.resizeEvent(self, event)
        if event.size().width() != event.oldSize().width():
            QTimer.singleShot(0, self, self.arrange_columns)

    def sizeHint(self) -> QSize:
        bar, rows = self.horizontalScrollBar(), min(self.rowCount(), self._most_rows + 0.5)  # half shows more
        around = self.horizontalHeader().height() + (bar.sizeHint().height() if bar.maximum() else 0)
        return QSize(0, around + round(rows * self.verticalHeader().defaultSectionSize()))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def arrange_columns(self) -> None:
        """Where the width is short, headings go on two lines, and then long names are cut."""
        if not self.widths:
            return
        header, headings, room = self.horizontalHeader(), self.lines[0], self.viewport().width()
        cells = [self.cell_width(column) for column in range(len(headings))]
        metrics = header.fontMetrics()
        for lines in ([[each] for each in headings], [each.rsplit(" ", 1) for each in headings]):
            widths = [
                max(cell, *map(metrics.horizontalAdvance, own)) + self.gap
                for cell, own in zip(cells, lines, strict=True)
            ]
            if sum(widths) <= room:
                break
        least = min(widths[0], theme.scaled(_LEAST_NAME_PIXELS))
        widths[0] = max(widths[0] - max(sum(widths) - room, 0), least)
        widths[self.wide_column] += max(room - sum(widths), 0)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setFixedHeight(max(map(len, lines)) * metrics.lineSpacing() + 8)
        for column, (own, width) in enumerate(zip(lines, widths, strict=True)):
            self.cell(-1, column).setText("\n".join(own))
            self.setColumnWidth(column, width)
        self.updateGeometry()

    def cell_width(self, column: int) -> int:
        """That its widest cell needs. A line with only a name is a heading across all columns."""
        texts = sorted((line[column] for line in self.lines[1:] if any(line[1:])), key=len)[-4:]
        return max([_LEAST_COLUMN_PIXELS, *map(self.fontMetrics().horizontalAdvance, texts)])
