"""The folds for the start weights, and for the rows to use and to test on."""

from lrgui.app.frame import Frame
from lrgui.app.persistence.opening import Opening
from lrgui.app.workspace import Workspace
from lrgui.model.training.settings import NAMED_STARTS, Settings
from lrgui.ui.plots.run_names import start_name
from lrgui.ui.sidebar.formula_box import FormulaBox
from lrgui.ui.translation import tr
from lrgui.ui.widgets.controls import Choices, Slider, button
from lrgui.ui.widgets.field import Field, number_text
from lrgui.ui.widgets.layout import Fold, box, column, label, labeled

_TYPED = "typed"
_PERCENT_A_NOTCH = 5


class StartFold(Fold):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(tr("Start"), tr("Where training begins"))
        self._workspace, update = workspace, workspace.update_settings
        kinds = [(start_name(Settings(start=kind)), kind) for kind in NAMED_STARTS]
        tip = tr("The weights at iteration 0, as the solver sees them")
        self._kind = Choices(tr("Start from"), tip, self._choose, [*kinds, (tr("custom weights"), _TYPED)])
        tip = tr("A weight for each term, then the intercept, separated by commas")
        self._typed = Field(tr("Start weights"), tip, lambda text: update(start=text), is_number=False)
        tip = tr("For the random start, the batches and the test split")
        self._seed = Field(tr("Seed"), tip, lambda text: update(seed=text))
        self._kind.setObjectName("start")
        self._seed.setObjectName("seed")
        self.fill(labeled(self._kind, 140), self._typed, labeled(self._seed))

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
            tr("Test share"),
            tr("The share of the points that training never sees"),
            lambda notch: workspace.update_settings(
                test_fraction=notch * _PERCENT_A_NOTCH / 100, test_where=None
            ),
            0,
            90 // _PERCENT_A_NOTCH,
        )
        tip = tr("Take its rows out of the points")
        self._remove = button(tr("Remove the test file"), tip, opening.remove_test_file, "link")
        about = label(tr("Test points are hollow. Nothing is learned from them."), "muted", wrap=True)
        tip = tr("A condition, such as year == 2005. The rows where it is true are held out.")
        self._test_where = FormulaBox(workspace, "test_where", tr("Or test on the rows where"), tip)
        tip = tr('A condition, such as age >= 18 & sex == "female". Other rows are not used.')
        self._where = FormulaBox(workspace, "where", tr("Use only the rows where"), tip)
        self._share.setObjectName("test_fraction")
        self._testing, using = (
            box(column(label(each.text.accessibleName(), "muted"), each, spacing=2))
            for each in (self._test_where, self._where)
        )
        self.fill(self._share, self._testing, self._remove, about, using)

    def show_frame(self, frame: Frame) -> None:
        settings, has_file = frame.settings, frame.dataset.table.is_test is not None
        for part in (self._share, self._testing):  # the file's rows are the test rows, whatever these say
            part.setVisible(not has_file)
        self._remove.setVisible(has_file)
        self._share.show_value(round(100 * settings.test_fraction / _PERCENT_A_NOTCH))
        self._test_where.show_value(settings.test_where or "")
        self._where.show_value(settings.where or "")
        share = f"{100 * settings.test_fraction:.3g}%" if settings.test_fraction else tr("none")
        summary = tr("a second file") if has_file else settings.test_where or share
        self.summary.setText(
            tr("{split}; only {rows}", split=summary, rows=settings.where) if settings.where else summary
        )


def _start_weights(frame: Frame) -> list[float]:
    _, layout = frame.settings.model_of(frame.dataset)
    return list(map(float, frame.settings.start_weights(layout.size)))
