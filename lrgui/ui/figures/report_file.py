"""Writes a report's sections and pictures as one self-contained HTML or PDF file."""

import base64
import io
from collections.abc import Sequence
from html import escape
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QSizeF, QThread
from PySide6.QtGui import (
    QImage,
    QPageLayout,
    QPageSize,
    QPdfWriter,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from lrgui import __version__
from lrgui.common.messages import Message
from lrgui.common.text_tables import Lines, as_html
from lrgui.files.atomic import replacing
from lrgui.model.results.report.report import Section
from lrgui.ui.figures.stills import as_pillow
from lrgui.ui.translation import language, tr, words

_PICTURE_PIXELS = 324  # two pictures fill the width of an A4 page
_STYLE = """
body { font-family: sans-serif; font-size: 12px; color: #1b2233; }
h1 { font-size: 22px; } h2 { font-size: 15px; margin-top: 20px; margin-bottom: 6px; }
table { border-collapse: collapse; font-size: 11px; } td, th { padding: 3px 6px; }
th { color: #626b7e; font-weight: normal; border-bottom: 1px solid #d5d9e0; }
p { margin-top: 5px; margin-bottom: 5px; }
pre { font-size: 11px; background-color: #f3f4f7; white-space: pre-wrap; padding: 6px; }
"""
_IN_A_BROWSER = """
body { font-size: 15px; max-width: 940px; margin: 32px auto; padding: 0 16px; background: white; }
h1 { font-size: 26px; } h2 { font-size: 18px; margin-top: 32px; } table, pre { font-size: 14px; }
td, th { padding: 4px 10px; } img { width: 49%; height: auto; margin-bottom: 12px; }
"""


class Code(str):
    """A paragraph that is set as it would be typed."""


def write_report(
    path: Path, title: str, before: list[Section], pictures: list[tuple[str, QImage]], after: list[Section]
) -> None:
    images = " ".join(_image(*each) for each in pictures)
    gallery = f"<h2>{escape(tr('Pictures'))}</h2><p>{images}</p>"
    body = "\n".join([*map(_section, before), gallery, *map(_section, after)])
    if path.suffix.lower() == ".pdf":
        printer = _Printer(_html(title, "", body), title)
        printer.start()
        printer.wait()
        content = printer.content
    else:
        content = _html(title, _IN_A_BROWSER, body).encode(errors="replace")
    with replacing(path) as file:
        file.write(content)


def _html(title: str, style: str, body: str) -> str:
    return (
        f'<!DOCTYPE html>\n<html lang="{language().replace("_", "-")}"><head><meta charset="utf-8">'
        f'<meta name="generator" content="lrgui {__version__}"><title>{escape(title)}</title>'
        f"<style>{_STYLE}{style}</style></head>\n<body><h1>{escape(title)}</h1>\n{body}\n</body></html>\n"
    )


def _section(section: Section) -> str:
    return f"<h2>{escape(words(section.title))}</h2>" + "".join(map(_part, section.parts))


def _part(part: Lines | Message | str) -> str:
    if isinstance(part, Code):
        return f"<pre>{escape(part)}</pre>"
    if isinstance(part, Sequence) and not isinstance(part, str):
        return as_html([list(map(words, line)) for line in part])
    return f"<p>{escape(words(part))}</p>"


def _image(title: str, image: QImage) -> str:
    png = io.BytesIO()
    as_pillow(image).save(png, "PNG", compress_level=3)
    size = f'width="{_PICTURE_PIXELS}" height="{_PICTURE_PIXELS * image.height() // image.width()}"'
    data = base64.b64encode(png.getvalue()).decode()
    return f'<img alt="{escape(title)}" {size} src="data:image/png;base64,{data}">'


class _Printer(QThread):
    """Qt's text layout starts timers, which only one of its own threads can have."""

    def __init__(self, page: str, title: str) -> None:
        super().__init__()
        self._page, self._title, self.content = page, title, b""

    def run(self) -> None:
        self.content = _pdf(self._page, self._title)


def _pdf(page: str, title: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("lrgui")
    writer.setTitle(title)
    writer.setResolution(96)  # so that a pixel is a browser's
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(15, 15, 15, 15), QPageLayout.Unit.Millimeter)
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setDocumentMargin(0)
    document.setHtml(page)
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    _keep_sections_whole(document)
    document.print_(writer)
    return bytes(buffer.data().data())


def _keep_sections_whole(document: QTextDocument) -> None:
    """Starts a new page for a section that would be cut, unless it is so long that it will be anyway."""
    blocks = [document.findBlockByNumber(number) for number in range(document.blockCount())]
    starts = [block.blockNumber() for block in blocks if block.blockFormat().headingLevel() == 2]
    place_of, height = document.documentLayout().blockBoundingRect, document.pageSize().height()
    for start, end in pairwise([*starts, len(blocks)]):
        page, top = divmod(place_of(blocks[start]).top(), height)
        bottom = place_of(blocks[end - 1]).bottom() - page * height
        if bottom > height and (bottom - top < height or top > 0.6 * height):
            form = QTextBlockFormat()
            form.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(blocks[start]).mergeBlockFormat(form)
            # Qt's partial layout after such a change loses the sections that follow the pictures.
            document.markContentsDirty(0, document.characterCount())
