"""What the saved report holds: its sections and its pictures."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from PySide6.QtGui import QImage

from lrgui.app.frame import Frame
from lrgui.common.messages import Message
from lrgui.explain.meaning import meaning
from lrgui.files.columns.notes import model_notes
from lrgui.files.exports.report.command_line import gives_same_rows, report_command, with_formula
from lrgui.files.exports.report.r_call import r_call
from lrgui.model.data.points import where_notes
from lrgui.model.data.rows import skipped
from lrgui.model.results.report.best_fit import BestFit
from lrgui.model.results.report.comparison import Comparison
from lrgui.model.results.report.effects import NO_FEATURE, chosen_features
from lrgui.model.results.report.report import Report, Section
from lrgui.model.results.report.tables import model_name
from lrgui.ui.figures.figure import Figure, Resumable
from lrgui.ui.figures.report_file import Code, write_report
from lrgui.ui.panels.scores.tables import Scored
from lrgui.ui.results.fit_card import no_fit_diagnosis
from lrgui.ui.results.frames import at_best_fit
from lrgui.ui.results.models_card import Models
from lrgui.ui.results.weights import class_names, positive_outcome, weights_of
from lrgui.ui.translation import tr, words

_MOST_EFFECTS, _MOST_SENTENCES = 4, 12
_DENSITY = 2  # of the pictures, so that they stay sharp on paper


@dataclass
class Pages:
    """Make it and write it on any thread, and in between paint it on the GUI thread."""

    title: str
    before: list[Section]  # the sections before the pictures
    after: list[Section]
    figures: list[Figure]
    pictures: list[tuple[str, QImage]] = field(default_factory=list)  # with their titles

    @classmethod
    def of(cls, frame: Frame, warnings: Sequence[Message] | None = None) -> "Pages":
        """`warnings` are those of reading its file, given where the frame is still just what that holds."""
        fit, comparison = BestFit.shared(frame.dataset, frame.settings), Models.of(frame).comparison
        best, comparison = at_best_fit(frame, fit), comparison if isinstance(comparison, Comparison) else None
        coefficients, *others = Report(fit, comparison).sections(class_names(fit))
        remarks = *_sentences(fit), *filter(None, [no_fit_diagnosis(fit)])
        coefficients = coefficients._replace(parts=[*coefficients.parts, *remarks])
        title = tr("Logistic regression of {label}", label=frame.dataset.label_name)
        before = [_data(frame, fit, warnings or ()), _model(fit), coefficients, *others, _scores(best)]
        after = [_repeating(frame, fit, is_as_read=warnings is not None)]
        return cls(title, before, after, list(_figures(best, fit)))

    def painted(self) -> Resumable["Pages"]:
        for figure in self.figures:
            with closing(figure):
                image = yield from figure.image(_DENSITY)
            self.pictures.append((figure.title, image))
        self.figures.clear()
        return self

    def write(self, path: Path) -> None:
        write_report(path, self.title, self.before, self.pictures, self.after)


def _data(frame: Frame, fit: BestFit, warnings: Sequence[Message]) -> Section:
    dataset, tests = fit.dataset, fit.problem.split.test_size
    classes = zip(class_names(fit), dataset.class_counts, strict=True)
    counts = tr(", ").join(tr("{count:,.12g} {name}", count=count, name=name) for name, count in classes)
    rows = Message(
        "{source}: {rows:,} rows, with {counts}.",
        source=frame.source.title,
        rows=dataset.row_count,
        counts=counts,
    )
    notes = [rows, *where_notes(dataset), *model_notes(dataset, fit.settings), *warnings]
    if file := frame.source.table:  # its broken rows never reached the table
        notes += [skipped(reason, file.lines[rows]) for reason, rows in file.faults]
    if tests:
        notes.append(
            Message(
                "{rows:,} rows are held out for testing, and the model is fitted to the rest.", rows=tests
            )
        )
    return Section(Message("Data"), list(dict.fromkeys(map(words, notes))))


def _model(fit: BestFit) -> Section:
    parts: list[Message | str] = [Code(words(model_name(fit, whole=True)))]
    levels = [
        f"{each.name} = {each.levels[each.reference]}" for each in fit.dataset.features if each.is_category
    ]
    if fit.layout.is_binary:
        parts.append(Message("The odds are those of {outcome}.", outcome=positive_outcome(fit)))
    if levels:
        parts.append(Message("Categories, with their reference levels: {levels}.", levels=", ".join(levels)))
    return Section(Message("Model"), parts)


def _repeating(frame: Frame, fit: BestFit, *, is_as_read: bool) -> Section:
    source, request = frame.source, frame.source.request
    if request and not is_as_read:
        request = replace(request, choice=source.choice, test=source.test)
    request = request and with_formula(request, fit.dataset, fit.settings)
    command: list[Message | str]
    if request and (is_as_read or gives_same_rows(request, fit)):
        command = [Code(report_command(request, fit.settings, _against(frame)))]
    else:
        saving = Message("No table holds just these points, so first save the experiment with File > Save.")
        request, command = None, [saving, Code("lrgui report NAME.lrgui")]
    in_r = Code(r_call(fit, request.path if request else None))
    return Section(Message("To repeat it"), [Message("In R:"), in_r, Message("With lrgui:"), *command])


def _against(frame: Frame) -> str | None:
    """The formula of the last pinned model that `--against` can give."""
    own = frame.settings
    for run in reversed(frame.pinned_models):
        same = replace(own, formula=run.settings.formula, interactions=run.settings.interactions, degree=1)
        has_same_outcome = run.dataset.formula.outcome == frame.dataset.formula.outcome
        if has_same_outcome and same.model == run.settings.model != own.model:
            return str(run.dataset.formula)
    return None


def _sentences(fit: BestFit) -> list[Message]:
    weights = [weight for weight in weights_of(fit) if weight.place < fit.layout.width - 1]
    if not fit.inference or len(weights) > _MOST_SENTENCES:
        return []
    return [meaning(fit.recording, fit.inference, weight.label, weight.place) for weight in weights]


def _scores(best: Frame) -> Section:
    scored = Scored.of(best)
    if scored.is_binary:
        rule = Message("At a threshold of {threshold:g}:", threshold=best.view.threshold)
    else:
        rule = Message("With each row given its likeliest class:")
    layout = Message("A row for each actual class, and a column for each predicted one")
    return Section(
        Message("Scores"), [rule, scored.ratio_lines(), layout, scored.matrix_lines(), *scored.notes]
    )


def _figures(best: Frame, fit: BestFit) -> Iterator[Figure]:
    """The effect that the page shows and those of the next features, then each check that is valid."""
    names, view = fit.dataset.feature_names, best.view
    if names:
        first = names[chosen_features(fit, view.effect_of)[0]]
        yield Figure("effect", best)
        for name in [name for name in names if name != first][: _MOST_EFFECTS - 1]:
            yield Figure("effect", replace(best, view=replace(view, effect_of=name, effect_by=NO_FEATURE)))
    checks = {"profile": fit.inference, "roc": True, "calibration": True, "residuals": fit.influence}
    yield from (Figure(name, best) for name, is_valid in checks.items() if is_valid)
