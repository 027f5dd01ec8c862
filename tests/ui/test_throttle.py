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
