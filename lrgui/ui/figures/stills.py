"""One frame as PNG, SVG or PDF."""

from collections.abc import Callable
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from lrgui.app.frame import Frame
from lrgui.files.atomic import replacing
from lrgui.ui.figures.sheet import Sheet, Turns

PNG_DENSITY = 2.5


def drawn(sheet: Sheet, frame: Frame, suffix: str) -> Turns[QImage | bytes]:
    """Call it on the GUI thread, and `write` on any."""
    return _KINDS[suffix](sheet, frame)


def write(path: Path, picture: QImage | bytes) -> None:
    with replacing(path) as file:
        if isinstance(picture, bytes):
            file.write(picture)
        else:
            as_pillow(picture).save(file, "PNG", dpi=(96 * PNG_DENSITY,) * 2, compress_level=3)


def as_pillow(image: QImage) -> Image.Image:
    return Image.frombytes("RGB", (image.width(), image.height()), image.constBits(), "raw", "BGRX")


def _svg(sheet: Sheet, frame: Frame) -> Turns[bytes]:
    buffer = QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
    generator.setOutputDevice(buffer)
    generator.setSize(sheet.size)
    generator.setViewBox(QRect(0, 0, sheet.size.width(), sheet.size.height()))
    generator.setResolution(_dots_per_inch())
    generator.setTitle("lrgui")
    generator.setDescription("")
    with QPainter(generator) as painter:
        yield from sheet.paint(painter, frame)
    return bytes(buffer.data().data())


def _pdf(sheet: Sheet, frame: Frame) -> Turns[bytes]:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("lrgui")
    writer.setResolution(_dots_per_inch())
    inches = QSizeF(sheet.size) / _dots_per_inch()
    writer.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        yield from sheet.paint(painter, frame)
    return bytes(buffer.data().data())


def _dots_per_inch() -> int:
    """The axes replay recorded pictures, which Qt rescales on a device of any other resolution."""
    return round(QGuiApplication.primaryScreen().logicalDotsPerInch())


_KINDS: dict[str, Callable[[Sheet, Frame], Turns[QImage | bytes]]] = {
    ".png": lambda sheet, frame: sheet.image(frame, PNG_DENSITY),
    ".svg": _svg,
    ".pdf": _pdf,
}
SUFFIXES = tuple(_KINDS)
