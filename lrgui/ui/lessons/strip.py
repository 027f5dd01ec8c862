"""The open lesson's step, above the canvas: what to try and, once that is done, what happened."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QStackedLayout

from lrgui.app.frame import Frame
from lrgui.app.lessons import goals
from lrgui.app.lessons.player import LessonPlayer
from lrgui.ui import theme
from lrgui.ui.lessons.answer import AnswerRow, outcome
from lrgui.ui.translation import spoken, tr
from lrgui.ui.view import Actions, Changed
from lrgui.ui.widgets.controls import action_button, button
from lrgui.ui.widgets.focus_policy import set_tip
from lrgui.ui.widgets.layout import Readout, box, column, label, row


class LessonStrip(QFrame):
    def __init__(self, lesson_player: LessonPlayer, actions: Actions) -> None:
        super().__init__()
        self._lesson_player, self._actions = lesson_player, actions
        self.setObjectName("lesson")
        self.setProperty("role", "notice")
        self._title = Readout("heading")
        self._say, self._then = label(wrap=True), label(wrap=True)
        self._tick = tick = label("✓", "heading")
        self._answer = AnswerRow(lesson_player)
        tick.setAccessibleName(tr("Done"))
        tick.setStyleSheet(f"color: {theme.current().accent_ink};")
        self._pages = QStackedLayout()  # as tall as the taller text, so that the tick moves nothing
        texts = box(self._pages)  # first, or a page would open as a window of its own
        for page in (
            box(column(self._say, self._answer, spacing=2, grow=self._say)),
            box(row(tick, self._then, grow=self._then)),
        ):
            self._pages.addWidget(page)
        for text in (self._say, self._then, tick):
            text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._change = button(
            tr("Set it for me"),
            tr("Make the change that the lesson asks for"),
            lesson_player.make_the_change,
            "link",
        )
        self._again = button(
            tr("Set the scene again"),
            tr("The points or settings are no longer those that the lesson speaks of"),
            lambda: lesson_player.go_to(lesson_player.place),
            "link",
        )
        back, self._next = self._link("lesson_back"), self._link("lesson_next")
        back.setText(tr("‹ Back"))
        close = action_button(actions["lesson_close"], "quiet", icon="close")
        head = row(self._title, self._change, self._again, 12, back, self._next, close, grow=self._title)
        layout = column(head, texts, spacing=0)
        layout.setContentsMargins(12, 3, 6, 6)
        self.setLayout(layout)
        self.hide()
        self._step_changed, self._state_changed = Changed(), Changed()

    def show_frame(self, frame: Frame) -> None:
        lesson_player, step = self._lesson_player, self._lesson_player.step
        if self._step_changed(step):
            self._show_step()
        if step is None:
            return
        goal = None if lesson_player.is_done else step.goal
        has_other_changes = not lesson_player.is_done and goals.has_other_changes(step, frame)
        has_change = bool(goal and (goals.settings_to_make(goal, frame) or goals.view_to_make(goal, frame)))
        if self._state_changed(
            step, lesson_player.is_done, lesson_player.guess, has_other_changes, has_change
        ):
            question, guess = step.question, lesson_player.guess
            self._answer.show_question(step, guess)
            then = spoken(step.then) if step.then else ""
            self._then.setText(f"{outcome(question, guess)} {then}" if question else then)
            self._tick.setText("✓" if question is None or guess is None or question.is_right(guess) else "✗")
            self._pages.setCurrentIndex(lesson_player.is_done)
            self._again.setVisible(has_other_changes)
            self._change.setVisible(has_change and not has_other_changes)

    def _link(self, name: str) -> QPushButton:
        return action_button(self._actions[name], "link")

    def _show_step(self) -> None:
        lesson, place = self._lesson_player.lesson, self._lesson_player.place
        self._actions["lesson_back"].setEnabled(lesson is not None and place > 0)
        for name in ("lesson_next", "lesson_close"):
            self._actions[name].setEnabled(lesson is not None)
        if lesson:
            step, count = lesson.steps[place], len(lesson.steps)
            self._title.setText(f"{spoken(lesson.title)}  ·  {place + 1}/{count}")
            self._say.setText(spoken(step.say))
            set_tip(self._then, self._say.text())
            ending = tr("Next lesson ›") if self._lesson_player.sequel else tr("Finish")
            self._next.setText(tr("Next ›") if place + 1 < count else ending)
        self.setVisible(lesson is not None)
