"""The open lesson: it sets each step's scene, and notices when the step has been done."""

from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QObject, Slot

from lrgui.app.document.source import Generated
from lrgui.app.document.view_state import NO_ROWS, fitted_view
from lrgui.app.frame import Frame
from lrgui.app.lessons import goals
from lrgui.app.lessons.suspended_work import LESSON_POINTS, SuspendedWork
from lrgui.app.workspace import Workspace
from lrgui.files.lessons import shipped_lessons
from lrgui.files.lessons.lesson import Lesson, Points, Step


class LessonPlayer(QObject):
    """Make it before the Recovery and the views, so that it hears of each change before they do."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.lesson: Lesson | None = None
        self.sequel: Path | None = None  # the next of the shipped lessons
        self.place = 0
        self.is_done = False
        self.is_offering = False
        self._aside: SuspendedWork | None = None
        self._laid: Points | None = None
        self._opening_points = workspace.document.dataset
        workspace.document.points_edited.connect(self._follow_points)
        workspace.document.points_replaced.connect(self._follow_points)
        workspace.frame_changed.connect(self._follow_frame)

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.place] if self.lesson else None

    @property
    def holds_unsaved_points(self) -> bool:
        return self._aside is not None and self._aside.is_unsaved

    def offer(self, is_offering: bool) -> None:
        self.is_offering = is_offering
        self._workspace.publish()

    def open(self, path: Path) -> None:
        from lrgui.files.lessons.reader import read_lesson

        with self._workspace.attempt():
            self.lesson, self.is_offering = read_lesson(path), False
            shipped = shipped_lessons()
            self.sequel = dict(pairwise(shipped)).get(path)
            self._aside = self._aside or SuspendedWork(self._workspace)
            self.go_to(0)

    def go_to(self, place: int) -> None:
        """Past the last step comes the next lesson, or the end."""
        if self.lesson is None or place < 0:
            return
        if place < len(self.lesson.steps):
            with self._workspace.attempt():
                self.place, self.is_done = place, False
                self._set_scene(self.lesson.steps[place])
        elif self.sequel:
            self.open(self.sequel)
        else:
            self.close()

    def make_the_change(self) -> None:
        """Works the controls that the step asks for, which presentation mode hides."""
        workspace = self._workspace
        if self.step and (goal := self.step.goal):
            with workspace.attempt():
                workspace.update_view(**goals.view_to_make(goal, workspace.frame))
                workspace.update_settings(**goal.settings)

    def close(self) -> None:
        if self._aside:
            with self._workspace.attempt():
                self._workspace.stop_loading()
                self._aside.bring_points_back()

    def _set_scene(self, step: Step) -> None:
        workspace, document, runs = self._workspace, self._workspace.document, self._workspace.runs
        dataset, generated = step.points
        workspace.stop_loading()
        for topic in ("news", "recipe"):
            workspace.drop_notice(topic)
        if document.dataset is not dataset and not (step.keeps_points and self._laid is step.points):
            document.replace_points(dataset, Generated(**generated).source() if generated else LESSON_POINTS)
        self._laid, self._opening_points = step.points, document.dataset
        fitted = {} if step.keeps_points else fitted_view(dataset)
        workspace.update_view(
            **step.view, **fitted, selection=NO_ROWS, tool="point", adds_green=True, by_time=False
        )
        runs.follow_new_points()  # drops the runs that were compared
        document.set_settings(step.settings)
        runs.set_speed(step.speed)
        runs.set_live(step.live)
        if step.iteration:
            runs.seek(step.iteration)

    @Slot()
    def _follow_points(self) -> None:
        """Undoing all the way back to the user's points ends the lesson, just as Close does."""
        if aside := self._aside:
            with self._workspace.attempt():
                if aside.is_back:
                    self.lesson = self._aside = self._laid = None
                    aside.restore_the_rest()
                else:
                    aside.excuse_lesson_points()

    @Slot(object)
    def _follow_frame(self, frame: Frame) -> None:
        if (step := self.step) and not self.is_done:
            self.is_done = goals.is_done(step, frame, self._opening_points)
