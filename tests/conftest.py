import gc
import os
import threading

import pytest
from hypothesis import HealthCheck, settings
from PySide6.QtCore import QSettings

import lrgui
from lrgui.ui import appearance
from tests.driver import drive

os.environ["QT_QPA_PLATFORM"] = os.environ.get("LRGUI_TEST_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"
if os.name == "nt":  # where the offscreen platform has no fonts of its own
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["WINDIR"] + r"\Fonts")

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_collection_finish():
    """The libraries imported so far never become garbage, and walking them slows each full collection."""
    gc.freeze()


@pytest.fixture
def show(qtbot, tmp_path_factory):
    """Opens windows as `lrgui.show` does, with preferences of their own, and gives a Driver for each."""
    folder = tmp_path_factory.mktemp("preferences")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    drivers = []

    def adopt(window):
        drivers.append(drive(window))
        return drivers[-1]

    def open_window(*points, **options):
        return adopt(lrgui.show(*points, block=False, **options))

    open_window.adopt = adopt
    yield open_window
    for driver in drivers:
        driver.close()
    appearance.use(appearance.Appearance())
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("lrgui")]


@pytest.fixture
def ui(show):
    """The window as it first opens."""
    return show()
