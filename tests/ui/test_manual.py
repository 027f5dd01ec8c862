from PySide6.QtWidgets import QTextBrowser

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
