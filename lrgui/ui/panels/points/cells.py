"""The points as the text of a table, and typed text as their values."""

import math
from collections.abc import Sequence

from lrgui.app.frame import Frame
from lrgui.common import limits
from lrgui.common.messages import InputError, Message
from lrgui.common.ranges import Range
from lrgui.common.text_tables import Lines, Number
from lrgui.model.data.labels import label_key
from lrgui.ui.translation import class_text, tr, words
from lrgui.ui.widgets.field import number_text, plain_number
from lrgui.ui.widgets.table import UNDEFINED

VALUE = Range(Message("A value"), float, -limits.MAX_VALUE, limits.MAX_VALUE)
_COUNT = Range(Message("A count"), float, 0, limits.MAX_COUNT)
_PAGE = 64  # rows whose probabilities are computed together
_MOST_COPIED_CELLS = 100_000


class Cells:
    """A frame's points as text. The columns are the features, the label, any count, and the probabilities."""

    def __init__(self, frame: Frame) -> None:
        self.dataset = dataset = frame.dataset
        self.predictor = frame.predictor
        self.label_column = dataset.feature_count
        self.editable_columns = self.label_column + 1 + (dataset.counts is not None)
        self._labels = dataset.reported_labels
        self._pages: dict[int, dict[int, list[float]]] = {}  # the probabilities of each label
        chances = (f"P({class_text(dataset, label)})" for label in self._labels)
        names = map(words, (*dataset.feature_names, dataset.label_name))
        self.headings = [*names, tr("count")][: self.editable_columns]
        self.headings += chances

    def choices(self, column: int) -> Sequence[str]:
        """The column's levels or classes. A column of numbers has none."""
        if column < self.label_column:
            return self.dataset.features[column].levels
        return self.dataset.class_names if column == self.label_column else ()

    def value(self, row: int, column: int) -> float:
        """The cell's number, or its place in `choices`. NaN for a gap."""
        dataset = self.dataset
        if column < self.label_column:
            return float(dataset.x[row, column])
        return float(
            dataset.y[row] if column == self.label_column or dataset.counts is None else dataset.counts[row]
        )

    def text(self, row: int, column: int) -> str:
        if column >= self.editable_columns:
            return self._probability(row, self._labels[column - self.editable_columns])
        value = self.value(row, column)
        if math.isnan(value) and self.predictor and (fill := self.predictor.transform.terms.fill):
            return f"({self.spelled(column, fill[column])})"
        return self.spelled(column, value)

    def spelled(self, column: int, value: float, *, exactly: bool = False) -> str:
        if math.isnan(value):
            return ""
        if choices := self.choices(column):
            return choices[int(value)]
        digits = max(6, len(str(int(value))) % 16)  # every whole digit, as long as a float holds them
        return number_text(value) if exactly else Number.of(value, f"{value:.{digits}g}")

    def parsed(self, column: int, text: str) -> float:
        """The value of typed text. A level or class may go by its first letters, and a class by its color."""
        choices = self.choices(column)
        if not text.strip() and column < self.label_column and self.dataset.fills_missing:
            return math.nan
        if not choices:
            return float((VALUE if column < self.label_column else _COUNT).parse(plain_number(text)))
        spellings = list(enumerate(choices))
        if column == self.label_column:
            spellings += [(label, class_text(self.dataset, label)) for label in range(len(choices))]
        key = label_key(text)
        places = {place for place, name in spellings if label_key(name) == key} or {
            place for place, name in spellings if isinstance(key, str) and name.casefold().startswith(key)
        }
        if len(places) != 1:
            raise InputError(
                "{column} must be one of: {names}.", column=self.headings[column], names=", ".join(choices)
            )
        return places.pop()

    def _probability(self, row: int, label: int) -> str:
        page, place = divmod(row, _PAGE)
        if self.predictor is None or label not in self.predictor.layout.classes:
            return ""
        if page not in self._pages:
            chances = self.predictor.class_probabilities(self.dataset.x[page * _PAGE : (page + 1) * _PAGE])
            self._pages[page] = dict(zip(self.predictor.layout.classes, chances.tolist(), strict=True))
        chance = self._pages[page][label][place]
        return UNDEFINED if math.isnan(chance) else Number.of(chance, f"{chance:.4f}")


def points_table(frame: Frame) -> Lines:
    cells = Cells(frame)
    rows, columns = range(len(frame.dataset)), range(len(cells.headings))
    if len(rows) * len(columns) > _MOST_COPIED_CELLS:
        raise InputError(
            "The table has more than {limit:,} cells. Use File > Export > Points.", limit=_MOST_COPIED_CELLS
        )
    return [cells.headings, *([cells.text(row, column) for column in columns] for row in rows)]
