"""The part of the Compare tab that tells what Check my run found."""

from PySide6.QtCore import Qt

from lrgui.app.checking import remove_checked
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common.text_tables import Lines, Number
from lrgui.explain.check.report import Check
from lrgui.ui.translation import tr, words
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.copy_menu import offer_copies
from lrgui.ui.widgets.layout import STRETCH, Scroller, column, label, row
from lrgui.ui.widgets.table import TextTable


class CheckReport(Scroller):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._diagnosis, self._conventions = label(wrap=True), label(role="muted", wrap=True)
        # It may hold a line of code for the user to copy.
        self._diagnosis.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._table = TextTable(tr("Your weights"), tr("Your weights beside the right ones"))
        offer_copies(self._table, "check")
        tip = tr("Take your own run out of the plots")
        remove = button(tr("Remove my run"), tip, lambda: remove_checked(workspace), "link")
        self.fill(
            column(self._diagnosis, self._table, self._conventions, row(STRETCH, remove), STRETCH, spacing=4)
        )

    def show_report(self, report: Check) -> None:
        self._diagnosis.setText(words(report.message))
        self._conventions.setText(words(report.conventions))
        self._table.show_lines(_lines(report))
        self._table.setVisible(bool(report.table))


def check_table(frame: Frame) -> Lines:
    assert frame.checked is not None
    return _lines(frame.checked.report)


def _lines(report: Check) -> Lines:
    step = tr("step {step:,}", step=report.first_difference) if report.first_difference else ""
    lines = [[step, tr("yours"), tr("right")]]
    for name, *weights in report.table:
        numbers = (Number.of(float(text), text) for text in weights)
        lines.append([{"intercept": tr("intercept"), "cost": tr("cost")}.get(name, name), *numbers])
    return lines
