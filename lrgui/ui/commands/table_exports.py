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
    maker: str  # "module:function" within lrgui.ui, which gives its lines; imported on first use
    is_available: Callable[[Frame], object] = lambda frame: frame.dataset.can_train
    needs_run: bool = True
    follows_page: bool = False  # on the Results page it is of the best fit

    def texts(self, frame: Frame) -> Texts:
        from lrgui.ui.results.frames import as_on_page

        frame = as_on_page(frame) if self.follows_page else frame
        lines: Lines = resolve_name(f"lrgui.ui.{self.maker}")(frame)
        return [list(map(words, line)) for line in lines]


TABLES = {
    "scores": ExportedTable(Message("Scores"), "panels.scores.tables:ratio_table", follows_page=True),
    "matrix": ExportedTable(
        Message("Confusion matrix"), "panels.scores.tables:matrix_table", follows_page=True
    ),
    "coefficients": ExportedTable(
        Message("Coefficients"), "results.fit_card:coefficient_table", needs_run=False
    ),
    "deviance": ExportedTable(Message("The whole model"), "results.fit_card:measure_table", needs_run=False),
    "models": ExportedTable(
        Message("Models"),
        "results.models_card:models_table",
        lambda frame: frame.pinned_models,
        needs_run=False,
    ),
    "step": ExportedTable(Message("This step"), "panels.step.tables:step_table"),
    "runs": ExportedTable(Message("Compared runs"), "panels.compare.table:runs_table"),
    "check": ExportedTable(
        Message("Check my run"), "panels.compare.check_report:check_table", lambda frame: frame.checked
    ),
    "points": ExportedTable(
        Message("Points"),
        "panels.points.cells:points_table",
        lambda frame: len(frame.dataset),
        needs_run=False,
    ),
}
COPY_FORMATS: dict[str, tuple[Message, Callable[[Texts], str]]] = {
    "spreadsheet": (Message("Copy for a document or spreadsheet"), tab_separated),
    "markdown": (Message("Copy as Markdown"), markdown),
    "latex": (Message("Copy as LaTeX"), latex),
}
