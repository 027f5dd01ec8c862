"""Small tables to choose columns from."""

from lrgui.files.columns.choice import select
from lrgui.files.columns.options import Choice
from lrgui.files.tables.reader import read_pasted


def rows(form, count=12):
    """n counts from 1, a is a measurement, y is 0 or 1, and kind is p, q or r."""
    return "".join(
        form.format(n=n, a=n * 7 % 13 + 0.5, b=n * n % 17 / 4, y=n % 2, kind="pqr"[n % 3]) + "\n"
        for n in range(1, count + 1)
    )


def columns(**cells):
    return "\n".join(",".join(map(str, row)) for row in [cells, *zip(*cells.values(), strict=True)])


def chosen(text, settings=None, **choice):
    return select(read_pasted(text), Choice(**choice), settings)


def said(selection):
    return " ".join(map(str, selection.warnings))
