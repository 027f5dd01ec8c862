"""Options that would be silently ignored, in a run with no window to show what is in use."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from lrgui.common.messages import InputError, Message
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.names import place_of
from lrgui.model.data.points import unused_row_notes
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.settings import Settings


class Spelling(NamedTuple):
    """How the user writes the options that a message names."""

    learning_rate: str
    batch_size: str
    solver: str  # a template for a solver's key


COMMAND_LINE = Spelling("--learning-rate", "--batch-size", "--solver {}")
PYTHON = Spelling("learning_rate", "batch_size", 'solver="{}"')


def unused_option_notes(
    settings: Settings, given: Collection[str], spelling: Spelling, *, is_solver_chosen: bool
) -> list[Message]:
    """A note for each of the `given` fields that the solver cannot use.

    If nobody chose the solver, the user most likely expects gradient descent, so this raises InputError.
    """
    solver, unused = SOLVERS[settings.solver], []
    if "learning_rate" in given and not solver.default_rate:
        unused.append(spelling.learning_rate)
    if "batch_size" in given and not solver.uses_batches:
        unused.append(spelling.batch_size)
    if unused and not is_solver_chosen:
        raise InputError(
            "The default solver is {solver}, which has no use for {options}. "
            "Add {gd} for gradient descent, or {sgd} for mini-batches.",
            solver=solver.title,
            options=", ".join(unused),
            gd=spelling.solver.format("gd"),
            sgd=spelling.solver.format("sgd"),
        )
    return [
        Message("{option} is unused: {solver} has no such setting.", option=option, solver=solver.title)
        for option in unused
    ]


def refuse_empty_test_split(dataset: Dataset, settings: Settings) -> None:
    """The window allows one, since points may yet be added."""
    if settings.test_fraction and settings.split(dataset).is_test is None:
        raise InputError(
            "A test fraction of {fraction:g} holds out no row of these {rows:,}. Raise it, or leave it out.",
            fraction=settings.test_fraction,
            rows=len(dataset),
        )
    _refuse_unused_test_condition(dataset, settings)


def refuse_unusable(dataset: Dataset, settings: Settings) -> None:
    """Points that another formula or condition selects must leave something to draw."""
    if not dataset.feature_count:
        raise InputError("The model needs at least one term.")
    if dataset.table.row_count and not len(dataset):
        raise InputError("No row can be used. {reason}", reason=unused_row_notes(dataset)[-1])
    _refuse_unused_test_condition(dataset, settings)


def _refuse_unused_test_condition(dataset: Dataset, settings: Settings) -> None:
    if not settings.test_where or dataset.is_test is None:
        return
    if not 0 < dataset.is_test.sum() < len(dataset):
        raise InputError(
            "{condition} is true of all rows or of none. Some are needed for testing, and some for training.",
            condition=settings.test_where,
        )
    if np.count_nonzero(dataset.class_counts) > 1 and not dataset.can_train:
        raise InputError("{condition} leaves only one class to train on.", condition=settings.test_where)


def refuse_unused_reference(dataset: Dataset, settings: Settings) -> None:
    """Of two classes the reference is always the negative one, so naming another would change nothing."""
    classes = dataset.class_names
    if settings.reference is not None and len(classes) == 2 and place_of(settings.reference, classes) != 0:
        raise InputError(
            "A reference is chosen among three or more classes. Of two, it is the negative one, {negative}.",
            negative=classes[0],
        )


def terms_and_split(settings: Settings) -> dict[str, Any]:
    """Those settings that say what the weights are for, and which rows they are learned from."""
    names = "degree formula interactions where test_where test_fraction seed splits_whole_rows left_out_terms"
    return {name: getattr(settings, name) for name in names.split()}
