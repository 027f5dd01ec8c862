"""The program's icon, in the forms that Windows and macOS want."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from bundle import ROOT

_PIXELS = 1024


def write_icon(path: Path) -> str:
    """The path ends in .ico or .icns. Pillow makes the smaller sizes."""
    image = QImage(_PIXELS, _PIXELS, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "assets" / "icons" / "lrgui.svg")).render(painter)
    Image.frombytes("RGBA", (_PIXELS, _PIXELS), image.constBits()).save(path)
    return str(path)
