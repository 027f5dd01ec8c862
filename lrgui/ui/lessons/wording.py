"""What is said of the user's answers: after each question, and for a whole lesson, to hand in."""

from contextlib import suppress

from lrgui.app.lessons.player import number_in
from lrgui.app.lessons.progress import StepRecord
from lrgui.common.messages import InputError
from lrgui.files.lessons.lesson import Lesson, Step, StepQuestion
from lrgui.ui.translation import lesson_text, tr
from lrgui.ui.widgets.field import number_text


def is_right(question: StepQuestion, answer: str) -> bool:
    with suppress(InputError):  # a remembered answer is read from a file
        return question.is_right(number_in(answer))
    return False


def answer_text(question: StepQuestion, answer: str) -> str:
    """A choice's words for its number, and any other answer as it was typed."""
    choices = {str(number): lesson_text(choice) for number, choice in enumerate(question.choices, 1)}
    return choices.get(answer, answer.replace("-", "−"))


def mark(step: Step, record: StepRecord) -> str:
    if not record.is_done:
        return "○"
    return "✗" if step.question and record.tries and not is_right(step.question, record.tries[-1]) else "✓"


def outcome(question: StepQuestion, tries: tuple[str, ...]) -> str:
    answer = answer_text(question, number_text(question.answer))
    if not tries:
        return tr("The answer: {answer}.", answer=answer)
    if is_right(question, tries[-1]):
        return tr("Right: {answer}.", answer=answer)
    return tr(
        "You said {guess}. The answer: {answer}.", guess=answer_text(question, tries[-1]), answer=answer
    )


def answer_sheet(lesson: Lesson, records: list[StepRecord]) -> str:
    lines = [lesson_text(lesson.title)]
    for number, (step, record) in enumerate(zip(lesson.steps, records, strict=True), 1):
        lines += ["", f"{number}. {lesson_text(step.say)}"]
        if (question := step.question) and record.tries:
            tries = (
                f"{answer_text(question, each)} {'✓' if is_right(question, each) else '✗'}"
                for each in record.tries
            )
            lines.append(tr("My answer: {tries}", tries=" → ".join(tries)))
        elif question:
            lines.append(tr("Not answered."))
        else:
            lines.append(tr("Done.") if record.is_done else tr("Not done."))
    return "\n".join(lines)
