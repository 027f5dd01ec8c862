"""Colors and sizes. Widgets read `current()` as they are built, and are built again when it changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache
from string import Template

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer

from lrgui.files.resources import ASSETS

ICONS = ASSETS / "icons"

# For compared runs: never red or green, and told apart by their dashes too.
_COMPARED_COLORS = ("#9b4fd1", "#d49a00", "#12a5d6", "#d957c0", "#96704b", "#7c8798", "#8f8cf5")
_COMPARED_DASHES = ((4, 2), (1, 1.5), (5, 2, 1, 2), (8, 2), (2.5, 2.5), (5, 2, 1, 2, 1, 2), (1, 3))


@dataclass(frozen=True)
class Theme:
    backdrop: str = "#f3f4f7"
    surface: str = "#ffffff"
    border: str = "#d5d9e0"
    faint: str = "#a9b0bd"
    muted: str = "#626b7e"
    ink: str = "#1b2233"
    accent: str = "#2f5fd0"
    accent_ink: str = "#2f5fd0"
    warning: str = "#e0a100"
    red: str = "#d6382a"
    green: str = "#0b9067"
    is_blue_orange: bool = False
    scale: float = 1.0  # of type, lines and markers

    @property
    def font_pixels(self) -> int:
        return round(13 * self.scale)

    def class_color(self, label: int) -> str:
        return (self.red, self.green)[label]

    def tint(self, color: str, share: float) -> QColor:
        """The color, thinned with the surface's."""
        base, full = QColor(self.surface), QColor(color)
        channels = ((base.red(), full.red()), (base.green(), full.green()), (base.blue(), full.blue()))
        return QColor(*(round(thin + share * (thick - thin)) for thin, thick in channels))

    def font(self, pixels: float = 12) -> QFont:
        font = QGuiApplication.font()
        font.setPixelSize(round(pixels * self.scale))
        return font

    def pen(
        self, color: str | QColor, width: float, dashes: tuple[float, ...] = (), alpha: float = 1.0
    ) -> QPen:
        shade = QColor(color)
        shade.setAlphaF(alpha)
        pen = QPen(shade, width * self.scale, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.BevelJoin)
        if dashes:
            pen.setDashPattern(list(dashes))
        return pen

    def compared_pen(self, index: int, width: float = 1.8) -> QPen:
        return self.pen(_COMPARED_COLORS[index], width, _COMPARED_DASHES[index])

    def side_pen(self, *, is_test: bool) -> QPen:
        """For the user's own run, on the training rows or on the test rows."""
        return self.pen(self.warning, 2, (3, 1.5)) if is_test else self.pen(self.accent, 2.4)

    def style_sheet(self) -> str:
        tints = {
            f"{name}_tint": self.tint(getattr(self, name), 0.13).name()
            for name in ("accent", "warning", "red", "green")
        }
        template = Template((ASSETS / "style.qss").read_text(encoding="utf-8"))
        return template.safe_substitute(
            asdict(self),
            **tints,
            font_pixels=self.font_pixels,
            table_pixels=round(11.5 * self.scale),
            icons=ICONS.as_posix(),
        )

    def palette(self) -> QPalette:
        """For what the style sheet does not reach."""
        palette = QPalette(QColor(self.surface), QColor(self.backdrop))
        palette.setColor(QPalette.ColorRole.Base, QColor(self.surface))
        palette.setColor(QPalette.ColorRole.Link, QColor(self.accent_ink))
        return palette


LIGHT = Theme()
DARK = Theme(
    "#14171e",
    "#1d212b",
    "#363d4c",
    "#5c6577",
    "#9ba4b5",
    "#e8ebf2",
    "#4472e0",
    "#86a9ff",
    "#e0a100",
    "#f0685a",
    "#2fc496",
)

_current = LIGHT


def current() -> Theme:
    return _current


def use(theme: Theme) -> None:
    global _current
    _current = theme


def for_paper() -> Theme:
    """Figures are for reports, so they are light whatever the window is."""
    return themed(dark=False, blue_orange=_current.is_blue_orange)


@contextmanager
def on_paper() -> Iterator[None]:
    before = _current
    use(for_paper())
    try:
        yield
    finally:
        use(before)


def themed(*, dark: bool, blue_orange: bool = False, presenting: bool = False) -> Theme:
    theme = replace(DARK if dark else LIGHT, scale=1.6 if presenting else 1.0)
    if blue_orange:
        orange, blue = ("#f5a03c", "#4db2f0") if dark else ("#d46a00", "#0072b2")
        return replace(theme, red=orange, green=blue, is_blue_orange=True)
    return theme


@cache
def icon(name: str, color: str) -> QIcon:
    drawing = (ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", color.encode())
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(drawing)).render(painter)
    return QIcon(pixmap)
