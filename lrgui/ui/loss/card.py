"""The loss curve, with the present loss and accuracy above it and a word on the run below."""

from lrgui.app.background.jobs import INLINE_ROWS, Latest
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.explain.equation import TEXT
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.scores import scores_of
from lrgui.ui.loss.plot import LossPlot
from lrgui.ui.translation import tr
from lrgui.ui.view import NUMBERS_MILLISECONDS, Actions, Throttle, on_change
from lrgui.ui.widgets.controls import action_button
from lrgui.ui.widgets.layout import Card, Readout, column, label, row


class LossCard(Card):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self.plot = LossPlot("loss_plot", workspace.runs.seek)
        self._figures = Readout(right=True)
        self._frame = workspace.frame
        self._accuracy: tuple[Dataset, float] | None = None
        self._scoring = Latest(workspace.jobs, self, self._show_accuracy)
        self._throttle = Throttle(self, self._show_latest)
        toggles = [action_button(actions[name], "quiet") for name in ("log_iterations", "log_loss")]
        head = row(label(tr("Loss"), "heading"), 4, *toggles, self._figures, spacing=2)
        self.fill(column(head, self.plot, spacing=0, grow=self.plot))
        self.setMinimumHeight(170)

    def show_frame(self, frame: Frame) -> None:
        self._frame = frame
        self.plot.show_frame(frame)
        self._throttle.request(frame.is_playing * NUMBERS_MILLISECONDS)

    def _show_latest(self) -> None:
        self._score(self._frame)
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
            if self._accuracy and self._accuracy[0] is frame.dataset and not frame.predictor.is_undecided:
                share = percent(self._accuracy[1])
                text = f"{loss}    {tr('accuracy {share}', share=share)}"
                short = f"{loss}    {share}"
            self._figures.setText(text, short)


def percent(share: float) -> str:
    """Never 100% while a point is wrong."""
    return f"{min(round(100 * share, 1), 100 if share == 1 else 99.9):g}%"
