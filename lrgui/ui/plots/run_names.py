"""Short words for runs: how one ended, and names made of what sets compared ones apart."""

from PySide6.QtGui import QPen

from lrgui.app.frame import Frame
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Status
from lrgui.model.training.settings import Settings
from lrgui.ui.theme import Theme
from lrgui.ui.translation import tr, words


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


def run_names(runs: list[Settings]) -> list[str]:
    """Each name lists the settings that differ. Rate and batch size count only within one solver."""
    names: list[str] = []
    shared = [_shared_words(run) for run in runs]
    for settings, own in zip(runs, shared, strict=True):
        peers = [_solver_words(run) for run in runs if run.solver == settings.solver]
        differing = _differing(own, shared) + _differing(_solver_words(settings), peers)
        name = tr(", ").join(differing) or words(SOLVERS[settings.solver].title)
        names.append(tr("{name} (pinned)", name=name) if name in names else name)
    return names


def _differing(own: list[str], runs: list[list[str]]) -> list[str]:
    return [word for place, word in enumerate(own) if word and any(run[place] != word for run in runs)]


def _shared_words(settings: Settings) -> list[str]:
    return [
        words(SOLVERS[settings.solver].title),
        tr("degree {degree}", degree=settings.degree),
        " + ".join(map(":".join, settings.interactions)),
        f"L2 {settings.l2:g}",
        f"L1 {settings.l1:g}",
        tr("standardized") if settings.standardize else tr("raw"),
        start_name(settings),
        tr("test {share:.0%}", share=settings.test_fraction),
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
    names = run_names([frame.settings, *(compared.settings for compared in frame.compared_runs)])
    return list(zip(pens, names, strict=True))
