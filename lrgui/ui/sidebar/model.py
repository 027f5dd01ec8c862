"""The Model fold: the terms as ticks and as a formula, always in step, and the degree and the penalties."""

from functools import partial

from lrgui.app.background.jobs import INLINE_ROWS, Latest
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common import limits
from lrgui.common.messages import Message
from lrgui.files.columns.notes import model_notes
from lrgui.model.formula.formula import Formula, term_text
from lrgui.model.solvers import SOLVERS
from lrgui.ui.sidebar.formula_box import FormulaBox
from lrgui.ui.sidebar.terms import TermList
from lrgui.ui.translation import tr, words
from lrgui.ui.view import on_change
from lrgui.ui.widgets.controls import Choices
from lrgui.ui.widgets.field import Field, number_text
from lrgui.ui.widgets.focus_policy import set_tip
from lrgui.ui.widgets.layout import Fold, label, labeled

_MOST_NOTES = 3


class ModelFold(Fold):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(tr("Model"), tr("Columns, curves, interactions and penalties"))
        self._workspace, update = workspace, workspace.update_settings
        self._terms = TermList(self._set_formula)
        tip = tr("The label and the terms, as in R. Press Enter to use it.")
        self._formula = FormulaBox(workspace, "formula", tr("Formula"), tip)
        self._notes = label(role="muted", wrap=True)
        self._notes.setObjectName("model_notes")
        self._noting = Latest(workspace.jobs, self, self._show_notes)
        degrees = [(str(degree), degree) for degree in range(1, limits.MAX_DEGREE + 1)]
        tip = tr("1 draws a line; higher degrees can curve")
        self._degree = Choices(tr("Degree"), tip, lambda value: update(degree=value), degrees)
        tip = tr("Pulls all weights toward 0. It equals scikit-learn's 1/C.")
        self._l2 = Field(tr("L2 penalty"), tip, lambda text: update(l2=text or 0))
        self._l1 = Field(tr("L1 penalty"), "", lambda text: update(l1=text or 0))
        for name, widget in (("degree", self._degree), ("l2", self._l2), ("l1", self._l1)):
            widget.setObjectName(name)
        self._l1_row = labeled(self._l1)
        self.fill(
            self._terms, self._formula, self._notes, labeled(self._degree), labeled(self._l2), self._l1_row
        )

    def show_frame(self, frame: Frame) -> None:
        settings = frame.settings
        self._show_terms(frame)
        self._degree.show_value(settings.degree)
        self._l2.show_value(number_text(settings.l2))
        self._l1.show_value(number_text(settings.l1))
        refusal = SOLVERS[settings.solver].l1_refusal()
        self._l1_row.setEnabled(refusal is None)
        set_tip(self._l1, words(refusal or tr("Sets the weights that matter least to exactly 0")))
        shape = tr("line") if settings.degree == 1 else tr("degree {degree}", degree=settings.degree)
        if more := frame.dataset.formula.curved_terms:
            shape = (
                tr("{count} terms", count=len(frame.dataset.formula.terms))
                if more[1:]
                else f"{shape} + {term_text(more[0])}"
            )
        penalties = {name: value for name, value in (("L2", settings.l2), ("L1", settings.l1)) if value}
        amounts = [f"{name} {value:g}" for name, value in penalties.items()] or [tr("no penalty")]
        self.summary.setText(tr(", ").join([shape, *amounts]), short=tr(", ").join([shape, *penalties]))

    @on_change("dataset", "settings.model")
    def _show_terms(self, frame: Frame) -> None:
        dataset, settings = frame.dataset, frame.settings
        self._terms.show_points(dataset)
        self._formula.show_value(
            settings.formula if settings.formula and not settings.interactions else str(dataset.formula)
        )
        self._noting.request(partial(model_notes, dataset, settings), inline=dataset.x.size <= INLINE_ROWS)

    def _show_notes(self, notes: list[Message]) -> None:
        self._notes.setText("\n".join(map(words, notes[:_MOST_NOTES])) + " …" * (len(notes) > _MOST_NOTES))
        set_tip(self._notes, "\n".join(map(words, notes)))
        self._notes.setVisible(bool(notes))

    def _set_formula(self, formula: Formula) -> None:
        self._formula.change(None if formula == self._workspace.frame.dataset.table.formula else str(formula))
