"""The settings that are folded away: the model, the start weights and the test split."""

from PySide6.QtWidgets import QWidget

from lrgui.app.frame import Frame
from lrgui.app.persistence.opening import Opening
from lrgui.app.workspace import Workspace
from lrgui.common import limits
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.settings import NAMED_STARTS, Settings
from lrgui.ui.plots.run_names import start_name
from lrgui.ui.sidebar.interactions import Interactions
from lrgui.ui.translation import tr, words
from lrgui.ui.view import Changed
from lrgui.ui.widgets.controls import Choices, Slider, button
from lrgui.ui.widgets.field import Field, number_text
from lrgui.ui.widgets.focus_policy import set_tip
from lrgui.ui.widgets.layout import Fold, column, label, labeled

_TYPED = "typed"
_PERCENT_A_NOTCH = 5


class ModelFold(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        update = workspace.update_settings
        degrees = [(str(degree), degree) for degree in range(1, limits.MAX_DEGREE + 1)]
        self._degree = Choices(
            tr("Degree"),
            tr("1 draws a line; higher degrees can curve"),
            lambda value: update(degree=value),
            degrees,
        )
        self._l2 = Field(
            tr("L2 penalty"),
            tr("Pulls all weights toward 0. It equals scikit-learn's 1/C."),
            lambda text: update(l2=text or 0),
        )
        self._l1 = Field(tr("L1 penalty"), "", lambda text: update(l1=text or 0))
        rows = [labeled(widget.accessibleName(), widget) for widget in (self._degree, self._l2, self._l1)]
        self._l1_row, self._interactions = rows[-1], Interactions(workspace)
        self._fold = Fold(
            tr("Model"), tr("Curves, penalties and interactions"), column(*rows, self._interactions)
        )
        self.setLayout(column(self._fold))
        self._changed = Changed()

    def show_frame(self, frame: Frame) -> None:
        settings = frame.settings
        if not self._changed(settings, frame.notices, frame.dataset.feature_names):
            return
        self._interactions.show_pairs(frame.dataset.feature_names, settings.interactions)
        self._degree.show_value(settings.degree)
        self._l2.show_value(number_text(settings.l2))
        self._l1.show_value(number_text(settings.l1))
        solver = SOLVERS[settings.solver]
        self._l1_row.setEnabled(solver.why_no_l1 is None)
        refusal = solver.l1_refusal()
        set_tip(
            self._l1, words(refusal) if refusal else tr("Sets the weights that matter least to exactly 0")
        )
        shape = tr("line") if settings.degree == 1 else tr("degree {degree}", degree=settings.degree)
        shape += "".join(f" + {first}:{second}" for first, second in settings.interactions)
        penalties = {name: value for name, value in (("L2", settings.l2), ("L1", settings.l1)) if value}
        amounts = [f"{name} {value:g}" for name, value in penalties.items()] or [tr("no penalty")]
        self._fold.summary.setText(tr(", ").join([shape, *amounts]), short=tr(", ").join([shape, *penalties]))


class StartFold(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        kinds = [(start_name(Settings(start=kind)), kind) for kind in NAMED_STARTS] + [
            (tr("custom weights"), _TYPED)
        ]
        self._kind = Choices(
            tr("Weights"), tr("The weights at iteration 0, as the solver sees them"), self._choose, kinds
        )
        tip = tr("A weight for each term, then the intercept, separated by commas")
        self._typed = Field(
            tr("Start weights"), tip, lambda text: workspace.update_settings(start=text), is_number=False
        )
        self._seed = Field(
            tr("Seed"),
            tr("For the random start, the batches and the test split"),
            lambda text: workspace.update_settings(seed=text),
        )
        body = column(labeled(tr("Weights"), self._kind, 150), self._typed, labeled(tr("Seed"), self._seed))
        self._fold = Fold(tr("Start"), tr("Where training begins"), body)
        self.setLayout(column(self._fold))
        self._changed = Changed()

    def show_frame(self, frame: Frame) -> None:
        settings = frame.settings
        if self._changed(settings, frame.dataset.feature_count):
            self._kind.show_value(settings.start if isinstance(settings.start, str) else _TYPED)
            self._typed.show_value(", ".join(map(number_text, self._weights())))
            self._seed.show_value(str(settings.seed))
            seed = [tr("seed {seed}", seed=settings.seed)] if settings.seed != Settings.seed else []
            self._fold.summary.setText(tr(", ").join([start_name(settings), *seed]))

    def _weights(self) -> list[float]:
        document = self._workspace.document
        count = document.settings.model_of(document.dataset)[1].size
        weights: list[float] = document.settings.start_weights(count).tolist()
        return weights

    def _choose(self, kind: str) -> None:
        self._workspace.update_settings(start=self._weights() if kind == _TYPED else kind)


class SplitFold(QWidget):
    def __init__(self, workspace: Workspace, opening: Opening) -> None:
        super().__init__()
        self._share = Slider(
            tr("Test split"),
            tr("The share of the points that training never sees"),
            lambda notch: workspace.update_settings(test_fraction=notch * _PERCENT_A_NOTCH / 100),
            0,
            90 // _PERCENT_A_NOTCH,
        )
        about = label(tr("Test points are hollow. Nothing is learned from them."), "muted", wrap=True)
        self._remove = button(
            tr("Remove the test file"),
            tr("Take its rows out of the points"),
            opening.remove_test_file,
            "link",
        )
        controls = column(self._share, self._remove, about)
        self._fold = Fold(tr("Test split"), tr("Hold out points to test on"), controls)
        self.setLayout(column(self._fold))
        self._changed = Changed()

    def show_frame(self, frame: Frame) -> None:
        share, has_file = frame.settings.test_fraction, frame.dataset.from_test_file is not None
        if self._changed(share, has_file):
            self._share.setVisible(not has_file)  # the file's rows are the test rows, whatever the share
            self._remove.setVisible(has_file)
            self._share.show_value(round(100 * share / _PERCENT_A_NOTCH))
            summary = f"{100 * share:.3g}%" if share else tr("none")
            self._fold.summary.setText(tr("a second file") if has_file else summary)
