"""The cursor and the worker, against `lrgui.fit`."""

import numpy as np

import lrgui
from lrgui.files.columns.options import Choice
from lrgui.files.request import FileRequest


def assert_shows_iteration(app, iteration):
    dataset = app.frame.dataset
    fit = lrgui.fit(dataset.x, dataset.y, solver="gd", iterations=iteration)
    assert app.frame.iteration == iteration
    np.testing.assert_allclose(app.frame.predictor.written(), [*fit.coefficients, fit.intercept], rtol=1e-12)


def test_quick_steps_add_up_and_may_pass_the_limit_but_a_seek_may_not(app):
    app.runs.step(1)
    app.do(app.runs.step, 2)
    assert_shows_iteration(app, 3)
    app.do(app.runs.seek, 500)
    assert_shows_iteration(app, 20)
    app.do(app.runs.step, 1)
    assert_shows_iteration(app, 21)


def test_stopping_a_race_that_is_being_prepared_keeps_the_users_run(app):
    app.runs.race([app.frame.settings.updated(degree=degree) for degree in (2, 3)])
    app.do(app.runs.stop_preparing)
    assert (app.frame.compared_runs, app.frame.is_playing) == ((), False)
    app.train()
    assert_shows_iteration(app, 20)


def test_a_start_without_its_shared_part_is_still_the_start_after_an_edit(start, tmp_path):
    app, path = start(solver="newton"), tmp_path / "incomes.csv"
    path.write_text("income,y\n" + "".join(f"{30_000 + 700 * row},{row % 3}\n" for row in range(12)))
    app.do(app.opening.open, FileRequest(path, choice=Choice(label="y")))
    app.do(app.workspace.update_settings, standardize=False, start=(1, 0, 1, 0, 1, 9))
    app.add_point((35_000.0,))
    assert app.frame.recording.weights[0].tolist() == [0, 0, 0, 0, 0, 9]
