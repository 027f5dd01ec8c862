"""The tables and sentences of a report. The page, the command line and the saved file all show these."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Rows
from lrgui.common.messages import Message
from lrgui.common.text_tables import Cell, Lines, Number
from lrgui.model.results.report.best_fit import BestFit
from lrgui.model.results.report.comparison import Compared, Comparison
from lrgui.model.results.summary import (
    estimate_lines,
    fixed_number,
    odds_number,
    p_number,
    reported,
    term_cells,
    weight_lines,
)

UNSETTLED = Message("Refitting did not settle, because a few values lie extremely far from the rest.")


class Measure(NamedTuple):
    """A figure of the whole model."""

    name: Cell
    value: Cell
    reading: Message  # how to read it


def coefficient_lines(fit: BestFit, class_names: Sequence[str]) -> Lines:
    """With three or more classes, a column says which contrast a line is of."""
    run, inference = fit.recording, fit.inference
    if inference is None:
        weights = reported(run, run.weights[0])
        heads, *lines = weight_lines(run, weights, class_names)
        if not (fit.layout.is_binary and fit.settings.is_penalized):
            return [heads, *lines]
        rows = (
            [*line, _odds(weight, abs(weight))] for line, weight in zip(lines, weights.tolist(), strict=True)
        )
        return [[*heads, Message("odds ratio")], *rows]
    tables = {label: estimate_lines(run, each) for label, each in inference.contrasts.items()}
    return _joined(fit, tables, class_names)


def same_model_sentence(fit: BestFit) -> Message | None:
    if fit.layout.is_binary or fit.inference is None:
        return None
    return Message(
        "The equation's weights and this table's contrasts are the same model: "
        "each contrast is a class's weights less the reference's."
    )


def interval_lines(fit: BestFit, class_names: Sequence[str]) -> Lines:
    """The profile intervals, as R's `confint` gives them, and as odds ratios."""
    assert fit.profile_intervals is not None
    heads: list[Cell] = [Message("term"), Message("95% from"), Message("to")]
    heads += [Message("odds ratio from"), Message("to")]

    def cells(ends: tuple[float, float]) -> list[Cell]:
        return [*map(Number.rounded, ends), *(_odds(end, max(map(abs, ends))) for end in ends)]

    tables = {
        label: [
            heads,
            *([name, *cells(ends)] for name, ends in zip(term_cells(fit.recording), rows, strict=True)),
        ]
        for label, rows in fit.profile_intervals.items()
    }
    return _joined(fit, tables, class_names)


def term_test_lines(fit: BestFit) -> Lines:
    rows = (
        [test.term, _count(test.df), fixed_number(test.chi2), p_number(test.p), fixed_number(test.aic)]
        for test in fit.term_tests or ()
    )
    return [[Message("term"), "df", Message("rise in deviance"), "p", Message("AIC without it")], *rows]


def influence_lines(fit: BestFit) -> Lines:
    assert fit.influence is not None
    points, *values = fit.influence.largest()
    rows = (
        [str(line or "–"), *(Number.rounded(value, 3) for value in row)]
        for line, *row in zip(lines_of(fit, points), *(each.tolist() for each in values), strict=True)
    )
    return [
        [Message("line number"), Message("residual"), Message("leverage"), Message("Cook's distance")],
        *rows,
    ]


def lines_of(fit: BestFit, points: Rows) -> list[int | None]:
    """In the file; None for a point that was added by hand."""
    return [line or None for line in fit.dataset.lines[points].tolist()]


def measures(fit: BestFit) -> list[Measure]:
    """Those that are valid for this fit."""
    rows = Measure(
        Message("groups") if fit.has_trials else Message("rows"),
        _count(fit.rows),
        Message("How many the model was fitted to. Test rows and skipped rows are not among them."),
    )
    inference, more = fit.inference, fit.measures
    if inference is None or more is None:
        loss = Message("Each row's -ln(probability of its own class), averaged, without any penalty.")
        return [rows, Measure(Message("mean loss"), Number.rounded(fit.mean_loss), loss)]
    return [
        rows,
        Measure(
            Message("deviance"),
            Message("{value} on {df} df", value=fixed_number(inference.deviance), df=more.df_residual),
            Message(
                "The misfit that is left; lower is better. With no features it is {null}.",
                null=fixed_number(inference.null_deviance),
            ),
        ),
        Measure(
            "AIC",
            fixed_number(inference.aic),
            Message("The misfit plus 2 for each weight. Of two models of the same rows, prefer the lower."),
        ),
        Measure(
            "BIC",
            fixed_number(more.bic),
            Message("Like AIC, but each weight costs ln(rows), so it favors smaller models."),
        ),
        Measure(
            "McFadden R²",
            Number.of(more.mcfadden_r2, f"{more.mcfadden_r2:.3f}"),
            Message("The share of the loss that the features remove. 0.2 is already a strong model."),
        ),
        Measure(
            "Nagelkerke R²",
            Number.of(more.nagelkerke_r2, f"{more.nagelkerke_r2:.3f}"),
            Message("From 0, where the features tell nothing, to 1, where they settle every outcome."),
        ),
        Measure(
            Message("against no features"),
            p_text(inference.p),
            Message(
                "The features lower the deviance by {chi2} on {df} df. A small p says that chance would not.",
                chi2=fixed_number(inference.likelihood_ratio),
                df=inference.degrees_of_freedom,
            ),
        ),
        *_fit_measure(fit),
    ]


