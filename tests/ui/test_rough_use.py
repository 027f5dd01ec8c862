"""Every action in any order, mid-run too. LRGUI_ROUGH_RUNS sets how many windows are put through it."""

import os
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from PySide6.QtCore import QCoreApplication, QPoint, Qt, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDialog,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTableWidget,
)
from scipy.special import logsumexp

import lrgui
from lrgui.app.persistence.preferences import Preferences
from tests.app.contents import content, loaded
from tests.driver import LEFT, RIGHT, wait_until

RUNS = int(os.environ.get("LRGUI_ROUGH_RUNS", "4"))
ACTIONS = 60
OPENS_A_DIALOG = (
    "open",
    "columns",
    "save",
    "export",
    "quit",
    "manual",
    "shortcuts",
    "lesson_open",
    "check_run",
    "names",
)
TYPED = ["0", "1", "7", "0.3", "1e-5", "1e6", "-1", "nan", "x", "", "1, 2", "1, -2, 0.5"]
FILES = {
    "one.txt": "1 0\n2 1\n3 0\n4 1\n",
    "huge.csv": "a,b,y\n1e9,1e-9,no\n2e9,3e-9,yes\n3e9,2e-9,no\n1.5e9,2e-9,yes\n",
    "flat.csv": "a,b,c,y\n1,5,2,0\n2,5,4,1\n3,5,6,0\n4,5,8,1\n",
    "levels.csv": "g,x,y\n" + "".join(f"{'abc'[i % 3]},{i % 7},{i % 2}\n" for i in range(24)),
    "four.csv": "x,class\n" + "".join(f"{i % 7},{'pqrs'[i % 4]}\n" for i in range(24)),
    "leak.csv": "a,leak,y\n" + "".join(f"{i % 7},{i / 99 + i % 2},{i % 2}\n" for i in range(24)),
    "lone.csv": "1,2,1\n",
    "empty.csv": "",
}
picks = st.integers(0, 999)
shares = st.tuples(st.floats(0.02, 0.98), st.floats(0.02, 0.98))


