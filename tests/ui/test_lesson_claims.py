"""Plays each lesson as its text says. Every number in a text must be one that its script has measured."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QSlider, QTableView
from scipy.optimize import brentq
from scipy.special import expit, logit, softmax
from statsmodels.discrete.discrete_model import MNLogit

from lrgui.files.resources import DATA
from lrgui.model.results.report.resampling import resampled_fits
from tests import oracles
from tests.driver import LEFT, RIGHT


def numbers_in(text):
    return re.findall(r"(?<![A-Z])-?[0-9](?:[0-9,.]*[0-9])?(?:e-[0-9])?", re.sub("−(?=[0-9])", "-", text))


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
        self.ui.workspace.runs.set_speed(np.inf)
        self.ui.press(name)
        self.ui.settle()
        return self.result()

    def answers(self, fact):
        """With the true number, or the words of the true choice. Nothing on the strip has given it away."""
        self.waits()
        question = self.lesson_player.step.question
        if isinstance(fact, str):
            self.ui.press(fact)
        else:
            written = f"{question.answer:g}"
            assert question.answer == round(fact, len(written.partition(".")[2]))
            assert written not in numbers_in(self.lesson_player.step.say["en"])
            self.ui.type("Your answer", repr(float(fact)))
        assert question.is_right(float(*self.lesson_player.tries))

    def drags_the_rate_to(self, rate):
        slider = self.ui.control("Learning rate slider", QSlider)
        QTest.mousePress(slider, LEFT, pos=QPoint(slider.width() // 2, 5))
        for x in range(slider.width() // 2, slider.width()):
            if self.ui.frame.settings.learning_rate < rate:
                QTest.mouseMove(slider, QPoint(x, 5))
        QTest.mouseRelease(slider, LEFT)

    def coefficient_lines(self):
        self.ui.settle()
        table = self.ui.control("Coefficients", QTableView)
        assert table.isVisible()
        return table.lines[1:]

    def estimates(self):
        return [float(line[1].replace("−", "-")) for line in self.coefficient_lines()]

    def marked(self):
        """The feature and the label of the selected point."""
        ((row,), (X, y)) = self.ui.frame.view.selection, self.points()
        return X[row, 0], y[row]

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
        text = f"{step.say['en']} {step.then['en']}"
        written = numbers_in(text)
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


def converged_by(X, y, rate, steps, start=(0, 0, 0)):
    """Whether plain descent's weights have four digits right after these steps, but not much sooner."""
    fit = oracles.statsmodels_fit(X, y).params
    errors = np.abs(descent(X, y, rate, steps, start)[0] - fit).max(axis=1) / np.abs(fit).max()
    return errors[-1] < 1e-4 < errors[steps * 2 // 3]


def straight_line(s):
    X, y = s.points()
    ends = X.max(), X.min()
    line, (weight, intercept) = np.polyfit(X[:, 0], y, 1), oracles.statsmodels_fit(X, y).params
    np.testing.assert_allclose(s.ui.frame.view.lesson_line, line, atol=1e-4)
    high, low = np.polyval(line, ends)
    s.answers("Yes" if low >= 0 and high <= 1 else "No")
    s.reads(1, 0, high, ends[0], low, ends[1], 0, 1)
    flat = s.result().predict_proba(X).max()
    s.presses("Run")
    high, low = expit(weight * np.array(ends) + intercept)
    s.reads(flat, high, ends[0], low, ends[1])
    s.answers(-intercept / weight)
    s.reads(0.5, np.sum((weight * X[:, 0] + intercept > 0) != y))


def odds(s):
    weight, intercept = oracles.weights_of(s.result())
    hours = s.marked()[0]
    p = expit(z := weight * hours + intercept)
    s.answers(p / (1 - p))
    s.reads(-intercept, z, p, 1, p, 1 - p, p / (1 - p), z)
    later = s.marked()[0]
    q, ratio = expit(weight * later + intercept), p / (1 - p)
    s.answers("Multiplies as before")
    s.reads(hours - 1, np.exp(z - weight), hours, ratio, later, q, 1 - q, ratio, ratio, q / (1 - q))
    s.answers(logit(0.5))
    s.reads(0.5, 1, 1, np.log(1))
    s.presses("Run")
    best = oracles.statsmodels_fit(*s.points()).params[0]
    s.reads(0, best, best, np.exp(best))


def loss(s):
    (X, y), (hours, passed) = s.points(), s.marked()
    weight, intercept = oracles.weights_of(s.result())
    p, all_p = expit(weight * hours + intercept), expit(weight * X[:, 0] + intercept)
    assert passed
    s.answers(-np.log(1))
    s.reads(p, p, -np.log(p), 1)
    likelihood = np.where(y, all_p, 1 - all_p).prod()
    assert s.result().loss == pytest.approx(-np.log(likelihood) / len(y))
    s.answers("It falls")
    s.reads(len(y), likelihood, len(y), s.result().loss)
    run, losses = s.presses("Run"), descent(X, y, 0.1, 100, (0, 0))[1]
    assert run.loss == pytest.approx(losses[-1])
    s.reads(run.iterations, losses[0], losses[-1])
    s.waits()
    assert s.result().loss > losses[-1]
    s.ui.drag((-s.result().intercept / s.result().coefficients[0], 0.5), (5.2, 0.5))
    for _ in range(10):
        s.ui.settle()
        if not s.lesson_player.is_done:
            s.ui.key(Qt.Key.Key_Greater)
    assert oracles.loss(X, y, oracles.weights_of(s.result())) <= 0.45
    s.reads(losses[-1], 0.45, best_loss(X, y))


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
    s.answers(path[1][0])
    np.testing.assert_allclose(oracles.weights_of(s.presses("Step")), path[1])
    s.reads(0, expit(0), s.ui.frame.settings.learning_rate, 1, *oracles.gradient(X, y, path[0]), *path[1])
    (w1, w2, b), (x1, x2) = path[1], X[4]
    s.answers(expit(z := w1 * x1 + w2 * x2 + b))
    assert y[4] == 1
    s.reads(x1, x2, 1, 1, w1, x1, w2, x2, b, z, expit(0))
    np.testing.assert_allclose(oracles.weights_of(s.presses("Step")), path[2])
    assert np.linalg.norm(path[2] - path[1]) < np.linalg.norm(path[1])
    s.reads(*path[2])
    run = s.presses("Run")
    assert converged_by(X, y, 0.5, run.iterations)
    assert np.abs(oracles.gradient(X, y, oracles.weights_of(run))).max() < 1e-3
    s.reads(s.ui.frame.settings.learning_rate, run.iterations, run.history.loss[0], best_loss(X, y))


def learning_rate(s):
    X, y = oracles.standardized(s.points()[0]), s.points()[1]
    start, best = s.ui.frame.settings.start, best_loss(X, y)
    s.answers("No")
    run = s.presses("Run")
    np.testing.assert_allclose(run.history.loss, descent(X, y, 0.01, 200, start)[1])
    assert (np.diff(run.history.loss) < 0).all()
    s.reads(0.01, run.iterations, run.loss, best)
    s.drags_the_rate_to(3)
    run = s.presses("Run")
    assert (np.diff(run.history.loss) < 0).all() and converged_by(X, y, 3, run.iterations, start)
    s.reads(3, run.loss, run.iterations)
    s.types("Learning rate", "100")
    s.ui.run_to_end()
    run = s.result()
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
    np.testing.assert_allclose(s.presses("Step").history.loss, losses := descent(X, y, 0.5, 1)[1])
    s.reads(*losses)
    s.types("Learning rate", "1e-9")
    run = s.presses("Run")
    assert max(abs(run.coefficients[0]), abs(run.intercept)) < 1e-5
    s.reads(1e-9, run.iterations, run.loss)
    s.presses("Standardize features")
    run = s.presses("Run")
    assert converged_by(oracles.standardized(X), y, 0.5, run.iterations)
    s.reads(s.ui.frame.settings.learning_rate, run.iterations, best_loss(X, y))


def newton(s):
    X, y = oracles.standardized(s.points()[0]), s.points()[1]
    best = best_loss(X, y)

    def jumps(weights):
        losses = []
        for _ in range(3):
            losses.append(oracles.loss(X, y, weights))
            weights = weights - np.linalg.solve(oracles.hessian(X, weights), oracles.gradient(X, y, weights))
        return losses

    s.presses("Step")
    s.reads(*descent(X, y, 0.5, 1)[1])
    slow = s.presses("Run")
    assert converged_by(X, y, 0.5, slow.iterations) and descent(X, y, 0.5, 50)[1][-1] < best + 0.01
    s.reads(slow.iterations, 50, 0.01, best)
    s.presses("Step")
    s.reads(*jumps(np.zeros(3))[:2])
    s.answers("Fewer than ten")
    fast = s.presses("Run")
    assert fast.loss == pytest.approx(best) and fast.iterations < 10
    s.reads(slow.iterations, fast.iterations)
    start = s.ui.frame.settings.start
    losses = jumps(np.array(start))
    s.answers("Raise it" if losses[1] > losses[0] else "Lower it")
    s.reads(*losses)
    s.chooses("Solver", "Newton")
    s.ui.run_to_end()
    run = s.result()
    assert (np.diff(run.history.loss) < 1e-15).all() and s.ui.frame.settings.start == start
    s.reads(run.history.loss[1], best, run.iterations)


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
        return s.accuracy(~is_test) / 100, s.accuracy(is_test) / 100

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
    assert training == 1
    s.reads(8, max(test, 0.65))
    s.types("L2 penalty", "0.1")
    penalized = accuracies()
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


def coefficients(s):
    birds = pd.read_csv(DATA / "penguins.csv").dropna(subset=["sex", "bill_length_mm"])
    birds["male"] = (birds.sex == "male").astype(int)
    fit = smf.logit("male ~ bill_length_mm + species", birds).fit(disp=0)
    intercept, chinstrap, gentoo, bill = fit.params
    assert s.estimates() == pytest.approx([bill, chinstrap, gentoo, intercept], 1e-3)
    s.answers(np.exp(bill))
    s.reads(len(birds), bill, 95, *np.exp(fit.conf_int().loc["bill_length_mm"]), 1)
    (reference,) = (name for name in set(birds.species) if name not in str(s.coefficient_lines()))
    s.answers(reference)
    s.reads()
    males = birds.male[birds.species == "Chinstrap"]
    s.answers("No")
    s.reads(chinstrap, np.exp(chinstrap), males.sum(), len(males), -chinstrap / bill)
    assert s.estimates() == pytest.approx([bill, -chinstrap, gentoo - chinstrap, intercept + chinstrap], 1e-3)
    s.answers("No")
    s.reads(gentoo, gentoo - chinstrap)


def sigmoid_to_softmax(s):
    s.answers(softmax([2, 0])[0])
    s.reads(2, 0, 2, 2, 0, logit(softmax([2, 0])[0]), 0)
    X, y = s.points()
    columns, own = np.column_stack([X, np.ones(len(X))]), np.eye(3)[y]
    weights = -0.1 * columns.T @ (1 / 3 - own) / len(y)
    after = -np.log(softmax(columns @ weights, axis=1)[own > 0]).mean()
    assert s.presses("Step").loss == pytest.approx(after) and weights.any(axis=0).all()
    s.reads(0, 1, 3, 1, 0, 3, np.log(3), after)
    X, y = s.points()
    right = np.sum(MNLogit(y, oracles.with_ones(X)).fit(disp=0).predict().argmax(axis=1) == y)
    assert np.sum(s.presses("Run").predict_proba(X).argmax(axis=1) == y) == right
    s.reads(1, len(y), right, len(y) - right)
    s.answers(softmax([7, 7, 7])[0])
    s.reads(1, 3)


def how_sure(s):
    def refitted():
        return np.array([fit.written() for fit in resampled_fits(s.ui.frame.dataset, s.ui.frame.settings)])

    def fan():
        return np.arctan2(*refitted().T[1::-1]).std()

    first, (X, y) = fan(), s.points()
    s.waits()
    s.ui.drag(X[0], X[0] + 0.5)
    s.reads(len(y))
    s.ui.key(Qt.Key.Key_PageDown)
    s.ui.settle()
    assert fan() < 0.7 * first
    s.reads(np.bincount(s.points()[1]).min())
    assert 1 / 6 < fan() / first < 1 / 3
    s.answers("A quarter")
    s.reads(len(s.points()[1]), len(s.points()[1]) / len(y))
    s.answers(oracles.statsmodels_fit(*s.points()).bse[0])
    s.reads(refitted()[:, 0].std(ddof=1))
    X, y = s.points()
    fit = oracles.statsmodels_fit(X, y)

    def excess(weight):
        held = sm.GLM(y, oracles.with_ones(X[:, 1:]), sm.families.Binomial(), offset=weight * X[:, 0])
        return held.fit().deviance + 2 * fit.llf - 3.8415

    lower, upper = (brentq(excess, fit.params[0], end) for end in (0, 5))
    assert upper - fit.params[0] > 1.96 * fit.bse[0] > fit.params[0] - lower
    s.answers("Larger ones")
    s.reads(len(y), lower, upper, fit.params[0])


SCRIPTS = (
    *(straight_line, odds, loss, points, one_step, learning_rate, scaling, newton, separable, curves),
    *(threshold, coefficients, sigmoid_to_softmax, how_sure),
)


@pytest.mark.parametrize("script", SCRIPTS)
def test_what_a_lesson_says_is_what_happens(ui, script):
    ui.action(f"lesson_{SCRIPTS.index(script) + 1}").trigger()
    ui.settle()
    lesson = ui.window.lesson_player.lesson
    script(Student(ui))
    assert ui.window.lesson_player.lesson is not lesson  # every step was played
    assert (ui.window.lesson_player.lesson is None) == (script is SCRIPTS[-1])
