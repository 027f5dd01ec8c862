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
from lrgui.files.lessons.lesson import MOST_CHOICES, Goal, Lesson, Points, Step, StepQuestion
from lrgui.files.lessons.points import MOST_POINTS, PointsReader
from lrgui.model.training.recording import Status
from lrgui.model.training.settings import OPTIONS, SELECTION, Settings

TABS = ("landscape", "step", "scores", "compare", "points")
SPEEDS: dict[object, float] = {
    "auto": 0.0,
    **{n: float(n) for n in (1, 2, 5, 10, 30, 100, 1000)},
    "max": math.inf,
}
STEP_KEYS = (
    *("say", "ask", "done", "then", "free"),
    *("points", "settings", "page", "tab", "view", "hide", "speed", "live", "iteration"),
)
GOAL_KEYS = tuple(each.name for each in fields(Goal) if each.name != "points")
VIEW_SWITCHES = (
    *("expanded", "weights", "log_loss", "log_iterations"),
    *("by_hand", "loss_sizes", "along_step", "other_samples"),
)
VIEW_LAYERS = ("shading", "dashed_lines", "rings", "earlier_boundaries")  # on, unless a step says otherwise
RESULTS_TABS = ("profile", "roc", "calibration", "residuals")
_RESULTS_NAMES = ("selected_weight", "effect_of", "effect_by")

# By the file's version. Lessons that were written for the first release count on the defaults that it had.
_DEFAULTS = {1: Settings.of(solver="gd", iterations=1000, tolerance=1e-6), 2: Settings.of(solver="gd")}

_MOST_BYTES, _MOST_STEPS = 200_000, 50
_LONGEST_TITLE, _LONGEST_CHOICE = 60, 24  # so that they fit the strip


