"""Which column is the label."""

import re
from collections.abc import Iterable, Sequence
from functools import reduce

from lrgui.common import limits
from lrgui.common.messages import Message, Phrase
from lrgui.common.wording import followed_by, listing, shortened
from lrgui.files.columns.class_choice import is_measurement, measurement_question, regular_values
from lrgui.files.columns.column_names import bare_name, has_header, is_identifier
from lrgui.files.columns.count_choice import ask_about, grouped_options, is_count_name, proposed_counting
from lrgui.files.columns.feature_choice import is_free_text
from lrgui.files.columns.options import GROUPED_ADVICE, NamedColumns, Question, option
from lrgui.files.tables.cells import is_label_name
from lrgui.files.tables.table import FileTable
from lrgui.model.data.column import Column
from lrgui.model.data.labels import is_yes_or_no, label_key

_LARGEST_CLASS_NUMBER = 20
_MOST_LISTED = 30
_ONLY_LABELS = {"outcome", "label", "target", "标签"}  # Class and result may name a feature too
_SELDOM_LABELS = {"sex", "gender", "male", "female", "性别"}
_OFTEN_LABELS = re.compile(r"surviv|admit|accept|died|death|default|pass(ed)?$|case$|disease|是否|患病")


def chosen_label(table: FileTable, named: NamedColumns, values: Sequence[str]) -> int:
    """The label. Raises a Question if it is in doubt, or if a column with no role seems to hold counts."""
    if named.counting and named.is_grouped and named.label is None:
        message = Message("Choose the column that counts the events as the label.")
        raise Question.of(message, f"Add {grouped_options(table, named.counting)}.")
    candidates = label_candidates(table, named, values)
    proposal = proposed_counting(table, named, candidates)
    if proposal is None:
        if len(candidates) != 1:
            raise _unclear_label(table, candidates)
        return candidates[0]
    about_counts = ask_about(table, proposal, named.label)
    if len(candidates) == 1 or proposal.is_grouped:
        raise about_counts
    about_label = _unclear_label(table, candidates)
    both = followed_by(about_label.message, about_counts.message)
    raise Question.of(both, about_label.options[0], *about_counts.options)


def label_candidates(table: FileTable, named: NamedColumns, values: Sequence[str]) -> list[int]:
    """The columns that could be the label, given any class values. Just one means that it is."""
    if named.label is not None:
        return [named.label]
    if table.label_index is not None:
        return [table.label_index]
    taken = {*named.counted, *named.unused}
    free = [
        index
        for index, column in enumerate(table.columns)
        if not (column.declared.role or index in taken or is_count_name(column))
    ]
    last = max((index for index in free if not table.is_mostly_empty(index)), default=0)
    found = [index for index in free if _is_candidate(table, index, last)]
    if holders := [index for index in free if values and _holds_all(table.columns[index], values)]:
        few = [index for index in holders if table.columns[index].classes]
        found = [index for index in few if index in found or index == last] or few or holders
    elif lone := _with_one_class(table, found, last):
        return lone
    features = {index for index in named.as_features if not is_label_name(table.columns[index].name)}
    features.update(named.features or ())
    found = [index for index in found if index not in features] or found
    if len(sure := [index for index in found if bare_name(table.columns[index]) in _ONLY_LABELS]) == 1:
        return sure
    return [last] if last in found and _is_clearly_the_label(table, last, found) else found


def likeliest_label(table: FileTable, candidates: Sequence[int], others: Sequence[int]) -> int:
    """The candidate named like an outcome, else one that begins or ends the table, else one of two classes.

    With no candidate, the last of the `others` with the fewest classes.
    """
    columns = table.columns
    if not candidates:
        counts = [len(each.classes) if len(each.classes) > 1 else table.row_count + 1 for each in columns]
        return min(reversed(others), key=lambda i: (table.is_mostly_empty(i), counts[i]))
    first = next(
        index for index in range(len(columns)) if not is_identifier(table, index) or index in candidates
    )

    def rank(index: int) -> tuple[bool, ...]:
        has_two = len(regular_values(columns[index])) == 2
        name = bare_name(columns[index])
        is_outcome = bool(_OFTEN_LABELS.match(name)) or (is_label_name(name) and has_two)
        # In a table of counts, the outcome usually stands last before them.
        is_first = index == first and others[-1] == len(columns) - 1
        ends = is_first, index == others[-1], index == first
        return is_outcome, is_label_name(name), name not in _SELDOM_LABELS, *ends, has_two

    return max(candidates, key=rank)


