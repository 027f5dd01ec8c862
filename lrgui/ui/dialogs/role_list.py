"""The import dialog's list of columns, each with its one role."""

from functools import partial

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QWidget

from lrgui.common.messages import Message
from lrgui.files.columns.choice import Selection
from lrgui.files.columns.column_names import column_index
from lrgui.files.columns.feature_choice import UNTICKED
from lrgui.files.columns.roles import Review, Role, with_role
from lrgui.model.data.missing import is_missing
from lrgui.model.data.names import place_of
from lrgui.ui.dialogs.class_form import Change
from lrgui.ui.translation import tr, words
from lrgui.ui.widgets.controls import Choices
from lrgui.ui.widgets.focus_policy import set_tip
from lrgui.ui.widgets.layout import STRETCH, Readout, Scroller, column, row

_TITLES: dict[Role, Message] = {
    "label": Message("Label"),
    "number": Message("Number"),
    "category": Message("Category"),
    "counts": Message("Row count"),
    "trials": Message("Trials"),
    "failures": Message("Failures"),
    "unticked": Message("Unticked"),
    "unused": Message("Unused"),
}
_BATCH = 30  # rows are made as the list is scrolled, since a table may have 2,000 columns


class RoleList(Scroller):
    _review: Review

    def __init__(self, change: Change, after: QWidget) -> None:
        """Tab reaches the list from the control `after`."""
        super().__init__()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._change, self._last_control = change, after
        self._rows: list[_Row] = []
        self._list = column(spacing=3)
        self.fill(column(self._list, STRETCH))
        self.verticalScrollBar().valueChanged.connect(self._follow_scrolling)

    def show_review(self, review: Review) -> None:
        self._review = review
        for each in self._rows:
            each.show_review(review)
        self._add_rows(_BATCH)

    @Slot(int)
    def _follow_scrolling(self, position: int) -> None:
        if position >= self.verticalScrollBar().maximum() - self.height():
            self._add_rows(len(self._rows) + _BATCH)

    def _add_rows(self, total: int) -> None:
        for index in range(len(self._rows), min(total, len(self._review.roles))):
            self._rows.append(added := _Row(index, self._change))
            self._list.addWidget(added)
            added.show_review(self._review)
            for each in (added.role, added.reference):
                QWidget.setTabOrder(self._last_control, each)
                self._last_control = each


class _Row(QWidget):
    """A column's name and role, and then a category's reference level or the reason why it is unused."""

    _review: Review

    def __init__(self, index: int, change: Change) -> None:
        super().__init__()
        self._index, self._change = index, change
        self._name, self._reason = Readout(), Readout("muted")
        self.role: Choices[Role] = Choices("", tr("What this column is to the model"), self._choose)
        tip = tr("The reference: the level that the others are compared with")
        self.reference: Choices[str] = Choices("", tip, partial(self._choose, "category"))
        self.role.setFixedWidth(108)
        for each in (self.reference, self._reason):
            each.setFixedWidth(150)
        self.setLayout(row(self._name, self.role, self.reference, self._reason, 2, grow=self._name))

    def show_review(self, review: Review) -> None:
        self._review = review
        self.setVisible(self._index < len(review.roles))
        if self._index >= len(review.roles):
            return
        source, role = review.table.columns[self._index], review.roles[self._index]
        name = words(source.name)
        self._name.setText(name)
        self.role.setAccessibleName(tr("Role of {column}", column=name))
        self.reference.setAccessibleName(tr("Reference of {column}", column=name))
        # There is always a label: it moves when another column takes the role.
        roles = [role] if role == "label" else dict.fromkeys([*review.possible_roles[self._index], role])
        self.role.set_entries((words(_TITLES[each]), each) for each in roles)
        self.role.show_value(role)
        self.reference.setVisible(role == "category")
        self._reason.setVisible(role != "category")
        reason = review.outcome.left_out.get(self._index) if isinstance(review.outcome, Selection) else None
        self._reason.setText("" if reason in (None, UNTICKED) else words(reason))  # the role says that
        set_tip(self._name, name)
        set_tip(self._reason, self._reason.text())
        if role == "category":
            # Choosing a spelling such as NA makes it a level.
            levels = [*(source.values.names if source.values else ()), *filter(is_missing, source.missing)]
            self.reference.set_entries((tr("vs. {level}", level=level), level) for level in levels)
            place = place_of(self._reference(review), levels) or 0
            self.reference.show_value(levels[place] if levels else "")

    def _reference(self, review: Review) -> str:
        if isinstance(selection := review.outcome, Selection):
            feature = selection.dataset.features[selection.features.index(self._index)]
            return feature.levels[feature.reference] if feature.levels else ""
        named = {column_index(review.table, name): level for name, level in review.choice.categorical}
        return named.get(self._index) or ""

    def _choose(self, role: Role, reference: str | None = None) -> None:
        self._change(
            partial(with_role, self._review.table, index=self._index, role=role, reference=reference)
        )
