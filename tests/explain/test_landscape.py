import numpy as np
import pytest
from scipy.special import log_softmax

from lrgui.explain.landscape.along_step import next_step, profile_of
from lrgui.explain.landscape.surface import LossSlice, newton_ellipse
from lrgui.explain.landscape.weight_plane import named_plane, plane_for
from lrgui.explain.plane import Extent
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.generators import GENERATORS
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings
from tests import oracles
from tests.runs import train


def slice_of(X, y, axes=(0, 1), **options):
    run = train(Dataset(X, y > 0), Settings(standardize=False, **options))
    return run, surface_of(run, axes)


def surface_of(run, axes):
    problem = Problem(run.dataset, run.settings)
    return LossSlice(problem, plane_for(problem, axes, run.settings, run.weights[0]))


@pytest.mark.parametrize("axes", [(0, 1), (2, 0)])
@pytest.mark.parametrize(("l2", "l1"), [(0, 0), (3, 0), (1, 2)])
def test_the_slice_is_the_training_loss_with_the_other_weights_at_the_optimum(axes, l2, l1):
    X, y = oracles.clouds()
    run, surface = slice_of(X, y, axes, l2=l2, l1=l1, test_fraction=0.25)
    X, y = X[~run.is_test], y[~run.is_test]
    mesh = surface.mesh(Extent(-9, 4, -9, 4))
    for spot, loss in zip(mesh.spots.reshape(-1, 2)[::97], mesh.loss.ravel()[::97], strict=True):
        weights = run.optimum.weights.copy()
        weights[list(axes)] = spot
        penalty = (l2 / 2 * np.sum(weights[:-1] ** 2) + l1 * np.abs(weights[:-1]).sum()) / len(y)
        assert loss == pytest.approx(oracles.loss(X, y, weights) + penalty, rel=1e-12)


def test_a_sample_keeps_a_rare_class_and_is_lowest_at_the_optimum():
    X, y = oracles.clouds(20_000)
    keep = (y == 0) | (np.arange(len(y)) < 60)
    X, y = X[keep] - 3, y[keep]
    _, surface = slice_of(X, y)
    assert (surface.rows, surface.training_rows) == (2000, len(y))
    around = surface.plane.center + 1e-4 * np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1], [1e4, 0]])
    losses = surface.loss(around)
    assert losses.argmin() == 0
    assert losses == pytest.approx(
        [oracles.loss(X, y, surface.plane.weights_at(at)) for at in around], rel=0.1
    )


def test_the_ellipse_is_a_contour_of_the_quadratic_model_through_the_present_weights():
    X, y = oracles.clouds()
    weights, axes = np.array([0.3, -0.2, 0.1]), [2, 0]
    problem = Problem(Dataset(X, y > 0), Settings(standardize=False))
    ellipse = newton_ellipse(problem, weights, named_plane(weights, axes))
    g, H = oracles.gradient(X, y, weights), oracles.hessian(X, weights)
    steps = np.tile(-np.linalg.solve(H, g), (len(ellipse), 1))
    steps[:, axes] = ellipse - weights[axes]
    model = steps @ g + np.einsum("ij,jk,ik->i", steps, H, steps) / 2
    assert model == pytest.approx(model[0])
    assert np.abs(steps[:, axes]).sum(axis=1).min() < 1e-12 < np.ptp(ellipse)


def softmax_loss(X, y, weights):
    z = np.column_stack([X, np.ones(len(X))]) @ weights.reshape(3, -1).T
    return -log_softmax(z, axis=1)[np.arange(len(y)), y].mean()


def counted_classes():
    """Three overlapping classes with counts, and the same rows written out."""
    X, _ = oracles.clouds()
    y, counts = np.arange(len(X)) % 3, np.arange(len(X)) % 4
    X = X - 3 + np.eye(3)[y, :2]
    data = Dataset(X, y, class_names=("a", "b", "c"), counts=counts.astype(float))
    return data, np.repeat(X, counts, axis=0), np.repeat(y, counts)


