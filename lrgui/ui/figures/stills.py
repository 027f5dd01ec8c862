"""One frame as PNG, SVG or PDF."""

import re
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from lrgui.files.atomic import replacing
from lrgui.ui.figures.figure import Figure, Resumable

SUFFIXES = (".png", ".svg", ".pdf")
PNG_DENSITY = 2.5
_NOT_ALLOWED_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FONT_FAMILY = re.compile(r'font-family="([^"]*)"')


def drawn(figure: Figure, suffix: str) -> Resumable[QImage | bytes]:
    """Call it on the GUI thread, and `write` on any."""
    if suffix == ".png":
        return figure.image(PNG_DENSITY)
    return _svg(figure) if suffix == ".svg" else _pdf(figure)


def write(path: Path, picture: QImage | bytes) -> None:
    with replacing(path) as file:
        if isinstance(picture, bytes):
            file.write(picture)
        else:
            as_pillow(picture).save(file, "PNG", dpi=(96 * PNG_DENSITY,) * 2, compress_level=3)


def as_pillow(image: QImage) -> Image.Image:
    return Image.frombytes("RGB", (image.width(), image.height()), image.constBits(), "raw", "BGRX")


def _svg(figure: Figure) -> Resumable[bytes]:
    buffer = QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
    generator.setOutputDevice(buffer)
    generator.setSize(figure.size)
    generator.setViewBox(QRect(0, 0, figure.size.width(), figure.size.height()))
    generator.setResolution(_dots_per_inch())
    generator.setTitle("lrgui")
    generator.setDescription("")
    with QPainter(generator) as painter:
        yield from figure.paint(painter)
    return _portable(bytes(buffer.data().data()).decode()).encode()


def _portable(svg: str) -> str:
    """Qt writes a name's control characters as they are, and names only a font of this machine."""
    svg = _FONT_FAMILY.sub(r'''font-family="'\1', Helvetica, Arial, sans-serif"''', svg)
    return _NOT_ALLOWED_IN_XML.sub(" ", svg)


def _pdf(figure: Figure) -> Resumable[bytes]:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("lrgui")
    writer.setResolution(_dots_per_inch())
    inches = QSizeF(figure.size) / _dots_per_inch()
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, matchPolicy=exact))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        yield from figure.paint(painter)
    return bytes(buffer.data().data())


def _dots_per_inch() -> int:
    """The axes replay recorded pictures, which Qt rescales on a device of any other resolution."""
    return round(QGuiApplication.primaryScreen().logicalDotsPerInch())
