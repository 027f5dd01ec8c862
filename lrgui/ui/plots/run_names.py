"""Short words for runs: how one ended, and names made of what sets compared ones apart."""

from PySide6.QtGui import QPen

from lrgui.app.frame import Frame
from lrgui.model.formula.formula import Formula, term_text
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Status
from lrgui.model.training.settings import Settings
from lrgui.ui.theme import Theme
from lrgui.ui.translation import short_name, tr, words

_MOST_LETTERS = 28


def status_word(status: Status) -> str:
    return {
        Status.CONVERGED: tr("Converged"),
        Status.SEPARABLE: tr("Separable"),
        Status.IMPRECISE: tr("Imprecise"),
        Status.DIVERGED: tr("Diverged"),
        Status.ITERATION_LIMIT: tr("Iteration limit"),
    }[status]


def start_name(settings: Settings) -> str:
    names = {"zeros": tr("zeros"), "ones": tr("ones"), "random": tr("random")}
    return names[settings.start] if isinstance(settings.start, str) else tr("custom weights")


def run_names(frame: Frame) -> list[str]:
    """The user's run, then the others, each by what differs. Rate and batch count only within one solver."""
    names: list[str] = []
    runs = [frame.settings, *(run.settings for run in frame.compared_runs)]
    formulas = _formula_words([frame.dataset.formula, *(run.dataset.formula for run in frame.compared_runs)])
    shared = [[*formula, *_shared_words(run)] for formula, run in zip(formulas, runs, strict=True)]
    for settings, own in zip(runs, shared, strict=True):
        peers = [_solver_words(run) for run in runs if run.solver == settings.solver]
        differing = _differing(own, shared) + _differing(_solver_words(settings), peers)
        name = tr(", ").join(differing) or words(SOLVERS[settings.solver].title)
        names.append(tr("{name} (pinned)", name=name) if name in names else name)
    return names


def _differing(own: list[str], runs: list[list[str]]) -> list[str]:
    return [word for place, word in enumerate(own) if word and any(run[place] != word for run in runs)]


def _formula_words(formulas: list[Formula]) -> list[list[str]]:
    """Each one's label and its terms. Of a long formula, only the terms that not all of them have."""
    terms = [list(map(term_text, formula.terms)) for formula in formulas]
    common = set(terms[0]).intersection(*terms)
    is_long = max(len(formula.right_side) for formula in formulas) > _MOST_LETTERS
    sums = [
        " + ".join(["…"] * is_long + [term for term in own if not (is_long and term in common)])
        for own in terms
    ]
    return [
        [
            short_name(term_text((formula.outcome,))),
            short_name(formula.right_side if text == "…" else text, _MOST_LETTERS),
        ]
        for formula, text in zip(formulas, sums, strict=True)
    ]


def _shared_words(settings: Settings) -> list[str]:
    return [
        words(SOLVERS[settings.solver].title),
        tr("degree {degree}", degree=settings.degree),
        short_name(settings.where or tr("all rows"), _MOST_LETTERS),
        f"L2 {settings.l2:g}",
        f"L1 {settings.l1:g}",
        tr("standardized") if settings.standardize else tr("raw"),
        start_name(settings),
        tr("test {rows}", rows=short_name(settings.test_where, _MOST_LETTERS))
        if settings.test_where
        else tr("test {share:.0%}", share=settings.test_fraction),
        tr("seed {seed}", seed=settings.seed),
    ]


def _solver_words(settings: Settings) -> list[str]:
    solver = SOLVERS[settings.solver]
    return [
        tr("rate {rate:g}", rate=settings.learning_rate) if solver.default_rate else "",
        tr("batch {size:,}", size=settings.batch_size) if solver.uses_batches else "",
    ]


def compared_pens(frame: Frame, theme: Theme) -> list[QPen]:
    return [theme.compared_pen(style) for style in frame.compared_styles[: len(frame.compared_runs)]]


def run_entries(frame: Frame, theme: Theme) -> list[tuple[QPen, str]]:
    """A pen and a name for each run, the user's own first."""
    pens = [theme.side_pen(is_test=False), *compared_pens(frame, theme)]
    return list(zip(pens, run_names(frame), strict=True))
