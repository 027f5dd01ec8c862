"""Help: the pages of assets/manual, and the keys."""

import re
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl, Slot
from PySide6.QtGui import (
    QAction,
    QColor,
    QDesktopServices,
    QKeySequence,
    QShortcut,
    QTextBlock,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QLineEdit, QListWidget, QTextBrowser, QTextEdit, QWidget

from lrgui.files.resources import ASSETS
from lrgui.ui import theme
from lrgui.ui.dialogs.dialog import Dialog
from lrgui.ui.translation import in_palette, language, tr, with_system_keys
from lrgui.ui.widgets.focus_policy import control
from lrgui.ui.widgets.layout import box, column, label, row

PAGES = (
    *("quick-start", "shortcuts", "assignment", "window", "files", "formulas", "training", "results"),
    *("landscape", "this-step", "scores", "compare", "check", "diagnosis", "lessons", "experiments"),
    *("exports", "scripting", "changelog"),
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
        self._search = control(
            QLineEdit(), tr("Search"), tr("Find words in the manual; Enter goes to the next")
        )
        self._search.setPlaceholderText(tr("Search"))
        self._search.setClearButtonEnabled(True)
        self._search.textChanged.connect(self._filter_pages)
        self._search.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self._search.setFocus)
        self._nothing = label(tr("No page has these words."), "muted", wrap=True)
        self._nothing.hide()
        side = box(column(self._search, self._nothing, self._titles))
        side.setFixedWidth(max(self._titles.sizeHintForColumn(0) + 24, 210))
        self._titles.setSpacing(2)
        self._titles.currentRowChanged.connect(self._show_page)
        self._text = control(QTextBrowser(openLinks=False), tr("Manual"), tr("How to use lrgui"))
        self._text.document().setDocumentMargin(16)
        self._text.anchorClicked.connect(self._follow_link)
        self.setLayout(row(side, self._text, margins=(8, 8, 8, 8)))
        self.resize(window.size().boundedTo(QSize(980, 680)))

    def turn_to(self, page: str) -> None:
        if self._titles.isRowHidden(PAGES.index(page)):
            self._search.clear()
        self._titles.setCurrentRow(PAGES.index(page))

    @Slot(str)
    def _filter_pages(self, typed: str) -> None:
        """Leaves only the pages that have these words, and turns to one of them."""
        words = _plain(typed)
        found = [index for index, page in enumerate(self._pages.values()) if words in _plain(_as_shown(page))]
        for index in range(len(PAGES)):
            self._titles.setRowHidden(index, index not in found)
        self._nothing.setVisible(not found)
        if found and self._titles.currentRow() not in found:
            self._titles.setCurrentRow(found[0])
        self._mark_words()

    @Slot()
    def _find_next(self) -> None:
        """On this page, or else on the next one that has the words."""
        if (words := _plain(self._search.text())) and not self._text.find(words):
            after = self._titles.currentRow() + 1
            later = (index % len(PAGES) for index in range(after, after + len(PAGES)))
            self._titles.setCurrentRow(
                next((each for each in later if not self._titles.isRowHidden(each)), after - 1)
            )
            self._mark_words()

    def _mark_words(self) -> None:
        """Tints the searched words wherever they stand on this page, and goes to the first."""
        marks, cursor, words = [], QTextCursor(), _plain(self._search.text())
        while not (cursor := self._text.document().find(words, cursor)).isNull():
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor = cursor
            mark.format.setBackground(theme.current().tint(theme.current().warning, 0.35))
        self._text.setExtraSelections(marks)
        if marks:
            self._text.setTextCursor(marks[0].cursor)

    @Slot(int)
    def _show_page(self, index: int) -> None:
        self._text.setMarkdown(_as_shown(self._pages[PAGES[index]]))
        block = self._text.document().begin()
        while block.isValid():
            _color_links(block)
            _space_paragraph(block)
            block = block.next()
        self._mark_words()

    @Slot(QUrl)
    def _follow_link(self, url: QUrl) -> None:
        if (page := Path(url.path()).name.split(".")[0]) in PAGES:
            self.turn_to(page)
        elif url.scheme() == "https":
            QDesktopServices.openUrl(url)


def _as_shown(page: str) -> str:
    return with_system_keys(in_palette(page))


def _plain(markdown: str) -> str:
    """The words as they are read, in lower case: without links' addresses, emphasis or line breaks."""
    return " ".join(re.sub(r"\]\(.*?\)|[*`\[]", "", markdown).replace("–", "-").lower().split())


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
