"""Made-up datasets. Each generator takes a random source, a count and a noise from 0 to 1."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator as Random

from lrgui.common.arrays import Flags, Floats, Rows
from lrgui.common.messages import Message, Phrase
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import numbers_named

_Points = tuple[Floats, Flags | Rows]

_CENTER = 5.0


def two_clouds(random: Random, count: int, noise: float) -> _Points:
    return _clouds(random, _alternating(count), noise)


def separable(random: Random, count: int, noise: float) -> _Points:
    y = _alternating(count)
    across = _signs(y) * (1.2 - noise + np.abs(random.normal(0, 1.0, count)))
    along = random.normal(0, 1.4, count)
    return _CENTER + np.outer(across, [0.8, 0.6]) + np.outer(along, [-0.6, 0.8]), y


def imbalanced(random: Random, count: int, noise: float) -> _Points:
    return _clouds(random, np.arange(count) % 10 == 1, noise)


def outliers(random: Random, count: int, noise: float) -> _Points:
    x, y = _clouds(random, _alternating(count), noise / 2)
    strays = slice(0, None, 20)  # red points, far on the green side
    x[strays] = random.normal([10.0, 7.0], 0.6, x[strays].shape)
    return x, y


def badly_scaled(random: Random, count: int, noise: float) -> _Points:
    x, y = two_clouds(random, count, noise)
    return x * [4.0, 9_000.0] + [20.0, 15_000.0], y


def circles(random: Random, count: int, noise: float) -> _Points:
    y = _alternating(count)
    radius = np.where(y, 1.4, 3.6) + random.normal(0, 1.1 * noise, count)
    return _CENTER + _polar(radius, random.uniform(0, 2 * np.pi, count)), y


def xor(random: Random, count: int, noise: float) -> _Points:
    y = _alternating(count)
    side = random.choice([-1.0, 1.0], count)
    corners = 2.2 * np.column_stack([side, side * _signs(y)])
    return _CENTER + corners + random.normal(0, 0.3 + 1.4 * noise, (count, 2)), y


def moons(random: Random, count: int, noise: float) -> _Points:
    y = _alternating(count)
    arc = _polar(np.full(count, 2.8), random.uniform(0, np.pi, count)) - [1.4, 0.7]
    return _CENTER + _signs(y)[:, None] * arc + random.normal(0, 1.1 * noise, (count, 2)), y


def spirals(random: Random, count: int, noise: float) -> _Points:
    y = _alternating(count)
    turn = np.sqrt(random.uniform(0.02, 1, count))
    arms = _polar(4.4 * turn * _signs(y), 2.5 * np.pi * turn)
    return _CENTER + arms + random.normal(0, 0.5 * noise, (count, 2)), y


def hours_studied(random: Random, count: int, noise: float) -> _Points:
    """One feature. A student passes if the hours, plus some luck, come to more than 5."""
    hours = np.linspace(0.5, 10, count).round(2)
    return hours[:, None], hours + random.logistic(0, 2 * noise, count) > 5


def five_points(random: Random, count: int, noise: float) -> _Points:
    """Small whole numbers that no line separates, so that there is an optimum to reach."""
    return np.array([[1.0, 1], [3, 2], [2, 1], [2, 3], [4, 3]]), np.array([False, False, True, True, True])


def three_clouds(random: Random, count: int, noise: float) -> _Points:
    y = np.arange(count) % 3
    centers = np.array([[3.0, 3.8], [7.0, 4.2], [4.8, 7.2]])
    return centers[y] + random.normal(0, 0.3 + 1.6 * noise, (count, 2)), y


def three_spirals(random: Random, count: int, noise: float) -> _Points:
    y = np.arange(count) % 3
    turn = np.sqrt(random.uniform(0.02, 1, count))
    arms = _polar(4.4 * turn, 1.5 * np.pi * turn + 2 * np.pi * y / 3)
    return _CENTER + arms + random.normal(0, 0.5 * noise, (count, 2)), y


def six_points(random: Random, count: int, noise: float) -> _Points:
    """Small whole numbers in three classes, none of which a line cuts off, so that there is an optimum."""
    return np.array([[1.0, 1], [3, 2], [4, 1], [2, 2], [2, 4], [2, 1]]), np.array([0, 0, 1, 1, 2, 2])


def _alternating(count: int) -> Flags:
    return np.arange(count) % 2 > 0


def _signs(y: Flags) -> Floats:
    return np.where(y, 1.0, -1.0)


def _clouds(random: Random, y: Flags, noise: float) -> _Points:
    return _CENTER + np.outer(_signs(y), [1.2, 1.0]) + random.normal(0, 0.3 + 2 * noise, (len(y), 2)), y


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


@dataclass(frozen=True)
class Generator:
    title: Message
    points: Callable[[Random, int, float], _Points]
    feature_names: tuple[str, ...] = ("x1", "x2")
    adjustable: bool = True
    class_names: tuple[str, ...] = ()  # without them, the classes are numbered

    def make(self, count: int = 100, noise: float = 0.5, seed: int = 0) -> Dataset:
        x, y = self.points(np.random.default_rng(seed), count, noise)
        names = self.class_names or tuple(map(str, range(max(int(y.max()), 1) + 1)))
        return Dataset(x, y.astype(np.int8), numbers_named(self.feature_names), class_names=names)


_AGE, _SALARY, _HOURS = map(Phrase.of, (Message("age"), Message("salary"), Message("hours")))
_FAIL, _PASS = map(Phrase.of, (Message("fail"), Message("pass")))

KINDS = {
    Message("For a straight line"): {
        "two-clouds": Generator(Message("Two clouds"), two_clouds),
        "hours-studied": Generator(
            Message("Hours studied"), hours_studied, (_HOURS,), class_names=(_FAIL, _PASS)
        ),
        "five-points": Generator(Message("Five points"), five_points, adjustable=False),
    },
    Message("Hard cases"): {
        "separable": Generator(Message("Separable"), separable),
        "imbalanced": Generator(Message("Imbalanced"), imbalanced),
        "outliers": Generator(Message("Outliers"), outliers),
        "badly-scaled": Generator(Message("Badly scaled"), badly_scaled, (_AGE, _SALARY)),
    },
    Message("For a curve"): {
        "circles": Generator(Message("Circles"), circles),
        "xor": Generator(Message("XOR"), xor),
        "moons": Generator(Message("Moons"), moons),
        "spirals": Generator(Message("Spirals"), spirals),
    },
    Message("Three classes"): {
        "three-clouds": Generator(Message("Three clouds"), three_clouds),
        "three-spirals": Generator(Message("Three spirals"), three_spirals),
        "six-points": Generator(Message("Six points, three classes"), six_points, adjustable=False),
    },
}
GENERATORS = {name: generator for kind in KINDS.values() for name, generator in kind.items()}
