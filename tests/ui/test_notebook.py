"""`lrgui.show` in a real Jupyter kernel."""

import os
import sys
from pathlib import Path

import pytest
from jupyter_client.manager import start_new_kernel

import lrgui

# On Windows, the client's ZeroMQ says how it makes up for what asyncio lacks.
pytestmark = pytest.mark.filterwarnings("ignore:Proactor event loop")

PATIENCE_SECONDS = 60  # only so that a hang ends
FIRST_CELL = """
import gc, os, lrgui
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, os.environ["IPYTHONDIR"])
X, y = [[1, 1], [3, 2], [2, 1], [2, 3], [4, 3]], [0, 0, 1, 1, 1]
"""
TRAINING_CELL = """
window = lrgui.show(X, y, block=False, solver="newton")
collector_states = set()
window.workspace.frame_changed.connect(lambda frame: collector_states.add(gc.isenabled()))
window.workspace.frame_changed.connect(lambda frame: frame.ending_status and print("it ended", flush=True))
speed = window.findChild(QComboBox, "speed")
speed.setCurrentIndex(speed.count() - 1)
window.findChild(QAction, "run").trigger()
%gui
"""  # the last line switches off IPython's own event loops, as `%matplotlib inline` does


class Notebook:
    def __init__(self, manager, client):
        self.manager, self.client = manager, client

    def run(self, cell):
        """What the cell printed."""
        messages = []
        reply = self.client.execute_interactive(cell, timeout=PATIENCE_SECONDS, output_hook=messages.append)
        assert reply["content"]["status"] == "ok", reply["content"]
        return "".join(message["content"].get("text", "") for message in messages)

    def wait_for(self, words):
        while words not in str(self.client.get_iopub_msg(timeout=PATIENCE_SECONDS)["content"].get("text")):
            pass


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("jupyter"))
    manager, client = start_new_kernel(cwd=Path(__file__).parents[2], env=os.environ | {"IPYTHONDIR": folder})
    notebook = Notebook(manager, client)
    notebook.run(FIRST_CELL)
    yield notebook
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_the_window_trains_between_cells_and_the_kernel_answers(notebook):
    notebook.client.execute(TRAINING_CELL)
    notebook.wait_for("it ended")
    assert notebook.run("print(window.result().status, collector_states)").endswith("converged {True}\n")
    notebook.run("window.close(); window.close()")


def test_an_interrupt_reaches_the_caller_of_a_blocking_show(notebook):
    notebook.client.execute("""
QTimer.singleShot(0, lambda: print("it is open", flush=True))
try:
    lrgui.show(X, y)
    outcome = "swallowed"
except KeyboardInterrupt:
    outcome = "raised"
""")
    notebook.wait_for("it is open")
    notebook.manager.interrupt_kernel()
    assert notebook.run("print(outcome)") == "raised\n"


def test_another_qt_binding_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "PyQt5.QtCore", object())
    with pytest.raises(ValueError, match=r"PyQt5 is already loaded.*Restart"):
        lrgui.show(block=False)
