from PySide6.QtCore import QObject

from lrgui.ui.view import Throttle
from tests.driver import wait_until


def test_early_requests_become_one_later_redraw_and_an_urgent_one_is_at_once(qtbot):
    view, redraws = QObject(), []
    throttle = Throttle(view, lambda: redraws.append(len(redraws)))
    for _ in range(5):
        throttle.request(60_000)
    assert redraws == []
    throttle.request(0)
    assert redraws == [0]
    for milliseconds in (60_000, 20):
        throttle.request(milliseconds)
    wait_until(lambda: redraws == [0, 1])


def test_the_equation_and_the_loss_catch_up_with_a_run_that_plays_on(ui):
    def numbers():
        return ui.canvas.accessibleDescription(), ui.texts()

    ui.press("Step")
    ui.settle()
    first_equation, first_loss = numbers()[0], f"{ui.frame.recording.loss[1]:.4g}"
    ui.press("Reset")
    ui.settle()
    assert numbers()[0] != first_equation and first_loss not in numbers()[1]
    ui.workspace.runs.set_speed(1e-9)  # so that it plays, and no later frame comes
    ui.press("Run")
    wait_until(lambda: ui.frame.recording.last)
    ui.workspace.runs.playback.jump(1)
    ui.workspace.publish()
    wait_until(lambda: numbers()[0] == first_equation and first_loss in numbers()[1])
    assert ui.frame.is_playing and ui.action("back").isEnabled()
