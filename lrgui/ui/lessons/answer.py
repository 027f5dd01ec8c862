"""Where the user answers a step's question: a button for each choice, or a field for a number."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

from lrgui.app.lessons.player import LessonPlayer
from lrgui.files.lessons.lesson import MOST_CHOICES, Step
from lrgui.ui import appearance, theme
from lrgui.ui.lessons.wording import answer_text, is_right
from lrgui.ui.translation import tr
from lrgui.ui.widgets.controls import button, set_title
from lrgui.ui.widgets.field import plain_number
from lrgui.ui.widgets.focus_policy import control, focus_canvas, shortcut_key
from lrgui.ui.widgets.layout import STRETCH, label, row


class _NumberField(QLineEdit):
    """It has the focus without being asked, so keys that no number needs stay shortcuts."""

    def event(self, event: QEvent) -> bool:
        if key := shortcut_key(event):
            is_letter = key.text().isalpha() or key.key() == Qt.Key.Key_Space
            is_blanking = key.text() == "." and appearance.current().is_presenting
            is_arrow = key.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home)
            has_ctrl = key.modifiers() & Qt.KeyboardModifier.ControlModifier
            is_command = is_letter or is_blanking or is_arrow or has_ctrl
            if is_command and not self.text() and not key.matches(QKeySequence.StandardKey.Paste):
                return False
        return super().event(event)


class AnswerRow(QWidget):
    def __init__(self, player: LessonPlayer) -> None:
        super().__init__()
        self._player = player
        self._choices = [
            button("", tr("Choose this answer"), partial(player.answer, str(number)))
            for number in range(1, MOST_CHOICES + 1)
        ]
        for choice in self._choices:
            choice.setCheckable(True)
            choice.clicked.connect(partial(choice.setChecked, True))  # a second click takes nothing back
        self._number = control(
            _NumberField(), tr("Your answer"), tr("Type a number such as 0.25 or 1/4, and press Enter")
        )
        self._number.setFixedWidth(theme.scaled(90))
        self._number.textEdited.connect(self._note)
        self._number.returnPressed.connect(self._enter)
        self._hint = label(role="heading")
        self._reveal = button(tr("Show the answer"), tr("Go on without answering"), player.move_on, "link")
        parts = label(tr("Your answer"), "muted"), *self._choices, self._number, self._hint, self._reveal
        self.setLayout(row(*parts, STRETCH))

    def show_question(self, step: Step, tries: tuple[str, ...]) -> None:
        question = step.question
        self.setVisible(question is not None)
        if question is None:
            return
        for number, choice in enumerate(self._choices, 1):
            text = answer_text(question, str(number)) if number <= len(question.choices) else ""
            set_title(choice, text)
            choice.setChecked(tries[-1:] == (str(number),))
            choice.setVisible(bool(text))
        self._number.setVisible(not question.choices)
        self._number.setText(self._player.draft or "".join(tries[-1:]))
        is_judged = len(tries) == 1 and not (step.goal and question.choices)
        self._hint.setText(
            tr("Not quite. Try once more.") if is_judged and not is_right(question, tries[0]) else ""
        )
        self._hint.setVisible(bool(self._hint.text()))
        self._reveal.setVisible(step.goal is None)

    def take_focus(self) -> None:
        """If a number is asked for, it can be typed at once."""
        if self._number.isVisible():
            self._number.setFocus()
            self._number.selectAll()

    def _note(self, text: str) -> None:
        self._player.draft = _plain(text)

    def _enter(self) -> None:
        if self._number.text().strip():
            self._player.answer(_plain(self._number.text()))
            if self._player.draft or self._hint.isVisible():
                self.take_focus()
            else:
                focus_canvas(self)


def _plain(text: str) -> str:
    return "/".join(map(plain_number, text.split("/")))
