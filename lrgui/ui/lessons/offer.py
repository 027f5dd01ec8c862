"""The first launch's invitation to lesson 1. It sits in the sidebar's spare room, and moves nothing."""

from PySide6.QtWidgets import QFrame

from lrgui.app.frame import Frame
from lrgui.app.lessons.player import LessonPlayer
from lrgui.ui.translation import tr
from lrgui.ui.view import Actions
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.layout import STRETCH, label, row


class LessonOffer(QFrame):
    def __init__(self, lesson_player: LessonPlayer, actions: Actions) -> None:
        super().__init__()
        self._lesson_player = lesson_player
        self.setObjectName("lesson_offer")
        first = actions["lesson_1"]
        start = button(tr("Try lesson 1"), first.whatsThis(), first.trigger, "link")
        tip = tr("The lessons stay in the Lessons menu")
        decline = button(tr("No, thanks"), tip, lambda: lesson_player.offer(False), "quiet", icon="close")
        self.setLayout(row(label(tr("New here?"), "muted"), start, STRETCH, decline, spacing=2))
        self.hide()

    def show_frame(self, frame: Frame) -> None:
        self.setVisible(self._lesson_player.is_offering)
