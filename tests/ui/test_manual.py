import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QListWidget, QTextBrowser

from lrgui.ui.dialogs.manual import show_manual


def test_help_shows_no_broken_picture_in_place_of_a_screenshot(ui):
    show_manual(ui.window, "scores")
    page = ui.control("Manual", QTextBrowser).toHtml()
    assert "Precision" in page and "<img" not in page


def test_paragraphs_stand_apart_after_turning_a_page(ui):
    for page in ("quick-start", "training"):
        show_manual(ui.window, page)
        ui.settle()
    document = ui.control("Manual", QTextBrowser).document()
    second = document.find("Each weight belongs").block()
    above, below = map(document.documentLayout().blockBoundingRect, (second.previous(), second))
    assert below.top() - above.bottom() >= 6


def test_the_search_box_leaves_the_pages_with_the_words_and_enter_goes_through_them(ui):
    show_manual(ui.window, "quick-start")
    search, page = ui.control("Search", QLineEdit), ui.control("Manual", QTextBrowser)
    titles = ui.control("Pages", QListWidget)

    def shown():
        return {titles.item(row).text() for row in range(titles.count()) if not titles.isRowHidden(row)}

    everything, visited = shown(), set()
    QTest.keyClicks(search, "Check my RUN")
    assert {"Check my run"} < shown() < everything and page.extraSelections()
    for _ in range(40):
        assert page.textCursor().selectedText().lower() == "check my run"
        visited.add(titles.currentItem().text())
        QTest.keyClick(search, Qt.Key.Key_Return)
    assert visited == shown()
    QTest.keyClicks(search, " on the moon")
    assert not shown() and "No page has these words" in ui.texts()
    show_manual(ui.window, "training")
    assert shown() == everything and not page.extraSelections()


@pytest.mark.parametrize("words", ["odds ratio", "hosmer-lemeshow", "Hosmer–Lemeshow"])
def test_the_words_on_the_results_page_are_found(ui, words):
    show_manual(ui.window, "results")
    ui.control("Search", QLineEdit).setText(words)
    assert ui.control("Manual", QTextBrowser).extraSelections()
