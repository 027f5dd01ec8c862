import math

import numpy as np
import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from lrgui.app.document.source import Generated
from lrgui.app.persistence.opening import Opening
from lrgui.app.persistence.preferences import Preferences
from lrgui.app.persistence.recovery import Recovery
from lrgui.app.persistence.saving import Saving
from lrgui.app.workspace import Workspace
from lrgui.files.request import FileRequest
from lrgui.model.data.edits import Insert
from lrgui.model.training.settings import Settings
from tests.app.contents import content
from tests.driver import wait_until


class App:
    """All of a window but its widgets. Each method waits until its command has taken effect."""

    def __init__(self, folder, generated, **choices):
        settings = Settings.of(**{"solver": "gd", "iterations": 20} | choices)
        self.workspace = workspace = Workspace(generated.make(), generated.source(), settings)
        self.document, self.runs = workspace.document, workspace.runs
        self.opening, self.saving = Opening(workspace, Preferences()), Saving(workspace, Preferences())
        self.recovery = Recovery(workspace, folder)
        self.recovery.offer_abandoned()
        self.do(self.runs.set_speed, math.inf)

    @property
    def frame(self):
        return self.workspace.frame

    @property
    def content(self):
        return content(self.document.work)

    def do(self, command, *arguments, **options):
        command(*arguments, **options)
        wait_until(lambda: self.workspace.is_idle)

    def add_point(self, x=(5.0, 5.0)):
        self.do(self.workspace.edit, Insert(np.array([x]), np.ones(1, np.int8)))

    def train(self):
        self.do(self.runs.run)

    def race(self):
        self.do(self.runs.race, [self.frame.settings.updated(learning_rate=rate) for rate in (0.1, 2)])

    def open(self, path):
        self.do(self.opening.open, FileRequest(path))

    def save(self, path):
        self.do(self.saving.save, path)

    def undo(self):
        self.do(self.workspace.undo)

    def accept(self, offer):
        [(notice, act)] = [
            (notice, act)
            for notice in self.frame.notices
            for text, act in notice.offers
            if str(text) == offer
        ]
        self.workspace.dismiss(notice)
        self.do(act)

    def close(self, *, keep_copies=False):
        self.workspace.close()
        self.recovery.close(keep_copies=keep_copies)


@pytest.fixture
def copies(tmp_path):
    """The folder of spare copies."""
    return tmp_path / "recovery"


@pytest.fixture
def start(qapp, tmp_path, copies):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    apps, widgets = [], set(QApplication.allWidgets())

    def start(count=100, **choices):
        apps.append(App(copies, Generated(count=count), **choices))
        return apps[-1]

    yield start
    for app in apps:
        app.close()
    assert set(QApplication.allWidgets()) <= widgets


@pytest.fixture
def app(start):
    return start()


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "course.csv"
    path.write_text("a,b,y\n1,2,0\n3,4,1\n2,5,0\n4,1,1\n3,3,0\n2,3,1\n")
    return path
