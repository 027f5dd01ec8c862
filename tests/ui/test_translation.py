"""The catalog against the source, and the Chinese window against what is on screen."""

import ast
import json
import re
from dataclasses import replace
from functools import cache
from string import Formatter

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QPainter, QTextDocumentFragment
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QGraphicsTextItem,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QListWidget,
    QPushButton,
    QTabBar,
    QTableView,
    QTextBrowser,
    QWidget,
)

from lrgui.app.background import collector
from lrgui.common.messages import Message
from lrgui.common.wording import listing, unnamed_column
from lrgui.files.resources import ASSETS
from lrgui.files.tables.reader import ENCODINGS
from lrgui.model.data.class_words import ColorWord, class_word
from lrgui.model.data.dataset import empty_canvas
from lrgui.ui import appearance, theme, translation

ROOT = ASSETS.parent
CATALOG = translation.catalog("zh_CN")
# These hand on a template that is a literal somewhere else.
RELAYS = {"messages.py: template", "settings.py: refusal.template", "translation.py: text.template"}
ALLOWED = {
    *("lrgui", "Adam", "SGD", "BFGS", "ROC", "AUC", "scikit", "learn", "NumPy", "LaTeX", "Qt"),
    *("AIC", "Markdown", "CSV", "PNG", "SVG", "PDF", "GIF", "English", "Language", "exp", "ln", "log"),
    *("Ctrl", "Shift", "Alt", "Esc", "Page", "Down", "Up", "Home", "Del", "Enter", "PgUp", "PgDown"),
    *("Hd", "Hj", "uj", "uk", "softmax", "HTML", "AA", "aa"),
}
TEXT_PROPERTIES = (
    *("text", "title", "windowTitle", "toolTip", "whatsThis", "iconText", "placeholderText"),
    *("accessibleName", "accessibleDescription", "plainText"),
)


@cache
@collector.paused()  # or else it would walk the growing trees again and again
def first_arguments():
    """Of each call to tr, Message, InputError and its subclasses, with the name of its file."""
    nodes = [
        (path.name, node)
        for path in (ROOT / "lrgui").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call | ast.ClassDef)
    ]
    classes = {
        node.name: set(map(name_of, node.bases)) for _, node in nodes if isinstance(node, ast.ClassDef)
    }
    takers = {"tr", "Message", "InputError"}
    while heirs := {name for name, bases in classes.items() if bases & takers} - takers:
        takers |= heirs
    calls = [(file, node) for file, node in nodes if isinstance(node, ast.Call)]
    return [(file, call.args[0]) for file, call in calls if name_of(call.func) in takers]


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def templates():
    return {node.value for _, node in first_arguments() if isinstance(node, ast.Constant)}


def placeholders(template):
    return {parts[1:] for parts in Formatter().parse(template) if parts[1] is not None}


def test_every_template_is_a_literal():
    others = [(file, node) for file, node in first_arguments() if not isinstance(node, ast.Constant)]
    assert {f"{file}: {ast.unparse(node)}" for file, node in others} == RELAYS


def test_every_template_is_translated():
    assert sorted(template for template in templates() if not CATALOG.get(template)) == []
    has_words = re.compile(r"(?<![{\w])[a-z]{3}|[A-Z][a-z]{2}").search
    assert {each for each in CATALOG if CATALOG[each] == each and has_words(each)} <= ALLOWED


def test_no_entry_is_unused():
    assert sorted(CATALOG.keys() - templates()) == []


def test_placeholders_agree():
    assert [each for each in CATALOG if placeholders(each) != placeholders(CATALOG[each])] == []


def test_no_sentence_spells_out_a_class_color():
    spells_one = re.compile(r"(?<!\{)\b(red|green)\b|红|绿", re.IGNORECASE).search
    assert {each for each in CATALOG if spells_one(f"{each} {CATALOG[each]}")} == {"red", "green"}


@pytest.mark.parametrize(("blue_orange", "color"), [(False, "green"), (True, "blue")])
def test_a_class_goes_by_its_own_name_or_else_by_the_palettes_color(monkeypatch, blue_orange, color):
    monkeypatch.setattr(theme, "_current", theme.themed(dark=False, blue_orange=blue_orange))
    numbered = empty_canvas()
    named = replace(numbered, class_names=("green tea", "red tea"))
    for dataset, name in ((numbered, color), (named, "red tea")):
        assert translation.words(Message("P({name})", name=class_word(dataset, 1))) == f"P({name})"
    assert len({translation.words(ColorWord(label)) for label in range(10)}) == 10


def test_the_catalog_is_sorted_with_one_entry_a_line():
    lines = (ASSETS / "translations/zh_CN.json").read_text(encoding="utf-8").splitlines()
    assert [next(iter(json.loads(f"{{{line.rstrip(',')}}}"))) for line in lines[1:-1]] == sorted(CATALOG)


def test_lists_and_made_up_names_are_translated_but_the_users_names_are_not(monkeypatch):
    message = Message("Features: {features}.", features=listing(["Run", "column 2", unnamed_column(2)]))
    monkeypatch.setattr(translation, "_language", "zh_CN")
    assert translation.words(message) == "特征：Run、column 2、第 3 列。"
    assert str(message) == "Features: Run, column 2, column 3."