def _unclear_label(table: FileTable, candidates: Sequence[int]) -> Question:
    def listed(indices: Sequence[int]) -> list[int]:
        """All, or else the likeliest and the last ones."""
        if len(indices) <= _MOST_LISTED:
            return list(indices)
        likeliest = likeliest_label(table, indices, range(len(table.columns)))
        return sorted({likeliest, *indices[1 - _MOST_LISTED :]})

    def choices(indices: Sequence[int]) -> str:
        return "Add " + " or ".join(option("label", table, index) for index in listed(indices)) + "."

    def described(indices: Sequence[int]) -> Message | str:
        shown = _with_values(table.columns[index] for index in listed(indices))
        more = len(indices) - len(listed(indices))
        return Message("{columns}; and {count:,} more", columns=shown, count=more) if more else shown

    if candidates:
        message = Message(
            "Several columns could be the label: {columns}. Choose one.", columns=described(candidates)
        )
        return Question.of(message, choices(candidates), GROUPED_ADVICE)
    most = max(3, table.row_count // 2)  # in a short table, every column has few values
    few = [
        i for i, each in enumerate(table.columns) if 0 < len(each.classes) <= min(most, limits.MAX_CLASSES)
    ]
    if few:
        message = Message(
            "No column is clearly the label. These have few values: {columns}. Choose one.",
            columns=described(few),
        )
    else:
        message = Message(
            "No column holds class labels. The columns are: {columns}. Add a column or a file of labels.",
            columns=listing(column.name for column in table.columns),
        )
    likeliest = max(reversed(table.columns), key=lambda column: is_label_name(column.name))
    if is_measurement(likeliest) and (is_label_name(likeliest.name) or not few):
        message = followed_by(message, measurement_question(likeliest))
    advice = choices(few) if few else "The options are --label COL and --labels FILE."
    return Question.of(message, advice, GROUPED_ADVICE)


def _with_values(columns: Iterable[Column]) -> str:
    described: list[str] = [
        Phrase.of(Message("{column} ({values})", column=shortened(each.name), values=listing(each.classes)))
        for each in columns
    ]
    return reduce(
        lambda first, second: Phrase.of(Message("{first}; {second}", first=first, second=second)), described
    )


def _is_candidate(table: FileTable, index: int, last: int) -> bool:
    """Two values, or up to ten that are text or small whole numbers, apart from a few stray ones."""
    column = table.columns[index]
    values = column.values
    if not (values and column.classes) or table.is_mostly_empty(index):
        return False
    if index != last and is_identifier(table, index):
        return False
    if len(values.names) <= 2:
        return len(values.names) == 2
    regular = regular_values(column)
    if len(regular) > limits.MAX_CLASSES or is_free_text(column):
        return False
    if column.is_category:
        return len(values.names) <= limits.MAX_CLASSES or _has_few_strays(column, regular)
    is_expected = is_label_name(column.name) or (index == last and not has_header(table))
    odd_numbers = len(values.numbers) - len(regular)
    if len(regular) == 2:
        is_coded = odd_numbers <= 0 or (odd_numbers <= 3 and all(map(_is_usual_class, regular)))
        return is_label_name(column.name) or ((is_coded or is_expected) and _has_few_strays(column, regular))
    return is_expected and all(map(_is_small_whole_number, regular)) and not is_measurement(column)


def _has_few_strays(column: Column, regular: Sequence[str]) -> bool:
    assert column.values is not None
    counts = zip(column.values.names, column.values.counts, strict=True)
    return 5 * sum(count for name, count in counts if name not in regular) <= column.filled_count


def _is_clearly_the_label(table: FileTable, last: int, candidates: Sequence[int]) -> bool:
    """Whether the last column, one of the candidates, is the label without asking."""
    columns = table.columns
    if any(columns[last].filled_count < 0.75 * columns[index].filled_count for index in candidates):
        return False  # with many gaps beside a complete column, it may be remarks
    if table.row_count <= 2:
        return True  # any column that varies then has two values
    if has_header(table):
        return is_label_name(columns[last].name)
    # Small whole numbers may be a feature, beside the one column of two values.
    with_two = [index for index in candidates if len(regular_values(columns[index])) == 2]
    return last in with_two or len(with_two) != 1


def _with_one_class(table: FileTable, candidates: Sequence[int], last: int) -> list[int]:
    """The candidates where the table has a single class so far; empty if it has more."""
    columns = table.columns
    # A feature that happens to have two values is then not the label.
    ends_in_one = len(columns[last].classes) == 1 and (
        _looks_like_label(columns[last]) or table.row_count == 1
    )
    if ends_in_one and not any(_looks_like_label(columns[index]) for index in candidates):
        return [last]
    # A constant beside a column of several classes is more likely the intercept's column of ones.
    if candidates or any(2 < len(column.classes) < table.row_count / 2 for column in columns):
        return []
    return [
        i for i, column in enumerate(columns) if len(column.classes) == 1 and is_yes_or_no(*column.classes)
    ]


def _holds_all(column: Column, values: Sequence[str]) -> bool:
    return all(column.with_value(value).holding(value).any() for value in values)


def _looks_like_label(column: Column) -> bool:
    return not column.is_numeric or all(map(_is_usual_class, regular_values(column)))


def _is_usual_class(value: str) -> bool:
    return is_yes_or_no(value) or value == "2"


def _is_small_whole_number(value: str) -> bool:
    number = label_key(value)
    return not isinstance(number, str) and number.is_integer() and abs(number) <= _LARGEST_CLASS_NUMBER
