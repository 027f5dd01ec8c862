"""The settings that are folded away: the model, the start weights and the test split."""

from lrgui.app.frame import Frame
from lrgui.app.persistence.opening import Opening
from lrgui.app.workspace import Workspace
from lrgui.common import limits
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.settings import NAMED_STARTS, Settings
from lrgui.ui.plots.run_names import start_name
from lrgui.ui.sidebar.interactions import Interactions
from lrgui.ui.translation import tr, words
from lrgui.ui.widgets.controls import Choices, Slider, button
from lrgui.ui.widgets.field import Field, number_text
from lrgui.ui.widgets.focus_policy import set_tip
from lrgui.ui.widgets.layout import Fold, label, labeled

_TYPED = "typed"
_PERCENT_A_NOTCH = 5


class ModelFold(Fold):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(tr("Model"), tr("Curves, penalties and interactions"))
        update = workspace.update_settings
        degrees = [(str(degree), degree) for degree in range(1, limits.MAX_DEGREE + 1)]
        tip = tr("1 draws a line; higher degrees can curve")
        self._degree = Choices(tr("Degree"), tip, lambda value: update(degree=value), degrees)
        tip = tr("Pulls all weights toward 0. It equals scikit-learn's 1/C.")
        self._l2 = Field(tr("L2 penalty"), tip, lambda text: update(l2=text or 0))
        self._l1 = Field(tr("L1 penalty"), "", lambda text: update(l1=text or 0))
        self._l1_row, self._interactions = labeled(self._l1), Interactions(workspace)
        self.fill(labeled(self._degree), labeled(self._l2), self._l1_row, self._interactions)

    def show_frame(self, frame: Frame) -> None:
        settings = frame.settings
        self._interactions.show_pairs(frame.dataset.feature_names, settings.interactions)
        self._degree.show_value(settings.degree)
        self._l2.show_value(number_text(settings.l2))
        self._l1.show_value(number_text(settings.l1))
        refusal = SOLVERS[settings.solver].l1_refusal()
        self._l1_row.setEnabled(refusal is None)
        set_tip(self._l1, words(refusal or tr("Sets the weights that matter least to exactly 0")))
        shape = tr("line") if settings.degree == 1 else tr("degree {degree}", degree=settings.degree)
        shape += "".join(f" + {first}:{second}" for first, second in settings.interactions)
        penalties = {name: value for name, value in (("L2", settings.l2), ("L1", settings.l1)) if value}
        amounts = [f"{name} {value:g}" for name, value in penalties.items()] or [tr("no penalty")]
        self.summary.setText(tr(", ").join([shape, *amounts]), short=tr(", ").join([shape, *penalties]))


class StartFold(Fold):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(tr("Start"), tr("Where training begins"))
        self._workspace, update = workspace, workspace.update_settings
        kinds = [(start_name(Settings(start=kind)), kind) for kind in NAMED_STARTS]
        tip = tr("The weights at iteration 0, as the solver sees them")
        self._kind = Choices(tr("Weights"), tip, self._choose, [*kinds, (tr("custom weights"), _TYPED)])
        tip = tr("A weight for each term, then the intercept, separated by commas")
        self._typed = Field(tr("Start weights"), tip, lambda text: update(start=text), is_number=False)
        tip = tr("For the random start, the batches and the test split")
        self._seed = Field(tr("Seed"), tip, lambda text: update(seed=text))
        self.fill(labeled(self._kind, 150), self._typed, labeled(self._seed))

    def show_frame(self, frame: Frame) -> None:
        settings = frame.settings
        self._kind.show_value(settings.start if isinstance(settings.start, str) else _TYPED)
        self._typed.show_value(", ".join(map(number_text, _start_weights(frame))))
        self._seed.show_value(str(settings.seed))
        seed = [tr("seed {seed}", seed=settings.seed)] if settings.seed != Settings.seed else []
        self.summary.setText(tr(", ").join([start_name(settings), *seed]))

    def _choose(self, kind: str) -> None:
        self._workspace.update_settings(
            start=_start_weights(self._workspace.frame) if kind == _TYPED else kind
        )


class SplitFold(Fold):
    def __init__(self, workspace: Workspace, opening: Opening) -> None:
        super().__init__(tr("Test split"), tr("Hold out points to test on"))
        self._share = Slider(
            tr("Test split"),
            tr("The share of the points that training never sees"),
            lambda notch: workspace.update_settings(test_fraction=notch * _PERCENT_A_NOTCH / 100),
            0,
            90 // _PERCENT_A_NOTCH,
        )
        tip = tr("Take its rows out of the points")
        self._remove = button(tr("Remove the test file"), tip, opening.remove_test_file, "link")
        about = label(tr("Test points are hollow. Nothing is learned from them."), "muted", wrap=True)
        self.fill(self._share, self._remove, about)

    def show_frame(self, frame: Frame) -> None:
        share, has_file = frame.settings.test_fraction, frame.dataset.from_test_file is not None
        self._share.setVisible(not has_file)  # the file's rows are the test rows, whatever the share
        self._remove.setVisible(has_file)
        self._share.show_value(round(100 * share / _PERCENT_A_NOTCH))
        summary = f"{100 * share:.3g}%" if share else tr("none")
        self.summary.setText(tr("a second file") if has_file else summary)


def _start_weights(frame: Frame) -> list[float]:
    _, layout = frame.settings.model_of(frame.dataset)
    return list(map(float, frame.settings.start_weights(layout.size)))
