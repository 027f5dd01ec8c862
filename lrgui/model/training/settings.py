"""Every choice that shapes a run. The window, the command line and `lrgui.fit` share this record."""

from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError, Message
from lrgui.common.ranges import Range
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.names import place_of
from lrgui.model.data.points import Interactions, points_of
from lrgui.model.data.split import Split
from lrgui.model.data.table import Table
from lrgui.model.features.redundancy import aliased_terms
from lrgui.model.features.terms import Factor, Term, Terms
from lrgui.model.loss.layout import Layout
from lrgui.model.solvers import SOLVERS

NAMED_STARTS = ("zeros", "ones", "random")
KNOBS = frozenset({"learning_rate", "batch_size", "tolerance", "early_stop"})  # may change in mid-run
SELECTION = ("formula", "where", "test_where", "interactions")  # these say which points there are
_SEPARATORS = str.maketrans(",，;()[]−", "       -")

Start = str | tuple[float, ...]


@dataclass(frozen=True)
class Settings:
    """Values may arrive as text or as NumPy scalars; they are checked and kept as plain numbers."""

    solver: str = "newton"
    learning_rate: float = 0.5
    iterations: int = 10_000
    start: Start = "zeros"
    standardize: bool = True
    tolerance: float | None = None  # how far above the best a converged loss may be; None: judge the weights
    batch_size: int = 20
    seed: int = 0
    degree: int = 1
    l2: float = 0.0
    l1: float = 0.0
    test_fraction: float = 0.0
    early_stop: bool = True  # end the run once it has converged
    interactions: Interactions = ()  # they are added to the formula
    reference: str | None = None  # of three or more classes, the one that the others are contrasted with
    formula: str | None = None  # None: the one that the table opened with
    where: str | None = None  # a condition on the rows to use
    test_where: str | None = None  # and one on the rows to test on
    # These keep the runs of an experiment in format 2 as they were, until its split or its model is changed.
    splits_whole_rows: bool = False  # a count is not divided
    left_out_terms: tuple[Term, ...] | None = None  # None: those that the training rows make redundant

    def __post_init__(self) -> None:
        values = vars(self)
        for name, allowed in _RANGES.items():
            value = values[name]
            if not (type(value) is allowed.kind and allowed.lowest <= value <= allowed.highest):
                values[name] = allowed.parse(value)
        for name in ("standardize", "early_stop"):
            if values[name] not in (True, False):
                raise InputError(
                    "{name} must be True or False, not {value!r}.", name=name, value=values[name]
                )
            values[name] = bool(values[name])
        if self.tolerance is not None:
            values["tolerance"] = _TOLERANCE.parse(self.tolerance) or None
            values["early_stop"] &= self.tolerance is not None
        if self.reference is not None:
            values["reference"] = str(self.reference)
        for name in ("formula", "where", "test_where"):
            if values[name] is not None:
                values[name] = str(values[name]).strip() or None
        if self.test_where and self.test_fraction:
            raise InputError("Give a test fraction or a condition for the test rows, not both.")
        if self.left_out_terms is not None:
            values["left_out_terms"] = tuple(
                tuple(Factor(*each) for each in term) for term in self.left_out_terms
            )
        values.update(start=_start(self.start), interactions=_interactions(self.interactions))
        if not isinstance(self.solver, str) or self.solver not in SOLVERS:
            raise InputError(
                "There is no solver {name!r}. Choose from {names}.",
                name=self.solver,
                names=", ".join(SOLVERS),
            )
        if self.l1 and (refusal := SOLVERS[self.solver].l1_refusal()):
            raise InputError(refusal.template, **refusal.arguments)

    @classmethod
    def of(cls, **choices: Any) -> "Settings":
        """The defaults, among them the solver's own learning rate, with these choices."""
        if unknown := choices.keys() - vars(_DEFAULTS).keys():
            raise InputError(
                "There is no option {name!r}. Choose from {names}.",
                name=min(unknown),
                names=", ".join(OPTIONS),
            )
        return _DEFAULTS.updated(**choices) if choices else _DEFAULTS

    def updated(self, **changes: Any) -> "Settings":
        """A new solver brings its own default learning rate, unless the user has chosen one.

        A tolerance of 0 is another way to turn `early_stop` off, and any other turns it on.
        """
        old, new = SOLVERS[self.solver], SOLVERS.get(str(changes.get("solver")))
        # A solver with no learning rate carries along that of the solver before it.
        defaults = (
            [old.default_rate] if old.default_rate else [each.default_rate for each in SOLVERS.values()]
        )
        if new and new.default_rate and self.learning_rate in defaults:
            changes = {"learning_rate": new.default_rate, **changes}
        if changes.get("tolerance") is not None:
            tolerance = _TOLERANCE.parse(changes["tolerance"])
            changes = {"early_stop": tolerance > 0, **changes, "tolerance": tolerance or self.tolerance}
        settings = replace(self, **changes)
        if settings.splits_whole_rows and settings.test_fraction != self.test_fraction:
            settings = replace(settings, splits_whole_rows=False)
        if self.left_out_terms is not None and settings.selection != self.selection:
            settings = replace(settings, left_out_terms=None)
        return settings

    def updated_for(self, dataset: Dataset, **changes: Any) -> "Settings":
        """Like `updated`, but typed start weights follow new terms: those that come start at 0."""
        settings = self.updated(**changes)
        if self.reference and "reference" not in changes and settings.selection != self.selection:
            settings = settings.without_stale_reference(settings.points(dataset.table))
        if "start" in changes or isinstance(self.start, str) or settings.model == self.model:
            return settings
        (old, layout), (new, new_layout) = (
            each.model_of(each.points(dataset.table)) for each in (self, settings)
        )
        if len(self.start) != layout.size:
            return settings
        if layout.classes != new_layout.classes and settings.selection != self.selection:
            return replace(settings, start="zeros")
        rows = np.reshape(self.start, (-1, layout.width)).tolist()
        by_term = [dict(zip([*old.names(), None], row, strict=True)) for row in rows]
        return replace(
            settings, start=tuple(row.get(name, 0.0) for row in by_term for name in [*new.names(), None])
        )

    def without_stale_reference(self, points: Dataset) -> "Settings":
        """Another label has other classes."""
        is_stale = self.reference is not None and place_of(self.reference, points.class_names) is None
        return replace(self, reference=None) if is_stale else self

    @property
    def selection(self) -> tuple[str | None, str | None, str | None, Interactions]:
        """Equal for settings that select the same points from a table."""
        return self.formula, self.where, self.test_where, self.interactions

    def points(self, table: Table) -> Dataset:
        return points_of(table, *self.selection)

    def split(self, dataset: Dataset) -> Split:
        return Split.of(dataset, self.test_fraction, self.seed, whole_rows=self.splits_whole_rows)

    @property
    def is_penalized(self) -> bool:
        return bool(self.l2 or self.l1)

    @property
    def model(self) -> tuple[object, ...]:
        """Equal for settings that have the same loss surface."""
        split = self.test_fraction and (self.test_fraction, self.seed, self.splits_whole_rows)
        return self.standardize, self.degree, self.selection, self.left_out_terms, self.l2, self.l1, split

    @property
    def stopping(self) -> tuple[object, ...]:
        """Equal for settings that end a run at the same point."""
        return self.early_stop, self.tolerance

    def terms_and_layout(self, training: Dataset) -> tuple[Terms, Layout]:
        """What the weights are for, when they are learned from these rows."""
        terms = Terms.of(training, self.degree)
        if self.left_out_terms is not None:
            terms = terms.without(self.left_out_terms)
        elif terms.references and not self.is_penalized:  # a penalty picks one of the equally good fits
            terms = terms.without(set(aliased_terms(training)))
        classes = tuple(label for label, count in enumerate(training.class_counts) if count)
        return terms, Layout(classes if len(classes) > 1 else (0, 1), len(terms) + 1)

    def model_of(self, dataset: Dataset) -> tuple[Terms, Layout]:
        """The same for a whole dataset. Only the levels of a category depend on the test split."""
        if dataset.is_test is None and not any(each.is_category for each in dataset.features):
            return self.terms_and_layout(dataset)
        known = _models.setdefault(dataset, {})  # with categories, it takes several passes over the rows
        if self.model not in known:
            known[self.model] = self.terms_and_layout(self.split(dataset).training)
        return known[self.model]

    def check_fits(self, dataset: Dataset) -> None:
        """Refuses settings that do not suit this dataset's table."""
        points = self.points(dataset.table)
        self.check_size(len(points), self.model_of(points)[1])

    def check_size(self, rows: int, layout: Layout) -> None:
        limits.check_model_size(rows, layout.width, layout.size, self.iterations)
        if not isinstance(self.start, str) and len(self.start) != layout.size:
            raise InputError(
                "The start has {given} weights, but {needed} are needed: the terms, then the intercept.",
                given=len(self.start),
                needed=layout.size,
            )

    def start_weights(self, count: int) -> Floats:
        match self.start:
            case "zeros":
                return np.zeros(count)
            case "ones":
                return np.ones(count)
            case "random":
                return np.random.default_rng(self.seed).normal(size=count)
            case typed:
                return np.array(typed, dtype=np.float64)


