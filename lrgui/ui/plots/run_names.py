"""Short words for runs: how one ended, and names made of what sets compared ones apart."""

from collections.abc import Callable

from PySide6.QtGui import QPen

from lrgui.app.frame import Frame
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Status
from lrgui.model.training.settings import Settings
from lrgui.ui.theme import Theme
from lrgui.ui.translation import tr, words

_SOLVER_TRAITS: tuple[Callable[[Settings], str], ...] = (
    lambda settings: (
        tr("rate {rate:g}", rate=settings.learning_rate) if SOLVERS[settings.solver].default_rate else ""
    ),
    lambda settings: (
        tr("batch {size:,}", size=settings.batch_size) if SOLVERS[settings.solver].uses_batches else ""
    ),
)
_SHARED_TRAITS: tuple[Callable[[Settings], str], ...] = (
    lambda settings: words(SOLVERS[settings.solver].title),
    lambda settings: tr("degree {degree}", degree=settings.degree),
    lambda settings: " + ".join(map(":".join, settings.interactions)),
    lambda settings: f"L2 {settings.l2:g}",
    lambda settings: f"L1 {settings.l1:g}",
    lambda settings: tr("standardized") if settings.standardize else tr("raw"),
    lambda settings: start_name(settings),
    lambda settings: tr("test {share:.0%}", share=settings.test_fraction),
    lambda settings: tr("seed {seed}", seed=settings.seed),
)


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
    differing = [trait for trait in _SHARED_TRAITS if len(set(map(trait, runs))) > 1]
    for settings in runs:
        peers = [run for run in runs if run.solver == settings.solver]
        traits = differing + [trait for trait in _SOLVER_TRAITS if len(set(map(trait, peers))) > 1]
        name = tr(", ").join(filter(None, (trait(settings) for trait in traits))) or _SHARED_TRAITS[0](
            settings
        )
        names.append(tr("{name} (pinned)", name=name) if name in names else name)
    return names


def run_entries(frame: Frame, theme: Theme) -> list[tuple[QPen, str]]:
    """A pen and a name for each run, the user's own first."""
    pens = [
        theme.side_pen(is_test=False),
        *map(theme.compared_pen, frame.compared_styles[: len(frame.compared_runs)]),
    ]
    names = run_names([frame.settings, *(compared.settings for compared in frame.compared_runs)])
    return list(zip(pens, names, strict=True))
