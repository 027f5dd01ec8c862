"""The switch between the Train page and the Results page."""

from PySide6.QtWidgets import QWidget

from lrgui.ui.view import Actions
from lrgui.ui.widgets.controls import action_button
from lrgui.ui.widgets.layout import row


class PageSwitch(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        pages = [action_button(actions[f"{name}_page"], f"{name}_page") for name in ("train", "results")]
        self.setLayout(row(*pages, spacing=0))
