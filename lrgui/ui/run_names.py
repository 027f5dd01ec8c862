"""Short names for compared runs, made of what sets them apart."""

from collections.abc import Callable

from lrgui.app.frame import Frame
from lrgui.model.settings import Settings
from lrgui.model.solvers import SOLVERS
from lrgui.ui.plots.legend import Entry
from lrgui.ui.theme import Theme
from lrgui.ui.translation import tr, words

_TRAITS: tuple[Callable[[Settings], str], ...] = (
    lambda settings: words(SOLVERS[settings.solver].title),
    lambda settings: (
        tr("rate {rate:g}", rate=settings.learning_rate) if SOLVERS[settings.solver].default_rate else ""
    ),
    lambda settings: (
        tr("batch {size:,}", size=settings.batch_size) if SOLVERS[settings.solver].uses_batches else ""
    ),
    lambda settings: tr("degree {degree}", degree=settings.degree),
    lambda settings: f"L2 {settings.l2:g}",
    lambda settings: f"L1 {settings.l1:g}",
    lambda settings: tr("standardized") if settings.standardize else tr("raw"),
    lambda settings: start_name(settings),
)


def start_name(settings: Settings) -> str:
    names = {"zeros": tr("zeros"), "ones": tr("ones"), "random": tr("random")}
    return names[settings.start] if isinstance(settings.start, str) else tr("custom weights")


def run_names(runs: list[Settings]) -> list[str]:
    """Traits are added in turn, for as long as they tell more of the runs apart."""
    names: list[tuple[str, ...]] = [()] * len(runs)
    for trait in _TRAITS:
        longer = [(*name, trait(settings)) for name, settings in zip(names, runs, strict=True)]
        if len(set(longer)) > len(set(names)):
            names = longer
    return [
        ", ".join(filter(None, name)) or _TRAITS[0](settings)
        for name, settings in zip(names, runs, strict=True)
    ]


def run_entries(frame: Frame, theme: Theme) -> list[Entry]:
    """A pen and a name for each run, the user's own first. Empty unless runs are being compared."""
    if not frame.rivals:
        return []
    pens = [theme.pen(theme.accent, 2.4), *map(theme.rival_pen, range(len(frame.rivals)))]
    return list(
        zip(pens, run_names([frame.settings, *(rival.settings for rival in frame.rivals)]), strict=True)
    )
