"""The page's tables: roomier than those of the tabs, and with a line that can be selected."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHeaderView, QSizePolicy

from lrgui.ui import theme
from lrgui.ui.results.style import Density
from lrgui.ui.widgets.table import Table, offer_copies

_LEAST_ROWS, _LEAST_COLUMN_PIXELS = 2, 14


class PageTable(Table):
    """As tall as its rows where there is room. It scrolls sooner than hide or cut a number."""

    wide_column = 0  # the one that takes the spare width

    def __init__(self, name: str, title: str) -> None:
        super().__init__(title, "", scrolls=True)
        self.setObjectName(name)
        self.setToolTip("")  # the headings have their own
        self.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.setSelectionBehavior(Table.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setHorizontalScrollMode(Table.ScrollMode.ScrollPerPixel)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.horizontalScrollBar().rangeChanged.connect(self.updateGeometry)
        offer_copies(self, name)

    def set_density(self, density: Density) -> None:
        self.gap, self.name_pixels = density.gap, density.name_pixels
        self.verticalHeader().setDefaultSectionSize(round(density.row_pixels * theme.current().scale))
        self.arrange_columns()

    def sizeHint(self) -> QSize:
        return self._size_for(self.rowCount())

    def minimumSizeHint(self) -> QSize:
        return self._size_for(min(self.rowCount(), _LEAST_ROWS))

    def arrange_columns(self) -> None:
        """Where the width is short, headings go on two lines."""
        if not self.widths:
            return
        header, headings, room = self.horizontalHeader(), self.lines[0], self.viewport().width()
        cells = [self.cell_width(column) for column in range(len(headings))]
        cells[0] = min(cells[0], round(self.name_pixels * theme.current().scale))
        for texts in (headings, ["\n".join(heading.rsplit(" ", 1)) for heading in headings]):
            sizes = [header.fontMetrics().size(0, text) for text in texts]
            widths = [max(cell, size.width()) + self.gap for cell, size in zip(cells, sizes, strict=True)]
            if sum(widths) <= room:
                break
        widths[self.wide_column] += max(room - sum(widths), 0)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setFixedHeight(max(size.height() for size in sizes) + 8)
        for column, (text, width) in enumerate(zip(texts, widths, strict=True)):
            self.cell(-1, column).setText(text)
            self.setColumnWidth(column, width)
        self.updateGeometry()

    def cell_width(self, column: int) -> int:
        """That its widest cell needs. A line with only a name is a heading across all columns."""
        texts = sorted((line[column] for line in self.lines[1:] if any(line[1:])), key=len)[-4:]
        return max([_LEAST_COLUMN_PIXELS, *map(self.fontMetrics().horizontalAdvance, texts)])

    def _size_for(self, rows: int) -> QSize:
        bar = self.horizontalScrollBar()
        around = self.horizontalHeader().height() + (bar.sizeHint().height() if bar.maximum() else 0)
        return QSize(0, around + rows * self.verticalHeader().defaultSectionSize())
