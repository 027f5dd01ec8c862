"""The table of coefficients, each with its interval as a bar and the test for dropping its term."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRectF, QSignalBlocker, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from lrgui.common.text_tables import Cell, Number
from lrgui.explain.meaning import outcome_words
from lrgui.model.results.inference import Z_95, Estimate
from lrgui.model.results.report.best_fit import BestFit, TermTest
from lrgui.model.results.report.tables import coefficient_lines
from lrgui.model.results.summary import odds_number, p_number, term_cells
from lrgui.ui import theme
from lrgui.ui.plots.drawing import draw_dot
from lrgui.ui.results.table import PageTable
from lrgui.ui.results.weights import Weight, class_names, weights_of
from lrgui.ui.translation import tr
from lrgui.ui.widgets.focus_policy import as_tip

_BAR, _DROPPED = 5, 6  # columns
_LEAST_BAR_PIXELS, _SMALL_FONT = 66, 10.5


class CoefficientTable(PageTable):
    def __init__(self, select: Callable[[str], object]) -> None:
        super().__init__("coefficients", tr("Coefficients"))
        self._rows: dict[int, Weight] = {}
        self._bars = _Bars(self)
        self.setItemDelegateForColumn(_BAR, self._bars)
        self.currentCellChanged.connect(lambda row: row in self._rows and select(self._rows[row].name))

    def show_fit(self, fit: BestFit) -> None:
        self._rows, self._bars.estimates = {}, {}
        if fit.inference:
            lines, self.wide_column = self._lines(fit), _BAR
        else:
            lines = [[*line, ""] for line in coefficient_lines(fit, class_names(fit))]
            self.wide_column = len(lines[0]) - 1
        self.setSelectionMode(
            self.SelectionMode.SingleSelection if fit.inference else self.SelectionMode.NoSelection
        )
        with QSignalBlocker(self):
            self.clearSpans()
            self.clearSelection()
            self.show_lines(lines)
        if fit.inference:
            self._decorate()
        self.viewport().update()

    def show_tests(self, tests: list[TermTest] | None) -> None:
        """A category's test stands once, beside all of its levels."""
        by_first_place = {test.places[0]: test for test in tests or ()}
        for row, weight in self._rows.items():
            if test := by_first_place.get(weight.place):
                tip = tr(
                    "Without {term}, the deviance rises by {chi2:,.2f} on {df} df, and AIC is {aic:,.2f}.",
                    **test._asdict(),
                )
                self.cell(row, _DROPPED).setText(_short_p(test.p).replace("-", "−"))
                self.cell(row, _DROPPED).setToolTip(as_tip(tip))
                if len(test.places) == test.places[-1] - weight.place + 1 > 1:
                    self.setSpan(row, _DROPPED, len(test.places), 1)

    def show_selected(self, selected: Weight | None) -> None:
        row = next((row for row, weight in self._rows.items() if weight == selected), -1)
        if row >= 0 and not (row == self.currentRow() and self.selectedIndexes()):
            with QSignalBlocker(self):
                self.setCurrentCell(row, 0)

    def cell_width(self, column: int) -> int:
        """An interval's numbers can go above its bar, in smaller type."""
        if column != _BAR or not self._rows:
            return super().cell_width(column)
        small = QFontMetrics(theme.current().font(_SMALL_FONT))
        self._bars.text_width = super().cell_width(column)
        self._bars.small_width = max(small.horizontalAdvance(line[column]) for line in self.lines[1:])
        return self._bars.small_width

    def _lines(self, fit: BestFit) -> list[list[Cell]]:
        assert fit.inference is not None
        heads = tr("estimate"), tr("std. error"), "p", tr("odds ratio"), tr("95% interval")
        lines: list[list[Cell]] = [["", *heads, tr("p, if dropped")]]
        names = term_cells(fit.recording)
        for weight in weights_of(fit):
            if weight.place == 0 and not fit.layout.is_binary:
                contrast = outcome_words(fit.recording, weight.label, fit.inference.reference)
                lines.append([tr("Odds of {outcome}", outcome=contrast), *[""] * _DROPPED])
            each, row = fit.inference.contrasts[weight.label][weight.place], len(lines) - 1
            self._rows[row] = weight
            # The intercept's odds are no ratio, and a bar of them would set the scale.
            self._bars.estimates[row] = each if weight.place < len(names) - 1 else None
            size = max(abs(each.estimate), each.standard_error)
            ratio, lowest, highest = (odds_number(odds, size, 3) for odds in each[-3:])
            interval = tr("{lower} to {upper}", lower=lowest, upper=highest).replace("-", "−")
            tests = Number.rounded(each.estimate), Number.rounded(each.standard_error, 3), _short_p(each.p)
            lines.append([names[weight.place], *tests, ratio, interval, ""])
        return lines

    def _decorate(self) -> None:
        tips = (
            tr("What one more unit of the term adds to the log-odds"),
            tr("How far the estimate would typically move in another sample"),
            tr("The chance of an estimate this far from 0 if the true weight were 0 (Wald's test)"),
            tr("What one more unit of each term multiplies the odds by"),
            tr("Of the odds ratio, from the standard error. A bar that misses the line at 1 is in color."),
            tr("The likelihood-ratio test for dropping the whole term. One inside an interaction has none."),
        )
        for column, tip in enumerate(tips, 1):
            self.cell(-1, column).setToolTip(as_tip(tip))
        self.cell(-1, _BAR).setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        bold = theme.current().font(13)
        bold.setBold(True)
        for row in range(self.rowCount()):
            self.cell(row, _DROPPED).setToolTip("")
            if row not in self._rows:
                self.setSpan(row, 0, 1, self.columnCount())
                self.cell(row, 0).setFont(bold)
                self.cell(row, 0).setFlags(Qt.ItemFlag.ItemIsEnabled)


