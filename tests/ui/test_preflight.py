import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from lrgui.common.messages import InputError
from lrgui.ui.startup import preflight

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs the checks")
needs_xcb = pytest.mark.skipif(bool(preflight.missing_libraries("xcb")), reason="X11's libraries are missing")


@pytest.fixture(autouse=True)
def no_desktop(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)


def check_can_draw():
    return preflight.check_platform("offscreen")


def refusal(check=preflight.check_can_open_window):
    try:
        return check()
    except InputError as error:
        return str(error)


@needs_xcb
def test_only_a_window_needs_a_display(monkeypatch):
    assert "no display" in refusal()
    assert refusal(check_can_draw) is None
    for platforms in ("offscreen", "xcb;offscreen:size=1"):
        monkeypatch.setenv("QT_QPA_PLATFORM", platforms)
        assert refusal() is None


@needs_xcb
@pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is missing")
def test_qt_starts_on_a_display_that_passes_and_a_dead_one_is_named(monkeypatch):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "64x64x24", "-extension", "GLX"]
    start = "from lrgui.ui.startup.preflight import *; check_can_open_window(); from PySide6 import QtGui; "
    start += "print(QtGui.QGuiApplication([]).platformName())"
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
            platform = subprocess.check_output([sys.executable, "-c", start], cwd=Path(__file__).parents[2])
        finally:
            server.terminate()
    assert platform.strip() == b"xcb"
    assert f"{os.environ['DISPLAY']} does not answer" in refusal()


def test_wayland_needs_no_x_display(monkeypatch, tmp_path):
    monkeypatch.setitem(preflight.LIBRARIES, "wayland", {})
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("WAYLAND_DISPLAY", "w")
    with socket.socket(socket.AF_UNIX) as compositor:
        compositor.bind(str(tmp_path / "w"))
        compositor.listen()
        assert refusal() is None
    assert "w does not answer" in refusal()


@pytest.mark.parametrize(
    ("platform", "check"), [("xcb", preflight.check_can_open_window), ("offscreen", check_can_draw)]
)
def test_a_missing_library_comes_with_the_command_that_mends_it(monkeypatch, platform, check):
    libraries = {"libc.so.6": "libc6", "liblrgui-absent.so.0": "absent0"}
    monkeypatch.setitem(preflight.LIBRARIES, platform, libraries)
    assert refusal(check).endswith("sudo apt-get install absent0")
