"""The tables that can be copied or exported. Each is made from a frame, on any thread."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import NamedTuple

from lrgui.app.frame import Frame
from lrgui.common.messages import Message
from lrgui.common.text_tables import Lines
from lrgui.files.exports.clipboard import Texts, latex, markdown, tab_separated
from lrgui.ui.translation import words


class ExportedTable(NamedTuple):
    title: Message
    maker: str  # "module:function" within ui.panels, which gives its lines; imported on first use
    is_available: Callable[[Frame], object] = lambda frame: frame.dataset.can_train
    needs_model: bool = True

    def texts(self, frame: Frame) -> Texts:
        lines: Lines = resolve_name(f"lrgui.ui.panels.{self.maker}")(frame)
        return [list(map(words, line)) for line in lines]


TABLES = {
    "scores": ExportedTable(Message("Scores"), "scores.tables:ratio_table"),
    "matrix": ExportedTable(Message("Confusion matrix"), "scores.tables:matrix_table"),
    "coefficients": ExportedTable(Message("Coefficients"), "scores.coefficients:coefficient_table"),
    "deviance": ExportedTable(Message("Deviance"), "scores.coefficients:deviance_table"),
    "step": ExportedTable(Message("This step"), "step.tables:step_table"),
    "runs": ExportedTable(Message("Compared runs"), "compare.table:runs_table"),
    "check": ExportedTable(
        Message("Check my run"), "compare.check_report:check_table", lambda frame: frame.checked
    ),
    "points": ExportedTable(
        Message("Points"), "points.cells:points_table", lambda frame: len(frame.dataset), needs_model=False
    ),
}
COPY_FORMATS: dict[str, tuple[Message, Callable[[Texts], str]]] = {
    "spreadsheet": (Message("Copy for a spreadsheet"), tab_separated),
    "markdown": (Message("Copy as Markdown"), markdown),
    "latex": (Message("Copy as LaTeX"), latex),
}
