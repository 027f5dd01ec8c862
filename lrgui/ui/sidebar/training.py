"""The solver and its settings."""

from PySide6.QtWidgets import QWidget

from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.model.solvers import SOLVERS
from lrgui.ui.translation import tr, words
from lrgui.ui.widgets.controls import CheckBox, Choices, RoundSlider
from lrgui.ui.widgets.field import Field, number_text
from lrgui.ui.widgets.focus_policy import set_tip
from lrgui.ui.widgets.layout import Fold, column, label, labeled

# The slider stops only at round rates, which are those that a lesson or a textbook names.
RATES = [
    float(f"{lead}e{power}") for power in range(-5, 2) for lead in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8)
] + [100.0]


def solver_list(workspace: Workspace) -> Choices[str]:
    solvers = [(words(solver.title), name) for name, solver in SOLVERS.items()]
    choices = Choices(tr("Solver"), "", lambda name: workspace.update_settings(solver=name), solvers)
    choices.setObjectName("solver")
    return choices


class TrainingSection(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        update = workspace.update_settings
        self._solver = solver_list(workspace)
        self._rate = Field(tr("Learning rate"), "", lambda text: update(learning_rate=text))
        self._rate_slider = RoundSlider(
            tr("Learning rate slider"), "", lambda rate: update(learning_rate=rate), RATES
        )
        tip = tr("How many points each step looks at")
        self._batch = Field(tr("Batch size"), tip, lambda text: update(batch_size=text))
        tip = tr("The most steps to take")
        self._iterations = Field(tr("Iterations"), tip, lambda text: update(iterations=text))
        tip = tr("Center and scale each feature before training. Off: every step is on the raw numbers.")
        self._standardize = CheckBox(tr("Standardize features"), tip, lambda is_on: update(standardize=is_on))
        tip = tr("End the run once it has reached the best fit")
        self._stop = CheckBox(tr("Stop when converged"), tip, lambda is_on: update(early_stop=is_on))
        named: dict[str, QWidget] = {"learning_rate": self._rate, "iterations": self._iterations}
        named |= {"batch_size": self._batch, "standardize": self._standardize, "early_stop": self._stop}
        for name, widget in named.items():
            widget.setObjectName(name)
        self._more = Fold(tr("More"), tr("Standardizing, and when to stop"), "training")
        self._more.fill(self._standardize, self._stop)
        self._rate_row, self._batch_row = labeled(self._rate), labeled(self._batch)
        rows = labeled(self._solver, 184), self._rate_row, self._rate_slider, self._batch_row
        heading = label(tr("Training"), "heading")
        self.setLayout(column(heading, *rows, labeled(self._iterations), self._more))

    def show_frame(self, frame: Frame) -> None:
        settings, solver = frame.settings, SOLVERS[frame.settings.solver]
        self._solver.show_value(settings.solver)
        set_tip(self._solver, words(solver.summary))
        self._rate.show_value(number_text(settings.learning_rate))
        self._rate_slider.show_number(settings.learning_rate)
        tip = tr("How far each step goes. A change applies from the iteration on screen.")
        if solver.default_rate is None:
            tip = tr(
                "{solver} has no learning rate: it works out the length of each step itself.",
                solver=solver.title,
            )
        for widget in (self._rate_row, self._rate, self._rate_slider):
            widget.setEnabled(solver.default_rate is not None)
            set_tip(widget, tip)
        self._batch_row.setVisible(solver.uses_batches)
        self._batch.show_value(f"{settings.batch_size:,}")
        self._iterations.show_value(f"{settings.iterations:,}")
        self._standardize.show_value(settings.standardize)
        self._stop.show_value(settings.early_stop)
        scale = tr("standardized") if settings.standardize else tr("raw")
        self._more.summary.setText(tr(", ").join([scale, *[tr("no stop")] * (not settings.early_stop)]))
