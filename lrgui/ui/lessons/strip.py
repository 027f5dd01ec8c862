"""The open lesson's step, above the canvas: what to try and, once that is done, what happened."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QStackedLayout

from lrgui.app.document.source import Source
from lrgui.app.frame import Frame
from lrgui.app.lessons import goals
from lrgui.app.lessons.player import LessonPlayer
from lrgui.app.lessons.progress import StepRecord
from lrgui.files.lessons.lesson import Lesson, Step
from lrgui.ui import theme
from lrgui.ui.lessons.answer import AnswerRow
from lrgui.ui.lessons.wording import mark, outcome
from lrgui.ui.translation import lesson_text, tr, words
from lrgui.ui.view import Actions, forget_inputs, on_change
from lrgui.ui.widgets.controls import action_button, button, set_title
from lrgui.ui.widgets.focus_policy import focus_canvas, set_tip
from lrgui.ui.widgets.layout import STRETCH, Readout, box, column, label, row

_MOST_MARKS = 10


class LessonStrip(QFrame):
    def __init__(self, player: LessonPlayer, actions: Actions) -> None:
        super().__init__()
        self._player = player
        self.setObjectName("lesson")
        self.setProperty("role", "notice")
        self._title, self._answer = Readout("heading", fits_text=True), AnswerRow(player)
        self._say, self._then, self._tick = label(wrap=True), label(wrap=True), label("✓", "heading")
        for text in (self._say, self._then, self._tick):
            text.setAlignment(Qt.AlignmentFlag.AlignTop)
            text.setStyleSheet(f"font-size: {theme.scaled(14)}px")
        self._tick.setAccessibleName(tr("Done"))
        self._tick.setStyleSheet(f"color: {theme.current().accent_ink};")
        self._pages = QStackedLayout()  # as tall as the taller text, so that the tick moves nothing
        texts = box(self._pages)  # first, or a page would open as a window of its own
        self._pages.addWidget(box(column(self._say, self._answer, spacing=2, grow=self._say)))
        self._pages.addWidget(box(row(self._tick, self._then, grow=self._then)))
        self._reason = label(role="heading")
        tip = tr("Back to how this step began")
        again = button(tr("Set the scene again"), tip, lambda: player.go_to(player.place), "link")
        self._stalled = box(row(self._reason, again, STRETCH))
        self._marks = label(role="muted")
        tip = tr("Make the change that the lesson asks for")
        self._change = button(tr("Set it for me"), tip, player.move_on, "link")
        self._hand_in, self._everything, back, self._next = (
            action_button(actions[f"lesson_{name}"], "link")
            for name in ("answers", "everything", "back", "next")
        )
        self._everything.setCheckable(False)
        back.setText(tr("‹ Previous"))
        close = action_button(actions["lesson_close"], "quiet", icon="close")
        links = self._change, self._hand_in, self._everything, 8, back, self._next, close
        head = row(self._title, 6, self._marks, STRETCH, *links, spacing=4)
        self.setLayout(column(head, texts, self._stalled, spacing=0, margins=(12, 3, 6, 6)))
        self.hide()

    def show_frame(self, frame: Frame) -> None:
        player, step = self._player, self._player.step
        self.setVisible(step is not None)
        if not (player.lesson and step):
            forget_inputs(self)
            return
        reason, move = None if player.is_done else goals.other_change(step, frame), player.move
        self._reason.setText(words(reason or ""))
        self._stalled.setVisible(reason is not None)
        self._change.setVisible(bool(move and move.is_setting))
        set_title(self._everything, tr("Show less") if player.shows_everything else tr("Show everything"))
        self._show_step(player.lesson, player.place, player.is_done, player.tries, player.records)
        self._begin_step(step, frame.source)

    @on_change()
    def _begin_step(self, step: Step, source: Source) -> None:
        focus_canvas(self)
        QTimer.singleShot(0, self, self._answer.take_focus)  # once the window is arranged

    @on_change()
    def _show_step(
        self, lesson: Lesson, place: int, is_done: bool, tries: tuple[str, ...], records: list[StepRecord]
    ) -> None:
        step, count = lesson.steps[place], len(lesson.steps)
        if is_done and self._answer.isAncestorOf(self.window().focusWidget()):
            focus_canvas(self)  # or Qt would hand it to whichever control is next
        self._title.setText(f"{lesson_text(lesson.title)}  ·  {place + 1}/{count}")
        near = slice(max(place - _MOST_MARKS + 1, 0), max(place + 1, _MOST_MARKS))
        self._marks.setText(" ".join(map(mark, lesson.steps[near], records[near])))
        self._say.setText(lesson_text(step.say))
        self._answer.show_question(step, tries)
        question, then = step.question, lesson_text(step.then) if step.then else ""
        self._then.setText(f"{outcome(question, tries)} {then}" if question else then)
        set_tip(self._then, self._say.text())
        self._tick.setText(mark(step, StepRecord(True, tries)))
        self._pages.setCurrentIndex(is_done)
        self._hand_in.setVisible(place + 1 == count and records[place].is_done)
        ending = tr("Next lesson ›") if self._player.sequel else tr("Finish")
        self._next.setText(tr("Next ›") if place + 1 < count else ending)
