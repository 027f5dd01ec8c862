"""One row of weights alone, compared with the best fit and with scikit-learn's default one."""

from itertools import product
from typing import NamedTuple

import numpy as np

from lrgui.explain.check.conventions import Convention, Surface
from lrgui.explain.check.printed import Printed
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import default_features
from lrgui.model.training.optimum import Optimum
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings

SCIKIT_LEARN_L2 = 1.0
_CLOSE = 3e-3  # of a weight: libraries stop about this far short of the optimum


class Comparison(NamedTuple):
    convention: Convention
    best: Optimum  # under the penalty that was asked for
    is_best: bool
    has_default_penalty: bool


def compared_with_optimum(printed: Printed, conventions: list[Convention], l2: float | None) -> Comparison:
    """`l2` is None unless the user has stated it."""
    row, rounding = printed.weights[0], printed.rounding()[0]
    surfaces = dict.fromkeys(convention.surface for convention in conventions)
    penalties = [0.0, SCIKIT_LEARN_L2] if l2 is None else [l2]
    optima = {(surface, each): _optimum(surface, each) for surface in surfaces for each in penalties}

    def miss(convention: Convention, penalty: float) -> float:
        """1 at the edge of what is allowed."""
        optimum, layout = optima[convention.surface, penalty], convention.surface.layout
        difference = convention.theirs(layout.centered(convention.ours(row) - optimum.weights))
        allowed = 2 * rounding + _CLOSE * (abs(row) + abs(row).mean() / 10)
        return float((abs(difference) / allowed).max()) if optimum.is_found else np.inf

    def loss(convention: Convention) -> float:
        return convention.surface.objective.evaluate(convention.ours(row)).loss

    penalty, convention = min(product(penalties, conventions), key=lambda fit: miss(fit[1], fit[0]))
    is_found = miss(convention, penalty) <= 1
    convention = convention if is_found else min(conventions, key=loss)
    is_best = is_found and (penalty == penalties[0] or miss(convention, penalties[0]) < 0.3)
    return Comparison(convention, optima[convention.surface, penalties[0]], is_best, is_found and not is_best)


def _optimum(surface: Surface, l2: float) -> Optimum:
    objective = surface.objective
    x = np.hstack([block.columns[:-1] for block in objective.design.blocks]).T
    names = tuple(map(str, objective.layout.classes))
    scaled = Dataset(x, objective.y, default_features(x.shape[1]), class_names=names, counts=objective.counts)
    return Problem(scaled, Settings(standardize=False, l2=l2, iterations=0)).optimum()
