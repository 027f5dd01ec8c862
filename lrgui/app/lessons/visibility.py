"""Which parts of the window a lesson's step uses. It follows from the step's keys, so any lesson has it."""

import math
from typing import NamedTuple

from lrgui.files.lessons.lesson import Goal, Step


class Visibility(NamedTuple):
    """What shows of the window. By default, everything."""

    settings: tuple[str, ...] | None = None  # whose sections the sidebar has; None: all
    tabs: tuple[str, ...] | None = None  # None: all
    pictures: tuple[str, ...] | None = None  # of the Results page: "effect" or "checks"; None: the whole page
    loss: bool = True
    tools: bool = True  # for drawing points
    transport: bool = True
    commentary: bool = True  # the diagnosis and the captions, which would give answers away

    @property
    def has_side(self) -> bool:
        """Whether the right column has anything to show."""
        return self.loss or self.tabs != ()


def visibility_of(step: Step) -> Visibility:
    goal, view = step.goal or Goal(), step.view
    tabs = _tabs(step)
    has_effect = bool(view["effect_of"] or view["effect_by"])
    pictures = ("effect",) * has_effect + ("checks",) * ("results_tab" in view)
    may_run = goal.needs_a_run or (not step.live and (bool(goal.settings) or _may_ask_for_a_run(step)))
    names_loss = view["log_loss"] or view["log_iterations"] or view["weights"]
    has_room_for_loss = set(tabs) <= {"landscape", "compare"}  # text and tables want all of the height
    is_about_the_points = step.keeps_points or goal.is_about_points or not len(step.points.dataset)
    is_open_ended = step.is_free and not is_about_the_points  # the user may try any data and settings
    return Visibility(
        settings=None if is_open_ended else tuple(goal.settings),
        tabs=tabs,
        pictures=pictures or None,
        loss=(names_loss or (may_run and has_room_for_loss)) and "loss" not in step.hidden,
        tools=step.is_free or goal.live is not None,
        transport=may_run or view["by_hand"] or goal.start_loss_at_most < math.inf,
        commentary=False,
    )


def _tabs(step: Step) -> tuple[str, ...]:
    goal, view = step.goal or Goal(), step.view
    tabs = [view.get("tab", "landscape" if view["along_step"] else None), goal.tab]
    tabs += ["scores"] * goal.has_threshold + ["compare"] * (goal.runs > 1)
    return tuple(dict.fromkeys(filter(None, tabs)))


def _may_ask_for_a_run(step: Step) -> bool:
    """Without a goal, only the words know. But a question on a scene with no model yet is about a run."""
    has_model = step.settings.start != "zeros" or step.iteration or step.view["lesson_line"]
    return step.goal is None and not (step.question and has_model)
