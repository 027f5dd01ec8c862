"""Where the user answers a step's question: a button for each choice, or a field for a number."""

from functools import partial

from PySide6.QtWidgets import QWidget

from lrgui.app.lessons.player import LessonPlayer
from lrgui.files.lessons.lesson import MOST_CHOICES, Step, StepQuestion
from lrgui.ui import theme
from lrgui.ui.translation import lesson_text, tr
from lrgui.ui.widgets.controls import button, set_title
from lrgui.ui.widgets.field import Field, number_text
from lrgui.ui.widgets.layout import STRETCH, label, row


class AnswerRow(QWidget):
    def __init__(self, lesson_player: LessonPlayer) -> None:
        super().__init__()
        self._choices = [
            button("", tr("Choose this answer"), partial(lesson_player.answer, number))
            for number in range(1, MOST_CHOICES + 1)
        ]
        for choice in self._choices:
            choice.setCheckable(True)
            choice.clicked.connect(partial(choice.setChecked, True))  # a second click takes nothing back
        self._number = Field(tr("Your answer"), tr("Type a number and press Enter"), lesson_player.answer)
        self._number.setFixedWidth(round(90 * theme.current().scale))
        self._reveal = button(
            tr("Show the answer"), tr("Go on without answering"), lesson_player.move_on, "link"
        )
        self.setLayout(
            row(label(tr("Your answer"), "muted"), *self._choices, self._number, self._reveal, STRETCH)
        )

    def show_question(self, step: Step, guess: float | None) -> None:
        question = step.question
        self.setVisible(question is not None)
        if question is None:
            return
        for number, choice in enumerate(self._choices, 1):
            text = _answer_text(question, number) if number <= len(question.choices) else ""
            set_title(choice, text)
            choice.setChecked(number == guess)
            choice.setVisible(bool(text))
        self._number.setVisible(not question.choices)
        self._number.show_value("" if guess is None else number_text(guess))
        self._reveal.setVisible(step.goal is None)


def outcome(question: StepQuestion, guess: float | None) -> str:
    answer = _answer_text(question, question.answer)
    if guess is None:
        return tr("The answer: {answer}.", answer=answer)
    if question.is_right(guess):
        return tr("Right: {answer}.", answer=answer)
    return tr("You said {guess}. The answer: {answer}.", guess=_answer_text(question, guess), answer=answer)


def _answer_text(question: StepQuestion, value: float) -> str:
    return (
        lesson_text(question.choices[int(value) - 1])
        if question.choices
        else number_text(value).replace("-", "−")
    )
