"""Random tables in random dialects come back exactly; damaged bytes give a message."""

import csv
import io
from contextlib import suppress
from unittest.mock import patch

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lrgui.common.messages import InputError
from lrgui.files.columns.choice import select
from lrgui.files.columns.options import Choice
from lrgui.files.columns.roles import best_guess
from lrgui.files.tables.reader import read_pasted, read_table
from lrgui.files.tables.spreadsheet_text import escape, unescape
from lrgui.files.tables.text import line_source
from lrgui.model.data.labels import label_key

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
values = st.floats(-1e100, 1e100) | st.integers(-999, 999).map(float)
awkward_text = st.text("ab1 '=+-@#,;\"\t\r\n()是", min_size=1, max_size=5)


@st.composite
def points(draw):
    row = st.lists(values, min_size=(width := draw(st.integers(1, 4))), max_size=width)
    x = draw(st.lists(row, min_size=3, max_size=25))
    return x, [False, True, *draw(st.lists(st.booleans(), min_size=len(x) - 2, max_size=len(x) - 2))]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table.csv"


@seeded
@given(points(), st.data())
def test_any_dialect_reads_back(path, table, data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    x, y = table
    delimiter = pick(",", ";", "\t", "|", " ")
    decimal = "." if delimiter == "," else pick(".", ",")
    classes = pick(("0", "1"), ("-1", "+1"), ("no", "YES"), ("a, b", "c; d"))
    names = pick([], [f"size {letter}" for letter in "abcd"[: len(x[0])]])
    rows = [
        [f"{value:.17e}".replace(".", decimal) for value in row] + [classes[green]]
        for row, green in zip(x, y, strict=True)
    ]
    rows = pick([], [["Measurements"], []]) + [[*names, "class"]] * bool(names) + rows
    text = io.StringIO()
    ending = pick("", delimiter) + pick("\n", "\r\n", "\r")
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    csv.writer(text, delimiter=delimiter, lineterminator="\n", quoting=quoting).writerows(rows)
    path.write_bytes(text.getvalue().replace("\n", ending).encode(pick("utf-8", "utf-8-sig", "utf-16")))
    with patch.object(line_source, "BLOCK_CHARACTERS", pick(600, 100_000)):
        every = tuple(f"#{number + 1}" for number in range(len(x[0])))  # or a constant would be left out
        selection = select(read_table(path), Choice(features=every))
    assert (selection.dataset.x.tolist(), selection.dataset.y.tolist(), selection.skipped_rows) == (x, y, 0)
    assert not names or selection.dataset.feature_names == tuple(names)


@seeded
@given(points(), st.data())
def test_exported_points_come_back_as_they_were(table, data):
    x, y = table
    *names, label = data.draw(
        st.lists(awkward_text | st.just("id"), min_size=len(x[0]) + 1, max_size=len(x[0]) + 1, unique=True)
    )
    classes = data.draw(st.lists(awkward_text | st.just("NA"), min_size=2, max_size=2, unique_by=label_key))
    probability = data.draw(st.sampled_from(["", 0.25]))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*map(escape, [*names, label]), f"P({classes[1]})"])
    writer.writerows([*row, escape(classes[green]), probability] for row, green in zip(x, y, strict=True))
    with patch.object(line_source, "BLOCK_CHARACTERS", 200):
        selection = select(read_pasted("\ufeff" + text.getvalue()))
    dataset = selection.dataset
    assert (dataset.x.tolist(), dataset.y.tolist()) == (x, y)
    assert (dataset.feature_names, dataset.label_name, dataset.class_names) == (
        tuple(names),
        label,
        tuple(classes),
    )
    assert selection.is_clean


@seeded
@given(awkward_text)
def test_escaped_text_is_no_formula_and_comes_back(text):
    assert unescape(escape(text)) == text
    if escape(text).startswith(tuple("=+-@\t\r")):
        assert abs(float(text)) > 0


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["a", "y"], [1.5, 0], [2, 1]]:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


ORIGINALS = [
    b'Title\nid,a,"b c",y\n1,1.5,2,no\n2,NA,4,yes\n3,5,6e2,yes\n',
    b"1,5;2;0\r\n3;1.004,5;1\r\n5;6;1\r\n",
    b"# a b y\n 1.5  2  0\n 3  4  1\n",
    b"a,y,P(b)\n1,a,\n2,b,\n",
    b"@relation r\n@attribute a real\n@attribute y {'a b',c}\n@data\n1,'a b'\n2,c\n",
    b"+1 1:0.5 3:2\n-1 2:4\n",
    "密度\t好瓜\n1\t是\n2\t否\n".encode("utf-16"),
    workbook(),
]
insertions = st.binary(max_size=3) | st.text(',;"\n\r #:1e-', max_size=3).map(str.encode)


@settings(seeded, max_examples=4 * seeded.max_examples)
@given(
    st.sampled_from(range(len(ORIGINALS))),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), insertions), max_size=5),
)
def test_damaged_bytes_give_a_dataset_or_a_message(path, original, edits):
    content = bytearray(ORIGINALS[original])
    for place, length, insertion in edits:
        start = int(place * len(content))
        content[start : start + length] = insertion
    path.write_bytes(content)
    try:
        table = read_table(path)
    except InputError as error:
        assert str(error).startswith("table.csv: ")
        return
    guess = best_guess(table)
    assert len(table.preview(1)[0]) == len(table.columns)
    for choice in ((), (guess,)):
        with suppress(InputError):
            selection = select(table, *choice)
            assert len(selection.dataset) + selection.skipped_rows == table.row_count
            assert all(map(str, selection.notes))
