"""A plot's switches, which show only while the pointer or the keyboard is on the plot."""

from PySide6.QtCore import QEvent, QObject, Slot
from PySide6.QtWidgets import QApplication, QWidget

from lrgui.ui.widgets.layout import Part, row


class Switches(QWidget):
    """A row of buttons inside `panel`. One that `keeps_room` while hidden moves nothing as it comes."""

    def __init__(self, panel: QWidget, *parts: Part, keeps_room: bool = True) -> None:
        super().__init__(panel)
        self.panel = panel
        self.setLayout(row(*parts, spacing=2))
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(keeps_room)
        self.setSizePolicy(policy)
        self._is_pointed_at = self._has_focus = False
        self.hide()
        panel.installEventFilter(self)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self._is_pointed_at = event.type() == QEvent.Type.Enter
            self.setVisible(self._is_pointed_at or self._has_focus)
        return False

    @Slot(QWidget, QWidget)
    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is not None:
            self._has_focus = self.panel.isAncestorOf(new) and not new.property("has_resting_focus")
            self.setVisible(self._is_pointed_at or self._has_focus)
