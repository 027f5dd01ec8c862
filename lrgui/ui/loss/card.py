"""The loss curve, or the weights', with the present loss and accuracy above it."""

from lrgui.app.background.jobs import INLINE_ROWS, Latest
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.explain.equation import TEXT
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.scores import scores_of
from lrgui.ui import theme
from lrgui.ui.loss.plot import LossPlot
from lrgui.ui.loss.weights_plot import WeightsPlot, conversion
from lrgui.ui.translation import tr
from lrgui.ui.view import NUMBERS_MILLISECONDS, Actions, Throttle, on_change
from lrgui.ui.widgets.controls import action_button, set_title
from lrgui.ui.widgets.layout import ANY_SIZE, Card, Readout, column, label, row
from lrgui.ui.widgets.switches import Switches


class LossCard(Card):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self.plot = LossPlot("loss_plot", workspace.runs.seek)
        self._figures = Readout(right=True)
        self._frame = workspace.frame
        self._accuracy: tuple[Dataset, float] | None = None
        self._scoring = Latest(workspace.jobs, self, self._show_accuracy)
        self._throttle = Throttle(self, self._show_latest)
        self._heading, self._conversion = label(role="heading"), Readout("muted")
        self._conversion.setObjectName("conversion")
        self._weights_plot: WeightsPlot | None = None
        self._plots = column(self.plot)
        self._other = action_button(actions["weights"], "link")
        self._other.setCheckable(False)
        self._toggles = [action_button(actions[name], "quiet") for name in ("log_iterations", "log_loss")]
        self.plot.setParent(self)  # first, so that Tab goes from it to its switches
        self._switches = Switches(self, self._other, *self._toggles, keeps_room=False)
        self._heading.setMinimumHeight(theme.scaled(24))  # as tall as the switches
        head = row(self._heading, 4, self._switches, self._figures, spacing=2)
        self.fill(column(head, self._plots, self._conversion, spacing=0, grow=self._plots))
        self._seek = workspace.runs.seek

    def show_frame(self, frame: Frame) -> None:
        self._frame = frame
        self._show_page(frame.view.weights, frame.is_live, frame.settings.standardize)
        if frame.view.weights and self._weights_plot:
            self._weights_plot.show_frame(frame)
        else:
            self.plot.show_frame(frame)
        self._throttle.request(frame.is_playing * NUMBERS_MILLISECONDS)

    @on_change()
    def _show_page(self, shows_weights: bool, is_live: bool, is_standardized: bool) -> None:
        """Live fit takes no steps, so it leaves only the line of figures."""
        if shows_weights and self._weights_plot is None:
            self._weights_plot = WeightsPlot("weights_plot", self._seek)
            self._plots.addWidget(self._weights_plot)
            self.setTabOrder(self.plot, self._weights_plot)
        has_weights = shows_weights and not is_live
        self.plot.setVisible(not (shows_weights or is_live))
        if self._weights_plot:
            self._weights_plot.setVisible(has_weights)
        self._heading.setText(tr("Weights") if has_weights else tr("Loss"))
        set_title(self._other, tr("Loss") if shows_weights else tr("Weights"))
        for widget in (self._other, self._toggles[0]):
            widget.setVisible(not is_live)
        self._toggles[1].setVisible(not (is_live or shows_weights))
        self._conversion.setVisible(has_weights and is_standardized)
        self.setMinimumHeight(theme.scaled(40) if is_live else 170)
        self.setMaximumHeight(self.minimumHeight() if is_live else ANY_SIZE)

    def _show_latest(self) -> None:
        self._score(self._frame)
        if self._frame.view.weights:
            self._conversion.setText(conversion(self._frame))
        self._show_figures()

    @on_change("predictor", "recording.dataset", "view.threshold")
    def _score(self, frame: Frame) -> None:
        predictor, recording, threshold = frame.predictor, frame.recording, frame.view.threshold
        if predictor and recording:

            def score() -> tuple[Dataset, float]:
                return recording.dataset, scores_of(predictor, recording.split, threshold)[0].accuracy or 0.0

            self._scoring.request(score, inline=len(frame.dataset) * len(predictor.weights) <= INLINE_ROWS)

    def _show_accuracy(self, accuracy: tuple[Dataset, float]) -> None:
        self._accuracy = accuracy
        self._show_figures()

    def _show_figures(self) -> None:
        frame = self._frame
        if frame.predictor is None:
            self._figures.setText("")
        elif frame.recording:
            text = short = loss = TEXT.number(frame.recording.loss[frame.iteration])
            if frame.view.weights and not frame.is_live:
                text = short = tr("loss {loss}", loss=loss)
            elif self._accuracy and self._accuracy[0] is frame.dataset and not frame.predictor.is_undecided:
                share = percent(self._accuracy[1])
                text = f"{loss}    {tr('accuracy {share}', share=share)}"
                short = f"{loss}    {share}"
            self._figures.setText(text, short)


def percent(share: float) -> str:
    """Never 100% while a point is wrong."""
    return f"{min(round(100 * share, 1), 100 if share == 1 else 99.9):g}%"
