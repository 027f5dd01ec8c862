"""The frame around the control that a lesson's step names."""

from PySide6.QtWidgets import QWidget

from lrgui.ui.view import on_change


class ControlMarks:
    def __init__(self, screen: QWidget) -> None:
        self._screen = screen

    @on_change()
    def show_on(self, names: tuple[str, ...]) -> None:
        """A control goes by its object name, or by that of its command. The style sheet draws the frame."""
        for widget in self._screen.findChildren(QWidget):
            is_named = widget.objectName() in names or widget.property("command") in names
            if is_named != bool(widget.property("marked")):
                widget.setProperty("marked", is_named)
                widget.style().polish(widget)
                widget.update()
