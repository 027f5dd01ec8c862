"""The table of compared runs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPen, QPixmap

from lrgui.app.background.jobs import Jobs, Latest
from lrgui.app.frame import Frame
from lrgui.common.text_tables import Lines, Number
from lrgui.explain.verdicts import verdict
from lrgui.model.results.predictor import Predictor
from lrgui.model.results.scores import scores_of
from lrgui.model.training.recording import Recording, Status
from lrgui.ui import theme
from lrgui.ui.plots.run_names import run_entries, run_names, status_word
from lrgui.ui.translation import tr, words
from lrgui.ui.view import on_change
from lrgui.ui.widgets.copy_menu import offer_copies
from lrgui.ui.widgets.focus_policy import as_tip
from lrgui.ui.widgets.table import UNDEFINED, TextTable, share_cell

_ITERATION, _TIME, _ACCURACY = 1, 2, 4  # columns
_COLUMNS_WITHOUT_TEST = 7
_INLINE_CELLS = 50_000  # rows times weights
_SWATCH = QSize(18, 8)


class RunTable(TextTable):
    row_height, gap, name_pixels = 20, 8, 100

    def __init__(self, jobs: Jobs, remove: Callable[[int], object]) -> None:
        tip = tr("Each run at the iteration on screen. Yours is the first.")
        super().__init__(tr("Compared runs"), tip, scrolls=True)
        self.setObjectName("runs_table")
        self.setIconSize(_SWATCH)
        self.setStyleSheet(f"* {{ font-size: {theme.scaled(11)}px; }}")
        self._remove = remove
        self._scoring = Latest(jobs, self, self._show_table)
        offer_copies(self, "runs")

    @on_change("dataset", "predictor", "positions", "view.threshold", "is_live", "is_playing")
    def show_frame(self, frame: Frame) -> None:
        """On large data the scores lag while the runs play, and the rest of the table waits for them."""
        cells = sum(len(run.dataset) * run.layout.size for run in frame.runs)
        self._scoring.request(lambda: (frame, runs_table(frame)), inline=cells <= _INLINE_CELLS)

    def _show_table(self, answer: tuple[Frame, Lines]) -> None:
        frame, lines = answer
        has_test = len(lines[0]) >= _COLUMNS_WITHOUT_TEST
        self.spare_columns = (_TIME, _ITERATION, _ACCURACY) if has_test else (_TIME,)
        self.show_lines([[*line, ""] for line in lines])  # the last column is for the crosses
        status = self.columnCount() - 2
        for row, run in enumerate(frame.runs):
            tip = as_tip(words(verdict(run, run.last))) if _is_over(run, frame) else ""
            self.cell(row, status).setToolTip(tip)
        self._decorate(frame, [line[0] for line in lines], lines[0])

    @on_change("compared_styles")
    def _decorate(self, frame: Frame, names: object, headings: object) -> None:
        self.cell(-1, _TIME).setToolTip(tr("Compute time, in milliseconds"))
        for row, (pen, _) in enumerate(run_entries(frame, theme.current())[: len(frame.runs)]):
            self.removeCellWidget(row, _COLUMNS_WITHOUT_TEST - 1)
            self.cell(row, 0).setIcon(self._swatch(pen))
            if row:
                name = tr("Remove run {number}", number=row + 1)
                self.add_remove_button(row, name, tr("Remove this run"), partial(self._remove, row - 1))

    def _swatch(self, pen: QPen) -> QIcon:
        pixmap = QPixmap(_SWATCH * self.devicePixelRatioF())
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setPen(pen)
            painter.drawLine(0, _SWATCH.height() // 2, _SWATCH.width(), _SWATCH.height() // 2)
        return QIcon(pixmap)


def runs_table(frame: Frame) -> Lines:
    has_test = any(run.is_test is not None for run in frame.runs)
    tests = [tr("Test loss"), tr("Test acc.")] * has_test
    lines = [[tr("Runs"), tr("Iter."), tr("ms"), tr("Loss"), tr("Acc."), *tests, tr("Status")]]
    for run, name in zip(frame.runs, run_names(frame), strict=False):
        iteration = min(frame.cursor, run.last)
        sides = scores_of(Predictor.at(run, iteration), run.split, frame.view.threshold)
        figures = [Number.of(iteration, f"{iteration:,}"), _milliseconds(run.seconds[iteration])]
        figures += [_loss(run.loss[iteration]), share_cell(sides[0].accuracy)]
        if run.test_loss is not None:
            figures += [_loss(run.test_loss[iteration]), share_cell(sides[1].accuracy)]
        elif has_test:
            figures += [UNDEFINED] * len(tests)
        status = _ending_word(run.status_at(iteration)) if _is_over(run, frame) else _waiting_word(frame)
        lines.append([name, *figures, status])
    return lines


def _is_over(run: Recording, frame: Frame) -> bool:
    return run.is_finished and frame.cursor >= run.last and not frame.is_live


def _ending_word(status: Status) -> str:
    return tr("at limit") if status is Status.ITERATION_LIMIT else status_word(status).lower()


def _waiting_word(frame: Frame) -> str:
    if frame.is_live:
        return tr("live")
    return tr("running") if frame.is_playing else tr("paused") if frame.cursor else tr("ready")


def _milliseconds(seconds: float) -> str:
    return Number.of(1000 * seconds, f"{1000 * seconds:,.{1 if seconds < 0.01 else 0}f}")


def _loss(loss: float) -> str:
    form = "#.4g" if 0.1 <= loss < 1000 else ".4f" if 0.001 <= loss < 0.1 else ".0e"
    return Number.of(loss, f"{loss:{form}}")
