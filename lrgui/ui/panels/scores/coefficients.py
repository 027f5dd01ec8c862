"""The table that R prints."""

import math

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from lrgui.common.messages import Message
from lrgui.explain.equation import TEXT
from lrgui.files.exports.clipboard import tab_separated
from lrgui.model.results.inference import Estimate
from lrgui.model.training.recording import Recording
from lrgui.ui.translation import class_text, tr, words
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.layout import box, column, label, row
from lrgui.ui.widgets.table import Table

_TINY = 1e-300


class Coefficients(QWidget):
    """In two halves, one under the other, since all seven columns do not fit side by side."""

    def __init__(self) -> None:
        super().__init__()
        self._heads = [tr("estimate"), tr("std. error"), "z", "p", tr("odds ratio"), tr("95% from"), tr("to")]
        self._rows: list[tuple[str, Estimate]] = []
        self._note = label("", "muted", wrap=True)
        self._tests = Table(tr("Estimates"), tr("Each weight, with the test of whether it differs from 0"))
        self._odds = Table(tr("Odds ratios"), tr("What one more unit of each term multiplies the odds by"))
        self._copy = button(tr("Copy"), tr("Copy the table, with ten digits"), self._copy_table, "link")
        self._tables = box(column(self._tests, self._odds))
        self.setLayout(column(row(self._note, self._copy, grow=self._note), self._tables, spacing=0))

    def show_table(self, run: Recording | None, table: list[Estimate] | Message | None) -> None:
        for widget in (self._tables, self._copy):
            widget.setVisible(isinstance(table, list))
        if run is None or not isinstance(table, list):
            self._note.setText(words(table) if isinstance(table, Message) else "")
            return
        notes = [tr("At the exact optimum; odds of {name}.", name=class_text(run.dataset, 1))]
        if run.transform.is_written_in_u:
            notes.append(tr("u is the standardized feature."))
        self._note.setText(" ".join(notes))
        names = [*run.transform.term_names(), tr("intercept")]
        self._rows = list(zip(names, table, strict=True))
        for half, heads, cells in (
            (self._tests, self._heads[:4], _test_cells),
            (self._odds, self._heads[4:], _odds_cells),
        ):
            half.show_lines([["", *heads], *([name, *cells(estimate)] for name, estimate in self._rows)])

    def _copy_table(self) -> None:
        lines = [[name, *(f"{value:.10g}" for value in estimate)] for name, estimate in self._rows]
        QGuiApplication.clipboard().setText(tab_separated([["", *self._heads], *lines]))


def _number(value: float, digits: int = 4) -> str:
    return TEXT.number(value, digits).replace("-", "−")


def _positive(value: float, digits: int) -> str:
    """For numbers that may be past what a float can hold."""
    return ">1e308" if math.isinf(value) else _number(value, digits) if value >= _TINY else "<1e−300"


def _test_cells(estimate: Estimate) -> list[str]:
    weight, error, z, p, *_ = estimate
    return [_number(weight), _number(error), _number(z, 3), _positive(p, 3)]


def _odds_cells(estimate: Estimate) -> list[str]:
    """An odds ratio near 1 gets more digits, since what it tells is its distance from 1."""
    weight, error, _, _, *odds = estimate
    digits = max(4, 3 - math.floor(math.log10(max(abs(weight), error, 1e-8))))
    return [_positive(value, digits) for value in odds]
