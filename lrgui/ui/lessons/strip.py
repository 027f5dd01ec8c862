"""The open lesson's step, above the canvas: what to try and, once that is done, what happened."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QStackedLayout

from lrgui.app.frame import Frame
from lrgui.app.lessons import goals
from lrgui.app.lessons.player import LessonPlayer
from lrgui.files.lessons.lesson import Lesson
from lrgui.ui import theme
from lrgui.ui.lessons.answer import AnswerRow, outcome
from lrgui.ui.translation import lesson_text, tr
from lrgui.ui.view import Actions, on_change
from lrgui.ui.widgets.controls import action_button, button
from lrgui.ui.widgets.focus_policy import set_tip
from lrgui.ui.widgets.layout import Readout, box, column, label, row


class LessonStrip(QFrame):
    def __init__(self, player: LessonPlayer, actions: Actions) -> None:
        super().__init__()
        self._player = player
        self.setObjectName("lesson")
        self.setProperty("role", "notice")
        self._title, self._answer = Readout("heading"), AnswerRow(player)
        self._say, self._then, self._tick = label(wrap=True), label(wrap=True), label("✓", "heading")
        for text in (self._say, self._then, self._tick):
            text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._tick.setAccessibleName(tr("Done"))
        self._tick.setStyleSheet(f"color: {theme.current().accent_ink};")
        self._pages = QStackedLayout()  # as tall as the taller text, so that the tick moves nothing
        texts = box(self._pages)  # first, or a page would open as a window of its own
        self._pages.addWidget(box(column(self._say, self._answer, spacing=2, grow=self._say)))
        self._pages.addWidget(box(row(self._tick, self._then, grow=self._then)))
        tip = tr("Make the change that the lesson asks for")
        self._change = button(tr("Set it for me"), tip, player.make_the_change, "link")
        tip = tr("The points or settings are no longer those that the lesson speaks of")
        self._again = button(tr("Set the scene again"), tip, lambda: player.go_to(player.place), "link")
        back, self._next = (action_button(actions[name], "link") for name in ("lesson_back", "lesson_next"))
        back.setText(tr("‹ Back"))
        close = action_button(actions["lesson_close"], "quiet", icon="close")
        head = row(self._title, self._change, self._again, 12, back, self._next, close, grow=self._title)
        self.setLayout(column(head, texts, spacing=0, margins=(12, 3, 6, 6)))
        self.hide()

    def show_frame(self, frame: Frame) -> None:
        player, step = self._player, self._player.step
        if step:
            goal = None if player.is_done else step.goal
            has_other_changes = not player.is_done and goals.has_other_changes(step, frame)
            has_change = bool(
                goal and (goals.settings_to_make(goal, frame) or goals.view_to_make(goal, frame))
            )
            self._again.setVisible(has_other_changes)
            self._change.setVisible(has_change and not has_other_changes)
        if player.lesson:
            self._show_step(player.lesson, player.place, player.is_done, player.guess)
        self.setVisible(step is not None)

    @on_change()
    def _show_step(self, lesson: Lesson, place: int, is_done: bool, guess: float | None) -> None:
        step, count = lesson.steps[place], len(lesson.steps)
        self._title.setText(f"{lesson_text(lesson.title)}  ·  {place + 1}/{count}")
        self._say.setText(lesson_text(step.say))
        self._answer.show_question(step, guess)
        question, then = step.question, lesson_text(step.then) if step.then else ""
        self._then.setText(f"{outcome(question, guess)} {then}" if question else then)
        set_tip(self._then, self._say.text())
        self._tick.setText("✓" if question is None or guess is None or question.is_right(guess) else "✗")
        self._pages.setCurrentIndex(is_done)
        ending = tr("Next lesson ›") if self._player.sequel else tr("Finish")
        self._next.setText(tr("Next ›") if place + 1 < count else ending)
