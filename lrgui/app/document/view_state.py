"""How the work is viewed: axes, zoom, selection, tool and tab. It is saved, but it never earns a star."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any

import numpy as np

from lrgui.common.arrays import Floats, Labels, Rows
from lrgui.common.limits import MAX_CLASSES, MAX_WEIGHTS
from lrgui.explain.plane import Extent, Plane
from lrgui.model.data.class_words import is_from_file
from lrgui.model.data.dataset import Dataset

NO_ROWS: Rows = np.empty(0, dtype=np.intp)
TOOLS = ("select", "point", "brush", "erase")
_FEW_VALUES, _FEW_FEATURES, _SAMPLE_ROWS = 5, 8, 500


@dataclass(frozen=True, eq=False)
class ViewState:
    axes: tuple[int, ...]
    extent: Extent
    selection: Rows = field(default_factory=lambda: NO_ROWS)  # ascending
    threshold: float = 0.5
    tool: str = "point"
    adds_label: int = 1  # the class of the points that a click adds
    offered_classes: int = 2  # how many have a button, unless the dataset has more
    probability_view: bool = False  # the canvas shows Sigmoid, or Probabilities for more than two classes
    by_hand: bool = False  # the start is the user's own line, and shows its handles
    shading: bool = True
    dashed_lines: bool = True
    rings: bool = True
    earlier_boundaries: bool = True
    other_samples: bool = False  # faint boundaries, refitted to resampled points
    loss_sizes: bool = False  # a marker's area is its share of the loss
    lesson_line: tuple[float, float] | None = None  # the slope and intercept of a line that a lesson draws
    weights: bool = False  # each weight is plotted in place of the loss
    log_loss: bool = False
    log_iterations: bool = False
    by_time: bool = False  # the loss is plotted against compute time
    tab: str = "landscape"
    expanded: bool = False  # the tab fills the window's height
    landscape_axes: tuple[int, ...] = ()  # two weights, or none to leave the plane to the landscape
    along_step: bool = False  # Landscape shows the loss along the next step in place of the map
    page: str = "train"  # or "results", which the remaining fields are for
    results_tab: str = "profile"
    selected_weight: str = ""  # the name of a line in the table of coefficients
    effect_of: str = ""  # a feature's name; with none, the page chooses
    effect_by: str = ""  # the feature whose levels get a curve each; `effect_of` itself for one curve

    def to_saved(self) -> dict[str, Any]:
        return {
            name: value for name, value in asdict(self).items() if name not in ("selection", "lesson_line")
        }


def fitted_view(dataset: Dataset, axes: tuple[int, ...] | None = None) -> dict[str, Any]:
    """The fields that show all of these points."""
    axes = axes or _first_axes(dataset)
    return {"axes": axes, "extent": Plane(dataset, axes).fitted_extent()}


def first_view(dataset: Dataset, tool: str = "point") -> dict[str, Any]:
    """The fields with which these points open, where `tool` was in use before."""
    # Two axes cannot show a model of more features truly. With more classes, a few still make a good picture.
    is_wide = dataset.feature_count > (2 if len(dataset.class_names) == 2 else _FEW_FEATURES)
    plain: dict[str, Any] = {
        "offered_classes": 2,
        "by_hand": False,
        "lesson_line": None,
        "landscape_axes": (),
    }
    # A stray click must not add a row to real data.
    plain["tool"] = "select" if is_from_file(dataset) else "point" if tool == "select" else tool
    return fitted_view(dataset) | plain | {"probability_view": is_wide}


def saved_view(saved: Any, dataset: Dataset) -> dict[str, Any]:
    """Those saved fields that make sense for these points."""
    if not isinstance(saved, dict):
        return {}
    plain = {
        each.name: each.default for each in fields(ViewState) if isinstance(each.default, int | float | str)
    }
    view = {name: saved[name] for name, default in plain.items() if type(saved.get(name)) is type(default)}
    if not 0 < view.get("threshold", 0.5) < 1 or view.get("tool", "point") not in TOOLS:
        return {}
    if view.get("adds_label", 1) not in range(MAX_CLASSES) or view.get("offered_classes", 2) > MAX_CLASSES:
        return {}
    if _are_indexes(saved.get("landscape_axes"), 2, MAX_WEIGHTS):
        view["landscape_axes"] = tuple(saved["landscape_axes"])
    if _are_indexes(saved.get("axes"), min(dataset.feature_count, 2), dataset.feature_count):
        view |= fitted_view(dataset, tuple(saved["axes"]))
        match saved.get("extent"):
            case [float(left), float(right), float(bottom), float(top)] if left < right and bottom < top:
                view["extent"] = Extent(left, right, bottom, top)
    return view


def _first_axes(dataset: Dataset) -> tuple[int, ...]:
    """Features with many values if there are any, since two yes-or-no features draw just four dots.

    For three classes or more, those of them that best tell the classes apart, so that the shading is true.
    """
    rows = slice(None, None, len(dataset) // _SAMPLE_ROWS + 1)

    def rank(axis: int) -> tuple[bool, float]:
        values, labels = dataset.x[rows, axis], dataset.y[rows]
        values, labels = values[~np.isnan(values)], labels[~np.isnan(values)]
        if dataset.features[axis].is_category or len(set(values.tolist())) <= _FEW_VALUES:
            return True, 0
        return False, -_share_between_classes(values, labels) if len(dataset.class_names) > 2 else 0

    return tuple(sorted(sorted(range(dataset.feature_count), key=rank)[:2]))


def _share_between_classes(values: Floats, labels: Labels) -> float:
    """The share of the values' variance that the class means explain."""
    values = values / abs(values).max()  # so that no square overflows
    means = np.bincount(labels, values) / np.bincount(labels).clip(1)
    return float(means[labels].var() / (values.var() or 1))


def _are_indexes(values: Any, count: int, below: int) -> bool:
    is_valid = isinstance(values, list) and all(type(value) is int and 0 <= value < below for value in values)
    return is_valid and len(set(values)) == len(values) == count
