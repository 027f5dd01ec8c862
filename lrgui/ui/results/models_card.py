"""The pinned models, which are the pinned runs, against the user's own."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QSignalBlocker, QSize, Qt, Slot
from PySide6.QtGui import QIcon, QPainter, QPixmap

from lrgui.app import editing
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common.messages import InputError, Message
from lrgui.common.text_tables import Lines
from lrgui.model.results.report import tables
from lrgui.model.results.report.best_fit import BestFit
from lrgui.model.results.report.comparison import Comparison, compare
from lrgui.model.training.comparisons import MAX_COMPARED_RUNS
from lrgui.ui import theme
from lrgui.ui.plots.markers import solid_marker
from lrgui.ui.results.style import MARGINS, note
from lrgui.ui.results.table import PageTable
from lrgui.ui.translation import tr, words
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.layout import STRETCH, Card, column, label, row


class Models(NamedTuple):
    comparison: Comparison | Message | None  # or why there is none; None with nothing pinned
    others: tuple[object, ...] = ()  # the `settings.model` of each line but the first
    styles: tuple[int, ...] = ()

    @classmethod
    def of(cls, frame: Frame) -> "Models":
        """Runs that differ only in how they are trained are one model."""
        models = [run.settings.model for run in frame.pinned_models]
        distinct = tuple(dict.fromkeys(models))
        places = list(map(models.index, distinct))
        if not places:
            return cls(None)
        runs = (frame, *(frame.pinned_models[place] for place in places))
        try:
            own, *others = (BestFit.shared(run.dataset, run.settings) for run in runs)
            return cls(
                compare(own, others), distinct, tuple(frame.compared_styles[place] for place in places)
            )
        except InputError as error:
            return cls(error.message)


class ModelsCard(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._models = workspace, Models(None)
        tip = tr("Keep this model, to compare it with the ones that follow")
        self._pin = button(tr("Pin this model"), tip, lambda: editing.pin(workspace), "link")
        self._table, self._note = PageTable("models", tr("Models")), note()
        self._table.setIconSize(QSize(1, 1) * theme.scaled(14))
        self._table.currentCellChanged.connect(self._show_sentence)
        head = row(label(tr("Models"), "heading"), STRETCH, self._pin)
        self.setLayout(column(head, self._table, self._note, STRETCH, spacing=4, margins=MARGINS))

    def show_frame(self, frame: Frame) -> None:
        pinned = [run.settings.model for run in frame.pinned_models]
        self._pin.setEnabled(len(pinned) < MAX_COMPARED_RUNS and frame.settings.model not in pinned)

    def show_models(self, models: Models | None) -> None:
        self._models = models or Models(Message("Working out the results"))
        comparison, table = self._models.comparison, self._table
        table.setVisible(isinstance(comparison, Comparison))
        if isinstance(comparison, Comparison):
            selected = table.currentRow()
            with QSignalBlocker(table):
                table.show_lines([[*line, ""] for line in _headless(tables.model_lines(comparison))])
                table.setCurrentCell(selected if selected < len(comparison.models) else -1, 0)
            self._decorate()
        self._show_sentence()

    def _decorate(self) -> None:
        look, table = theme.current(), self._table
        colors = [look.compared_pen(style).color().name() for style in self._models.styles]
        for place, color in enumerate([look.accent_ink, *colors]):
            table.cell(place, 0).setIcon(_dot(color))
        for place, model in enumerate(self._models.others, 1):
            name, remove = tr("Remove model {number}", number=place + 1), partial(self._remove, model)
            table.add_remove_button(place, name, tr("Remove this model"), remove)

    def _remove(self, model: object) -> None:
        """Each run of that model goes, since they share its line."""
        workspace, runs = self._workspace, self._workspace.runs.state.compared
        with workspace.attempt(), workspace.document.undo_step():
            workspace.runs.keep_compared([run for run in runs if run.settings.model != model])

    @Slot()
    def _show_sentence(self) -> None:
        """Of the selected model, or else of the latest."""
        comparison, selected = self._models.comparison, self._table.currentRow()
        if isinstance(comparison, Comparison):
            place = selected if selected > 0 else len(comparison.models) - 1
            sentences = tables.comparison_sentence(comparison, place), tables.common_rows_sentence(comparison)
            self._note.setText(" ".join(words(each) for each in sentences if each))
        else:
            self._note.setText(
                words(comparison or tr("Pin this model and change it, to test one against the other."))
            )


def models_table(frame: Frame) -> Lines:
    comparison = Models.of(frame).comparison
    if not isinstance(comparison, Comparison):
        raise InputError("There are no models to compare. {reason}", reason=comparison or "")
    return tables.model_lines(comparison)


def _dot(color: str) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        solid_marker(24, color).draw(painter, QPointF(32, 32))
    return QIcon(pixmap)


def _headless(lines: Lines) -> Lines:
    """The card's title already names the first column."""
    return [["", *lines[0][1:]], *lines[1:]]
