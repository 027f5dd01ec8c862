"""What `result.report()` returns and `lrgui report` prints."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lrgui.common.messages import Message
from lrgui.common.text_tables import Lines
from lrgui.model.results.report import tables
from lrgui.model.results.report.best_fit import BestFit
from lrgui.model.results.report.comparison import Comparison
from lrgui.model.results.summary import Summary, u_definitions

KEYS = (
    *("df_residual", "bic", "mcfadden_r2", "nagelkerke_r2"),
    *("term_tests", "profile_intervals", "goodness_of_fit", "influence", "comparison"),
)


class Section(NamedTuple):
    title: Message
    parts: Sequence[Lines | Message | str]  # tables and paragraphs


class Report:
    """The statistics of the best fit, as plain numbers, lists and dicts. One that is not valid is None."""

    def __init__(self, fit: BestFit, comparison: Comparison | None = None) -> None:
        self._fit, self._comparison = fit, comparison
        figures: Sequence[Any] = fit.measures or [None] * 4
        self.df_residual, self.bic, self.mcfadden_r2, self.nagelkerke_r2 = figures

    @property
    def term_tests(self) -> dict[str, list[Any]] | None:
        if (tests := self._fit.term_tests) is None:
            return None
        figures = {key: [getattr(test, key) for test in tests] for key in ("df", "chi2", "p", "aic")}
        return {"terms": [test.term for test in tests], **figures}

    @property
    def profile_intervals(self) -> list[Any] | None:
        """Terms, then intercept. Three or more classes have a list for each contrast with the reference."""
        if (intervals := self._fit.profile_intervals) is None:
            return None
        rows = [list(map(list, ends)) for ends in intervals.values()]
        return rows[0] if self._fit.layout.is_binary else rows

    @property
    def goodness_of_fit(self) -> dict[str, Any] | None:
        return test._asdict() if (test := self._fit.goodness_of_fit) else None

    @property
    def influence(self) -> dict[str, list[Any]] | None:
        if self._fit.influence is None:
            return None
        figures = self._fit.influence.largest()._asdict()
        lines = tables.lines_of(self._fit, figures.pop("points"))
        return {"lines": lines, **{key: values.tolist() for key, values in figures.items()}}

    @property
    def comparison(self) -> dict[str, Any] | None:
        if self._comparison is None:
            return None
        own, other = self._comparison.models[:2]
        chi2, p = (other.test.chi2, other.test.p) if other.test else (None, None)
        df = abs(own.fit.free_weights - other.fit.free_weights)
        return {"rows": self._comparison.rows, "df": df, "chi2": chi2, "p": p}

    def sections(self, class_names: Sequence[str]) -> Iterator[Section]:
        fit, comparison = self._fit, self._comparison
        wald = Message("The last two columns are the odds ratio's 95% interval, from the standard error.")
        notes = fit.caveat or wald, tables.same_model_sentence(fit)
        lines = tables.coefficient_lines(fit, class_names)
        yield Section(Message("Coefficients"), [lines, *filter(None, notes), *u_definitions(fit.recording)])
        if fit.inference:
            intervals = tables.interval_lines(fit, class_names) if fit.profile_intervals else tables.UNSETTLED
            yield Section(Message("Profile intervals"), [intervals])
        if fit.term_tests:
            yield Section(Message("Dropping each term"), [tables.term_test_lines(fit)])
        yield Section(
            Message("The whole model"),
            [tables.measure_lines(fit), *filter(None, [tables.why_no_fit_test(fit)])],
        )
        if fit.influence:
            yield Section(Message("The most influential rows"), [tables.influence_lines(fit)])
        if comparison:
            sentences = [
                tables.comparison_sentence(comparison, at) for at in range(1, len(comparison.models))
            ]
            rows = filter(None, [tables.common_rows_sentence(comparison)])
            yield Section(Message("Models"), [tables.model_lines(comparison), *rows, *sentences])

    def __repr__(self) -> str:
        return str(self._summary())

    def _repr_html_(self) -> str:
        return self._summary().markup

    def _summary(self) -> Summary:
        parts = (
            part for title, rest in self.sections(self._fit.dataset.class_names) for part in (title, *rest)
        )
        return Summary.of([str(part) if isinstance(part, Message) else part for part in parts])