def texts_of(thing):
    yield from (thing.property(name) for name in TEXT_PROPERTIES)
    if isinstance(thing, QGraphicsView):
        yield from (item.toPlainText() for item in thing.items() if isinstance(item, QGraphicsTextItem))
    if isinstance(thing, QTabBar):
        for index in range(thing.count()):
            yield from (thing.tabText(index), thing.tabToolTip(index))
    if isinstance(thing, QComboBox | QTableView | QListWidget) and (model := thing.model()):
        columns = 1 if isinstance(thing, QListWidget) else model.columnCount()
        for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            for column in range(columns):
                yield model.headerData(column, Qt.Orientation.Horizontal, role)
                yield from (model.index(row, column).data(role) for row in range(min(model.rowCount(), 20)))


@pytest.fixture
def english_in(monkeypatch):
    """Gives the English words in widgets, in menus, and painted on plots."""
    painted, draw = [], QPainter.drawText

    def note(painter, *arguments):
        painted.extend(arguments)
        return draw(painter, *arguments)

    def find(window, allowed=()):
        window.grab()
        widgets = [window, *window.findChildren(QWidget)]
        things = [*widgets, *(action for widget in widgets for action in widget.actions())]
        texts = {each for thing in things for each in texts_of(thing) if isinstance(each, str)}
        texts |= {each for each in painted if isinstance(each, str)}
        plain = {QTextDocumentFragment.fromHtml(each).toPlainText() for each in texts}
        return set(re.findall("[A-Za-z]{2,}", " ".join(plain))) - ALLOWED - set(allowed)

    monkeypatch.setattr(QPainter, "drawText", note)
    return find


@pytest.fixture
def chinese(show, monkeypatch):
    """The window on a system that speaks Chinese."""
    monkeypatch.setattr(appearance.QLocale, "system", lambda: QLocale("zh_CN"))
    return show(test_fraction=0.2, iterations=30)


def english_in_tabs(ui, english_in):
    bar, found = ui.find("tabs", QTabBar), set()
    for index in range(bar.count()):
        ui.tab(bar.tabText(index))
        found |= english_in(ui.window)
    return found


def test_a_chinese_system_gets_a_window_with_no_english(chinese, english_in):
    found = english_in_tabs(chinese, english_in)
    chinese.tab("对比")
    chinese.press("求解器竞赛")
    chinese.choose("求解器", "牛顿法")
    chinese.choose("速度", "最快")
    chinese.action("run").trigger()
    chinese.settle()
    assert found | english_in_tabs(chinese, english_in) == set()


def test_the_menu_changes_the_language_and_back(ui, english_in, qtbot):
    ui.action("language_zh_CN").trigger()
    qtbot.waitUntil(lambda: ui.action("run").iconText() == "运行")
    ui.settle()
    assert english_in_tabs(ui, english_in) == set()
    ui.action("language_en").trigger()
    qtbot.waitUntil(lambda: ui.action("run").iconText() == "Run")
    assert {"Learning", "iteration", "possible"} <= english_in(ui.window)  # a label, an axis, painted words


@pytest.mark.parametrize("header", ["学号,时间,分数,结果\n", ""])
def test_the_import_dialog_has_no_english(chinese, english_in, tmp_path, header):
    path = tmp_path / "成绩.csv"
    path.write_bytes(f"{header}1,1,5,及格\n2,2,4,不及格\n3,,6,及格\n4,4,3,不及格\n5,5,2,及格\n".encode("gbk"))
    chinese.drop(path)
    dialog = chinese.find("import", QDialog)
    assert ("时间、分数" if header else "第 2 列、第 3 列") in chinese.find(
        "notes", QTextBrowser
    ).toPlainText()
    assert english_in(dialog, allowed=re.findall("[a-z]+", " ".join(["csv", *ENCODINGS]))) == set()


def test_help_opens_at_the_chinese_quick_start(chinese):
    chinese.action("manual").trigger()
    assert "py run.py" in chinese.control("使用手册", QTextBrowser).toPlainText()


def test_qts_own_dialogs_and_menus_follow_the_language(chinese, qtbot):
    def words_of_the_file_dialog():
        chinese.action("lesson_open").trigger()
        dialog = next(each for each in chinese.window.findChildren(QFileDialog) if each.isVisible())
        parts = [*dialog.findChildren(QLabel), *dialog.findChildren(QPushButton)]
        parts += QLineEdit(dialog).createStandardContextMenu().actions()
        found = " ".join(part.text() for part in parts)
        dialog.reject()
        return found

    found = words_of_the_file_dialog()
    assert all(word in found for word in ("文件名", "取消", "全选"))
    assert set(re.findall("[A-Za-z]{2,}", found)) <= ALLOWED
    chinese.action("language_en").trigger()
    qtbot.waitUntil(lambda: chinese.action("run").iconText() == "Run")
    assert "Cancel" in words_of_the_file_dialog()


def test_the_commands_that_add_points_use_the_classes_own_names(show):
    ui = show([[0, 1], [1, 0]], ["cat", "R&D"])
    first, second = ui.window.result().classes
    assert ui.action("red").text() == f"Add {first} points".replace("&", "&&")
    assert f"Click adds {second} points".replace("&", "&amp;") in ui.control(second).toolTip()
    ui.action("clear").trigger()
    assert ui.action("red").text() == "Add red points"


def test_the_made_up_names_are_in_the_users_language(ui, qtbot):
    ui.choose("Data", "Hours studied")
    ui.action("language_zh_CN").trigger()
    qtbot.waitUntil(lambda: ui.action("run").iconText() == "运行")
    shown = ui.canvas.accessibleDescription() + ui.texts() + ui.canvas.getAxis("bottom").label.toPlainText()
    assert shown.count("学习时长") >= 2 and "不及格" in shown
    assert not any(name in shown for name in ("hours", "pass", "fail"))
