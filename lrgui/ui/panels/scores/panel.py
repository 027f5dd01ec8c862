"""The threshold, and everything that is scored at it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from lrgui.app.background.jobs import Latest
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.model.data.class_words import class_word
from lrgui.model.results.inference import why_no_inference
from lrgui.ui import theme
from lrgui.ui.panels.scores.coefficients import Coefficients, Fit
from lrgui.ui.panels.scores.roc import RocPlot
from lrgui.ui.panels.scores.tables import ConfusionMatrix, Ratios, Scored
from lrgui.ui.translation import tr, words
from lrgui.ui.view import Changed
from lrgui.ui.widgets.controls import Choices, Slider
from lrgui.ui.widgets.focus_policy import set_tip
from lrgui.ui.widgets.layout import STRETCH, Scroller, box, column, label, row

_INLINE_CELLS = 20_000  # rows times weights
_NOTCHES = 100


class ScoresPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._scored = Scored(workspace.frame.dataset)
        self._slider = Slider(
            tr("Threshold"),
            "",
            lambda notch: workspace.update_view(threshold=notch / _NOTCHES),
            1,
            _NOTCHES - 1,
        )
        self._threshold, self._unpredicted = label(), label(wrap=True)
        self._side = Choices(
            tr("Rows in the matrix"),
            tr("The rows that the confusion matrix counts"),
            lambda side: self._show_scores(self._scored),
            [(tr("Training rows"), 0), (tr("Test rows"), 1)],
        )
        self._ratios, self._matrix, self._roc = Ratios(), ConfusionMatrix(), RocPlot()
        self._coefficients = Coefficients(workspace)
        heading = row(STRETCH, STRETCH, label(tr("predicted"), "muted"), STRETCH)
        self._counts = box(column(self._side, heading, self._matrix, spacing=1, grow=self._matrix))
        self._charts = row(self._counts, self._roc, spacing=6)
        parts, scroll = (self._ratios, self._unpredicted, self._charts, self._coefficients), Scroller()
        body = scroll.fill(column(*parts, STRETCH, margins=(0, 0, 3, 0)))
        for widget in (body, self._coefficients.meaning):
            widget.setStyleSheet(f"QLabel {{ font-size: {theme.current().font(12).pixelSize()}px; }}")
        scroll.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        scroll.setAccessibleName(tr("Scores"))
        self._head = box(
            row(label(tr("Threshold"), "muted"), self._slider, self._threshold, grow=self._slider)
        )
        self.setLayout(column(self._head, scroll, self._coefficients.meaning, grow=scroll))
        self._scoring = Latest(workspace.jobs, self, self._show_scores)
        self._estimating = Latest(workspace.jobs, self, self._coefficients.show_fit)
        self._source_changed, self._model_changed, self._table_changed = Changed(), Changed(), Changed()
        self._matrix_changed = Changed()

    def show_frame(self, frame: Frame) -> None:
        run, predictor, threshold = frame.recording, frame.predictor, frame.view.threshold
        self._slider.show_value(round(threshold * _NOTCHES))
        self._threshold.setText(f"{threshold:.2f}" if round(threshold, 2) == threshold else f"{threshold:g}")
        if self._source_changed(frame.source, frame.dataset.feature_names, frame.dataset.can_train):
            self._scoring.cancel()  # after an edit the old scores stay a moment, but other data clears them
            self._estimating.cancel()
            self._model_changed, self._table_changed = Changed(), Changed()
            self._show_scores(Scored(frame.dataset))
            self._coefficients.show_fit(None)
        if run is None or predictor is None:
            return
        is_quick = len(run.dataset) * len(predictor.weights) <= _INLINE_CELLS
        if self._model_changed(predictor, run.dataset, threshold, run.settings.model):
            self._scoring.request(lambda: Scored.of(frame), inline=is_quick)
        # The table of the optimum is the same at every converged iteration. Any other follows the weights.
        why_not = why_no_inference(run, frame.iteration)
        shown = why_not and (predictor, why_not.template)
        if self._table_changed(run.dataset, run.settings.model, run.settings.reference, shown):
            self._estimating.request(lambda: Fit.at(run, frame.iteration), inline=is_quick or bool(why_not))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange_charts()

    def _arrange_charts(self) -> None:
        """Beside the ROC curves, the matrix has room for only two classes, with short names and counts.

        Both stay low, so that the coefficients under them are in sight in an expanded tab.
        """
        least = max(130, round(90 * theme.current().scale))
        height = max(min(self.width() * 45 // 100, self.height() * 28 // 100), least)
        lines = len(self._scored.labels) + 2 + 1.5 * len(self._scored.sides[1:])
        names, direction = self._scored.matrix_lines(0)[0][1:], QBoxLayout.Direction
        widest = max(self._matrix.fontMetrics().horizontalAdvance(str(name)) for name in names)
        needed = 3 * (max(widest, self._matrix.count_width) + 14)  # for the matrix's three columns
        is_stacked = len(names) > 2 or needed > 0.56 * self.width()
        share = max(round(100 * needed / max(self.width(), 1)), 44)
        self._charts.setStretch(0, share)
        self._charts.setStretch(1, max(100 - share, 1))
        self._charts.setDirection(direction.TopToBottom if is_stacked else direction.LeftToRight)
        self._counts.setFixedHeight(round(19 * lines * theme.current().scale) if is_stacked else height)
        self._roc.setFixedHeight(height)

    def _show_scores(self, scored: Scored) -> None:
        self._scored, side = scored, int(bool(self._side.value and scored.sides[1:]))
        name = class_word(scored.dataset, scored.classes[1])
        set_tip(self._slider, tr("A point is called {name} when its probability is above this", name=name))
        self._head.setVisible(scored.is_binary)  # of more classes, the likeliest is called
        self._side.setVisible(len(scored.sides) > 1)
        self._unpredicted.setText("\n".join(map(words, scored.notes)))
        self._unpredicted.setVisible(bool(scored.notes))
        for view in (self._ratios, self._matrix, self._roc):
            view.show_scores(scored, side)
        classes = scored.dataset.class_names, scored.labels
        if self._matrix_changed(classes, len(scored.sides), self._matrix.count_width):
            self._arrange_charts()