def read_lesson(path: Path) -> Lesson:
    try:
        top = Keys(_parsed(path), ("title", "step", "version"))
        title, tables = top.text("title", _LONGEST_TITLE), top.values.get("step")
        is_list = isinstance(tables, list) and all(isinstance(table, dict) for table in tables)
        if not (tables and is_list and len(tables) <= _MOST_STEPS):
            raise InputError("A lesson needs 1 to {most} steps, each under [[step]].", most=_MOST_STEPS)
        defaults = _DEFAULTS[top.choice("version", _DEFAULTS, 1)]
    except InputError as error:
        raise InputError("Lesson {file}: {problem}", file=path.name, problem=error.message) from None
    steps, points_reader = list[Step](), PointsReader(path.parent)
    try:
        for table in tables:
            steps.append(_step(Keys(table, STEP_KEYS), steps[-1] if steps else None, defaults, points_reader))
    except InputError as error:
        raise InputError(
            "Lesson {file}, step {step}: {problem}",
            file=path.name,
            step=len(steps) + 1,
            problem=error.message,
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


def _step(keys: Keys, before: Step | None, defaults: Settings, points_reader: PointsReader) -> Step:
    keeps_points = keys.values.get("points") == "keep"
    if before and (keeps_points or "points" not in keys):
        points, inherited = before.points, before.settings
    else:
        points, inherited = points_reader.read(keys), defaults
    settings = _settings(keys, inherited, points)
    if "then" in keys and "ask" not in keys:
        keys.require("done")
    goal = _goal(keys, settings, points) if "done" in keys else None
    question = _question(keys) if "ask" in keys else None
    is_about_points = goal is not None and goal.is_about_points
    hidden = keys.items("hide")
    return Step(
        keys.text("say"),
        keys.text("then") if goal or question else None,
        goal,
        question,
        points,
        keeps_points,
        settings,
        _view(keys, points),
        SPEEDS[keys.choice("speed", SPEEDS, "auto")],
        keys.flag("live"),
        keys.number("iteration", 0, 0, limits.MAX_ITERATIONS),
        keys.flag("free") or keeps_points or is_about_points or not len(points.dataset),
        tuple(hidden.choice(each, ["loss"]) for each in hidden.values),
    )


def _view(step: Keys, points: Points) -> dict[str, Any]:
    """The fields of the window's ViewState."""
    keys = step.table(
        "view",
        (
            "threshold",
            "point",
            "line",
            "probability_view",
            "results_tab",
            *VIEW_SWITCHES,
            *VIEW_LAYERS,
            *_RESULTS_NAMES,
        ),
    )
    view: dict[str, Any] = {name: keys.flag(name) for name in VIEW_SWITCHES}
    view |= {name: keys.name(name) or "" for name in _RESULTS_NAMES}
    view["page"] = step.choice("page", ("train", "results"), "train")
    view |= {name: name not in keys or keys.flag(name) for name in VIEW_LAYERS}
    if "results_tab" in keys:
        view["results_tab"] = keys.choice("results_tab", RESULTS_TABS)
    view["threshold"] = keys.number("threshold", 0.5, 0.01, 0.99)
    rows = [keys.number("point", 1, 1, len(points.dataset)) - 1] if "point" in keys else []
    view["selection"] = np.array(rows, np.intp)
    view["lesson_line"] = _line(keys) if "line" in keys else None
    if "probability_view" in keys:  # or else the points decide, as for any that are opened
        view["probability_view"] = keys.flag("probability_view")
    if "tab" in step:
        view["tab"] = step.choice("tab", TABS)
    return view


def _line(view: Keys) -> tuple[float, ...]:
    items = view.items("line")
    with view.blaming("line"):
        if len(items.values) != 2:
            raise InputError("Give its slope and its intercept, such as [0.5, -1].")
    return tuple(items.number(each, 0.0, -limits.MAX_VALUE, limits.MAX_VALUE) for each in items.values)


def _question(step: Keys) -> StepQuestion:
    keys = step.table("ask", ("answer", "within", "choices"))
    keys.require("answer")
    if "choices" not in keys:
        answer = keys.number("answer", 0.0, -limits.MAX_VALUE, limits.MAX_VALUE)
        return StepQuestion(answer, keys.number("within", abs(answer) / 100, 0, limits.MAX_VALUE))
    items = keys.items("choices")
    with keys.blaming("choices"):
        if not 2 <= len(items.values) <= MOST_CHOICES:
            raise InputError("Give 2 to {most} choices.", most=MOST_CHOICES)
    choices = tuple(items.text(each, _LONGEST_CHOICE) for each in items.values)
    return StepQuestion(keys.number("answer", 1, 1, len(choices)), choices=choices)


def _settings(owner: Keys, settings: Settings, points: Points) -> Settings:
    keys = owner.table("settings", OPTIONS)
    for name, value in keys.values.items():
        with keys.blaming(name):
            Settings.of(**{name: value})
    with owner.blaming("settings"):
        settings = settings.updated(**keys.values)
        settings.check_fits(points.dataset)
    return settings


def _goal(step: Keys, settings: Settings, points: Points) -> Goal:
    keys = step.table("done", GOAL_KEYS)
    wanted = _settings(keys, settings, points)
    names = list(keys.values.get("settings", {}))
    if {"formula", "interactions"} & set(names):  # the two together say what the terms are
        names += ["formula", "interactions"]
    goal = Goal(
        {name: getattr(wanted, name) for name in names + ["early_stop"] * ("tolerance" in names)},
        keys.choice("ended", ["any", *map(str, Status)]),
        keys.number("iteration", 0, 0, limits.MAX_ITERATIONS),
        keys.number("runs", 1, 1, 8),
        keys.number("red", 0, 0, MOST_POINTS),
        keys.number("green", 0, 0, MOST_POINTS),
        keys.number("mistakes", 0, 0, MOST_POINTS),
        keys.flag("edited"),
        keys.flag("live") if "live" in keys else None,
        keys.choice("tab", TABS),
        keys.number("threshold_at_most", 1.0, 0.01, 0.99),
        keys.number("threshold_at_least", 0.0, 0.01, 0.99),
        keys.number("start_loss_at_most", math.inf, 0, limits.MAX_VALUE),
        wanted.points(points.dataset.table) if set(SELECTION) & set(names) else None,
    )
    if goal == Goal():
        raise InputError("done must name something for the user to do.")
    return goal