def measure_lines(fit: BestFit) -> Lines:
    """The same figures for a printed table, where each test has its statistic."""
    (rows, *others), inference, test = measures(fit), fit.inference, fit.goodness_of_fit
    lines: list[list[Cell]] = [[Message("whole model"), Message("value"), "df", "p"], [*rows[:2], "", ""]]
    if inference is None or fit.measures is None:
        return [lines[0][:2], *(each[:2] for each in (rows, *others))]
    deviance, *plain, ratio = others[:6]
    residual_df, df = fit.measures.df_residual, inference.degrees_of_freedom
    lines += [
        [deviance.name, fixed_number(inference.deviance), _count(residual_df), ""],
        [Message("null deviance"), fixed_number(inference.null_deviance), _count(residual_df + df), ""],
        *([*each[:2], "", ""] for each in plain),
        [ratio.name, fixed_number(inference.likelihood_ratio), _count(df), p_number(inference.p)],
    ]
    if test and test.p is not None:
        lines.append([others[-1].name, fixed_number(test.chi2), _count(test.df), p_number(test.p)])
    return lines


def why_no_fit_test(fit: BestFit) -> Message | None:
    """For a fit that has its other tests."""
    test = fit.goodness_of_fit
    if fit.inference is None or (test and test.p is not None):
        return None
    if test:
        return Message("The groups are too small for a test of fit to hold.")
    if fit.layout.is_binary or fit.has_trials:
        return Message("There are too few distinct groups for a test of fit.")
    return Message("The Hosmer–Lemeshow test of fit is for two classes.")


def model_lines(comparison: Comparison) -> Lines:
    """The user's own model first."""

    def line(model: Compared) -> list[Cell]:
        fit, inference = model.fit, model.fit.inference if model.has_same_outcome else None
        figures = map(fixed_number, (inference.deviance, inference.aic)) if inference else ("–", "–")
        test = p_text(model.test.p) if model.test else "" if model is comparison.models[0] else "–"
        return [model_name(fit, whole=not model.has_same_outcome), _count(fit.free_weights), *figures, test]

    heads: list[Cell] = [Message("model"), Message("weights"), Message("deviance"), "AIC"]
    return [[*heads, Message("against yours")], *map(line, comparison.models)]


def comparison_sentence(comparison: Comparison, place: int) -> Message:
    """What the model at this place says against the first."""
    first, (fit, has_same_outcome, test) = comparison.models[0].fit, comparison.models[place]
    if not has_same_outcome:
        return Message("That model is of another outcome or of other rows, so the two do not compare.")
    if fit.settings.model == first.settings.model:
        return Message("It is the same model so far. Change yours, to compare the two.")
    if caveat := first.caveat or fit.caveat:
        return caveat
    if test is None:
        return Message("Neither model adds to the other, so there is no test: prefer the lower AIC.")
    larger, smaller = (_term_names(each) for each in (test.larger, test.smaller))
    # Where a term replaces another, as factor(x) does x, the gain is not that of any term.
    extra = [name for name in larger if name not in smaller] if set(smaller) <= set(larger) else []
    figures = {"chi2": fixed_number(test.chi2), "df": test.df}
    if len(extra) == 1:
        return Message("{term} lowers the deviance by {chi2} on {df} df.", term=extra[0], **figures)
    if 1 < len(extra) <= 5:
        return Message(
            "{terms} together lower the deviance by {chi2} on {df} df.", terms=listed(extra), **figures
        )
    return Message("The larger model lowers the deviance by {chi2} on {df} df.", **figures)


def common_rows_sentence(comparison: Comparison) -> Message | None:
    if not comparison.has_lost_rows:
        return None
    return Message(
        "These models can use different rows, so all are fitted on the {rows:,} that they share.",
        rows=comparison.rows,
    )


def _term_names(fit: BestFit) -> list[str]:
    return [group.name for group in fit.problem.transform.terms.groups]


def model_name(fit: BestFit, *, whole: bool = False) -> Cell:
    """Its terms, its degree and any penalty; if `whole`, its outcome and its condition too."""
    settings, formula = fit.settings, fit.dataset.formula
    parts = [str(formula) if whole else formula.right_side, *filter(None, [whole and settings.where])]
    parts += [f"{key} {value:g}" for key, value in (("L2", settings.l2), ("L1", settings.l1)) if value]
    name = ", ".join(map(str, parts))
    return (
        Message("{model}, degree {degree}", model=name, degree=settings.degree)
        if settings.degree > 1
        else name
    )


def listed(names: Sequence[str]) -> Cell:
    """Such as "a, b and c"."""
    *others, last = names
    return Message("{others} and {last}", others=", ".join(others), last=last) if others else last


def p_text(p: float) -> str:
    number = p_number(p, 2)
    return f"p < {number[1:]}" if number.startswith("<") else f"p = {number}"


def _fit_measure(fit: BestFit) -> list[Measure]:
    test = fit.goodness_of_fit
    if test is None or test.p is None:
        return []
    reading = Message(
        "Observed against expected counts give {chi2} on {df:,} df. A small p says that it fits badly.",
        chi2=fixed_number(test.chi2),
        df=test.df,
    )
    name = Message("goodness of fit") if test.test == "deviance" else "Hosmer–Lemeshow"
    return [Measure(name, p_text(test.p), reading)]


def _joined(fit: BestFit, tables: dict[int, list[list[Cell]]], class_names: Sequence[str]) -> Lines:
    """One table from that of each contrast."""
    assert fit.inference is not None
    (name, *heads), *_ = first = next(iter(tables.values()))
    if fit.layout.is_binary:
        return first
    against = Message("against {name}", name=class_names[fit.inference.reference])
    rows = (
        [term, class_names[label], *cells] for label, lines in tables.items() for term, *cells in lines[1:]
    )
    return [[name, against, *heads], *rows]


def _odds(log_odds: float, distance: float) -> Number:
    with np.errstate(over="ignore"):
        return odds_number(float(np.exp(log_odds)), distance or 1.0, 4)


def _count(value: float) -> Number:
    return Number.of(value, f"{value:,.12g}")
