"""What each of a file's columns is for, once its label is known, and the Table that this gives."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from lrgui.files.columns.class_choice import Classes, with_classes
from lrgui.files.columns.column_names import formula_names
from lrgui.files.columns.counts import grouped_outcome, with_scale
from lrgui.files.columns.feature_choice import is_category, is_worth_keeping, proposed_features
from lrgui.files.columns.options import NamedColumns
from lrgui.files.tables.table import FileTable
from lrgui.model.data.column import Column
from lrgui.model.data.letter_case import case_question, with_case
from lrgui.model.data.table import NO_GROUP, Table
from lrgui.model.formula.expression import Name, names_in
from lrgui.model.formula.formula import Formula
from lrgui.model.formula.parser import parse_condition, parse_formula
from lrgui.model.training.settings import Settings


class ColumnPlan:
    """Columns are given by their places in the file."""

    def __init__(
        self, file: FileTable, named: NamedColumns, label: int, classes: Classes, settings: Settings
    ) -> None:
        self.file, self.named, self.label, self._classes = file, named, label, classes
        self.counting = named.counting and with_scale(named.counting, file.columns[label])
        self.names = named.names or formula_names(file, label)
        self.defaults, self.why_not_default = proposed_features(file, named, label)
        self.in_conditions = [
            self.names.index(name)
            for text in filter(None, (settings.where, settings.test_where))
            for name in names_in(parse_condition(text, self.names))
        ]
        self.features = named.features or self.features_of(self._formula(self.defaults))
        self.unnamed_features = [index for index in self.features if index not in named.as_features]
        self.for_outcome = {label, *named.on_the_left, *named.counted}

    def features_of(self, formula: Formula) -> list[int]:
        return list(map(self.names.index, formula.feature_names))

    @cached_property
    def columns(self) -> dict[int, Column]:
        """Those that the table keeps, ticked or not."""
        spare = (i for i, why in self.why_not_default.items() if is_worth_keeping(self.file.columns[i], why))
        kept = {*self.for_outcome, *self.features, *self.defaults, *spare, *self.in_conditions}
        return {index: self._declared(index) for index in sorted(kept)}

    def table(self, unticked: Collection[int] = ()) -> Table:
        """Without the file's faulty rows. The `unticked` columns are not among its default features."""
        file, named = self.file, self.named
        defaults = [index for index in self.defaults if index not in unticked]
        in_dot = {*defaults, self.label} if named.has_classes else defaults
        counts = self.names[self.counting.column] if self.counting and not named.is_grouped else None
        groups, is_test, fill = file.groups, file.is_test, named.choice.fill
        if file.is_exported:  # its last columns say which points are of one group, and which are for testing
            extras = {column.name: column.numbers for column in file.columns[(file.label_index or 0) + 1 :]}
            has_groups = counts and "group" in extras
            groups = np.nan_to_num(extras["group"], nan=NO_GROUP).astype(np.intp) if has_groups else None
            is_test = extras["test"] == 1 if "test" in extras else None
            # Exported points have gaps only if they were being filled.
            fill = fill or not all(self.columns[index].filled().all() for index in self.features)
        table = Table(
            tuple(column.updated(is_default=index in in_dot) for index, column in self.columns.items()),
            file.lines,
            self._formula(defaults),
            counts,
            groups,
            is_test,
            fill,
            file.placed,
            file.file_width or len(file.columns),
            file.outcome_names,
        )
        faulty = [rows for _, rows in file.faults]
        return table.take(np.delete(np.arange(file.row_count), np.concatenate(faulty))) if faulty else table

    def _formula(self, defaults: list[int]) -> Formula:
        named, names = self.named, self.names
        if named.choice.formula is not None:
            return parse_formula(named.choice.formula, names, tuple(names[index] for index in defaults))
        features = [names[index] for index in (defaults if named.features is None else named.features)]
        if self.counting and named.is_grouped:
            return Formula.of_columns(grouped_outcome(self.file, self.label, self.counting, names), features)
        return Formula.of_columns(Name(names[self.label]), features)

    def _declared(self, index: int) -> Column:
        """The column with all that was guessed or said of it declared, so no edit changes its meaning."""
        column, has_levels = self.file.columns[index], is_category(self.file, index, self.named)
        if self.named.choice.case is None and case_question(column):  # it is unticked, so nobody was asked
            column = with_case(column, "keep")
        levels = column.stored_values.names if has_levels and column.stored_values else ()
        reference = column.declared.reference if column.declared.reference in levels else None
        if (given := self.named.categorical.get(index)) is not None:
            reference = column.code_of(given)
        column = column.declaring(is_category=has_levels, levels=levels, reference=reference, role=None)
        position = index if column.position is None else column.position
        column = column.updated(name=self.names[index], position=position, other_reading=None, zero_padded={})
        return with_classes(column, self._classes) if index == self.label and self._classes else column
