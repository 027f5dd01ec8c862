"""The few controls of presentation mode, in one row."""

from PySide6.QtWidgets import QMenu, QWidget

from lrgui.app.frame import Frame
from lrgui.app.persistence.opening import Opening
from lrgui.app.workspace import Workspace
from lrgui.common import limits
from lrgui.model.solvers import SOLVERS
from lrgui.ui import theme
from lrgui.ui.sidebar.datasets import DatasetList
from lrgui.ui.sidebar.sidebar import page_switch
from lrgui.ui.sidebar.training import RATES, solver_list
from lrgui.ui.translation import tr
from lrgui.ui.view import Actions, on_change
from lrgui.ui.widgets.controls import RoundSlider, button
from lrgui.ui.widgets.layout import Readout, column, row

_PENALTIES = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)


class PresenterBar(QWidget):
    def __init__(self, workspace: Workspace, opening: Opening, actions: Actions) -> None:
        super().__init__()
        update = workspace.update_settings
        self._penalty_name = "l2"
        self._data, self._solver = DatasetList(workspace, opening), solver_list(workspace)
        self._lessons = button(tr("Lessons"), "", self._list_lessons)
        self._rate = RoundSlider(tr("Learning rate"), "", lambda rate: update(learning_rate=rate), RATES)
        degrees = range(1, limits.MAX_DEGREE + 1)
        self._degree = RoundSlider(tr("Degree"), "", lambda degree: update(degree=degree), degrees)
        self._penalty = RoundSlider(
            tr("Penalty"), "", lambda size: update(**{self._penalty_name: size}), _PENALTIES
        )
        sliders = {"learning_rate": self._rate, "degree": self._degree, "l2": self._penalty}
        self._values = {slider: Readout("muted") for slider in sliders.values()}
        for name, slider in sliders.items():
            slider.setObjectName(name)
        for choices in (self._data, self._solver):
            choices.setFixedWidth(theme.scaled(156))
        cells = [column(value, slider, spacing=0) for slider, value in self._values.items()]
        lists = page_switch(actions), self._lessons, self._data, self._solver
        self.setLayout(row(*lists, *cells, spacing=theme.scaled(8), grow=dict.fromkeys(cells, 1)))

    # A notice may mean that a choice was refused, and then its control has to go back.
    @on_change("source", "settings", "notices")
    def show_frame(self, frame: Frame) -> None:
        settings = frame.settings
        self._data.show_frame(frame)
        self._solver.show_value(settings.solver)
        has_rate = SOLVERS[settings.solver].default_rate is not None
        self._rate.setEnabled(has_rate)
        if settings.l1:
            self._penalty_name = "l1"
        elif settings.l2 or SOLVERS[settings.solver].why_no_l1:
            self._penalty_name = "l2"
        penalty = getattr(settings, self._penalty_name)
        rate, kind = settings.learning_rate, self._penalty_name.upper()
        for slider, number, text in (
            (self._rate, rate, tr("rate {rate:g}", rate=rate) if has_rate else tr("no rate")),
            (self._degree, settings.degree, tr("degree {degree}", degree=settings.degree)),
            (self._penalty, penalty, f"{kind} {penalty:g}" if penalty else tr("no penalty")),
        ):
            slider.show_number(number)
            self._values[slider].setText(text)

    def _list_lessons(self) -> None:
        if menu := self.window().findChild(QMenu, "lessons_menu"):
            menu.popup(self._lessons.mapToGlobal(self._lessons.rect().bottomLeft()))
