"""Watch logistic regression learn. Importing this package loads no Qt."""

import warnings
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from lrgui.common.parallel import CORES
from lrgui.model.data.from_arrays import Categorical, dataset_from_arrays
from lrgui.model.results.result import Result
from lrgui.model.training.given import (
    PYTHON,
    refuse_empty_test_split,
    refuse_unused_reference,
    unused_option_notes,
)
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings

if TYPE_CHECKING:
    from lrgui.explain.check.report import Check
    from lrgui.ui.window import MainWindow

__version__ = "0.2.0"
__all__ = ["Result", "check", "fit", "show"]


def fit(
    X: ArrayLike,
    y: ArrayLike,
    *,
    categorical: Categorical = (),
    counts: ArrayLike | None = None,
    fill: bool = False,
    **options: Any,
) -> Result:
    """Train without a window. Bad input raises ValueError.

    X has a row for each point, and y holds two to ten labels. A DataFrame's text, boolean and category
    columns are categories, and so are those in `categorical`: names or positions from 0, or a dict that also
    gives each one's reference level. `counts` says how many each row stands for. `fill` fills a missing
    feature with the training rows' median or commonest level.

    The other options, with their defaults:
    solver="newton", learning_rate (the solver's own), iterations=10_000, start="zeros", standardize=True,
    tolerance=None, early_stop=True, batch_size=20, seed=0, degree=1, l2=0, l1=0, test_fraction=0,
    interactions=(), reference=None.
    """
    settings = Settings.of(**options)
    for note in unused_option_notes(settings, options, PYTHON, is_solver_chosen="solver" in options):
        warnings.warn(str(note), stacklevel=2)
    dataset = dataset_from_arrays(X, y, categorical, counts, fill=fill)
    refuse_empty_test_split(dataset, settings)
    refuse_unused_reference(dataset, settings)
    problem = Problem(dataset, settings, CORES)
    recording = Trainer.starting(problem, settings).finish()
    return Result(recording, recording.last, problem)


def check(
    X: ArrayLike,
    y: ArrayLike,
    weights: ArrayLike | str,
    *,
    categorical: Categorical = (),
    counts: ArrayLike | None = None,
    fill: bool = False,
    **options: Any,
) -> "Check":
    """Compare your own run with the right one. Print the result, or read its `verdict` and `cause`.

    `weights` has a row for each iteration, or is the text that your loop printed. One row alone is compared
    with the best fit. The options are those of `fit`; whatever you leave out is worked out.
    """
    from lrgui.explain.check import check_run
    from lrgui.explain.check.printed import Printed
    from lrgui.files.weights import parse_weights

    dataset = dataset_from_arrays(X, y, categorical, counts, fill=fill)
    read = partial(parse_weights, weights) if isinstance(weights, str) else partial(Printed.of, weights)
    return check_run(dataset, read, options).report


def show(
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    block: bool = True,
    categorical: Categorical = (),
    counts: ArrayLike | None = None,
    fill: bool = False,
    **options: Any,
) -> "MainWindow":
    """Open the window on these points. The options are those of `fit`, but the solver defaults to "gd".

    With block=False it returns at once. A notebook keeps the window alive between cells; any other caller
    runs Qt's event loop.
    """
    from lrgui.ui.launch import launch

    dataset = None if X is None and y is None else dataset_from_arrays(X, y, categorical, counts, fill=fill)
    if dataset is not None:
        dataset = replace(dataset, x=dataset.x.copy())  # the window outlives this call
    window = launch(dataset, options, block=block)
    if not block:
        from lrgui.ui.startup.notebook import keep_live

        keep_live(window)
    return window
