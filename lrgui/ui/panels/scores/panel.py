"""The threshold, and everything that is scored at it."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from lrgui.app.background.jobs import Latest, Task
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common.messages import Message
from lrgui.model.data.class_words import class_word
from lrgui.model.results.inference import Estimate, why_no_inference
from lrgui.model.results.result import Result
from lrgui.model.results.scores import Scores, scores_of
from lrgui.model.training.recording import Recording
from lrgui.ui import theme
from lrgui.ui.panels.scores.coefficients import Coefficients
from lrgui.ui.panels.scores.roc import RocPlot
from lrgui.ui.panels.scores.tables import ConfusionMatrix, Ratios
from lrgui.ui.translation import tr
from lrgui.ui.view import Changed
from lrgui.ui.widgets.controls import Choices, Slider
from lrgui.ui.widgets.focus_policy import set_tip
from lrgui.ui.widgets.layout import STRETCH, box, column, label, row

_INLINE_CELLS = 20_000  # rows times weights
_NOTCHES = 100


class _Scored(NamedTuple):
    frame: Frame
    sides: list[Scores]


class ScoresPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._scored = _Scored(workspace.frame, [])
        self._slider = Slider(
            tr("Threshold"),
            "",
            lambda notch: workspace.update_view(threshold=notch / _NOTCHES),
            1,
            _NOTCHES - 1,
        )
        self._threshold = label()
        self._side = Choices(
            tr("Rows in the matrix"),
            tr("The rows that the confusion matrix counts"),
            lambda side: self._show_scores(self._scored),
            [(tr("Training rows"), 0), (tr("Test rows"), 1)],
        )
        self._ratios, self._matrix, self._roc = Ratios(), ConfusionMatrix(), RocPlot()
        self._coefficients = Coefficients()
        heading = row(STRETCH, STRETCH, label(tr("predicted"), "muted"), STRETCH)
        charts = row(box(column(self._side, heading, self._matrix, spacing=1)), self._roc, spacing=6)
        charts.setStretch(0, 4)
        charts.setStretch(1, 5)
        self._charts = box(charts)
        body = box(column(self._ratios, self._charts, self._coefficients, STRETCH))
        body.setStyleSheet(f"QLabel {{ font-size: {theme.current().font(12).pixelSize()}px; }}")
        body.setContentsMargins(0, 0, 3, 0)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        scroll.setAccessibleName(tr("Scores"))
        scroll.setWidget(body)
        body.setAutoFillBackground(False)
        head = row(label(tr("Threshold"), "muted"), self._slider, self._threshold, grow=self._slider)
        self.setLayout(column(head, scroll, grow=scroll))
        self._scoring = Latest(workspace.jobs, self, self._show_scores)
        self._estimating = Latest(workspace.jobs, self, self._show_table)
        self._source_changed, self._model_changed, self._table_changed = Changed(), Changed(), Changed()

    def show_frame(self, frame: Frame) -> None:
        run, predictor, threshold = frame.recording, frame.predictor, frame.view.threshold
        self._slider.show_value(round(threshold * _NOTCHES))
        self._threshold.setText(f"{threshold:.2f}" if round(threshold, 2) == threshold else f"{threshold:g}")
        if self._source_changed(frame.source, frame.dataset.feature_names, frame.dataset.can_train):
            name = class_word(frame.dataset, 1)
            set_tip(
                self._slider, tr("A point is called {name} when its probability is above this", name=name)
            )
            self._scoring.cancel()  # after an edit the old scores stay a moment, but other data clears them
            self._estimating.cancel()
            self._model_changed, self._table_changed = Changed(), Changed()
            self._show_scores(_Scored(frame, []))
            self._coefficients.show_table(None, None)
        if run is None or predictor is None:
            return
        if self._model_changed(predictor, run.dataset, threshold, run.settings.model):

            def score(task: Task) -> _Scored:
                return _Scored(frame, scores_of(predictor, run.split, threshold, with_roc=True))

            self._scoring.request(score, inline=len(run.dataset) * len(predictor.weights) <= _INLINE_CELLS)
        if run.optimum and self._table_changed(
            run.dataset, run.settings.model, run.status_at(frame.iteration)
        ):
            self._estimating.request(
                lambda task: (run, _table_at(run, frame.iteration)),
                inline=len(run.dataset) * len(predictor.weights) <= _INLINE_CELLS,
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._charts.setFixedHeight(max(min(self.width() * 45 // 100, self.height() * 47 // 100), 130))

    def _show_table(self, answer: tuple[Recording, list[Estimate] | Message | None]) -> None:
        self._coefficients.show_table(*answer)

    def _show_scores(self, scored: _Scored) -> None:
        self._scored = frame, sides = scored
        self._side.setVisible(len(sides) > 1)
        self._ratios.show_scores(frame.dataset, sides)
        self._matrix.show_counts(
            frame.dataset, sides[-1 if self._side.value else 0].matrix.tolist() if sides else None
        )
        self._roc.show_scores(sides)


def _table_at(run: Recording, iteration: int) -> list[Estimate] | Message | None:
    inference = Result(run, iteration).inference
    return next(iter(inference.contrasts.values())) if inference else why_no_inference(run, iteration)