@pytest.mark.parametrize("axes", [(0, 7), (5, 2), ()])
def test_three_counted_classes_have_their_own_loss_and_any_start_leads_to_the_star(axes):
    data, X, y = counted_classes()
    run = train(data, Settings(standardize=False, start="random"))
    surface = surface_of(run, axes)
    plane, spots = surface.plane, np.array([[0, 0], [1, -2], [3, 0.5]])
    assert surface.loss(spots) == pytest.approx(
        [softmax_loss(X, y, each) for each in plane.weights_at(spots)]
    )
    assert plane.spots_of(run.weights[-1]) == pytest.approx(plane.center, abs=1e-4)
    assert not axes or plane.weights_at(spots)[:, axes] == pytest.approx(spots)


def test_a_sample_never_misses_a_row_that_stands_for_many():
    X, y = oracles.clouds(20_000)
    counts = np.where(np.arange(len(y)) % 2001 == 0, 1e6, 1.0)
    surface = surface_of(train(Dataset(X, y > 0, counts=counts), Settings(standardize=False)), (0, 1))
    spot = surface.plane.center + 0.3
    z = np.column_stack([X, np.ones(len(y))]) @ surface.plane.weights_at(spot)
    expected = np.average(np.logaddexp(0, z) - y * z, weights=counts)
    assert surface.loss(spot[None]) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("solver", ["gd", "newton", "lbfgs"])
def test_in_the_plane_of_the_path_the_contours_tell_its_loss_where_two_weights_do_not(solver):
    run = train(GENERATORS["moons"].make(), Settings(solver, degree=3, l2=0.1, iterations=300))
    errors = []
    for surface in (surface_of(run, ()), surface_of(run, (0, 1))):
        errors.append(abs(surface.loss(surface.plane.spots_of(run.weights)) - run.loss).max())
    assert errors[0] < 0.05 * np.ptp(run.loss) and errors[1] > 0.3 * np.ptp(run.loss)


def first_step(data, **options):
    run = train(data, Settings(standardize=False, iterations=1, **options))
    problem = Problem(data, run.settings)
    profile = profile_of(problem, run.weights[0], next_step(problem, run, 0))
    return profile, run.weights[0], run.weights[1] - run.weights[0]


@pytest.mark.parametrize("solver", ["gd", "sgd", "adam", "lbfgs", "newton", "newton-plain"])
@pytest.mark.parametrize(("rows", "error"), [(100, 1e-9), (6000, 0.03)])
def test_along_the_step_lie_the_loss_its_tangent_and_its_parabola(solver, rows, error):
    X, y = oracles.clouds(rows)
    profile, w, s = first_step(Dataset(X, y > 0), solver=solver, start=(0.3, -0.2, 0.1))
    t, changes = (
        profile.t,
        np.array([oracles.loss(X, y, w + each * s) - oracles.loss(X, y, w) for each in profile.t]),
    )
    assert profile.loss == pytest.approx(changes, abs=error * np.ptp(changes))
    assert profile.loss[t == 1] == pytest.approx(changes[t == 1]) == profile.change
    assert profile.tangent == pytest.approx(t * (oracles.gradient(X, y, w) @ s))
    assert profile.parabola - profile.tangent == pytest.approx(t**2 * (s @ oracles.hessian(X, w) @ s) / 2)


def test_the_parabola_of_three_counted_classes_has_the_curvature_of_their_loss():
    data, X, y = counted_classes()
    profile, w, s = first_step(data, solver="gd", start="random")
    curvature = np.diff([softmax_loss(X, y, w + t * s) for t in (-1e-3, 0, 1e-3)], 2) / 1e-6
    assert profile.parabola - profile.tangent == pytest.approx(profile.t**2 * curvature / 2, rel=1e-4)


def test_the_line_search_first_tries_the_whole_newton_step():
    X, y = oracles.clouds()
    X = X - X.mean(axis=0)
    profile, w, s = first_step(Dataset(X, y > 0), start=(3, 3, 0))
    whole = -np.linalg.solve(oracles.hessian(X, w), oracles.gradient(X, y, w))
    t, height = profile.trials[0]
    assert t > 1 and t * s == pytest.approx(whole)
    assert height == pytest.approx(oracles.loss(X, y, w + whole) - oracles.loss(X, y, w))
