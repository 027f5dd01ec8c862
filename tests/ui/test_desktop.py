"""What differs from desktop to desktop."""

import configparser
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent, QImage
from PySide6.QtWidgets import QTextBrowser, QWidget

from lrgui.ui.dialogs.manual import Manual, show_manual
from lrgui.ui.startup import event_loop, preflight

OPENING = "import lrgui, PySide6.QtTest as t; t.QTest.qWaitForWindowExposed(lrgui.show(block=False))"


@pytest.mark.skipif(
    not shutil.which("weston") or bool(preflight.missing_libraries("wayland")), reason="weston is missing"
)
def test_the_app_id_leads_wayland_to_the_icon(tmp_path):
    folders = dict.fromkeys(("XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    environment = os.environ | folders
    command = ["weston", "--backend=headless-backend.so", "--shell=kiosk-shell.so", "--socket=w"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as weston:
        try:
            assert any("kiosk-shell.so" in line and "Loading" in line for line in weston.stderr)
            done = subprocess.run(
                [sys.executable, "-c", OPENING],
                env=environment
                | {"QT_QPA_PLATFORM": "wayland", "WAYLAND_DISPLAY": "w", "WAYLAND_DEBUG": "1"},
                cwd=Path(__file__).parents[2],
                capture_output=True,
                timeout=60,
            )
        finally:
            weston.terminate()
    assert b'set_app_id("lrgui")' in done.stderr
    entry = configparser.ConfigParser()
    entry.read(tmp_path / "applications" / "lrgui.desktop", encoding="utf-8")
    assert not QImage(entry["Desktop Entry"]["Icon"]).isNull()


@pytest.mark.parametrize(("system", "key"), [("darwin", "⌘"), ("win32", "Ctrl")])
def test_hints_name_the_key_that_selects(ui, monkeypatch, system, key):
    monkeypatch.setattr("lrgui.ui.translation.sys", SimpleNamespace(platform=system))
    ui.tab("Points")
    assert any(f"{key}-click" in widget.toolTip() for widget in ui.window.findChildren(QWidget))
    show_manual(ui.window, "window")
    page = ui.window.findChild(Manual).findChild(QTextBrowser).toPlainText()
    assert f"{key}-click" in page and "⌘+C" not in page


def test_a_file_from_finder_opens_unless_it_is_an_argument(ui, qapp, monkeypatch, tmp_path):
    """This is the event that Qt documents for macOS. No Mac has sent it to lrgui yet."""
    (path := tmp_path / "finder.csv").write_text("x,y\n1,0\n2,1\n3,0\n4,1\n5,1\n")
    monkeypatch.setattr(event_loop, "sys", SimpleNamespace(platform="darwin", excepthook=None))
    monkeypatch.setattr(sys, "orig_argv", ["lrgui", str(path)])
    is_open = []

    def send_twice():
        for _ in range(2):
            qapp.sendEvent(qapp, QFileOpenEvent(str(path)))
            ui.settle()
            is_open.append(len(ui.frame.dataset) == 5 or bool(ui.find("import")))
        ui.window.close_now()

    QTimer.singleShot(0, send_twice)
    event_loop.run_until_closed(ui.window)
    assert is_open == [False, True]