class _Bars(QStyledItemDelegate):
    """Draws each interval on one scale of log-odds, beside its numbers or else under them."""

    estimates: dict[int, Estimate | None]  # by row
    text_width = small_width = 0  # of the widest numbers, in the table's type and in the small one

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        if index.row() in self.estimates:
            option.text = ""

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        if index.row() not in self.estimates:
            return
        look, each = theme.current(), self.estimates[index.row()]
        cell = QRectF(option.rect).adjusted(8, 0, 0, 0)
        widths = {option.font.pixelSize(): self.text_width, theme.scaled(_SMALL_FONT): self.small_width}
        room = cell.width() - _LEAST_BAR_PIXELS * look.scale
        beside = [size for size, width in widths.items() if width < room]  # the fonts that leave the bar room
        font, side = look.font(_SMALL_FONT), Qt.AlignmentFlag.AlignHCenter
        if beside:
            font.setPixelSize(beside[0])
            side = Qt.AlignmentFlag.AlignRight
            text = QRectF(cell.topLeft(), QSizeF(widths[beside[0]] + 2, cell.height()))
            bar = cell.adjusted(text.width() + 8, 0, 0, 0)
        else:
            text = QRectF(cell.left(), cell.center().y() - 12 * look.scale, cell.width(), 14 * look.scale)
            bar = QRectF(text.bottomLeft(), QSizeF(cell.width(), 8 * look.scale))
        painter.save()
        painter.setFont(font)
        painter.setPen(QColor(look.ink))
        painter.drawText(text if each or beside else cell, side | Qt.AlignmentFlag.AlignVCenter, index.data())
        if each:
            self._draw_bar(painter, bar, each)
        painter.restore()

    def _draw_bar(self, painter: QPainter, rect: QRectF, each: Estimate) -> None:
        look, (lower, upper) = theme.current(), _ends(each)
        ends = [0.0, *(end for other in self.estimates.values() if other for end in _ends(other))]
        low, high = min(ends), max(ends)

        def spot(value: float) -> QPointF:
            share = (value - low) / (high - low)
            return QPointF(rect.left() + 5 + share * (rect.width() - 10), rect.center().y())

        painter.setPen(look.pen(look.faint, 1, alpha=0.6))
        painter.drawLine(QPointF(spot(0).x(), rect.top()), QPointF(spot(0).x(), rect.bottom()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        color = look.muted if lower <= 0 <= upper else look.accent_ink
        painter.setPen(look.pen(color, 2.4))
        painter.drawLine(spot(lower), spot(upper))
        draw_dot(painter, look, spot(each.estimate), 4.4, color)


def _ends(each: Estimate) -> tuple[float, float]:
    return each.estimate - Z_95 * each.standard_error, each.estimate + Z_95 * each.standard_error


def _short_p(p: float) -> Number:
    return Number.of(p, f"{p:.3f}") if p >= 0.001 else p_number(p, 1 + (1e-10 < p < 1e-4))
