"""The model's terms without any typing: a tick for each column and each other term, and a menu to add one."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from lrgui.model.data.dataset import Dataset
from lrgui.model.formula.expression import Expression, Name, call, is_operation, names_in, written
from lrgui.model.formula.formula import Formula, Product, factor_column
from lrgui.ui import theme
from lrgui.ui.translation import tr, without_mnemonic, words
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.focus_policy import as_tip, control, focus_canvas, shortcut_key
from lrgui.ui.widgets.layout import STRETCH, column, row

_ROWS_IN_SIGHT = 10
_DETAIL = Qt.ItemDataRole.UserRole


class TermList(QWidget):
    _dataset: Dataset

    def __init__(self, change: Callable[[Formula], object]) -> None:
        super().__init__()
        self._change = change
        self._terms: list[Product] = []  # one for each line
        self._factors: set[str] = set()  # so that a column which is ticked again is a category again
        self._list = control(_Ticks(self._toggle), tr("Terms"), tr("Tick what the model learns from"))
        self._list.setObjectName("terms")
        self._add = button(
            tr("Add a term…"), tr("A square, a log or an interaction"), self._show_menu, "link"
        )
        self._add.setObjectName("add_a_term")
        self.setLayout(column(self._list, row(self._add, STRETCH), spacing=0))

    def show_points(self, dataset: Dataset) -> None:
        self._dataset, formula, table = dataset, dataset.formula, dataset.table
        self._factors -= {each.name for each in formula.variables if isinstance(each, Name)}
        self._factors |= set(filter(None, map(factor_column, formula.variables)))
        columns = [name for name in table.names if name not in (*names_in(formula.outcome), table.counts)]
        own: list[Product] = [
            (call("factor", Name(each)) if each in self._factors else Name(each),) for each in columns
        ]
        known, self._terms = set(self._terms), list(dict.fromkeys([*own, *formula.terms]))
        levels = {name: len(table[name].declared.levels) for name in columns if table[name].is_category}
        levels |= {
            name: len(each.levels) for name, each in zip(formula.feature_names, dataset.features, strict=True)
        }
        ticked = set(formula.terms)
        counts = (levels.get(_column(term[0]) or "", 0) * (len(term) == 1) for term in self._terms)
        self._list.show_lines(
            (_title(term), tr("{count} levels", count=count) if count > 2 else "", term in ticked)
            for term, count in zip(self._terms, counts, strict=True)
        )
        if known.issuperset(own) and (added := [term for term in self._terms if term not in known]):
            self._list.scrollToItem(self._list.item(self._terms.index(added[-1])))

    def _toggle(self, line: int) -> None:
        """An interaction goes with any of its parts."""
        formula, term = self._dataset.formula, self._terms[line]
        if term in formula.terms:
            self._change(
                Formula.of(formula.outcome, (each for each in formula.terms if not set(term) <= set(each)))
            )
            return
        later = set(self._terms[line + 1 :])
        place = next((at for at, each in enumerate(formula.terms) if each in later), len(formula.terms))
        self._change(Formula.of(formula.outcome, (*formula.terms[:place], term, *formula.terms[place:])))

    def _show_menu(self) -> None:
        formula, table = self._dataset.formula, self._dataset.table
        numbers = [
            each
            for (each, *more) in self._terms
            if isinstance(each, Name) and not more and not table[each.name].is_category
        ]
        singles = [term for term in formula.terms if len(term) == 1]
        menu = QMenu(self)
        menu.setObjectName("add_term")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def offer(parent: QMenu, title: str, entries: Iterable[tuple[Product, Formula]]) -> None:
            """Its entries are made once it opens, since there may be a thousand columns."""

            def fill() -> None:
                for term, result in entries:
                    if set(map(frozenset, result.terms)) != set(map(frozenset, formula.terms)):
                        submenu.addAction(without_mnemonic(_title(term)), partial(self._change, result))

            submenu = parent.addMenu(without_mnemonic(title))
            submenu.aboutToShow.connect(fill)

        offer(
            menu, tr("Square of"), (((x,), formula.with_terms((x,), (call("^", x, 2.0),))) for x in numbers)
        )
        offer(menu, tr("Log of"), (((x,), formula.with_terms((call("log", x),))) for x in numbers))
        crossings = menu.addMenu(tr("Interaction of"))
        crossings.setEnabled(len(singles) > 1)

        def crossed(first: Product) -> Iterable[tuple[Product, Formula]]:
            return (
                (term, formula.with_crossing(first + term)) for term in formula.terms if first[0] not in term
            )

        for first in singles:
            offer(crossings, f"{_title(first)} ×", crossed(first))
        offer(
            menu, tr("As a category"), (((x,), formula.with_variable(x, call("factor", x))) for x in numbers)
        )
        menu.popup(self._add.mapToGlobal(self._add.rect().bottomLeft()))


def _column(variable: Expression) -> str | None:
    return variable.name if isinstance(variable, Name) else factor_column(variable)


def _title(term: Product) -> str:
    def title(variable: Expression) -> str:
        text = words(name) if (name := _column(variable)) else written(variable, words)
        return f"({text})" if len(term) > 1 and is_operation(variable) else text

    return " × ".join(map(title, term))


class _Ticks(QListWidget):
    """A click anywhere on a line asks for its tick to change. The tick itself follows the model."""

    def __init__(self, toggle: Callable[[int], object]) -> None:
        super().__init__()
        self._toggle = toggle
        self.setItemDelegate(_WithDetail(self))
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setUniformItemSizes(True)
        self.itemPressed.connect(self._press)

    def show_lines(self, lines: Iterable[tuple[str, str, bool]]) -> None:
        """Each is a title, a detail, and whether it is ticked. The place that is scrolled to stays."""
        count, look = 0, theme.current()
        for count, (title, detail, is_ticked) in enumerate(lines, 1):
            item = self.item(count - 1) or QListWidgetItem(self)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setText(title)
            item.setToolTip(as_tip(title))
            item.setData(_DETAIL, detail)
            item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
            item.setForeground(QColor(look.ink if is_ticked else look.muted))
            item.setSizeHint(QSize(0, round(22 * look.scale)))
        while self.count() > count:
            self.takeItem(count)
        self.setFixedHeight(min(count, _ROWS_IN_SIGHT) * round(22 * look.scale))

    def _press(self, item: QListWidgetItem) -> None:
        line = self.row(item)
        focus_canvas(self)
        if line < self.count():
            self._toggle(line)

    def event(self, event: QEvent) -> bool:
        if (key := shortcut_key(event)) and key.key() == Qt.Key.Key_Space:
            event.accept()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentRow() >= 0:
            self._toggle(self.currentRow())
        else:
            super().keyPressEvent(event)


class _WithDetail(QStyledItemDelegate):
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        detail, whole = index.data(_DETAIL), option.rect
        painter.setPen(QColor(theme.current().muted))
        painter.drawText(whole, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, detail)
        title = QStyleOptionViewItem(option)
        title.rect = whole.adjusted(0, 0, -option.fontMetrics.horizontalAdvance(detail), 0)
        super().paint(painter, title, index)
