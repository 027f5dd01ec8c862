"""The open lesson: it sets each step's scene, and notices when the step has been done."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Slot

from lrgui.app.document.source import Generated, Source
from lrgui.app.document.view_state import first_view
from lrgui.app.document.work import Work
from lrgui.app.frame import Frame
from lrgui.app.lessons import goals
from lrgui.app.lessons.moves import Move, next_move
from lrgui.app.lessons.progress import Progress, StepRecord
from lrgui.app.lessons.visibility import Visibility, visibility_of
from lrgui.app.notice import Notice
from lrgui.app.training.run_state import RunState
from lrgui.app.workspace import Workspace
from lrgui.common.limits import MAX_VALUE
from lrgui.common.messages import InputError, Message
from lrgui.common.ranges import Range
from lrgui.files.lessons import shipped_lessons
from lrgui.files.lessons.lesson import Lesson, Points, Step

_GUESS = Range(Message("Your answer"), float, -MAX_VALUE, MAX_VALUE)
_MOST_MOVES = 12  # of a clicker in one step, so that a goal which no move reaches is no dead end
# What the words of any step may take for granted, whatever the user had chosen before.
_PLAIN_VIEW: dict[str, Any] = {"adds_label": 1, "by_time": False}


class LessonPlayer(QObject):
    """Each scene is ordinary work, and one undo step. Create this before the views, to see frames first."""

    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        super().__init__()
        self._workspace = workspace
        self.progress = progress
        self.lesson: Lesson | None = None
        self.records: list[StepRecord] = []  # of each of its steps
        self._name = ""  # by which its progress is kept
        self.sequel: Path | None = None  # the next of the shipped lessons
        self.place = 0
        self.is_done = False
        self.tries: tuple[str, ...] = ()  # the user's answers to the step's question
        self.draft = ""  # an answer that is typed but not entered
        self.shows_everything = False  # and not only the parts that the step uses
        self.is_offering = False
        self._own_work: Work | None = None  # what the user had before the lesson
        self._unsaved_before: set[str] = set()  # the ids of the work that was unsaved then
        self._scene_points: Points | None = None
        self._moves = 0  # that the clicker has made in this step
        self._opening_points = workspace.document.dataset
        workspace.document.work_replaced.connect(self._end_if_own_work_is_back)
        workspace.frame_changed.connect(self._follow_frame)

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.place] if self.lesson else None

    @property
    def visibility(self) -> Visibility:
        if self.step is None or self.shows_everything:
            return Visibility()
        shown = visibility_of(self.step)
        has_run_by_key = self._workspace.frame.cursor > self.step.iteration
        return shown._replace(transport=True) if has_run_by_key else shown

    @property
    def move(self) -> Move | None:
        """What the step wants done next."""
        step, workspace = self.step, self._workspace
        if not (step and step.goal) or self.is_done or goals.other_change(step, workspace.frame):
            return None
        return next_move(step.goal, workspace, self._opening_points)

    def show_everything(self, is_on: bool) -> None:
        self.shows_everything = is_on
        self._workspace.publish()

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
                step, record = self.lesson.steps[place], self.records[place]
                # What follows a task speaks of its result, so a task is set again though it has its tick.
                self.is_done = record.is_done and bool(record.tries) and step.goal is None
                self.place, self.tries, self.draft, self._moves = place, record.tries, "", 0
                self._set_scene(step)
                if not (step.goal or step.question):
                    self._record(is_done=True)
        elif self.sequel:
            self.open(self.sequel)
        else:
            self.close()

    def answer(self, text: str) -> None:
        """Takes a number, a fraction or a choice's number. Where there is also a task, doing it reveals."""
        with self._workspace.attempt():
            step = self.step
            if not (step and step.question) or self.is_done:
                return
            is_right, choices = step.question.is_right(number_in(text)), len(step.question.choices)
            self._workspace.drop_notice("news")  # of an answer that was no number
            is_guess = bool(step.goal and choices)  # which may be changed until the task is done
            self.tries, self.draft = (text,) if is_guess else (*self.tries, text), ""
            self.is_done = step.goal is None and (is_right or choices == 2 or len(self.tries) > 1)
            self._record(is_done=self.is_done)

    def move_on(self) -> None:
        """What a clicker's Page Down does: the next part of the task, the answer, or the next step."""
        step, workspace = self.step, self._workspace
        if step is None or self.is_done or not (step.goal or step.question):
            self.go_to(self.place + 1)
        elif goals.other_change(step, workspace.frame):
            self.go_to(self.place)
        elif step.goal is None:
            self._finish_step()
            workspace.publish()
        else:
            self._make_a_move()

    def _make_a_move(self) -> None:
        frame, move = self._workspace.frame, self.move
        is_waiting = frame.is_seeking or (frame.dataset.can_train and not frame.recording)
        if is_waiting and not (move and move.is_setting):
            return  # the last press is still being worked out
        if move and self._moves < _MOST_MOVES:
            self._moves += 1
            with self._workspace.attempt():
                move.make()
        else:  # the goal is out of reach
            self.go_to(self.place + 1)

    def start_over(self) -> None:
        """Forgets the open lesson's ticks and answers."""
        self.records = [StepRecord()] * len(self.records)
        self.progress.keep(self._name, self.records)
        self.go_to(0)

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
        self._name = path.stem if path in shipped_lessons() else _fingerprint(lesson)
        known = self.progress.of(self._name)
        self.records = known if len(known) == len(lesson.steps) else [StepRecord()] * len(lesson.steps)
        if self._own_work is None:
            self._own_work, self._unsaved_before = document.work, {work.id for work in document.unsaved}
        self.go_to(0)

    def _set_scene(self, step: Step) -> None:
        workspace, document = self._workspace, self._workspace.document
        if step.keeps_points and self._scene_points is step.points:
            work = document.work
        else:
            work = document.new_work(step.points.dataset, replace(_source(step.points), is_lesson=True))
        if (dataset := step.settings.points(work.dataset.table)) is not work.dataset:
            work = replace(work, dataset=dataset, view=replace(work.view, **first_view(dataset)))
        view = replace(work.view, **step.view, **_PLAIN_VIEW, tool="point" if step.is_free else "select")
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
            self.shows_everything = False

    @Slot(object)
    def _follow_frame(self, frame: Frame) -> None:
        if (step := self.step) and not self.is_done and goals.is_done(step, frame, self._opening_points):
            self._finish_step()

    def _finish_step(self) -> None:
        with suppress(InputError):  # an answer that was typed just before the task was done counts
            number_in(self.draft)
            self.tries = *self.tries, self.draft
        self.is_done = True
        self._record(is_done=True)

    def _record(self, *, is_done: bool) -> None:
        self.records = list(self.records)
        self.records[self.place] = StepRecord(is_done or self.records[self.place].is_done, self.tries)
        self.progress.keep(self._name, self.records)


def number_in(answer: str) -> float:
    """Such as 0.25 or 1/4."""
    above, slash, below = answer.partition("/")
    if slash and _GUESS.parse(below):
        return float(_GUESS.parse(above) / _GUESS.parse(below))
    return float(_GUESS.parse(answer))


def _fingerprint(lesson: Lesson) -> str:
    """The same wherever a teacher's file is kept, and another once its questions change."""
    return sha256(repr([(step.say, step.question) for step in lesson.steps]).encode()).hexdigest()[:16]


def _source(points: Points) -> Source:
    if points.generated:
        return Generated(**points.generated).source()
    if request := points.request:
        return Source(request.path.name, request=request, choice=request.choice, table=points.table)
    return Source(Message("Lesson points"))
