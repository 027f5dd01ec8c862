"""A run that the user's own code made, as the window shows it beside the right one."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.model.data.dataset import Dataset
from lrgui.model.features.scaling import Scaling
from lrgui.model.features.transform import Transform
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.settings import Settings

if TYPE_CHECKING:
    from lrgui.explain.check.report import Check


@dataclass(frozen=True, eq=False)
class CheckedRun:
    report: "Check"
    settings: Settings  # of the right run
    start: Predictor  # on raw terms, so that it holds whatever the window's settings become
    iterations: Rows  # rising
    weights: Floats  # at those iterations, on raw terms too; zeros (no boundary) if only costs are known
    loss: Floats

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        report: "Check",
        settings: Settings,
        iterations: Rows,
        weights: Floats,
        loss: Floats,
    ) -> "CheckedRun":
        terms, layout = settings.model_of(dataset)
        if not (weights.shape == (len(iterations), layout.size) and loss.shape == iterations.shape):
            raise ValueError("The run does not fit these points.")
        start = Predictor(Transform(terms, None, Scaling.uniform(len(terms))), layout, weights[0])
        return cls(report, settings, start, iterations, weights, loss)

    @classmethod
    def from_saved(cls, saved: Any, dataset: Dataset) -> "CheckedRun | None":
        """None if nothing was saved, or if it makes no sense."""
        from lrgui.explain.check.report import Check  # the launch should not wait for it

        try:
            report = Check(**saved["report"])
            str(report)  # raises on a cause or a solver that has no words
            arrays = (np.array(saved[name], np.float64) for name in ("weights", "loss"))
            iterations = np.array(saved["iterations"], np.intp)
            return cls.of(dataset, report, Settings(**saved["settings"]), iterations, *arrays)
        except (LookupError, TypeError, ValueError, ArithmeticError):
            return None

    @cached_property
    def saved(self) -> dict[str, Any]:
        arrays = {name: getattr(self, name).tolist() for name in ("iterations", "weights", "loss")}
        return {"report": asdict(self.report), "settings": asdict(self.settings), **arrays}

    def row_at(self, iteration: int) -> int:
        """The last row that is not after this iteration."""
        return max(int(np.searchsorted(self.iterations, iteration, "right")) - 1, 0)

    def predictor_at(self, iteration: int) -> Predictor:
        return replace(self.start, weights=self.weights[self.row_at(iteration)])
