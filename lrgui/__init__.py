"""Watch logistic regression learn. Importing this package loads no Qt."""

import warnings
from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from lrgui.common.messages import InputError
from lrgui.common.parallel import CORES
from lrgui.model.data.arrays import Categorical, dataset_from_arrays
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.letter_case import Case
from lrgui.model.features.redundancy import left_out_notes
from lrgui.model.results.result import Result
from lrgui.model.training.given import (
    PYTHON,
    refuse_empty_test_split,
    refuse_unused_reference,
    unused_option_notes,
)
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import SELECTION, Settings

if TYPE_CHECKING:
    from lrgui.explain.check.report import Check
    from lrgui.ui.window import MainWindow

__version__ = "0.3.0"
__all__ = ["Result", "check", "fit", "show"]


def fit(
    X: Any,
    y: ArrayLike | None = None,
    *,
    categorical: Categorical = (),
    counts: ArrayLike | None = None,
    fill: bool = False,
    case: Case | None = None,
    **options: Any,
) -> Result:
    """Train without a window. Bad input raises ValueError.

    X has a row for each point, and y holds two to ten labels. A DataFrame's text, boolean and category
    columns are categories, and so are those in `categorical`: names or positions from 0, or a dict that also
    gives each one's reference level. `counts` says how many each row stands for. `fill` fills a missing
    feature with the training rows' median or commonest level. `case` is "keep" or "ignore", for levels
    that differ in nothing else.

    With `formula="y ~ a + log(b)"`, X is a DataFrame that holds the label too, and there is no y.
    `where` and `test_where` are conditions on its rows.

    The other options, with their defaults:
    solver="newton", learning_rate (the solver's own), iterations=10_000, start="zeros", standardize=True,
    tolerance=None, early_stop=True, batch_size=20, seed=0, degree=1, l2=0, l1=0, test_fraction=0,
    interactions=(), reference=None.
    """
    settings = Settings.of(**options)
    for note in unused_option_notes(settings, options, PYTHON, is_solver_chosen="solver" in options):
        warnings.warn(str(note), stacklevel=2)
    dataset, settings = _points(X, y, settings, categorical, counts, fill, case)
    refuse_empty_test_split(dataset, settings)
    refuse_unused_reference(dataset, settings)
    problem = Problem(dataset, settings, CORES)
    for note in left_out_notes(problem.transform.terms, problem.training) if y is not None else ():
        warnings.warn(str(note), stacklevel=2)
    recording = Trainer.starting(problem, settings).finish()
    return Result(recording, recording.last, problem)


def check(
    X: Any,
    y: ArrayLike | str | None = None,
    weights: ArrayLike | str | None = None,
    *,
    categorical: Categorical = (),
    counts: ArrayLike | None = None,
    fill: bool = False,
    case: Case | None = None,
    **options: Any,
) -> "Check":
    """Compare your own run with the right one. Print the result, or read its `verdict` and `cause`.

    `weights` is the text that your loop printed, its rows of weights, or its costs. For final weights alone,
    give `learning_rate` and `iterations`. The options are those of `fit`; what you leave out is worked out.
    """
    from lrgui.explain.check import check_run
    from lrgui.files.weights import weights_of

    if weights is None and options.get("formula"):  # check(frame, weights, formula=...)
        y, weights = None, y
    if weights is None:
        raise InputError("There are no weights to check.")
    dataset, _ = _points(X, y, _selection(options), categorical, counts, fill, case)
    return check_run(dataset, partial(weights_of, weights), options | {"formula": None}).report


def show(
    X: Any = None,
    y: ArrayLike | None = None,
    *,
    block: bool = True,
    categorical: Categorical = (),
    counts: ArrayLike | None = None,
    fill: bool = False,
    case: Case | None = None,
    **options: Any,
) -> "MainWindow":
    """Open the window on these points. The options are those of `fit`, but the solver defaults to "gd".

    With block=False it returns at once. A notebook keeps the window alive between cells; any other caller
    runs Qt's event loop.
    """
    from lrgui.ui.launch import launch

    dataset = None
    if X is not None or y is not None:
        X, y, counts = deepcopy((X, y, counts))  # the window outlives this call
        dataset, _ = _points(X, y, _selection(options), categorical, counts, fill, case)
        options["formula"] = None
    window = launch(dataset, options, block=block)
    if not block:
        from lrgui.ui.startup.notebook import keep_live

        keep_live(window)
    return window


def _selection(options: dict[str, Any]) -> Settings:
    """Only the settings that select points from a table."""
    return Settings.of(**{name: options[name] for name in SELECTION if name in options})


def _points(
    X: Any, y: Any, settings: Settings, categorical: Categorical, counts: Any, fill: bool, case: Case | None
) -> tuple[Dataset, Settings]:
    """The points, and the settings for them: a formula becomes their table's own."""
    if (y is None) == (settings.formula is None):
        raise InputError("Give either y or a formula.")
    if settings.formula:
        from lrgui.files.frames import dataset_from_frame

        dataset = dataset_from_frame(X, settings, categorical, counts, fill=fill, case=case)
        return dataset, settings.updated(formula=None)
    dataset = dataset_from_arrays(X, y, categorical, counts, fill=fill, case=case)
    return settings.points(dataset.table) if any(settings.selection) else dataset, settings
