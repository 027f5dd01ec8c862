"""Notes that name some rows of a table, and say what became of them."""

from lrgui.common.messages import Message
from lrgui.files.tables.table import Lines
from lrgui.files.tables.wording import line_numbers


def row_count(count: int) -> Message:
    return Message("1 row") if count == 1 else Message("{count:,} rows", count=count)


def skipped(reason: Message, lines: Lines) -> Message:
    return Message("Skipped {rows} ({reason}): {lines}.", reason=reason, **_named(lines))


def no_prediction(reason: Message, lines: Lines) -> Message:
    return Message("No prediction for {rows} ({reason}): {lines}.", reason=reason, **_named(lines))


def _named(lines: Lines) -> dict[str, Message]:
    return {"rows": row_count(len(lines)), "lines": line_numbers(lines)}
