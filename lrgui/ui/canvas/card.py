"""The canvas with its row of tools, and the switch between its views."""

from PySide6.QtWidgets import QWidget

from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.model.data.class_words import ColorWord, goes_by_color, is_from_file
from lrgui.ui.canvas.canvas import Canvas
from lrgui.ui.canvas.captions import are_short
from lrgui.ui.canvas.tools import CLASS_COMMANDS
from lrgui.ui.plots.markers import class_icon
from lrgui.ui.translation import class_text, tr, without_mnemonic, words
from lrgui.ui.view import Actions, on_change
from lrgui.ui.widgets.controls import CheckBox, action_button, set_title
from lrgui.ui.widgets.layout import STRETCH, Card, box, column, row
from lrgui.ui.widgets.switches import Switches


class CanvasCard(Card):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self.canvas = Canvas(workspace)
        self._classes = [
            action_button(actions[name], f"class_{label}") for label, name in enumerate(CLASS_COMMANDS)
        ]
        for label, widget in enumerate(self._classes):
            widget.setIcon(class_icon(label))
        self._add_class = action_button(actions["add_class"], "quiet", icon="plus")
        self._class_row = row(*self._classes, self._add_class)
        self._select = action_button(actions["select"])
        tools = [action_button(actions[name]) for name in ("point", "brush", "erase")]
        self._clear = action_button(actions["clear"])
        icons = [action_button(actions[name], icon=name) for name in ("undo", "redo")]
        live = actions["live"]
        self._live = CheckBox(live.iconText(), live.whatsThis(), workspace.runs.set_live)
        self._live.setObjectName("live")
        self._row = row(
            self._class_row, self._select, *tools, self._clear, 4, *icons, STRETCH, 4, self._live, spacing=3
        )
        self.tools = box(self._row)
        self._views = [action_button(actions[name], "switch") for name in ("points_view", "probability_view")]
        self._switch = Switches(self, *self._views, action_button(actions["fit"], "quiet", icon="fit"))
        self._switch.setParent(self.canvas)  # in line with the legend
        self.fill(column(self.tools, self.canvas, spacing=6, grow=self.canvas))

    def add_tool(self, widget: QWidget) -> None:
        self._row.addWidget(widget)

    def show_tools(self, are_shown: bool) -> None:
        self.tools.setVisible(are_shown)
        self.canvas.has_buttons = are_shown

    def show_frame(self, frame: Frame) -> None:
        self._live.show_value(frame.is_live)
        self._fill_tools(frame, is_from_file(frame.dataset) or frame.view.tool == "select")
        self._name_views(len(frame.classes) > 2)
        self.canvas.show_frame(frame)

    @on_change()
    def _name_views(self, has_more_classes: bool) -> None:
        set_title(self._views[1], tr("Probabilities") if has_more_classes else tr("Sigmoid"))
        self.canvas.make_room_for(self._switch)

    @on_change("offered_classes", "source", "dataset.class_names", "dataset.label_name")
    def _fill_tools(self, frame: Frame, can_select: bool) -> None:
        """More than two classes have room only for their markers, and the legend names them."""
        dataset, count = frame.dataset, frame.offered_classes
        is_crowded = count > 4 + (not can_select)
        self._select.setVisible(can_select)
        self._class_row.setSpacing(0 if is_crowded else 3)
        self._clear.setVisible(not (is_crowded or can_select))  # the Edit menu has it too
        self._add_class.setVisible(count < len(self._classes))
        names = [
            words(ColorWord(label, is_capitalized=True))
            if goes_by_color(dataset)
            else class_text(dataset, label)
            for label in range(len(self._classes))
        ]
        # "admitted = 1" is too long, but the 1 alone may do.
        texts = next(filter(are_short, [names[:2], dataset.class_names]), ()) if count == 2 else ()
        for label, widget in enumerate(self._classes):
            widget.setVisible(label < count)
            widget.setAccessibleName(names[label])
            widget.setText(without_mnemonic(texts[label]) if label < len(texts) else "")
            widget.setStyleSheet("QPushButton { padding-left: 1px; padding-right: 1px; }" * is_crowded)
