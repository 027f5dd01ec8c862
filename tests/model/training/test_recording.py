from dataclasses import replace

import numpy as np
import pytest

from lrgui.model.data.generators import GENERATORS
from lrgui.model.results.predictor import Predictor
from lrgui.model.solvers import SOLVERS
from lrgui.model.solvers.line_search import soften
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings
from tests import oracles
from tests.runs import train

DATA = GENERATORS["two-clouds"].make()


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("iteration", [0, 7, 10])
def test_a_run_replays_exactly_from_any_iteration(solver, iteration):
    settings = Settings.of(solver=solver, iterations=25, tolerance=0)
    trainer = Trainer.starting(Problem(DATA, settings), settings)
    trainer.advance(7, np.inf)
    whole = trainer.finish()
    again = Trainer.resuming(Problem(DATA, settings), whole.branched(iteration, settings)).finish()
    np.testing.assert_array_equal(again.weights, whole.weights)
    np.testing.assert_array_equal(train(DATA, settings).weights, whole.weights)


def test_a_branch_applies_from_its_iteration_and_leaves_the_old_run_alone():
    settings = Settings("gd", learning_rate=0.01, iterations=9, standardize=False)
    first = train(DATA, settings)
    before = first.weights.copy()
    branch = first.branched(4, replace(settings, learning_rate=0.05))
    second = Trainer.resuming(Problem(DATA, settings), branch).finish()
    np.testing.assert_array_equal(first.weights, before)
    np.testing.assert_allclose(
        second.weights[5], before[4] - 0.05 * oracles.gradient(DATA.x, DATA.y, before[4])
    )
    assert second.rate_changes() == [4]


@pytest.mark.parametrize("degree", [1, 4])
def test_carried_weights_keep_the_boundary_and_soften_no_more_than_needed(degree):
    settings = Settings("gd", degree=degree)
    old = train(GENERATORS["separable"].make(), replace(settings, solver="newton"))
    predictor, problem = Predictor.at(old, old.last), Problem(DATA, settings)
    start = problem.objective.evaluate(predictor.weights_under(problem.transform, problem.layout))
    carried = Trainer.starting(problem, settings, soften(problem.objective, start)[0].weights).recording
    z = Predictor.at(carried, 0).scores(DATA.x)
    halvings = np.log2(predictor.scores(DATA.x) / z)
    np.testing.assert_allclose(halvings, round(halvings[0]), atol=1e-6)
    assert carried.loss[0] <= 0.7 < oracles.loss(z[:, None], DATA.y, [2, 0])
