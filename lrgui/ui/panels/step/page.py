"""Shows a worksheet, and keeps its place in it as the numbers change."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QMouseEvent, QResizeEvent, QTextCursor, QTextTable
from PySide6.QtWidgets import QApplication, QTextBrowser

from lrgui.app.document.view_state import NO_ROWS
from lrgui.common.arrays import Rows
from lrgui.model.solvers.notation import Element, WorkTable
from lrgui.ui import theme
from lrgui.ui.panels.step.rich import RichWriter
from lrgui.ui.translation import tr
from lrgui.ui.widgets.copy_menu import offer_copies
from lrgui.ui.widgets.focus_policy import control, focus_canvas

_MARGIN = 2
_WIDTH_STEP = 4  # pixels, so that a resize does not write the page anew at each one


class WorksheetView(QTextBrowser):
    def __init__(self, choose: Callable[[int, Qt.KeyboardModifier], object]) -> None:
        """`choose` gets a point's row, and the keys that are held."""
        super().__init__(openLinks=False)
        control(self, tr("This step"), tr("Click a point's row to find it on the canvas"))
        self.setObjectName("step_page")
        self.setStyleSheet(f"QTextBrowser {{ border: none; font-size: {theme.scaled(12)}px }}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        offer_copies(self, "step")
        self.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByKeyboard)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.document().setDocumentMargin(_MARGIN)
        self._choose = choose
        self._blocks: Sequence[Element] = ()
        self._selection, self._digits, self._width = NO_ROWS, 6, 0
        self._place = 0  # the reader's scroll position, kept even while the page is shorter
        self._is_writing = False
        self.verticalScrollBar().valueChanged.connect(self._keep_place)
        self.anchorClicked.connect(lambda url: choose(int(url.path()), QApplication.keyboardModifiers()))

    def show_blocks(self, blocks: Sequence[Element], selection: Rows = NO_ROWS, digits: int = 6) -> None:
        self._blocks, self._selection, self._digits = blocks, selection, digits
        self._width = self._usable_width()
        points = {line.point for block in blocks if isinstance(block, WorkTable) for line in block.lines}
        shown = np.array([point for point in points if point is not None], dtype=np.intp)
        is_selected = np.searchsorted(selection, shown, "right") > np.searchsorted(selection, shown)
        writer = RichWriter(digits, self.font(), self._width, set(shown[is_selected].tolist()))
        self._is_writing = True
        self.setHtml(writer.page(blocks))
        self.document().size()  # lays it all out, so that the scroll bar has its range
        self.verticalScrollBar().setValue(self._place)
        self._is_writing = False

    def reveal(self, point: int) -> None:
        """Scroll to the point's prediction, unless one of its rows is in sight."""
        tops = {}
        for table in self.document().findChildren(QTextTable):
            for row in range(table.rows()):
                if _point_of(table, row) == point:
                    is_prediction = table.cellAt(0, 1).firstCursorPosition().block().text() == "y"
                    tops[self.cursorRect(table.cellAt(row, 0).firstCursorPosition()).top()] = is_prediction
        height, bar = self.viewport().height(), self.verticalScrollBar()
        if tops and not any(0 <= top <= height - self.fontMetrics().height() for top in tops):
            bar.setValue(bar.value() + max(tops, key=tops.__getitem__) - height * 2 // 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        focus_canvas(self)
        cursor = self.cursorForPosition(event.position().toPoint())
        table = cursor.currentTable()
        if table and (point := _point_of(table, table.cellAt(cursor).row())) is not None:
            self._choose(point, event.modifiers())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._width != self._usable_width() and not self._is_writing:
            self.show_blocks(self._blocks, self._selection, self._digits)

    def _usable_width(self) -> int:
        return (self.viewport().width() - 2 * _MARGIN) // _WIDTH_STEP * _WIDTH_STEP

    @Slot(int)
    def _keep_place(self, place: int) -> None:
        if not self._is_writing:
            self._place = place


def _point_of(table: QTextTable, row: int) -> int | None:
    cursor = table.cellAt(row, 0).firstCursorPosition()
    cursor.movePosition(QTextCursor.MoveOperation.NextCharacter)
    link = cursor.charFormat().anchorHref()
    return int(link) if link else None
