from PySide6.QtWidgets import QTextBrowser

from lrgui.ui.dialogs.manual import show_manual


def test_help_shows_no_broken_picture_in_place_of_a_screenshot(ui):
    show_manual(ui.window, "scores")
    page = ui.control("Manual", QTextBrowser).toHtml()
    assert "Precision" in page and "<img" not in page
