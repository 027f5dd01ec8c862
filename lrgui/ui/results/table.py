"""The page's tables: roomier than those of the tabs, and with a line that can be selected."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHeaderView, QSizePolicy

from lrgui.ui import theme
from lrgui.ui.widgets.table import Table, offer_copies

_LEAST_ROWS, _ROOMY_ROW_PIXELS = 2, 34


class PageTable(Table):
    """As tall as its rows where there is room. It scrolls sooner than hide or cut a number."""

    row_height, gap, name_pixels = 27, 14, 190
    wide_column, wide_pixels = 0, 110  # the one that takes the spare width, and the least that it gets

    def __init__(self, name: str, title: str, tip: str) -> None:
        super().__init__(title, tip, scrolls=True)
        look = theme.current()
        self.setObjectName(name)
        self.setStyleSheet(f"QTableWidget {{ font-size: {look.font_pixels}px; border: none; }}")
        self.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.setSelectionBehavior(Table.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setHorizontalScrollMode(Table.ScrollMode.ScrollPerPixel)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.horizontalHeader().setFixedHeight(round(24 * look.scale))
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalScrollBar().rangeChanged.connect(self.updateGeometry)
        offer_copies(self, name)

    def set_roomy(self, is_roomy: bool) -> None:
        height = _ROOMY_ROW_PIXELS if is_roomy else self.row_height
        self.verticalHeader().setDefaultSectionSize(round(height * theme.current().scale))
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return self._size_for(self.rowCount())

    def minimumSizeHint(self) -> QSize:
        return self._size_for(min(self.rowCount(), _LEAST_ROWS))

    def arrange_columns(self) -> None:
        header, scale = self.horizontalHeader(), theme.current().scale
        if not self.widths:
            return
        # The headings are in smaller type than the widths were measured in.
        widths = [
            max(self._cell_width(column), header.fontMetrics().horizontalAdvance(heading), 12) + self.gap
            for column, heading in enumerate(self.lines[0])
        ]
        widths[0] = min(widths[0], round(self.name_pixels * scale))
        widths[self.wide_column] = 0
        widths[self.wide_column] = max(self.viewport().width() - sum(widths), round(self.wide_pixels * scale))
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
        self.updateGeometry()

    def _cell_width(self, column: int) -> int:
        texts = sorted((line[column] for line in self.lines[1:] if any(line[1:])), key=len)[-4:]
        return max(map(self.fontMetrics().horizontalAdvance, texts), default=0)

    def _size_for(self, rows: int) -> QSize:
        bar = self.horizontalScrollBar()
        around = self.horizontalHeader().height() + (bar.sizeHint().height() if bar.maximum() else 0)
        return QSize(0, around + rows * self.verticalHeader().defaultSectionSize())
