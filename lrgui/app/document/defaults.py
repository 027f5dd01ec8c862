"""Which settings follow the user to other points."""

from dataclasses import replace

from lrgui.app.document.source import Source
from lrgui.common.messages import InputError
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.table import Table
from lrgui.model.training.recipes import RECIPES
from lrgui.model.training.settings import Settings

WINDOW_DEFAULTS = Settings.of(solver="gd")
WRONG_LINE = (-1.0, 1.5, 0.0)  # the first screen's start; from zeros, one step would already be nearly right


def settings_for(dataset: Dataset, source: Source, before: Settings, *, keep_model: bool) -> Settings:
    """The settings with which these points start, when the points before them had `before`."""
    settings = before if keep_model else _solver_choices(before)
    if not source.generated:  # a file's formula may hold only for the rows that its own conditions choose
        settings = settings.updated(**{name: source.options.get(name) for name in ("where", "test_where")})
    if before.start[:3] == WRONG_LINE and not any(before.start[3:]):
        # The user never chose this start. It suits made-up points, while a textbook starts at zero.
        start = before.start if keep_model else WRONG_LINE
        settings = replace(settings, start=start if source.generated else "zeros")
    return fitted_settings(settings, dataset)


def fitted_settings(settings: Settings, dataset: Dataset) -> Settings:
    """These settings, with defaults for as much as it takes to suit these points."""
    solver_only = _solver_choices(settings)
    for candidate in (
        settings,
        replace(settings, start="zeros"),
        replace(solver_only, where=settings.where),
        solver_only,
    ):
        try:
            candidate.check_fits(dataset)
        except InputError:
            continue
        return candidate
    return replace(solver_only, iterations=Settings.iterations)


def fitted_start(settings: Settings, table: Table) -> Settings:
    """These settings, from zeros if their typed start does not suit the table. Other misfits are refused."""
    points = settings.points(table)
    if not isinstance(settings.start, str) and len(settings.start) != settings.model_of(points)[1].size:
        settings = replace(settings, start="zeros")
    settings.check_fits(points)
    return settings.without_stale_reference(points)


def _solver_choices(settings: Settings) -> Settings:
    """The defaults, but for the solver and its numbers, which are in plain sight. A recipe goes whole."""
    recipes = [(recipe.settings.solver, recipe.settings.standardize) for recipe in RECIPES.values()]
    if (settings.solver, settings.standardize) in recipes:
        return WINDOW_DEFAULTS
    kept = Settings.of(solver=settings.solver, iterations=settings.iterations, batch_size=settings.batch_size)
    # A rate that suited raw features means nothing for standardized ones.
    return replace(kept, learning_rate=settings.learning_rate) if settings.standardize else kept
