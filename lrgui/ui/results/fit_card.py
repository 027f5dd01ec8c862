"""The card of the coefficients and the whole model."""

from typing import NamedTuple

from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QSizePolicy, QWidget

from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common.messages import Message
from lrgui.common.text_tables import Lines
from lrgui.explain.diagnosis import Trials, diagnose_data
from lrgui.explain.meaning import meaning
from lrgui.model.results.report import tables
from lrgui.model.results.report.best_fit import BestFit, TermTest
from lrgui.model.results.scores import unpredicted_notes
from lrgui.ui import theme
from lrgui.ui.results.coefficients import CoefficientTable
from lrgui.ui.results.style import MARGINS, LinkChoices, note
from lrgui.ui.results.weights import class_names, positive_outcome, selected_weight
from lrgui.ui.translation import class_text, tr, words
from lrgui.ui.view import Actions, on_change
from lrgui.ui.widgets.controls import action_button
from lrgui.ui.widgets.copy_menu import copy_link, offer_copies
from lrgui.ui.widgets.focus_policy import set_tip
from lrgui.ui.widgets.layout import STRETCH, Card, Readout, box, column, label, row

_MEASURES, _ACROSS = 8, 4


class FitTests(NamedTuple):
    """The slower part of what the card shows."""

    tests: list[TermTest] | None
    measures: list[tables.Measure]
    notes: list[Message]
    cause: Message | None = None  # of a model without one best fit

    @classmethod
    def of(cls, fit: BestFit) -> "FitTests":
        has_failed = fit.inference is not None and fit.term_tests is None
        notes = [
            *unpredicted_notes(fit.predictor, fit.problem.split),
            tables.same_model_sentence(fit),
            tables.why_no_fit_test(fit),
            tables.UNSETTLED if has_failed else None,
            Message("u is the standardized feature.") if fit.recording.transform.is_written_in_u else None,
        ]
        return cls(fit.term_tests, tables.measures(fit), list(filter(None, notes)), no_fit_diagnosis(fit))


def no_fit_diagnosis(fit: BestFit) -> Message | None:
    """Names the column that leaves the model without one best fit, if one does."""
    found = diagnose_data(fit.recording, Trials(fit.recording))
    return found.message if found else None


class FitCard(Card):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self._title, self._sentence, self._note = Readout("heading", fits_text=True), label(wrap=True), note()
        self._sentence.setObjectName("meaning")
        self._cause = label(wrap=True)
        self._cause.setObjectName("cause")
        self._cause.setStyleSheet("font-weight: bold")
        self._reference: LinkChoices[str] = LinkChoices(
            tr("Reference class"),
            tr("The class that the others are compared with"),
            lambda name: workspace.update_settings(reference=name),
        )
        self.table = CoefficientTable(lambda name: workspace.update_view(selected_weight=name))
        self._measures = _Measures()
        links = copy_link("coefficients"), action_button(actions["save_report"], "link")
        rule = QFrame()
        rule.setFixedHeight(1)
        rule.setStyleSheet(f"background: {theme.current().border}")
        head = row(self._title, self._reference, STRETCH, *links, spacing=2)
        self._rest = box(column(self._cause, self._sentence, rule, self._measures, self._note, spacing=10))
        self.setLayout(column(head, self.table, self._rest, STRETCH, spacing=10, margins=MARGINS))

    def set_brief(self, is_brief: bool) -> None:
        """Leaves only the table, since the sentence would answer a lesson's question."""
        self._rest.setVisible(not is_brief)

    def show_fit(self, fit: BestFit) -> None:
        dataset, classes, inference = fit.dataset, fit.layout.classes, fit.inference
        self._reference.setVisible(bool(inference) and not fit.layout.is_binary)
        if fit.layout.is_binary:
            self._title.setText(tr("Odds of {outcome}", outcome=positive_outcome(fit)))
        elif inference:
            self._title.setText(tr("Odds, with the reference"))
            self._reference.set_entries(
                (class_text(dataset, each), dataset.class_names[each]) for each in classes
            )
            self._reference.show_value(dataset.class_names[inference.reference])
        else:
            self._title.setText(tr("Each class's weights"))
        self.table.show_fit(fit)

    def show_tests(self, fit_tests: FitTests | None) -> None:
        tests, measures, notes, cause = fit_tests or FitTests(None, [], [])
        self._cause.setText(words(cause or ""))
        self._cause.setVisible(cause is not None)
        self.table.show_tests(tests)
        self._measures.show_measures(measures)
        self._note.setText(" ".join(map(words, notes)))
        self._note.setVisible(bool(notes))

    @on_change()
    def show_selected(self, fit: BestFit, name: str) -> None:
        weight = selected_weight(fit, name)
        self.table.show_selected(weight)
        if weight and fit.inference:
            self._sentence.setText(words(meaning(fit.recording, fit.inference, weight.label, weight.place)))
        else:
            self._sentence.setText(words(fit.caveat or ""))


class _Measures(QWidget):
    """Each figure under its name. Resting on one tells how to read it."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("measures")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        offer_copies(self, "deviance")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(theme.scaled(10))
        self._cells: list[tuple[QWidget, QLabel, QLabel]] = []
        for place in range(_MEASURES):
            name, value = note(wrap=False), label("", "figure")
            grid.addWidget(cell := box(column(name, value, spacing=1)), *divmod(place, _ACROSS))
            self._cells.append((cell, name, value))

    def show_measures(self, measures: list[tables.Measure]) -> None:
        for place, (cell, name, value) in enumerate(self._cells):
            texts = list(map(words, measures[place])) if place < len(measures) else [""] * 3
            name.setText(texts[0])
            value.setText(texts[1].replace("-", "−"))
            set_tip(cell, texts[2])
            cell.setVisible(place < len(measures) or not measures)  # the room stays while they are awaited


def coefficient_table(frame: Frame) -> Lines:
    fit = BestFit.shared(frame.dataset, frame.settings)
    return tables.coefficient_lines(fit, class_names(fit))


def measure_table(frame: Frame) -> Lines:
    return tables.measure_lines(BestFit.shared(frame.dataset, frame.settings))
