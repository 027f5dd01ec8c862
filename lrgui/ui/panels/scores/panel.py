"""The threshold, and everything that is scored at it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from lrgui.app.background.jobs import Latest
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.model.data.class_words import class_word
from lrgui.model.results.scores import THRESHOLD
from lrgui.ui import theme
from lrgui.ui.panels.scores.roc import RocPlot
from lrgui.ui.panels.scores.tables import ConfusionMatrix, Ratios, Scored
from lrgui.ui.translation import tr, words
from lrgui.ui.view import forget_inputs, on_change
from lrgui.ui.widgets.controls import Choices, Slider
from lrgui.ui.widgets.field import Field, number_text
from lrgui.ui.widgets.focus_policy import set_tip
from lrgui.ui.widgets.layout import STRETCH, Scroller, box, column, label, row

_INLINE_CELLS = 20_000  # rows times weights
_NOTCHES = 100


class ScoresPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._scored = workspace, Scored(workspace.frame.dataset)
        update = workspace.update_view
        self._slider = Slider(
            tr("Threshold"), "", lambda notch: update(threshold=notch / _NOTCHES), 1, _NOTCHES - 1
        )
        self._slider.setObjectName("threshold")
        self._threshold = Field(
            tr("Threshold value"), tr("Type any number between 0 and 1"), self._set_threshold
        )
        self._threshold.setFixedWidth(theme.scaled(62))
        self._threshold.setStyleSheet("QLineEdit { padding: 1px 4px; }")
        self._unpredicted = label(wrap=True)
        self._side = Choices(
            tr("Rows in the matrix"),
            tr("The rows that the confusion matrix counts"),
            lambda side: self._show_scores(self._scored),
            [(tr("Training rows"), 0), (tr("Test rows"), 1)],
        )
        self._side.setStyleSheet("QComboBox { padding: 2px 6px; }")
        self._ratios, self._matrix, self._roc = Ratios(), ConfusionMatrix(), RocPlot()
        heading = row(STRETCH, STRETCH, label(tr("predicted"), "muted"), STRETCH)
        self._counts = box(column(self._side, heading, self._matrix, spacing=1, grow=self._matrix))
        self._charts, scroll = row(self._counts, self._roc, spacing=6), Scroller()
        parts = self._ratios, self._unpredicted, self._charts
        body = scroll.fill(column(*parts, grow=self._charts, margins=(0, 0, 3, 0)))
        body.setStyleSheet(f"QLabel {{ font-size: {theme.scaled(12)}px; }}")
        scroll.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        scroll.setAccessibleName(tr("Scores"))
        title = label(tr("Threshold"), "muted")
        self._head = box(row(title, self._slider, self._threshold, grow=self._slider))
        self.setLayout(column(self._head, scroll, grow=scroll))
        self._scoring = Latest(workspace.jobs, self, self._show_scores)

    def show_frame(self, frame: Frame) -> None:
        threshold = frame.view.threshold
        self._slider.show_value(round(threshold * _NOTCHES))
        self._threshold.show_value(
            f"{threshold:.2f}" if round(threshold, 2) == threshold else number_text(threshold)
        )
        self._clear_for_other_data(frame)
        if frame.recording and frame.predictor:
            self._score(frame)
        elif not frame.dataset.can_train:  # the classes may still change
            self._show_scores(Scored(frame.dataset))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange_charts()

    def _set_threshold(self, text: str) -> None:
        with self._workspace.attempt():
            self._workspace.update_view(threshold=THRESHOLD.parse(text))

    @on_change("source", "dataset.feature_names", "dataset.can_train")
    def _clear_for_other_data(self, frame: Frame) -> None:
        """After an edit the old scores stay a moment, but other data clears them."""
        self._scoring.cancel()
        forget_inputs(self)
        self._show_scores(Scored(frame.dataset))

    @on_change("predictor", "recording.dataset", "recording.settings.model", "view.threshold")
    def _score(self, frame: Frame) -> None:
        assert frame.predictor is not None
        is_quick = len(frame.dataset) * len(frame.predictor.weights) <= _INLINE_CELLS
        self._scoring.request(lambda: Scored.of(frame), inline=is_quick)

    def _arrange_charts(self) -> None:
        """Beside the ROC curves, the matrix has room for only two classes, with short names and counts."""
        direction = QBoxLayout.Direction
        lines = len(self._scored.labels) + 2 + 1.3 * len(self._scored.sides[1:])
        names = self._scored.matrix_lines(0)[0][1:]
        widest = max(self._matrix.fontMetrics().horizontalAdvance(str(name)) for name in names)
        needed = 3 * (max(widest, self._matrix.count_width) + 14)  # for the matrix's three columns
        is_stacked = len(names) > 2 or needed > 0.56 * self.width()
        share = 0 if is_stacked else max(round(100 * needed / max(self.width(), 1)), 44)
        self._charts.setStretch(0, share)
        self._charts.setStretch(1, max(100 - share, 1))
        self._charts.setDirection(direction.TopToBottom if is_stacked else direction.LeftToRight)
        self._counts.setMinimumHeight(theme.scaled(19 * lines))
        self._counts.setMaximumHeight(theme.scaled((19 if is_stacked else 36) * lines))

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
        self._follow_classes(
            scored.dataset.class_names, scored.labels, len(scored.sides), self._matrix.count_width
        )

    @on_change()
    def _follow_classes(self, *shape: object) -> None:
        self._arrange_charts()
