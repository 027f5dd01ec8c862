"""The bottom line's progress bar."""

from threading import Event

from PySide6.QtWidgets import QProgressBar

from lrgui.app.training.pending_run import PendingRun
from tests.driver import wait_until


def test_a_slow_sweep_shows_its_progress_and_cancel_gives_it_up_until_undo(ui, monkeypatch):
    begin, may_go_on = PendingRun.trainer, Event()

    def begin_slowly(run, problem):
        if run.settings.degree == 3:
            may_go_on.wait(60)
        return begin(run, problem)

    monkeypatch.setattr(PendingRun, "trainer", begin_slowly)
    bar = ui.window.statusBar().findChild(QProgressBar)
    ui.workspace.update_settings(iterations=5)
    ui.choose("Speed", "Max")
    ui.tab("Compare")
    ui.press("Sweep degrees")
    count = 1 + len(ui.workspace.runs.state.compared)
    try:
        wait_until(lambda: bar.isVisible() and bar.value() == round(100 * 2 / count))
        ui.press("Cancel")
    finally:
        may_go_on.set()
    ui.settle()
    assert not bar.isVisible() and [run.settings.degree for run in ui.frame.runs] == [1]
    ui.press("Undo")
    ui.settle()
    assert len(ui.frame.runs) == count > 3
