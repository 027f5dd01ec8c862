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

# Each color on a light surface and on a dark one. The classes are in the order of their words in class_words.
_CLASS_COLORS = (
    ("#d6382a", "#f0685a"),
    ("#0b9067", "#2fc496"),
    ("#7d45c4", "#b08af5"),
    ("#d97400", "#f5a03c"),
    ("#0072b2", "#4db2f0"),
    ("#e0569b", "#f58fc2"),
    ("#00a5b8", "#4fdbe6"),
    ("#8a5a36", "#b98a63"),
    ("#7f8c0d", "#b5c23f"),
    ("#69707d", "#a3aab8"),
)
_BLUE_ORANGE_ORDER = (3, 4, 1, 0, 2, 5, 6, 7, 8, 9)
# Compared runs have no class's color, and are told apart by their dashes too.
_COMPARED_COLORS = (
    ("#e05cf0", "#e05cf0"),
    ("#8f1d4f", "#d9367f"),
    ("#9a9cf0", "#d6d0ff"),
    ("#14532d", "#b8f0b0"),
    ("#d9958a", "#ffc9b0"),
    ("#1b2f7a", "#1f8a94"),
    ("#c9a800", "#f7e36b"),  # last, since it is near the color of Newton's model
)
_COMPARED_DASHES = ((4, 2), (1, 1.5), (5, 2, 1, 2), (8, 2), (2.5, 2.5), (5, 2, 1, 2, 1, 2), (1, 3))
_CLASS_BUTTON = """QPushButton[role="class_{label}"] {{ color: {color}; }}
QPushButton[role="class_{label}"]:checked {{ background: {tint}; border-color: {color}; }}"""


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
    is_dark: bool = False
    is_blue_orange: bool = False
    scale: float = 1.0  # of type, lines and markers

    def class_color(self, label: int) -> str:
        return _CLASS_COLORS[_BLUE_ORANGE_ORDER[label] if self.is_blue_orange else label][self.is_dark]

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

    def compared_pen(self, index: int) -> QPen:
        return self.pen(_COMPARED_COLORS[index][self.is_dark], 1.8, _COMPARED_DASHES[index])

    def weight_pen(self, index: int) -> QPen:
        """Solid, since a dashed line of the same color marks that weight's best value."""
        return self.pen(_COMPARED_COLORS[index - 1][self.is_dark] if index else self.accent, 2.2)

    def checked_pen(self) -> QPen:
        """For a run that the user's own code made."""
        return self.pen(self.warning, 2.2, (4, 2))

    def side_pen(self, *, is_test: bool) -> QPen:
        """For the user's own run, on the training rows or on the test rows."""
        return self.pen(self.warning, 2, (3, 1.5)) if is_test else self.pen(self.accent, 2.4)

    def style_sheet(self) -> str:
        tints = {
            f"{name}_tint": self.tint(getattr(self, name), 0.13).name() for name in ("accent", "warning")
        }
        template = Template((ASSETS / "style.qss").read_text(encoding="utf-8"))
        classes = [
            _CLASS_BUTTON.format(label=label, color=color, tint=self.tint(color, 0.13).name())
            for label, color in enumerate(map(self.class_color, range(len(_CLASS_COLORS))))
        ]
        return template.safe_substitute(
            asdict(self),
            class_buttons="\n".join(classes),
            **tints,
            font_pixels=round(13 * self.scale),
            **{f"px{size}": f"{round(size * self.scale)}px" for size in (4, 6, 7, 13, 16, 20, 22)},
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
    backdrop="#14171e",
    surface="#1d212b",
    border="#363d4c",
    faint="#5c6577",
    muted="#9ba4b5",
    ink="#e8ebf2",
    accent="#4472e0",
    accent_ink="#86a9ff",
    is_dark=True,
)

_current = LIGHT


def current() -> Theme:
    return _current


def scaled(pixels: float) -> int:
    """A size in whole pixels, which presentation mode enlarges."""
    return round(pixels * _current.scale)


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


def themed(*, dark: bool, blue_orange: bool) -> Theme:
    return replace(DARK if dark else LIGHT, is_blue_orange=blue_orange)


@cache
def icon(name: str, color: str) -> QIcon:
    drawing = (ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", color.encode())
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(drawing)).render(painter)
    return QIcon(pixmap)
