"""The table of compared runs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPen, QPixmap

from lrgui.app.frame import Frame
from lrgui.explain.verdicts import verdict
from lrgui.model.training.recording import Status
from lrgui.ui import theme
from lrgui.ui.plots.run_names import run_entries, status_word
from lrgui.ui.translation import tr, words
from lrgui.ui.view import Changed
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.focus_policy import as_tip
from lrgui.ui.widgets.table import Table

_TIME, _STATUS, _REMOVE = 2, 4, 5  # columns
_SWATCH = QSize(22, 8)


class RunTable(Table):
    row_height, gap = 22, 8

    def __init__(self, remove: Callable[[int], object]) -> None:
        tip = tr("Each run at the iteration on screen. Yours is the first.")
        super().__init__(tr("Compared runs"), tip, scrolls=True)
        self.setObjectName("runs_table")
        self.setIconSize(_SWATCH)
        self.setStyleSheet(f"* {{ font-size: {theme.current().font(11).pixelSize()}px; }}")
        self._remove = remove
        self._entries: list[tuple[QPen, str]] = []
        self._runs_changed = Changed()

    def show_frame(self, frame: Frame) -> None:
        runs = frame.runs
        if are_other_runs := self._runs_changed([run.settings for run in runs]):
            self._entries = run_entries(frame, theme.current())[: len(runs)]
        lines, verdicts = [[tr("Runs"), tr("Iter."), tr("ms"), tr("Loss"), tr("Status"), ""]], []
        for run, (_, name) in zip(runs, self._entries, strict=True):
            iteration = min(frame.cursor, run.last)
            is_over = run.is_finished and iteration == run.last and not frame.is_live
            status = _ending_word(run.status_at(iteration)) if is_over else _waiting_word(frame)
            lines.append(
                [
                    name,
                    f"{iteration:,}",
                    _milliseconds(run.seconds[iteration]),
                    _loss(run.loss[iteration]),
                    status,
                    "",
                ]
            )
            verdicts.append(as_tip(words(verdict(run, iteration))) if is_over else "")
        self.show_lines(lines)
        for row, tip in enumerate(verdicts):
            self.cell(row, _STATUS).setToolTip(tip)
        if are_other_runs:
            self._decorate()

    def _decorate(self) -> None:
        self.cell(-1, _TIME).setToolTip(tr("Compute time, in milliseconds"))
        for row, (pen, _) in enumerate(self._entries):
            self.cell(row, 0).setIcon(self._swatch(pen))
            if row and self.cellWidget(row, _REMOVE) is None:
                name = tr("Remove run {number}", number=row + 1)
                cross = button(
                    name, tr("Remove this run"), partial(self._remove, row - 1), "quiet", icon="close"
                )
                cross.setIconSize(QSize(10, 10))
                self.setCellWidget(row, _REMOVE, cross)

    def _swatch(self, pen: QPen) -> QIcon:
        pixmap = QPixmap(_SWATCH * self.devicePixelRatioF())
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setPen(pen)
            painter.drawLine(0, _SWATCH.height() // 2, _SWATCH.width(), _SWATCH.height() // 2)
        return QIcon(pixmap)


def _ending_word(status: Status) -> str:
    return tr("at limit") if status is Status.ITERATION_LIMIT else status_word(status).lower()


def _waiting_word(frame: Frame) -> str:
    if frame.is_live:
        return tr("live")
    return tr("running") if frame.is_playing else tr("paused") if frame.cursor else tr("ready")


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{1 if seconds < 0.01 else 0}f}"


def _loss(loss: float) -> str:
    return f"{loss:#.4g}" if 0.1 <= loss < 1000 else f"{loss:.4f}" if 0.001 <= loss < 0.1 else f"{loss:.0e}"
