"""The open lesson: it sets each step's scene, and notices when the step has been done."""

from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Slot

from lrgui.app.document.source import Generated, Source
from lrgui.app.document.work import Work
from lrgui.app.frame import Frame
from lrgui.app.lessons import goals
from lrgui.app.notice import Notice
from lrgui.app.training.run_state import RunState
from lrgui.app.workspace import Workspace
from lrgui.common.limits import MAX_VALUE
from lrgui.common.messages import Message
from lrgui.common.ranges import Range
from lrgui.files.lessons import shipped_lessons
from lrgui.files.lessons.lesson import Lesson, Points, Step

_GUESS = Range(Message("Your answer"), float, -MAX_VALUE, MAX_VALUE)
# What the words of any step may take for granted, whatever the user had chosen before.
_PLAIN_VIEW: dict[str, Any] = {
    **dict.fromkeys(("shading", "dashed_lines", "rings", "earlier_boundaries"), True),
    **{"tool": "point", "adds_label": 1, "by_time": False},
}


class LessonPlayer(QObject):
    """Each scene is ordinary work, and one undo step. Create this before the views, to see frames first."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.lesson: Lesson | None = None
        self.sequel: Path | None = None  # the next of the shipped lessons
        self.place = 0
        self.is_done = False
        self.guess: float | None = None  # the user's answer to the step's question
        self.is_offering = False
        self._own_work: Work | None = None  # what the user had before the lesson
        self._unsaved_before: set[str] = set()  # the ids of the work that was unsaved then
        self._scene_points: Points | None = None
        self._opening_points = workspace.document.dataset
        workspace.document.work_replaced.connect(self._end_if_own_work_is_back)
        workspace.frame_changed.connect(self._follow_frame)

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.place] if self.lesson else None

    def offer(self, is_offering: bool) -> None:
        self.is_offering = is_offering
        self._workspace.publish()

    def open(self, path: Path) -> None:
        from lrgui.files.lessons.reader import read_lesson

        title = Message("Reading {file}", file=path.name)
        self._workspace.load(lambda: read_lesson(path), partial(self._begin, path), title)

    def go_to(self, place: int) -> None:
        """Past the last step comes the next lesson, or the end."""
        if self.lesson is None or place < 0:
            return
        if place < len(self.lesson.steps):
            with self._workspace.attempt():
                self.place, self.is_done, self.guess = place, False, None
                self._set_scene(self.lesson.steps[place])
        elif self.sequel:
            self.open(self.sequel)
        else:
            self.close()

    def answer(self, guess: float | str) -> None:
        """Where the step also has something to do, doing it reveals the right answer."""
        with self._workspace.attempt():
            if self.step and not self.is_done:
                self.guess, self.is_done = _GUESS.parse(guess), self.step.goal is None

    def move_on(self) -> bool:
        """Reveals the answer, or goes to the next step. False if there is no lesson, or a task to do."""
        step = self.step
        if step is None or (step.goal and not self.is_done):
            return False
        if step.question and not self.is_done:
            self.is_done = True
            self._workspace.publish()
        else:
            self.go_to(self.place + 1)
        return True

    def make_the_change(self) -> None:
        """Sets what the step asks the user to set, since presentation mode hides most controls."""
        workspace = self._workspace
        if self.step and (goal := self.step.goal):
            with workspace.attempt():
                workspace.update_view(**goals.view_to_make(goal, workspace.frame))
                workspace.update_settings(**goal.settings)

    def close(self) -> None:
        """Brings back the user's own work. What they made during the lesson is then an Undo away."""
        workspace, document = self._workspace, self._workspace.document
        if self._own_work is None:
            return
        has_made = any(work.id not in self._unsaved_before for work in document.unsaved)
        with workspace.attempt():
            workspace.stop_loading()
            if has_made or not document.source.is_lesson:
                document.replace_work(self._own_work)
                workspace.tell(Notice((Message("Undo brings back what you made during the lesson."),)))
            while self.lesson:  # nothing was made, so Undo need not pass through the scenes again
                document.undo()

    def _begin(self, path: Path, lesson: Lesson) -> None:
        document = self._workspace.document
        self.lesson, self.is_offering = lesson, False
        self.sequel = dict(pairwise(shipped_lessons())).get(path)
        if self._own_work is None:
            self._own_work, self._unsaved_before = document.work, {work.id for work in document.unsaved}
        self.go_to(0)

    def _set_scene(self, step: Step) -> None:
        workspace, document = self._workspace, self._workspace.document
        if step.keeps_points and self._scene_points is step.points:
            work = document.work
        else:
            work = document.new_work(step.points.dataset, replace(_source(step.points), is_lesson=True))
        view = replace(work.view, **step.view, **_PLAIN_VIEW)
        runs = RunState(speed=step.speed, is_live=step.live)
        workspace.stop_loading()
        document.replace_work(replace(work, settings=step.settings, view=view, runs=runs))
        if step.points.warnings and self._scene_points is not step.points:
            workspace.tell(Notice(step.points.warnings))
        self._scene_points, self._opening_points = step.points, work.dataset
        if step.iteration:
            workspace.runs.seek(step.iteration)

    @Slot()
    def _end_if_own_work_is_back(self) -> None:
        """Whether by Close or by undoing all the scenes."""
        if self._own_work and self._own_work.id == self._workspace.document.work_id:
            self.lesson = self._own_work = self._scene_points = None

    @Slot(object)
    def _follow_frame(self, frame: Frame) -> None:
        if (step := self.step) and not self.is_done:
            self.is_done = goals.is_done(step, frame, self._opening_points)


def _source(points: Points) -> Source:
    if points.generated:
        return Generated(**points.generated).source()
    if request := points.request:
        return Source(request.path.name, None, request, request.choice, points.table, points.selection)
    return Source(Message("Lesson points"))