class RoughUse(RuleBasedStateMachine):
    actions_taken = 0

    def __init__(self, show, folder):
        super().__init__()
        Preferences()._store.clear()
        self.ui, self.folder, self.troubles = show(iterations=300), folder, []
        for fold in self.ui.window.findChildren(QAbstractButton):
            if fold.property("role") == "fold":
                fold.click()
        self.hooks = (
            sys.excepthook,
            qInstallMessageHandler(lambda kind, where, text: self.troubles.append(text)),
        )
        sys.excepthook = lambda kind, error, trace: self.troubles.append(error)
        self.history = {0: self.ui.window.data()}  # the points at each place of the undo stack

    def teardown(self):
        self.ui.close()
        sys.excepthook = self.hooks[0]
        qInstallMessageHandler(self.hooks[1])

    def usable(self, kind, pick):
        found = [
            each
            for each in self.ui.window.centralWidget().findChildren(kind)
            if each.isVisible() and each.isEnabled()
        ]
        return found[pick % len(found)] if found else None

    def place(self, share, widget):
        return QPoint(round(share[0] * widget.width()), round(share[1] * widget.height()))

    @rule(pick=picks)
    def use_a_command(self, pick):
        actions = [
            each for each in self.ui.window.actions() if not each.objectName().startswith(OPENS_A_DIALOG)
        ]
        actions[pick % len(actions)].trigger()

    @rule(name=st.sampled_from(["run", "run", "step", "back", "undo", "redo"]))
    def use_a_common_command(self, name):
        self.ui.action(name).trigger()

    @rule(pick=picks)
    def press_a_button(self, pick):
        button = self.usable(QAbstractButton, pick)
        if button and not button.accessibleName().endswith("…"):
            button.click()

    @rule(
        share=shares,
        button=st.sampled_from([LEFT, RIGHT]),
        plot=st.sampled_from(["canvas", "canvas", "loss_plot", "landscape", "along_step"]),
    )
    def click(self, share, button, plot):
        if (widget := self.ui.find(plot)) and widget.isVisible():
            QTest.mouseClick(widget.viewport(), button, pos=self.place(share, widget))

    @rule(share=shares, pick=picks, command=st.sampled_from([None, None, "undo", "clear", "run"]))
    def drag(self, share, pick, command):
        viewport, frame = self.ui.canvas.viewport(), self.ui.frame
        spots = np.column_stack(frame.plane.coordinates())
        start = self.ui.pixel(spots[pick % len(spots)]) if len(spots) else viewport.rect().center()
        start = start if viewport.rect().contains(start) else viewport.rect().center()
        QTest.mousePress(viewport, LEFT, pos=start)
        QTest.mouseMove(viewport, (start + self.place(share, viewport)) / 2)
        self.note_points()
        if command:
            self.ui.action(command).trigger()
            self.note_points()
        QTest.mouseMove(viewport, self.place(share, viewport))
        QTest.mouseRelease(viewport, LEFT, pos=self.place(share, viewport))

    @rule(share=shares, has_new_class=st.booleans())
    def add_to_another_class(self, share, has_new_class):
        self.ui.action("add_class" if has_new_class else "class_3").trigger()
        QTest.mouseClick(self.ui.canvas.viewport(), LEFT, pos=self.place(share, self.ui.canvas))

    @rule(share=shares, pick=picks, command=st.sampled_from([None, None, "undo", "clear", "run", "hand_up"]))
    def fit_by_hand(self, share, pick, command):
        self.ui.action("by_hand").trigger()
        self.note_points()
        canvas, viewport = self.ui.canvas, self.ui.canvas.viewport()
        if canvas.handles:
            spots = list(canvas.handles.spots.values())
            start = canvas.mapFromScene(canvas.box.mapToScene(*spots[pick % len(spots)]))
            QTest.mousePress(viewport, LEFT, pos=start)
            QTest.mouseMove(viewport, (start + self.place(share, viewport)) / 2)
            self.note_points()
            if command:
                self.ui.action(command).trigger()
                self.note_points()
            QTest.mouseMove(viewport, self.place(share, viewport))
            QTest.mouseRelease(viewport, LEFT, pos=self.place(share, viewport))

    @rule(pick=picks, switch=st.sampled_from(["probability_view", "loss_sizes"]))
    def switch_the_view_and_tell_a_story(self, pick, switch):
        self.ui.action(switch).trigger()
        if count := len(self.ui.frame.dataset):
            self.ui.workspace.update_view(selection=np.array([pick % count]))

    @rule(share=shares, notches=st.sampled_from([-60, -2, 2, 60]))
    def zoom(self, share, notches):
        self.ui.scroll(self.ui.canvas.viewport(), self.place(share, self.ui.canvas), notches)

    @rule(pick=picks, entry=picks)
    def choose(self, pick, entry):
        if (choices := self.usable(QComboBox, pick)) and choices.count():
            choices.setCurrentIndex(entry % choices.count())

    @rule(pick=picks, share=shares)
    def slide(self, pick, share):
        if slider := self.usable(QSlider, pick):
            QTest.mouseClick(slider, LEFT, pos=self.place(share, slider))

    @rule(pick=picks, text=st.sampled_from(TYPED), enter=st.booleans())
    def type(self, pick, text, enter):
        field = self.usable(QLineEdit, pick)
        is_a_long_job = field and text == "1e6" and "," in field.text() + "," * field.text().isdigit()
        if field and not is_a_long_job:
            field.setFocus()
            field.setText(text)
            if enter:
                QTest.keyClick(field, Qt.Key.Key_Return)

    @initialize(is_saved=st.booleans())
    def begin(self, is_saved):
        if is_saved:
            self.save_and_reopen_is_exact()

    @rule(is_race=st.booleans())
    def compare(self, is_race):
        runs = self.ui.workspace.runs
        runs.race([self.ui.frame.settings.updated(learning_rate=0.1)]) if is_race else runs.pin()

    @rule(pick=picks, is_new=st.booleans(), keys=st.lists(st.sampled_from("01a-\t\t\r"), max_size=10))
    def type_in_the_points_table(self, pick, is_new, keys):
        self.ui.workspace.update_view(tab="points")
        if (table := self.ui.find("points_table")) and table.isVisible():
            rows, columns = table.model().rowCount(), table.model().columnCount()
            place = (rows - 1, 0) if is_new else (pick % rows, pick % columns)
            table.setFocus()
            table.setCurrentIndex(table.model().index(*place))
            for key in keys:
                if table.isAncestorOf(focused := self.ui.window.focusWidget()):
                    QTest.keyClick(focused, {"\t": Qt.Key.Key_Tab, "\r": Qt.Key.Key_Return}.get(key, key))
                    self.note_points()

    @rule(pick=picks, name=st.sampled_from(["", "y", "<b>", "a:b", "0"]))
    def rename(self, pick, name):
        before = self.come_to_rest()
        self.ui.action("names").trigger()
        dialog = next(each for each in self.ui.window.findChildren(QDialog, "names") if each.isVisible())
        fields = dialog.findChildren(QLineEdit)
        fields[pick % len(fields)].selectAll()
        fields[pick % len(fields)].insert(name)
        dialog.accept()
        dialog.close()
        self.ui.window.activateWindow()
        assert self.ui.frame.iteration == before.iteration

    @rule(pick=picks, name=st.sampled_from(["Add interaction", "Sweep penalties", "Sweep degrees"]))
    def change_the_model_and_read_a_coefficient(self, pick, name):
        self.ui.workspace.update_view(tab="compare")
        for button in self.ui.window.findChildren(QAbstractButton):
            if button.accessibleName() == name:
                button.click()
        self.ui.workspace.update_view(tab="scores")
        for table in self.ui.window.findChildren(QTableWidget):
            if table.accessibleName() == "Estimates" and table.rowCount():
                table.setCurrentCell(pick % table.rowCount(), 0)

    @rule(along_step=st.booleans(), axes=st.sampled_from([(), (1, 0), (4, 2)]))
    def switch_the_landscape(self, along_step, axes):
        self.ui.workspace.update_view(tab="landscape", along_step=along_step, landscape_axes=axes)

    @rule(has_leak=st.booleans())
    def take_the_fix(self, has_leak):
        if has_leak:
            self.ui.drop(self.folder / "leak.csv")
            self.note_points()
        self.ui.action("step").trigger()
        self.come_to_rest_after_seeking()
        if (fix := self.ui.find("fix")).isVisible():
            fix.click()

    @rule(slip=st.sampled_from(["none", "sign", "one row", "nonsense"]), waits=st.booleans())
    def check_my_run(self, slip, waits):
        recording = self.ui.frame.recording
        if recording and recording.layout.size <= 8 and len(recording.dataset) <= 1_000:
            rows = recording.weights[: 1 if slip == "one row" else 4] * (-1 if slip == "sign" else 1)
            self.ui.action("check_run").trigger()
            dialog = self.ui.window.findChildren(QDialog, "check")[-1]
            dialog.findChild(QPlainTextEdit).setPlainText(
                "1 nan" if slip == "nonsense" else str(rows.tolist())
            )
            next(each for each in dialog.findChildren(QAbstractButton) if each.text() == "Check").click()
            if waits:
                self.come_to_rest()

    @rule(pick=picks)
    def open_a_tab(self, pick):
        bar = self.ui.find("tabs")
        bar.setCurrentIndex(pick % bar.count())

    @rule(name=st.sampled_from(list(FILES)))
    def drop_a_file(self, name):
        self.ui.drop(self.folder / name, settle=False)

    @rule(size=st.sampled_from([(1024, 540), (1280, 720), (1440, 900)]))
    def resize(self, size):
        if not self.ui.window.isFullScreen():
            self.ui.window.resize(*size)

    @rule()
    def let_it_play(self):
        cursor = self.ui.frame.cursor
        self.ui.workspace.runs.set_speed(np.inf)
        wait_until(lambda: self.ui.frame.cursor != cursor or not self.ui.frame.is_playing)

    def come_to_rest(self):
        self.ui.workspace.runs.pause()
        self.ui.settle()
        self.note_points()
        return self.ui.frame

    @rule()
    def an_unedited_run_agrees_with_fit(self):
        self.come_to_rest()
        self.ui.action("reset").trigger()
        self.ui.workspace.runs.seek(5)
        frame = self.come_to_rest_after_seeking()
        dataset = frame.dataset
        has_plain_columns = not any(each.levels for each in dataset.features) and dataset.counts is None
        if frame.recording and has_plain_columns and all(dataset.class_counts) and not dataset.placed:
            X, y = self.ui.window.data()
            table = pd.DataFrame(X, columns=dataset.feature_names)
            expected = lrgui.fit(
                table,
                y,
                categorical=["y"] * (len(dataset.class_names) > 2),
                **vars(frame.settings) | {"iterations": frame.iteration},
            )
            np.testing.assert_array_equal(self.ui.window.result().history.weights, expected.history.weights)

    def come_to_rest_after_seeking(self):
        self.ui.settle()
        return self.come_to_rest()

    @rule()
    def save_and_reopen_is_exact(self):
        before, path = self.come_to_rest(), self.folder / f"{RoughUse.actions_taken}.lrgui"
        saved = content(self.ui.workspace.document.work)
        self.ui.window.files.saving.save(path)
        self.ui.settle()
        self.ui.drop(path)
        after = self.ui.frame
        assert (after.settings, after.cursor, after.view.to_saved()) == (
            before.settings,
            before.cursor,
            before.view.to_saved(),
        )
        assert content(self.ui.workspace.document.work) == saved and not after.is_modified
        self.ui.action("step").trigger()
        self.ui.settle()
        self.the_star_and_the_disk_agree()

    @rule(command=st.sampled_from(["click", "clear", "lesson_1", "file", "sample"]))
    def undo_brings_back_what_was_replaced(self, command):
        was_modified, before = self.come_to_rest().is_modified, content(self.ui.workspace.document.work)
        steps = self.ui.workspace.document.history.undo_steps
        count = len(steps)
        if command == "click":
            QTest.mouseClick(self.ui.canvas.viewport(), LEFT)
        elif command == "file":
            self.ui.drop(self.folder / "one.txt")
        elif command == "sample":
            self.ui.choose("Data", "Iris")
        else:
            self.ui.action(command).trigger()
        self.come_to_rest()
        if len(steps) > count:
            self.ui.action("undo").trigger()
        assert self.come_to_rest().is_modified == was_modified
        assert content(self.ui.workspace.document.work) == before

    @rule()
    def the_star_and_the_disk_agree(self):
        """Work with no star is in its file, or untouched. All other work has a spare copy."""
        document, frame = self.ui.workspace.document, self.come_to_rest()
        copies = self.ui.window.preferences.folder.glob("recovery/*.lrgui")
        kept = sorted(content(loaded(path), starts=False) for path in copies)
        assert kept == sorted(content(work, starts=False) for work in document.unsaved)
        assert self.ui.window.isWindowModified() == frame.is_modified
        if frame.is_modified:
            assert content(document.work, starts=False) in kept
        elif file := document.file_of(document.work):
            assert content(loaded(file.path), starts=False) == content(document.work, starts=False)
        elif generated := frame.source.generated:
            assert not len(frame.dataset) or np.array_equal(frame.dataset.x, generated.make().x)

    def note_points(self):
        """Going back or forth in the undo stack must give the points that were there."""
        history, points = self.ui.workspace.document.history, self.ui.window.data()
        place, count = len(history.undo_steps), len(history.undo_steps) + len(history.redo_steps)
        if place < count and place in self.history:
            for now, then in zip(points, self.history[place], strict=True):
                np.testing.assert_array_equal(now, then)
        self.history = {each: kept for each, kept in self.history.items() if each < count}
        self.history[place] = points

    @invariant()
    def all_is_well(self):
        RoughUse.actions_taken += 1
        self.note_points()
        QCoreApplication.processEvents()
        if dialog := self.ui.find("import"):
            dialog.accept()
        self.note_points()
        frame = self.ui.frame
        assert not [trouble for trouble in self.troubles if "This plugin does not" not in str(trouble)]
        assert not [notice.details for notice in frame.notices if notice.details]
        assert self.ui.canvas.frame is frame and frame.dataset is self.ui.workspace.document.dataset
        if frame.recording:
            assert all(run.dataset is frame.dataset for run in (frame.recording, *frame.compared_runs))
            assert (
                frame.recording.settings == frame.settings
                and self.ui.window.result().iterations == frame.iteration
            )
            assert self.ui.find("timeline").value() == frame.cursor
            self.check_loss(frame)

    def check_loss(self, frame):
        """The loss curve and the canvas tell of the same model."""
        if (
            not frame.settings.is_penalized
            and np.abs(frame.predictor.weights).max() < 1e4
            and frame.settings.standardize
        ):
            rows, layout = frame.recording.split.training, frame.recording.layout
            z = layout.by_class(frame.predictor.scores(rows.x))
            own = z[np.searchsorted(layout.classes, rows.y), np.arange(len(rows))]
            expected = np.average(logsumexp(z, axis=0) - own, weights=rows.counts)
            assert self.ui.window.result().loss == pytest.approx(expected, rel=1e-4, abs=1e-6)


def test_any_actions_in_any_order(show, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    machine = seed(int(os.environ.get("LRGUI_ROUGH_SEED", "0")))(lambda: RoughUse(show, tmp_path))
    phases = [Phase.generate]  # threads make a failure too unsteady to shrink
    run_state_machine_as_test(
        machine,
        settings=settings(max_examples=RUNS, stateful_step_count=ACTIONS, phases=phases),
        _min_steps=ACTIONS,
    )
    print(f"{RoughUse.actions_taken:,} actions")
    assert RoughUse.actions_taken >= RUNS * ACTIONS / 2
