"""Reads a lesson file, and checks all of it before any of it is shown."""

import math
import tomllib
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from lrgui.common import limits
from lrgui.common.messages import InputError
from lrgui.files.lessons.keys import Keys
from lrgui.files.lessons.lesson import Goal, Lesson, Points, Step
from lrgui.model.data.dataset import Dataset, empty_canvas
from lrgui.model.data.generators import GENERATORS
from lrgui.model.training.recording import Status
from lrgui.model.training.settings import Settings

TABS = ("landscape", "step", "scores", "compare", "points")
SPEEDS: dict[object, float] = {
    "auto": 0.0,
    **{n: float(n) for n in (1, 2, 5, 10, 30, 100, 1000)},
    "max": math.inf,
}
STEP_KEYS = ("say", "then", "done", "points", "settings", "tab", "view", "speed", "live", "iteration", "free")
VIEW_SWITCHES = ("expanded", "log_loss", "log_iterations")

# By the file's version. Lessons that were written for the first release count on the defaults that it had.
_DEFAULTS = {1: Settings.of(solver="gd", iterations=1000, tolerance=1e-6), 2: Settings.of(solver="gd")}

# Small enough to be read, and for its points to be made, without a wait.
_MOST_BYTES, _MOST_STEPS, _MOST_POINTS, _LONGEST_TITLE = 200_000, 50, 10_000, 60


def read_lesson(path: Path) -> Lesson:
    place: int | None = None
    try:
        top = Keys(_parsed(path), ("title", "step", "version"))
        title, tables = top.text("title", _LONGEST_TITLE), top.values.get("step")
        is_list = isinstance(tables, list) and all(isinstance(table, dict) for table in tables)
        if not (tables and is_list and len(tables) <= _MOST_STEPS):
            raise InputError("A lesson needs 1 to {most} steps, each under [[step]].", most=_MOST_STEPS)
        steps: list[Step] = []
        defaults = _DEFAULTS[top.choice("version", _DEFAULTS, 1)]
        for table in tables:
            place = len(steps) + 1
            steps.append(_step(Keys(table, STEP_KEYS), steps[-1] if steps else None, defaults))
    except InputError as error:
        if place is None:
            raise InputError("Lesson {file}: {problem}", file=path.name, problem=error.message) from None
        raise InputError(
            "Lesson {file}, step {step}: {problem}", file=path.name, step=place, problem=error.message
        ) from None
    return Lesson(title, tuple(steps))


def _parsed(path: Path) -> dict[str, Any]:
    try:
        if not path.is_file() or path.stat().st_size > _MOST_BYTES:
            raise InputError("It must be a file of at most {most:,} bytes.", most=_MOST_BYTES)
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except InputError:
        raise
    except UnicodeDecodeError:
        raise InputError("Save it in the UTF-8 encoding.") from None
    except OSError as error:
        raise InputError("It cannot be read ({reason}).", reason=error.strerror) from None
    except (ValueError, RecursionError) as error:
        raise InputError("It is not valid TOML: {reason}.", reason=str(error)) from None


def _step(keys: Keys, before: Step | None, defaults: Settings) -> Step:
    keeps_points = keys.values.get("points") == "keep"
    if before and (keeps_points or "points" not in keys):
        points, inherited = before.points, before.settings
    else:
        points, inherited = _points(keys), defaults
    settings = _settings(keys, inherited, points)
    shown = keys.table("view", ("threshold", *VIEW_SWITCHES))
    view: dict[str, Any] = {name: shown.flag(name) for name in VIEW_SWITCHES}
    view["threshold"] = shown.number("threshold", 0.5, 0.01, 0.99)
    if tab := keys.choice("tab", TABS):
        view["tab"] = tab
    if "then" in keys:
        keys.require("done")
    goal = _goal(keys, settings, points) if "done" in keys else None
    is_about_points = goal is not None and bool(goal.red or goal.green or goal.edited)
    return Step(
        keys.text("say"),
        keys.text("then") if goal else None,
        goal,
        points,
        keeps_points,
        settings,
        view,
        SPEEDS[keys.choice("speed", SPEEDS, "auto")],
        keys.flag("live"),
        keys.number("iteration", 0, 0, limits.MAX_ITERATIONS),
        keys.flag("free") or keeps_points or is_about_points or not len(points.dataset),
    )


def _points(step: Keys) -> Points:
    step.require("points")
    given = step.values["points"]
    if not isinstance(given, dict):
        step.choice("points", ["empty"])
        return Points(empty_canvas())
    if "red" in given or "green" in given:
        keys = step.table("points", ("red", "green"))
        red, green = _pairs(keys, "red"), _pairs(keys, "green")
        labels = np.repeat(np.array([0, 1], np.int8), [len(red), len(green)])
        with step.blaming("points"):
            return Points(Dataset(np.concatenate([red, green]), labels) if len(labels) else empty_canvas())
    keys = step.table("points", ("generator", "count", "noise", "seed"))
    keys.require("generator")
    name = keys.choice("generator", GENERATORS)
    knobs = {
        "count": keys.number("count", 100, 2, _MOST_POINTS),
        "noise": keys.number("noise", 0.5, 0, 1),
        "seed": keys.number("seed", 0, 0, 2**32 - 1),
    }
    return Points(GENERATORS[name].make(**knobs), {"name": name, **knobs})


def _pairs(keys: Keys, color: str) -> Any:
    pairs = keys.values.get(color, [])
    with keys.blaming(color):
        if not isinstance(pairs, list) or not all(map(_is_pair, pairs)):
            raise InputError("Give pairs of numbers, such as [[1, 2], [3.5, 4]].")
    return np.array(pairs, dtype=np.float64).reshape(-1, 2)


def _is_pair(pair: Any) -> bool:
    is_two = isinstance(pair, list) and len(pair) == 2
    return is_two and all(type(value) in (int, float) and abs(value) <= limits.MAX_VALUE for value in pair)


def _settings(owner: Keys, settings: Settings, points: Points) -> Settings:
    keys = owner.table("settings", [each.name for each in fields(Settings)])
    for name, value in keys.values.items():
        with keys.blaming(name):
            Settings.of(**{name: value})
    with owner.blaming("settings"):
        settings = settings.updated(**keys.values)
        settings.check_fits(points.dataset)
    return settings


def _goal(step: Keys, settings: Settings, points: Points) -> Goal:
    keys = step.table("done", [each.name for each in fields(Goal)])
    wanted = _settings(keys, settings, points)
    names = list(keys.values.get("settings", {}))
    goal = Goal(
        {name: getattr(wanted, name) for name in names + ["early_stop"] * ("tolerance" in names)},
        keys.choice("ended", ["any", *map(str, Status)]),
        keys.number("iteration", 0, 0, limits.MAX_ITERATIONS),
        keys.number("runs", 1, 1, 8),
        keys.number("red", 0, 0, _MOST_POINTS),
        keys.number("green", 0, 0, _MOST_POINTS),
        keys.number("mistakes", 0, 0, _MOST_POINTS),
        keys.flag("edited"),
        keys.flag("live") if "live" in keys else None,
        keys.choice("tab", TABS),
        keys.number("threshold_at_most", 1.0, 0.01, 0.99),
        keys.number("threshold_at_least", 0.0, 0.01, 0.99),
    )
    if goal == Goal():
        raise InputError("done must name something for the user to do.")
    return goal
