"""The table of compared runs, which is also their legend."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from lrgui.app.frame import Frame
from lrgui.model.training.comparisons import MAX_COMPARED_RUNS
from lrgui.model.training.recording import Recording, Status
from lrgui.model.training.verdicts import verdict
from lrgui.ui import theme
from lrgui.ui.plots.run_names import own_entry, run_entries
from lrgui.ui.translation import tr, words
from lrgui.ui.view import Changed
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.focus_policy import as_tip, control

NAME, ITERATIONS, TIME, LOSS, STATUS, REMOVE = range(6)
_SWATCH = QSize(22, 8)
_MARGINS = 8  # around a cell's text


class RunTable(QTableWidget):
    def __init__(self, remove: Callable[[int], object]) -> None:
        super().__init__(MAX_COMPARED_RUNS + 1, REMOVE + 1)
        control(self, tr("Compared runs"), tr("Each run at the iteration on screen. Yours is the first."))
        self.setObjectName("runs_table")
        self.setStyleSheet(
            "QTableView { border: none; font-size: 11px; }"
            "QHeaderView, QHeaderView::section { font-size: 11px; padding: 2px 3px; }"
            "QHeaderView { padding: 0; }"
        )
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setIconSize(_SWATCH)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(20)
        self.verticalHeader().setDefaultSectionSize(22)
        header = self.horizontalHeader()
        header.setMinimumSectionSize(16)
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self._fill(remove)
        self.has_runs = False
        self._runs_changed = Changed()

    def show_frame(self, frame: Frame) -> None:
        runs = [frame.recording, *frame.compared_runs] if frame.recording else []
        self.has_runs = bool(runs)
        if self._runs_changed([run.settings for run in runs]):
            self._show_names(frame, len(runs))
        for place, run in enumerate(runs):
            iteration = min(frame.cursor, run.last)
            is_over = run.is_finished and iteration == run.last and not frame.is_live
            status = _status_word(run, iteration) if is_over else _waiting_word(frame)
            texts = (
                f"{iteration:,}",
                _milliseconds(run.seconds[iteration]),
                _loss(run.loss[iteration]),
                status,
            )
            for field, text in enumerate(texts, ITERATIONS):
                self._show(place, field, text)
            self._cell(place, STATUS).setToolTip(as_tip(words(verdict(run, iteration))) if is_over else "")

    def _fill(self, remove: Callable[[int], object]) -> None:
        for field, title in enumerate((tr("Runs"), tr("Iter."), tr("ms"), tr("Loss"), tr("Status"), "")):
            side = Qt.AlignmentFlag.AlignLeft if field in (NAME, STATUS) else Qt.AlignmentFlag.AlignRight
            cells = [QTableWidgetItem(title), *(QTableWidgetItem() for _ in range(self.rowCount()))]
            for cell in cells:
                cell.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
            self.setHorizontalHeaderItem(field, cells[0])
            for place, cell in enumerate(cells[1:]):
                self.setItem(place, field, cell)
            if field == TIME:
                cells[0].setToolTip(tr("Compute time, in milliseconds"))
        for index in range(MAX_COMPARED_RUNS):
            name = tr("Remove run {number}", number=index + 2)
            cross = button(name, tr("Remove this run"), partial(remove, index), "quiet", icon="close")
            cross.setIconSize(QSize(10, 10))
            self.setCellWidget(index + 1, REMOVE, cross)

    def _show_names(self, frame: Frame, count: int) -> None:
        look = theme.current()
        for place in range(self.rowCount()):
            self.setRowHidden(place, place >= count)
        for place, (pen, name) in enumerate(run_entries(frame, look) or [own_entry(frame, look)]):
            cell = self._cell(place, NAME)
            cell.setText(name)
            cell.setToolTip(as_tip(name))
            cell.setIcon(self._swatch(pen))
        for field, width in ((ITERATIONS, 30), (TIME, 30), (LOSS, 44), (STATUS, 50), (REMOVE, 18)):
            self.setColumnWidth(field, width)

    def _show(self, place: int, field: int, text: str) -> None:
        """Columns only grow while the same runs play, so that nothing jitters."""
        self._cell(place, field).setText(text)
        width = self.fontMetrics().horizontalAdvance(text) + _MARGINS
        if width > self.columnWidth(field):
            self.setColumnWidth(field, width)

    def _cell(self, place: int, field: int) -> QTableWidgetItem:
        cell = self.item(place, field)
        assert cell is not None
        return cell

    def _swatch(self, pen: QPen) -> QIcon:
        pixmap = QPixmap(_SWATCH * self.devicePixelRatioF())
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setPen(pen)
            painter.drawLine(0, _SWATCH.height() // 2, _SWATCH.width(), _SWATCH.height() // 2)
        return QIcon(pixmap)


def _status_word(run: Recording, iteration: int) -> str:
    return {
        Status.CONVERGED: tr("converged"),
        Status.DIVERGED: tr("diverged"),
        Status.SEPARABLE: tr("separable"),
        Status.ITERATION_LIMIT: tr("at limit"),
    }[run.status_at(iteration)]


def _waiting_word(frame: Frame) -> str:
    if frame.is_live:
        return tr("live")
    return tr("running") if frame.is_playing else tr("paused") if frame.cursor else tr("ready")


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{1 if seconds < 0.01 else 0}f}"


def _loss(loss: float) -> str:
    return f"{loss:#.4g}" if 0.1 <= loss < 1000 else f"{loss:.4f}" if 0.001 <= loss < 0.1 else f"{loss:.0e}"
