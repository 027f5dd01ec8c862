"""Help: the pages of assets/manual, and the keys."""

import re
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl, Slot
from PySide6.QtGui import (
    QAction,
    QColor,
    QDesktopServices,
    QKeySequence,
    QTextBlock,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from lrgui.files.resources import ASSETS
from lrgui.ui import theme
from lrgui.ui.dialogs.dialog import Dialog
from lrgui.ui.translation import in_palette, language, tr, with_system_keys
from lrgui.ui.widgets.focus_policy import control
from lrgui.ui.widgets.layout import row

PAGES = (
    *("quick-start", "shortcuts", "window", "files", "training", "results", "landscape", "this-step"),
    *("scores", "compare", "check", "diagnosis", "lessons", "experiments", "exports", "scripting"),
    "changelog",
)


def show_manual(window: QWidget, page: str) -> None:
    manual = window.findChild(Manual) or Manual(window)
    manual.turn_to(page)
    manual.show()
    manual.raise_()


class Manual(Dialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, "help", tr("Manual"))
        self._pages = {name: _shortcuts(window) if name == "shortcuts" else _page(name) for name in PAGES}
        self._titles = control(QListWidget(), tr("Pages"), tr("The manual's pages"))
        self._titles.addItems([text.splitlines()[0].lstrip("# ") for text in self._pages.values()])
        self._titles.ensurePolished()
        self._titles.setFixedWidth(max(self._titles.sizeHintForColumn(0) + 24, 210))
        self._titles.setSpacing(2)
        self._titles.currentRowChanged.connect(self._show_page)
        self._text = control(QTextBrowser(openLinks=False), tr("Manual"), tr("How to use lrgui"))
        self._text.document().setDocumentMargin(16)
        self._text.anchorClicked.connect(self._follow_link)
        self.setLayout(row(self._titles, self._text, margins=(8, 8, 8, 8)))
        self.resize(window.size().boundedTo(QSize(980, 680)))

    def turn_to(self, page: str) -> None:
        self._titles.setCurrentRow(PAGES.index(page))

    @Slot(int)
    def _show_page(self, index: int) -> None:
        self._text.setMarkdown(with_system_keys(in_palette(self._pages[PAGES[index]])))
        block = self._text.document().begin()
        while block.isValid():
            _color_links(block)
            _space_paragraph(block)
            block = block.next()

    @Slot(QUrl)
    def _follow_link(self, url: QUrl) -> None:
        if (page := Path(url.path()).name.split(".")[0]) in PAGES:
            self.turn_to(page)
        elif url.scheme() == "https":
            QDesktopServices.openUrl(url)


def _color_links(block: QTextBlock) -> None:
    """Markdown takes its link color from the application's palette, which is not ours to set."""
    cursor = QTextCursor(block)
    for run in block.textFormats():
        if run.format.isAnchor():
            run.format.setForeground(QColor(theme.current().accent_ink))
            cursor.setPosition(block.position() + run.start)
            cursor.setPosition(block.position() + run.start + run.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(run.format)


def _space_paragraph(block: QTextBlock) -> None:
    """Markdown takes its spacing from the font's size in points, which is unset for a font in pixels."""
    cursor, form = QTextCursor(block), block.blockFormat()
    if not cursor.currentTable():
        is_code = form.hasProperty(QTextFormat.Property.BlockCodeLanguage)
        form.setTopMargin(0 if is_code else 18 if form.headingLevel() > 1 else 8)
        form.setBottomMargin(0 if is_code else 8)
        cursor.setBlockFormat(form)


def _page(name: str) -> str:
    """A page's Markdown, without its screenshots, which are not installed with the app."""
    translated = ASSETS / "manual" / f"{name}.{language()}.md"
    path = translated if translated.exists() else translated.with_name(f"{name}.md")
    return re.sub(r"!\[.*?\]\(.*?\)", "", path.read_text(encoding="utf-8"))


def _shortcuts(window: QWidget) -> str:
    def keys(action: QAction) -> str:
        # Qt's standard lists also hold keys that few keyboards have, such as F14 and Save.
        usual = [key for key in action.shortcuts() if key[0].key() <= Qt.Key.Key_F12]  # type: ignore[index]
        return ", ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in usual[:2])

    rows = [(keys(action), action.whatsThis()) for action in window.actions() if action.shortcuts()]
    rows += [
        ("+, −", tr("Zoom in or out")),
        (tr("Shift and an arrow"), tr("Move the view")),
        ("Tab", tr("Go to the next control; Space presses it")),
        ("Enter, Esc", tr("In a field: accept or drop what was typed")),
    ]
    lines = [f"# {tr('Keyboard shortcuts')}", "", f"| {tr('Key')} | {tr('What it does')} |", "|---|---|"]
    return "\n".join(lines + [f"| **{key}** | {effect} |" for key, effect in rows])
