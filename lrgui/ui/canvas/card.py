"""The canvas with its row of tools."""

from PySide6.QtWidgets import QWidget

from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.ui import theme
from lrgui.ui.canvas.canvas import Canvas
from lrgui.ui.view import Actions
from lrgui.ui.widgets.controls import Check, action_button
from lrgui.ui.widgets.layout import STRETCH, Card, box, column, row


class CanvasCard(Card):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self.canvas = Canvas(workspace)
        colors = [action_button(actions[name], f"class_{i}") for i, name in enumerate(("red", "green"))]
        for widget, name in zip(colors, ("red", "green"), strict=True):
            widget.setIcon(theme.icon(name, theme.current().class_color(name == "green")))
        tools = [action_button(actions[name]) for name in ("point", "brush", "erase", "clear")]
        icons = [action_button(actions[name], icon=name) for name in ("undo", "redo", "fit")]
        self._live = Check(actions["live"].iconText(), actions["live"].whatsThis(), workspace.runs.set_live)
        self._row = row(*colors, 4, *tools, 4, *icons, STRETCH, 4, self._live, spacing=3)
        self.tools = box(self._row)
        self.fill(column(self.tools, self.canvas, spacing=2, grow=self.canvas))

    def add_tool(self, widget: QWidget) -> None:
        self._row.addWidget(widget)

    def show_frame(self, frame: Frame) -> None:
        self._live.show_value(frame.is_live)
        self.canvas.show_frame(frame)
