"""Tables as the text that a spreadsheet takes from the clipboard."""

import csv
import io
from collections.abc import Iterable

from lrgui.files.tables.spreadsheet_text import escape


def tab_separated(rows: Iterable[Iterable[str]]) -> str:
    """Each cell stays one cell on its own row, and none becomes a formula."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([escape(" ".join(cell.split())) for cell in row] for row in rows)
    return text.getvalue().removesuffix("\n")
