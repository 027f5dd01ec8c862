"""Plays each lesson as its text says. Every number in a text must be one that its script has measured."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QSlider
from scipy.special import expit

from tests import oracles
from tests.driver import RIGHT


class Student:
    def __init__(self, ui):
        self.ui, self.lesson_player = ui, ui.window.lesson_player

    def points(self):
        return self.ui.window.data()

    def result(self):
        return self.ui.window.result()

    def waits(self):
        self.ui.settle()
        assert not self.lesson_player.is_done and self.lesson_player.step.say["en"] in self.ui.texts()

    def types(self, name, text):
        self.waits()
        assert self.ui.control(name, QLineEdit).isVisible()
        self.ui.type(name, text)

    def chooses(self, name, text):
        self.waits()
        assert self.ui.control(name).isVisible()
        self.ui.choose(name, text)

    def presses(self, name):
        self.waits()
        self.ui.choose("Speed", "Max")
        self.ui.press(name)
        self.ui.settle()
        return self.result()

    def lowers_the_threshold(self, notches):
        for _ in range(notches):
            self.waits()
            QTest.keyClick(self.ui.control("Threshold", QSlider), Qt.Key.Key_Left)

    def calls(self):
        return self.result().predict_proba(self.points()[0]) > self.ui.frame.view.threshold

    def accuracy(self, rows=slice(None)):
        return 100 * np.mean((self.calls() == self.points()[1])[rows])

    def reads(self, *facts):
        """The step is done, and its numbers are these, in order and rounded as written."""
        self.ui.settle()
        step = self.lesson_player.step
        assert self.lesson_player.is_done and step.then["en"] in self.ui.texts() and "✓" in self.ui.texts()
        text = f"{step.say['en']} {step.then['en']}".replace("−0", "-0")
        written = re.findall(r"(?<![A-Z])-?[0-9](?:[0-9,.]*[0-9])?(?:e-[0-9])?", text)
        assert len(written) == len(facts), written
        for number, fact in zip(written, facts, strict=True):
            digits = -len(number.replace(",", "")) + len(number.replace(",", "").rstrip("0"))
            places = digits if number.endswith(",000,000") else len(number.partition(".")[2])
            assert float(number.replace(",", "")) == (fact if "e" in number else round(fact, places)), text
        self.ui.press("Next part of the lesson")
        self.ui.settle()


def best_loss(X, y):
    return -oracles.statsmodels_fit(oracles.standardized(X), y).llf / len(y)


def descent(X, y, rate, steps, start=(0, 0, 0)):
    path = [np.array(start, float)]
    for _ in range(steps):
        path.append(path[-1] - rate * oracles.gradient(X, y, path[-1]))
    return np.array(path), np.array([oracles.loss(X, y, weights) for weights in path])


def steps_to_converge(X, y, rate, start=(0, 0, 0)):
    return np.argmax(descent(X, y, rate, 500, start)[1] <= best_loss(X, y) + 1e-6)


def points(s):
    for spot in ((7, 7), (9, 7), (8, 9)):
        s.ui.click(spot)
    for spot in ((1, 2), (3, 1), (2, 3)):
        s.waits()
        s.ui.click(spot, RIGHT)
    s.reads()
    run = s.presses("Run")
    assert len(s.points()[1]) == 6 and run.loss < run.history.loss[0] / 2
    s.reads(run.predict_proba([[0, -run.intercept / run.coefficients[1]]])[0])
    s.ui.click((1, 1), RIGHT)
    s.waits()
    s.ui.click((8, 7.7), RIGHT)
    s.ui.settle()
    assert s.ui.frame.is_live and s.accuracy() < 100
    s.reads()


def one_step(s):
    X, y = s.points()
    path, _ = descent(X, y, 0.1, 2)
    np.testing.assert_allclose(oracles.weights_of(s.presses("Step")), path[1])
    rate = s.ui.frame.settings.learning_rate
    s.reads(0, expit(0), 1, 0, 1, *oracles.gradient(X, y, path[0]), rate, *path[1], rate)
    np.testing.assert_allclose(oracles.weights_of(s.presses("Step")), path[2])
    (w1, w2, b), (x1, x2) = path[1], X[4]
    z = w1 * x1 + w2 * x2 + b
    assert np.linalg.norm(path[2] - path[1]) < np.linalg.norm(path[1])
    s.reads(5, x1, x2, w1, x1, w2, x2, b, z, 1, 1, expit(z), *path[2])
    run = s.presses("Run")
    assert run.iterations == steps_to_converge(X, y, 0.5)
    assert np.abs(oracles.gradient(X, y, oracles.weights_of(run))).max() < 1e-3
    s.reads(s.ui.frame.settings.learning_rate, run.iterations, run.history.loss[0], best_loss(X, y))


def learning_rate(s):
    X, y = oracles.standardized(s.points()[0]), s.points()[1]
    start, best = s.ui.frame.settings.start, best_loss(X, y)
    run = s.presses("Run")
    np.testing.assert_allclose(run.history.loss, descent(X, y, 0.01, 200, start)[1])
    assert (np.diff(run.history.loss) < 0).all()
    s.reads(0.01, run.iterations, run.loss, best)
    s.types("Learning rate", "3")
    run = s.presses("Run")
    assert (np.diff(run.history.loss) < 0).all() and run.iterations == steps_to_converge(X, y, 3, start)
    s.reads(3, run.loss, run.iterations)
    s.types("Learning rate", "100")
    run = s.presses("Run")
    assert run.history.loss.min() > best + 1e-4 and (np.diff(run.history.loss[-20:]) > 0).any()
    s.reads(100, *descent(X, y, 100, 1, start)[1])
    s.presses("Sweep rates")
    runs = sorted(
        (s.ui.frame.recording, *s.ui.frame.compared_runs), key=lambda run: run.settings.learning_rate
    )
    rates = [run.settings.learning_rate for run in runs]
    outcomes = [(run.last, run.loss[-1]) for run in runs[:-1]]
    assert len(runs) == 7 and outcomes == sorted(outcomes, reverse=True) and runs[-1].ending is None
    s.reads(rates[0], rates[-1], rates[-2], rates[-1])


def scaling(s):
    X, y = s.points()
    assert 10 < X[:, 0].mean() < 100 and 1e4 < X[:, 1].mean() < 1e5
    np.testing.assert_allclose(s.presses("Run").history.loss[:2], descent(X, y, 0.5, 1)[1])
    assert s.result().status == "diverged"
    s.reads(*s.result().history.loss[:2])
    s.types("Learning rate", "1e-9")
    run = s.presses("Run")
    assert max(abs(run.coefficients[0]), abs(run.intercept)) < 1e-5
    s.reads(1e-9, run.loss, s.accuracy())
    s.presses("Standardize features")
    run = s.presses("Run")
    assert run.iterations == steps_to_converge(oracles.standardized(X), y, 0.5)
    s.reads(s.ui.frame.settings.learning_rate, run.iterations, best_loss(X, y), s.accuracy())


def newton(s):
    X, y = oracles.standardized(s.points()[0]), s.points()[1]
    slow = s.presses("Run")
    assert slow.history.loss[slow.iterations // 3] < slow.loss + 0.01
    s.reads(slow.iterations, best_loss(X, y))
    s.chooses("Solver", "Newton")
    fast = s.presses("Run")
    assert fast.loss == pytest.approx(best_loss(X, y))
    s.reads(fast.iterations, slow.iterations)
    path = [np.array(s.ui.frame.settings.start)]
    for _ in range(3):
        run = s.presses("Step")
        path.append(
            path[-1] - np.linalg.solve(oracles.hessian(X, path[-1]), oracles.gradient(X, y, path[-1]))
        )
    np.testing.assert_allclose(run.history.loss, [oracles.loss(X, y, each) for each in path], rtol=1e-3)
    s.reads(*run.history.loss)
    s.chooses("Solver", "Newton")
    run = s.presses("Run")
    assert (np.diff(run.history.loss) < 1e-15).all() and s.ui.frame.settings.start == tuple(path[0])
    s.reads(run.loss, run.iterations)


def separable(s):
    X, y = s.points()
    run = s.presses("Run")
    path, _ = descent(oracles.standardized(X), y, 0.5, 1000)
    assert oracles.is_separable(X, y) and s.accuracy() == 100 and path[-1, 0] > path[-2, 0]
    assert run.coefficients[0] == pytest.approx(path[-1, 0] / X[:, 0].std())
    s.reads(run.iterations, run.coefficients[0])
    s.types("Iterations", "10,000")
    run = s.presses("Run")
    s.reads(run.iterations, run.coefficients[0])
    s.types("L2 penalty", "1")
    run = s.presses("Run")
    assert s.accuracy() == 100
    s.reads(1, run.iterations, run.coefficients[0])
    s.types("L2 penalty", "100")
    run = s.presses("Run")
    assert s.accuracy() == 100 and np.abs(run.predict_proba(X) - 0.5).max() < 0.2
    s.reads(100, run.coefficients[0])


def curves(s):
    def accuracies():
        s.presses("Run")
        is_test = s.ui.frame.recording.is_test
        assert is_test.mean() == 0.5
        return s.accuracy(~is_test), s.accuracy(is_test)

    s.presses("Run")
    s.reads(s.accuracy())
    s.chooses("Degree", "2")
    a, b, c = s.presses("Run").coefficients[2:]
    assert b * b < 4 * a * c  # an ellipse
    s.reads(2, s.accuracy())
    cubic = accuracies()
    s.reads(s.ui.frame.settings.degree, *cubic)
    s.chooses("Degree", "8")
    training, test = accuracies()
    s.reads(8, training, max(test, 65))
    s.types("L2 penalty", "0.1")
    penalized = accuracies()
    assert penalized[1] > cubic[1] > 65 > test
    s.reads(s.ui.frame.settings.degree, 0.1, *penalized)


def threshold(s):
    X, y = s.points()
    p, ill = oracles.statsmodels_fit(X, y).predict(), y.sum()

    def found_and_false(level):
        s.ui.settle()
        np.testing.assert_array_equal(s.calls(), p > level)
        return (p > level)[y == 1].sum(), (p > level)[y == 0].sum()

    s.presses("Run")
    found, few = found_and_false(0.5)
    s.reads(len(y), ill, 100 - 100 * y.mean(), s.accuracy(), found, ill, found / ill)
    s.lowers_the_threshold(40)
    found, alarms = found_and_false(0.1)
    s.reads(0.5, 0.1, 0.1, found, ill, found / ill, few, alarms)
    s.lowers_the_threshold(5)
    found, alarms = found_and_false(0.05)
    assert found == ill
    s.reads(0.05, 0.05, found, alarms)


SCRIPTS = (points, one_step, learning_rate, scaling, newton, separable, curves, threshold)


@pytest.mark.parametrize("script", SCRIPTS)
def test_what_a_lesson_says_is_what_happens(ui, script):
    ui.action(f"lesson_{SCRIPTS.index(script) + 1}").trigger()
    ui.settle()
    lesson = ui.window.lesson_player.lesson
    script(Student(ui))
    assert ui.window.lesson_player.lesson is not lesson  # every step was played
    assert (ui.window.lesson_player.lesson is None) == (script is SCRIPTS[-1])
