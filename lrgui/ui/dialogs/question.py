"""A question with a few answers and Cancel. It does not block."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from lrgui.ui.translation import tr

Button = QMessageBox.StandardButton
Answers = dict[Button, tuple[str, Callable[[], object]]]


def ask(parent: QWidget, name: str, question: str, answers: Answers) -> None:
    """`answers` has each button's text and action, the default first. A question is never open twice."""
    if parent.findChild(QMessageBox, name):
        return
    box = QMessageBox(QMessageBox.Icon.Question, "lrgui", question, parent=parent)
    box.setObjectName(name)
    box.setTextFormat(Qt.TextFormat.PlainText)  # the question may hold a file's name
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for button, (text, _) in answers.items():
        box.addButton(button).setText(text)
    box.addButton(Button.Cancel).setText(tr("Cancel"))
    box.setDefaultButton(next(iter(answers)))

    def follow(button: Button) -> None:
        box.setObjectName("")  # the action may ask again before this box is deleted
        if button in answers:
            answers[button][1]()

    box.finished.connect(follow)
    box.open()
