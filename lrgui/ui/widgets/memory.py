"""What the user has opened or typed but not entered, kept while the widgets are built again."""

from typing import Any, TypeVar

from PySide6.QtWidgets import QWidget

W = TypeVar("W", bound=QWidget)
Memory = dict[str, Any]


def keep(widget: W, name: str, qt_property: str) -> W:
    """Has this Qt property of the widget, such as "text", outlast a change of theme or language."""
    widget.setProperty("kept", f"{name}.{qt_property}")
    return widget


def remember(root: QWidget) -> Memory:
    return {key: widget.property(key.rpartition(".")[2]) for key, widget in _kept(root).items()}


def recall(root: QWidget, memory: Memory) -> None:
    """Takes out of `memory` what it has used. The rest is for widgets that are built later."""
    for key, widget in _kept(root).items():
        if key in memory:
            widget.setProperty(key.rpartition(".")[2], memory.pop(key))


def _kept(root: QWidget) -> dict[str, QWidget]:
    return {key: widget for widget in root.findChildren(QWidget) if (key := widget.property("kept"))}
