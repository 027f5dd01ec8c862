"""The table that R prints, and what a selected line of it means."""

from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Slot
from PySide6.QtWidgets import QWidget

from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError, Message
from lrgui.common.text_tables import Cell, Lines
from lrgui.explain.meaning import meaning, outcome_words
from lrgui.model.results.inference import Inference, why_no_inference
from lrgui.model.results.result import Result
from lrgui.model.results.summary import deviance_lines, estimate_lines, reported, weight_lines
from lrgui.model.training.recording import Recording
from lrgui.ui.translation import class_text, tr, words
from lrgui.ui.view import Changed
from lrgui.ui.widgets.controls import Choices
from lrgui.ui.widgets.layout import box, column, label, row
from lrgui.ui.widgets.table import Table, copy_link, offer_copies

_Z_COLUMN = 3
_MOST_COLUMNS = 4  # of weights side by side; with more classes, the user picks one


class Fit(NamedTuple):
    """A run's coefficients at one iteration."""

    run: Recording
    weights: Floats
    inference: Inference | None
    why_not: Message | None  # why there is no inference

    @classmethod
    def at(cls, run: Recording, iteration: int) -> "Fit":
        why_not = why_no_inference(run, iteration)
        inference = None if why_not else Result(run, iteration).inference
        return cls(run, reported(run, run.weights[iteration]), inference, why_not)

    @property
    def class_names(self) -> list[str]:
        dataset = self.run.dataset
        return [class_text(dataset, label) for label in range(len(dataset.class_names))]


class Coefficients(QWidget):
    """In two halves, one under the other, since all eight columns do not fit side by side."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._fit: Fit | None = None
        self._note = label("", "muted", wrap=True)
        self.meaning = label(wrap=True)  # the panel keeps it in sight, however the tables are scrolled
        tip = tr("The class whose coefficients are shown")
        self._class: Choices[int] = Choices(tr("Class"), tip, lambda _: self._show_tables())
        tip, update = tr("The class that the others are compared with"), workspace.update_settings
        self._reference: Choices[str] = Choices(
            tr("Reference class"), tip, lambda name: update(reference=name)
        )
        self._against = label(tr("against"), "muted")
        self._contrast = box(
            row(self._class, self._against, self._reference, grow={self._class: 1, self._reference: 1})
        )
        self._tests = Table(tr("Estimates"), tr("Each weight, with the test of whether it differs from 0"))
        self._odds = Table(tr("Odds ratios"), tr("What one more unit of each term multiplies the odds by"))
        self._whole = Table(tr("Deviance"), tr("The fit as a whole, and its test against no terms at all"))
        for half in (self._tests, self._odds):
            half.setSelectionMode(Table.SelectionMode.SingleSelection)
            half.setSelectionBehavior(Table.SelectionBehavior.SelectRows)
            half.currentCellChanged.connect(self._select)
            offer_copies(half, "coefficients")
        offer_copies(self._whole, "deviance")
        head = row(self._note, copy_link("coefficients"), grow=self._note)
        self.setLayout(column(head, self._contrast, self._tests, self._odds, self._whole))
        self._classes_changed, self._terms_changed = Changed(), Changed()

    def show_fit(self, fit: Fit | None) -> None:
        self._fit = fit
        self.setVisible(fit is not None)
        if fit is None:
            self._select(-1)
            return
        classes, names, inference = fit.run.layout.classes, fit.class_names, fit.inference
        shown = list(inference.contrasts) if inference else list(classes)
        if self._classes_changed(shown, classes, names):
            chosen = self._class.value
            self._class.set_entries((names[each], each) for each in shown)
            self._class.show_value(chosen if chosen is not None and chosen in shown else shown[0])
            self._reference.set_entries((names[each], fit.run.dataset.class_names[each]) for each in classes)
        if inference:
            self._reference.show_value(fit.run.dataset.class_names[inference.reference])
        self._contrast.setVisible(len(classes) > (2 if inference else _MOST_COLUMNS))
        self._show_tables()

    def _show_tables(self) -> None:
        if self._fit is None or self._class.value is None:
            return
        (run, weights, inference, why_not), chosen = self._fit, self._class.value
        self._tests.spare_columns = (_Z_COLUMN,) if inference else ()
        if inference:
            outcome = outcome_words(run, chosen, inference.reference)
            note = tr("At the exact optimum; odds of {name}.", name=outcome)
            note += f" {tr('Select a line to read it in words.')}"
            lines = estimate_lines(run, inference.contrasts[chosen])
            self._tests.show_lines([line[:5] for line in lines])
            self._odds.show_lines([[line[0], *line[5:]] for line in lines])
            self._whole.show_lines(deviance_lines(inference))
        else:
            note, lines = words(why_not or ""), weight_lines(run, weights, self._fit.class_names)
            if len(run.layout.classes) > _MOST_COLUMNS:
                lines = [[line[0], line[1 + run.layout.classes.index(chosen)]] for line in lines]
            self._tests.show_lines(lines)
        self._note.setText(f"{note} {tr('u is the standardized feature.')}" if run.transform.inputs else note)
        for widget in (self._against, self._reference, self._odds, self._whole):
            widget.setVisible(inference is not None)
        self._select(-1 if self._terms_changed(run.transform.terms.products) else self._tests.currentRow())

    @Slot(int)
    def _select(self, place: int) -> None:
        for half in (self._tests, self._odds):
            if half.currentRow() != place:
                with QSignalBlocker(half):
                    half.setCurrentCell(place, 0)
        fit, chosen = self._fit, self._class.value
        sentence = ""
        if fit and fit.inference and chosen in fit.inference.contrasts and 0 <= place < fit.run.layout.width:
            sentence = words(meaning(fit.run, fit.inference, chosen, place))
        self.meaning.setText(sentence)
        self.meaning.setVisible(bool(sentence))


def coefficient_table(frame: Frame) -> Lines:
    """All in one table. With three or more classes, a column says which contrast a line is of."""
    assert frame.recording is not None
    run, weights, inference, _ = fit = Fit.at(frame.recording, frame.iteration)
    if inference is None:
        return weight_lines(run, weights, fit.class_names)
    lines: list[list[Cell]] = []
    for each, estimates in inference.contrasts.items():
        heads, *rows = estimate_lines(run, estimates)
        if not run.layout.is_binary:
            heads.insert(1, tr("odds of"))
            contrast = words(outcome_words(run, each, inference.reference))
            rows = [[name, contrast, *numbers] for name, *numbers in rows]
        lines += rows
    return [heads, *lines]


def deviance_table(frame: Frame) -> Lines:
    assert frame.recording is not None
    fit = Fit.at(frame.recording, frame.iteration)
    if fit.inference is None:
        raise InputError("There is no table of the deviance yet. {reason}", reason=fit.why_not)
    return deviance_lines(fit.inference)
