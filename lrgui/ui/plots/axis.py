"""An axis with few, round numbers that stay readable at any zoom."""

import math
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from lrgui.ui import theme

RIGHT_MARGIN = 15  # a tick's number that would pass it is left out, rather than cut
_LEAST_TEXT_PIXELS, _TEXT_OFFSET = 26, 5
_TITLE_OVERHANG = 16  # the pixels by which a title may be longer than its axis
_LEAST_NAME_PIXELS, _MOST_NAME_PIXELS = 60, 100  # to which a long name is cut, across and up


class Axis(pg.AxisItem):
    title_pixels = 12.5

    def __init__(self, side: str) -> None:
        self._theme = look = theme.current()
        super().__init__(side, pen=look.border, textPen=look.muted, maxTickLength=0)
        self.setStyle(
            tickFont=look.font(11.5),
            maxTickLevel=0,
            maxTextLevel=0,
            tickTextOffset=_TEXT_OFFSET,
            hideOverlappingLabels=round(RIGHT_MARGIN * look.scale),
        )
        self.enableAutoSIPrefix(False)
        self.label.setFont(look.font(self.title_pixels))
        self.fewest_parts = 3 if side == "bottom" else 4  # with four, there are two ticks at least
        self.least_spacing = 0.0  # 1 for an axis that counts
        self._most_letters: int | None = None  # of a number, once the width is fixed
        self._metrics = QFontMetricsF(look.font(11.5))
        self._names: dict[float, str] = {}

    def name_ticks(self, names: Sequence[tuple[float, str]] | None) -> None:
        """Words at these values, in place of round numbers."""
        if dict(names or ()) != self._names:
            self._names = dict(names or ())
            self.setTicks(None)  # has it drawn anew
            if self.orientation == "left":
                self.fit_width()

    def resizeEvent(self, event: Any = None) -> None:
        """A title that is longer than the axis gets smaller type, where it would be cut off."""
        if self.label and self.label.isVisible():
            length = self.width() if self.orientation == "bottom" else self.height()
            self.label.setFont(self._theme.font(self.title_pixels))
            if (share := (length + _TITLE_OVERHANG) / self.label.boundingRect().width()) < 1:
                self.label.setFont(self._theme.font(self.title_pixels * max(share, 0.65)))
        super().resizeEvent(event)

    def fix_width(self, pixels: float, most_letters: int) -> None:
        """Longer numbers are then written with a power of ten."""
        self._most_letters = most_letters
        self.setWidth(pixels * self._theme.scale)

    def fit_width(self) -> None:
        """Room for the numbers, and for three characters at least, so that the plot seldom shifts."""
        if self._most_letters is None:
            ticks = self.tickValues(self.range[0], self.range[1], max(self.height(), 1))
            texts = [text for spacing, values in ticks for text in self.tickStrings(values, 1, spacing)]
            numbers = max(
                [_LEAST_TEXT_PIXELS * self._theme.scale, *map(self._metrics.horizontalAdvance, texts)]
            )
            title = 0.8 * self.label.boundingRect().height() * self.label.isVisible()
            width = math.ceil(numbers + _TEXT_OFFSET + title)
            if not self.fixedWidth or not self.fixedWidth - 10 <= width <= self.fixedWidth:
                self.setWidth(width)

    def tickValues(self, low: float, high: float, pixels: float) -> Any:
        if not self._names:
            return super().tickValues(low, high, pixels)
        values = [value for value in self._names if low <= value <= high]
        longest = max(map(self._metrics.horizontalAdvance, self._names.values())) + 8
        room = min(longest, _LEAST_NAME_PIXELS) if self.orientation == "bottom" else self._metrics.height()
        return [(1.0, values[:: math.ceil(len(values) * room / max(pixels, 1)) or 1])]

    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[float, float]]:
        room = (85 if self.orientation == "bottom" else 42) * self._theme.scale
        if max(abs(low), abs(high)) > 1e4 * (high - low):
            room *= 1.6  # for the many digits
        parts = min(max(pixels / room, self.fewest_parts), 10)
        wanted = max(abs(high - low) / parts, self.least_spacing, float(self.logMode), 1e-300)
        unit = 10.0 ** math.floor(math.log10(wanted))
        return [(unit * next(step for step in (1, 2, 5, 10) if unit * step * 1.25 >= wanted), 0)]

    def logTickValues(self, low: float, high: float, pixels: float, ticks: Any) -> Any:
        if high - low > 2:
            return ticks
        steps = (1, 2, 5) if high - low > 0.7 else range(1, 10)
        values = [
            power + math.log10(step) for power in range(math.floor(low), math.ceil(high)) for step in steps
        ]
        return [(1.0, [value for value in values if low <= value <= high])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._names:
            is_across = self.orientation == "bottom"
            room = (
                self.width() / max(len(values), 1) - 6 if is_across else _MOST_NAME_PIXELS * self._theme.scale
            )
            return [
                self._metrics.elidedText(self._names[at], Qt.TextElideMode.ElideRight, room) for at in values
            ]
        if self.logMode:
            texts = [_tick_text(10.0**value, 10.0 ** math.floor(value + 1e-9)) for value in values]
            # On an axis that counts, 0 stands just left of 1.
            return ["0" if self.least_spacing and text == "0.5" else text for text in texts]
        texts = [_tick_text(value, spacing) for value in values]
        if self._most_letters is None or _longest(texts) <= self._most_letters:
            return texts
        return min(texts, [_tick_text(value, spacing, as_power=True) for value in values], key=_longest)


def _longest(texts: list[str]) -> int:
    return max(map(len, texts), default=0)


def _tick_text(value: float, spacing: float, *, as_power: bool = False) -> str:
    """With as many digits as it takes to tell neighbors apart."""
    if abs(value) < spacing / 2:
        return "0"
    last_digit = math.floor(math.log10(spacing) + 1e-9)
    if (last_digit > -5 or abs(value) >= 0.1) and last_digit < 6 and not as_power:
        commas = "," if abs(value) >= 1e4 or spacing >= 1e3 else ""
        return f"{value:{commas}.{max(-last_digit, 0)}f}".replace("-", "−")
    decimals = max(math.floor(math.log10(abs(value)) + 1e-9) - last_digit, 0)
    mantissa, exponent = f"{value:.{decimals}e}".split("e")
    return f"{mantissa}e{int(exponent)}".replace("-", "−")
