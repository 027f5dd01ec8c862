"""What a command is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from lrgui.app.frame import Frame
from lrgui.common.messages import Message

if TYPE_CHECKING:
    from lrgui.ui.window import MainWindow

Key = QKeySequence.StandardKey
Run = Callable[["MainWindow"], object]


@dataclass(frozen=True)
class Command:
    name: str  # its Qt object name
    title: Message | str
    tip: Message
    run: Run
    keys: tuple[str | Key, ...] = ()
    enabled: Callable[[Frame], object] | None = None
    checked: Callable[[Frame], bool] | None = None
    short_title: Message | None = None  # for its button
    disabled_tip: Message | None = None


@dataclass(frozen=True)
class Menu:
    title: Message
    entries: "tuple[Command | Menu | None, ...]"  # None is a separator
    name: str = ""


def can_train(frame: Frame) -> bool:
    return frame.dataset.can_train
