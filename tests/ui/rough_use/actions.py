"""What a user can do. Commands and controls are found in the window, so a new one needs no line here."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QGraphicsView, QLineEdit, QMenu, QSlider

from lrgui.app import editing
from lrgui.files.columns.options import Choice
from lrgui.files.request import FileRequest
from lrgui.model.formula.expression import quoted_name
from lrgui.model.formula.formula import term_text
from tests.driver import LEFT, PLAIN, RIGHT, submenu, wait_until
from tests.ui.rough_use.tables import OPTIONS, TABLES

TYPED = ["0", "1", "3", "7", "0.3", "1e-5", "1e6", "-1", "nan", "x", "", "1, 2", "1, -2, 0.5"]
FORMULAS = [
    "{y} ~ .",
    "{y} ~ {a}",
    "{y} ~ {a} * {b}",
    "{y} ~ {a}:{b}",
    "{y} ~ log({a}) + {b}",
    "{y} ~ {a} +",
    "",
]
FORMULAS += [
    "{y} ~ sqrt({a}) * I({b} > 3)",
    "{y} ~ factor({a}) + I({b}^2)",
    "{a} > 3 ~ {b} + {c}",
    "{a} ~ {b}",
]
FORMULAS += ["cbind({a}, {b}) ~ {c}", "cbind({a}, {b}, 9 - {a}) ~ {c}"]
CONDITIONS = ["{a} > 2", "{a} < 5 | {b} == 1", '{a} != "a"', "{a}", "", "", ""]
MODIFIERS = [PLAIN] * 3 + [Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier]
KEYS = ["Up", "Down", "Left", "Right", "Plus", "Minus", "Escape", "Tab", "Delete", "Return", "B"]


def use_any_command(user):
    names = [action.objectName() for action in user.ui.window.actions() if action.isEnabled()]
    user.command(*(name for name in names if name != "quit"))


def use_a_common_command(user):
    user.command("run", "run", "step", "back", "undo", "undo", "redo", "live")


def quit_and_cancel(user):
    if user.rest().is_modified:
        user.command("quit")


def press_a_button(user):
    if button := user.usable(QAbstractButton):
        button.click()


def press_a_button_in_a_tab(user):
    open_a_tab(user)
    user.answer_dialogs()
    if button := user.usable(QAbstractButton, user.ui.find("tabs").parentWidget()):
        button.click()


def press_a_key(user):
    user.ui.key(getattr(Qt.Key, f"Key_{user.pick(KEYS)}"), user.pick(MODIFIERS))


def click_a_plot(user):
    if plot := user.usable(QGraphicsView):
        spot = user.spot_in(plot)
        QTest.mouseMove(plot.viewport(), spot)
        QTest.mouseClick(plot.viewport(), user.pick([LEFT, RIGHT]), user.pick(MODIFIERS), spot)


def click_the_canvas(user):
    user.command("train_page")
    user.command(None, None, "add_class", "class_3", "red", "select", "point", "brush", "erase")
    QTest.mouseClick(user.ui.canvas.viewport(), LEFT, pos=user.spot_in(user.ui.canvas))


def click_a_table(user):
    if table := user.usable(QAbstractItemView):
        QTest.mouseClick(table.viewport(), LEFT, user.pick(MODIFIERS), user.spot_in(table.viewport()))


def _drag_from(user, start):
    user.command("train_page")
    viewport = user.ui.canvas.viewport()
    start, end = (
        start if viewport.rect().contains(start) else viewport.rect().center(),
        user.spot_in(viewport),
    )
    QTest.mousePress(viewport, LEFT, pos=start)
    QTest.mouseMove(viewport, (start + end) / 2)
    user.note_points()
    user.command(None, None, None, "undo", "clear", "run", "hand_up", "probability_view")
    QTest.mouseMove(viewport, end)
    QTest.mouseRelease(viewport, LEFT, pos=end)


def drag_a_point(user):
    spots = np.nan_to_num(np.column_stack(user.ui.frame.plane.coordinates()))
    _drag_from(user, user.ui.pixel(user.pick(spots) if len(spots) else (0, 0)))


def fit_by_hand(user):
    user.command("train_page")
    user.command("by_hand")
    if (canvas := user.ui.canvas).handles:
        _drag_from(
            user, canvas.mapFromScene(canvas.box.mapToScene(*user.pick(canvas.handles.spots.values())))
        )


def select_points(user):
    """A single one shows its card."""
    rows = range(len(user.ui.frame.dataset))
    chosen = user.random.sample(rows, min(user.pick([1, 1, 3, 1000]), len(rows)))
    user.ui.workspace.update_view(selection=np.array(sorted(chosen), np.intp))
    user.command(None, "probability_view", "loss_sizes", "delete")


def zoom(user):
    if plot := user.usable(QGraphicsView):
        user.ui.scroll(plot.viewport(), user.spot_in(plot), user.pick([-60, -2, 2, 60]))


def choose(user):
    user.choose()


def slide(user):
    if slider := user.usable(QSlider):
        QTest.mouseClick(slider, LEFT, pos=user.spot_in(slider))


def type_in_a_field(user):
    field, text = user.usable(QLineEdit), user.pick(TYPED)
    if field and not (text == "1e6" and field.text().replace(",", "").isdigit()):  # a million takes too long
        field.setFocus()
        field.setText(text)
        if user.maybe(0.8):
            QTest.keyClick(field, Qt.Key.Key_Return)


def type_in_the_points_table(user):
    user.ui.workspace.update_view(tab="points")
    if (table := user.ui.find("points_table")) and table.isVisible():
        rows, columns = table.model().rowCount(), table.model().columnCount()
        place = (rows - 1, 0) if user.maybe() else (user.pick(range(rows)), user.pick(range(columns)))
        table.setFocus()
        table.setCurrentIndex(table.model().index(*place))
        for _ in range(user.random.randrange(10)):
            if table.isAncestorOf(focused := user.ui.window.focusWidget()):
                QTest.keyClick(
                    focused, user.pick([*"01a-", Qt.Key.Key_Tab, Qt.Key.Key_Tab, Qt.Key.Key_Return])
                )
                user.note_points()


def change_the_model(user):
    """Also while its controls are out of sight, as a lesson does."""
    changes = {"degree": 2, "l2": 0.1, "l1": 0.02, "test_fraction": 0.3}
    changes |= {"reference": user.ui.frame.dataset.class_names[-1], "standardize": False, "solver": "newton"}
    user.ui.workspace.update_settings(**dict([user.pick(changes.items())]))


def type_a_formula(user):
    """Or a condition. Many are mistakes, or do not suit the points."""
    table = user.ui.frame.dataset.table
    a, b, c = (quoted_name(user.pick(table.names)) for _ in range(3))
    label = term_text((user.ui.frame.dataset.formula.outcome,))
    setting = user.pick(["formula", "formula", "formula", "where", "test_where"])
    texts = CONDITIONS if setting != "formula" else FORMULAS
    box = user.ui.find(setting)
    box.setPlainText(user.pick(texts).format(y=label, a=a, b=b, c=c))
    QTest.keyClick(box, user.pick([Qt.Key.Key_Return] * 4 + [Qt.Key.Key_Escape]))


def tick_a_term(user):
    ticks = user.ui.find("terms")
    ticks.setCurrentRow(user.pick(range(ticks.count())))
    QTest.keyClick(ticks, Qt.Key.Key_Space)


def add_a_term(user):
    user.ui.find("add_a_term").click()
    menus = [menu for menu in user.ui.window.findChildren(QMenu, "add_term") if menu.isVisible()]
    menu = menus[0]
    while menu and menu.actions():
        action = user.pick(menu.actions())
        if menu := submenu(action):
            menu.aboutToShow.emit()
        else:
            action.trigger()
    menus[0].close()


def compare(user):
    if user.maybe():
        editing.race(user.ui.workspace, [user.ui.frame.settings.updated(learning_rate=0.1)])
    else:
        editing.pin(user.ui.workspace)


def use_a_command_with_a_dialog(user):
    user.command("check_run", "columns", "test_file", "test_file", "predict_file", "names")


def switch_the_landscape(user):
    axes = user.pick([(), (1, 0), (4, 2)])
    user.ui.workspace.update_view(tab="landscape", along_step=user.maybe(), landscape_axes=axes)


def take_the_fix(user):
    user.command("step")
    user.ui.settle()
    if (fix := user.ui.find("fix")).isVisible():
        fix.click()


def open_a_tab(user):
    bar = user.ui.find("tabs")
    bar.setCurrentIndex(user.pick(range(bar.count())))


def use_the_results(user):
    user.ui.workspace.update_view(page="results")
    user.rest()
    page, bar = user.ui.find("results"), user.ui.find("results_tabs")
    bar.setCurrentIndex(user.pick(range(bar.count())))
    user.choose(page)
    for kind in (QAbstractItemView, QGraphicsView):
        if view := user.usable(kind, page):
            QTest.mouseClick(view.viewport(), LEFT, pos=user.spot_in(view.viewport()))
    if user.maybe():
        user.ui.workspace.update_view(page="train")


def open_a_table(user):
    name = user.pick(TABLES)
    if name in OPTIONS:
        user.ui.window.files.open_request(FileRequest(user.folder / name, Choice(**OPTIONS[name])))
    else:
        user.ui.drop(user.folder / name, settle=False)


def go_on_in_a_lesson(user):
    if user.ui.window.lesson_player.lesson:
        steps = ["lesson_next", "clicker_forward", "clicker_forward", "clicker_backward"]
        user.command(*steps * 2, "lesson_everything", "lesson_over", "lesson_close")
    else:
        user.command(*(f"lesson_{number}" for number in range(1, 15)))


def point_at_a_plot(user):
    """Which brings up its switches."""
    if plot := user.usable(QGraphicsView):
        user.ui.point_at(plot)
        user.command(None, "weights")


def present(user):
    user.command("present")


def resize(user):
    if not user.ui.window.isFullScreen():
        user.ui.window.resize(*user.pick([(1024, 540), (1280, 720), (1440, 900)]))


def let_it_play(user):
    ui, cursor = user.ui, user.ui.frame.cursor
    ui.workspace.runs.set_speed(np.inf)
    if not ui.frame.is_playing:
        user.command("run")
    wait_until(lambda: ui.frame.cursor != cursor or not ui.frame.is_playing)


# How often each is taken.
ACTIONS = {
    use_any_command: 14,
    use_a_common_command: 8,
    press_a_button: 6,
    press_a_button_in_a_tab: 6,
    choose: 5,
    click_the_canvas: 4,
    use_a_command_with_a_dialog: 4,
    **dict.fromkeys([type_in_a_field, open_a_table, open_a_tab, change_the_model, let_it_play], 3),
    **dict.fromkeys([click_a_plot, drag_a_point, fit_by_hand, select_points, press_a_key, compare], 2),
    **dict.fromkeys([point_at_a_plot, use_the_results], 3),
    type_a_formula: 6,
    **dict.fromkeys([tick_a_term, add_a_term], 2),
    **dict.fromkeys([type_in_the_points_table, click_a_table, go_on_in_a_lesson, slide], 2),
    **dict.fromkeys([zoom, switch_the_landscape, take_the_fix, resize], 1),
    **dict.fromkeys([present, quit_and_cancel], 0.5),
}