_RANGES = {
    "learning_rate": Range(Message("The learning rate"), float, 1e-300, limits.MAX_LEARNING_RATE),
    "iterations": Range(Message("Iterations"), int, 0, limits.MAX_ITERATIONS),
    "batch_size": Range(Message("The batch size"), int, 1, limits.MAX_ROWS),
    "seed": Range(Message("The seed"), int, 0, 2**32 - 1),
    "degree": Range(Message("The degree"), int, 1, limits.MAX_DEGREE),
    "l2": Range(Message("The L2 penalty"), float, 0, limits.MAX_PENALTY),
    "l1": Range(Message("The L1 penalty"), float, 0, limits.MAX_PENALTY),
    "test_fraction": Range(Message("The test fraction"), float, 0, 0.9),
}
_TOLERANCE = Range(Message("The tolerance"), float, 0, 1)
_START_WEIGHT = Range(Message("A start weight"), float, -limits.MAX_VALUE, limits.MAX_VALUE)


def _start(start: Any) -> Start:
    if isinstance(start, str):
        if start in NAMED_STARTS:
            return start
        parts = start.translate(_SEPARATORS).split()
    else:
        parts = list(start) if np.iterable(start) else []
    if len(parts) < 2:
        raise InputError(
            "The start must be zeros, ones, random or weights such as 1, -2, 0.5, not {value!r}.", value=start
        )
    return tuple(map(_START_WEIGHT.parse, parts))


def _interactions(given: Any) -> Interactions:
    """Each is a pair of names, or one text with a colon between them."""
    pairs = []
    for each in [given] if isinstance(given, str) or not np.iterable(given) else given:
        names = each.split(":") if isinstance(each, str) else list(each) if np.iterable(each) else []
        if len(names) != 2:
            raise InputError("An interaction is two features, such as dose:sex, not {value!r}.", value=each)
        pairs.append((str(names[0]).strip(), str(names[1]).strip()))
    return tuple(pairs)


_DEFAULTS = Settings()
OPTIONS = tuple(name for name in vars(_DEFAULTS) if name not in ("splits_whole_rows", "left_out_terms"))
_models: WeakKeyDictionary[Dataset, dict[object, tuple[Terms, Layout]]] = WeakKeyDictionary()
