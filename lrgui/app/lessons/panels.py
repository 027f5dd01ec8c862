"""Which parts of the window a lesson's step uses. It follows from the step's keys, so any lesson has it."""

import math
from typing import NamedTuple

from lrgui.files.lessons.lesson import Goal, Step


class Panels(NamedTuple):
    """By default, everything."""

    settings: tuple[str, ...] | None = None  # whose sections the sidebar has; None: all
    tabs: tuple[str, ...] | None = None  # None: all
    pictures: tuple[str, ...] | None = None  # of the Results page: "effect" or "checks"; None: the whole page
    loss: bool = True
    tools: bool = True  # for drawing points
    transport: bool = True
    commentary: bool = True  # the diagnosis and the captions, which would give answers away


def panels_of(step: Step) -> Panels:
    goal, view = step.goal or Goal(), step.view
    tabs = [view.get("tab"), goal.tab]
    tabs += ["scores"] * goal.has_threshold + ["compare"] * (goal.runs > 1)
    tabs += ["landscape"] * (view["along_step"] and "tab" not in view)
    named = tuple(dict.fromkeys(filter(None, tabs)))
    pictures = ("effect",) * bool(view["effect_of"] or view["effect_by"]) + ("checks",) * (
        "results_tab" in view
    )
    plays = bool(goal.ended or goal.iteration or goal.runs > 1)
    is_only_read = not (step.goal or step.question)  # its keys do not tell what its words ask for
    # The tabs of text and tables want all of the height.
    has_room_for_loss = set(named) <= {"landscape", "compare"}
    names_loss = view["log_loss"] or view["log_iterations"] or view["weights"]
    can_run = plays or is_only_read or view["by_hand"] or goal.start_loss_at_most < math.inf or goal.settings
    return Panels(
        settings=tuple(goal.settings),
        tabs=named,
        pictures=pictures or None,
        loss=(names_loss or ((plays or is_only_read or bool(goal.settings)) and has_room_for_loss))
        and "loss" not in step.hidden,
        tools=goal.is_about_points
        or goal.live is not None
        or (is_only_read and not len(step.points.dataset)),
        transport=bool(can_run) and (plays or not step.live),
        commentary=False,
    )
