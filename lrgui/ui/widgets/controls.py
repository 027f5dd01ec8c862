"""Buttons, check boxes, lists and sliders. Each calls back only for what the user does."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QPushButton,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
)

from lrgui.ui import appearance, theme
from lrgui.ui.translation import without_mnemonic
from lrgui.ui.widgets.focus_policy import control

T = TypeVar("T")


def button(
    text: str, tip: str, press: Callable[[], object], role: str = "", *, icon: str = ""
) -> QPushButton:
    """A button. `role` picks its look in the style sheet. With an icon, the text is only its name."""
    widget = control(QPushButton("" if icon else without_mnemonic(text)), text, tip)
    widget.setProperty("role", role)
    widget.setAutoDefault(False)
    widget.setIconSize(QSize(1, 1) * theme.scaled(14))
    if icon:
        widget.setIcon(theme.icon(icon, theme.current().ink))
    widget.clicked.connect(lambda: press())
    return widget


def set_title(widget: QPushButton, text: str) -> None:
    """Changes a button's text, and its accessible name with it."""
    widget.setText(without_mnemonic(text))
    widget.setAccessibleName(text)


def action_button(action: QAction, role: str = "", *, icon: str = "") -> QPushButton:
    """A button that does and shows what a menu's action does."""

    def follow() -> None:
        widget.setEnabled(action.isEnabled())
        widget.setChecked(action.isChecked())
        widget.setToolTip("" if appearance.current().is_presenting else action.toolTip())

    def press() -> None:
        action.trigger()
        follow()

    widget = button(action.iconText(), "", press, role, icon=icon)
    widget.setCheckable(action.isCheckable())
    widget.setProperty("command", action.objectName())
    action.changed.connect(follow)
    follow()
    return widget


class CheckBox(QCheckBox):
    def __init__(self, text: str, tip: str, toggle: Callable[[bool], object]) -> None:
        super().__init__(text)
        control(self, text, tip)
        self.toggled.connect(toggle)

    def show_value(self, is_checked: bool) -> None:
        with QSignalBlocker(self):
            self.setChecked(is_checked)


class Choices(QComboBox, Generic[T]):
    def __init__(
        self,
        name: str,
        tip: str,
        choose: Callable[[T], object],
        entries: Iterable[tuple[str, T]] = (),
        *,
        repeats: bool = False,
    ) -> None:
        """One that `repeats` calls back for the entry that it shows already, too."""
        super().__init__()
        control(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.setMaxVisibleItems(20)
        self._values: list[T] = []
        self.set_entries(entries)
        self.currentIndexChanged.connect(lambda index: index >= 0 and choose(self._values[index]))
        self._before_popup = -1
        if repeats:
            self.activated.connect(lambda index: self._repeat(index, choose))

    @property
    def value(self) -> T | None:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def set_entries(self, entries: Iterable[tuple[str, T]]) -> None:
        pairs = list(entries)
        self._values = [value for _, value in pairs]
        with QSignalBlocker(self):
            self.clear()
            self.addItems([text for text, _ in pairs])

    def show_value(self, value: T) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Elides a long entry, which Qt would cut off in mid-letter."""
        option, box = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        room = self.style().subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideMiddle, room
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 500))
        self._before_popup = self.currentIndex()
        super().showPopup()

    def _repeat(self, index: int, choose: Callable[[T], object]) -> None:
        before, self._before_popup = self._before_popup, -1
        if index == before:
            choose(self._values[index])


class Slider(QSlider):
    """A slider whose handle jumps to wherever its groove is clicked."""

    def __init__(
        self, name: str, tip: str, slide: Callable[[int], object], lowest: int, highest: int
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        control(self, name, tip)
        self.setRange(lowest, highest)
        self.valueChanged.connect(slide)
        self._shown: tuple[int, int | None] = lowest, None

    def show_value(self, value: int, highest: int | None = None) -> None:
        self._shown = value, highest
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setMaximum(self.maximum() if highest is None else highest)
                self.setValue(value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            handle = theme.scaled(16)
            place = round(event.position().x()) - handle // 2
            self.setValue(
                QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), place, self.width() - handle)
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)
        self.show_value(*self._shown)


class RoundSlider(Slider):
    """A slider that stops only at the given numbers, which rise."""

    def __init__(self, name: str, tip: str, slide: Callable[[float], object], stops: Sequence[float]) -> None:
        super().__init__(name, tip, lambda notch: slide(stops[notch]), 0, len(stops) - 1)
        self._stops = stops

    def show_number(self, number: float) -> None:
        self.show_value(bisect_left(self._stops, number))
