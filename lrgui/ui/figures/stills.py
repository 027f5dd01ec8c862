"""One frame as PNG, SVG or PDF."""

from collections.abc import Callable
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from lrgui.app.frame import Frame
from lrgui.files.atomic import replacing
from lrgui.ui.figures.figure import Figure, Resumable

PNG_DENSITY = 2.5


def drawn(figure: Figure, frame: Frame, suffix: str) -> Resumable[QImage | bytes]:
    """Call it on the GUI thread, and `write` on any."""
    return _KINDS[suffix](figure, frame)


def write(path: Path, picture: QImage | bytes) -> None:
    with replacing(path) as file:
        if isinstance(picture, bytes):
            file.write(picture)
        else:
            as_pillow(picture).save(file, "PNG", dpi=(96 * PNG_DENSITY,) * 2, compress_level=3)


def as_pillow(image: QImage) -> Image.Image:
    return Image.frombytes("RGB", (image.width(), image.height()), image.constBits(), "raw", "BGRX")


def _svg(figure: Figure, frame: Frame) -> Resumable[bytes]:
    buffer = QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
    generator.setOutputDevice(buffer)
    generator.setSize(figure.size)
    generator.setViewBox(QRect(0, 0, figure.size.width(), figure.size.height()))
    generator.setResolution(_dots_per_inch())
    generator.setTitle("lrgui")
    generator.setDescription("")
    with QPainter(generator) as painter:
        yield from figure.paint(painter, frame)
    return bytes(buffer.data().data())


def _pdf(figure: Figure, frame: Frame) -> Resumable[bytes]:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("lrgui")
    writer.setResolution(_dots_per_inch())
    inches = QSizeF(figure.size) / _dots_per_inch()
    writer.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        yield from figure.paint(painter, frame)
    return bytes(buffer.data().data())


def _dots_per_inch() -> int:
    """The axes replay recorded pictures, which Qt rescales on a device of any other resolution."""
    return round(QGuiApplication.primaryScreen().logicalDotsPerInch())


_KINDS: dict[str, Callable[[Figure, Frame], Resumable[QImage | bytes]]] = {
    ".png": lambda figure, frame: figure.image(frame, PNG_DENSITY),
    ".svg": _svg,
    ".pdf": _pdf,
}
SUFFIXES = tuple(_KINDS)
