"""Workbooks, written by openpyxl."""

import datetime
import zipfile

import openpyxl
import pytest

from lrgui.common import limits
from lrgui.common.messages import InputError
from lrgui.files.columns.choice import select
from lrgui.files.tables.reader import read_table

DAY = datetime.date(2020, 1, 2)
POINTS = [
    [],
    [None, "Results"],
    [None, "day", "a", "b", "y"],
    [None, DAY, 0.1, 2, True],
    [None, DAY, "#DIV/0!", 3, True],
    [None, DAY, "1,5", 1.234, False],
    [None, DAY, 1e-30, 4, False],
]


def save(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_the_sheet_with_numbers_is_read_whatever_the_extension(tmp_path):
    table = read_table(save(tmp_path / "book.csv", Empty=[], Notes=[["Read me"]], Points=POINTS))
    selection = select(table)
    assert (table.sheets, table.sheet, table.encoding) == (("Empty", "Notes", "Points"), "Points", None)
    assert selection.dataset.x.tolist() == [[0.1, 2], [1.5, 1.234], [1e-30, 4]]
    assert selection.dataset.y.tolist() == [True, False, False]
    assert "Skipped 1 row (a is missing): line 5." in map(str, selection.notes)


def test_a_sheet_is_chosen_by_name_or_number(tmp_path):
    path = save(tmp_path / "book.xlsx", Points=POINTS, More=[[7, 0], [8, 1]], Empty=[])
    for sheet in ("more", "2"):
        assert read_table(path, sheet=sheet).preview(9) == [["7", "0"], ["8", "1"]]
    with pytest.raises(InputError, match="Sheet Empty: There are no rows"):
        read_table(path, sheet="Empty")
    with pytest.raises(InputError, match="sheets are: Points, More, Empty"):
        read_table(path, sheet="Other")


def test_opendocument(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = "".join(
        f"<table:table-row>{cell.format(a)}{cell.format(y)}</table:table-row>" for a, y in [(1.5, 0), (2, 1)]
    )
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    assert read_table(tmp_path / "book.ods").preview(9) == [["1.5", "0"], ["2", "1"]]


def test_a_stray_cell_far_away_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="row 1,048,576 and column 16,384"):
        read_table(tmp_path / "book.xlsx")


def test_the_size_limit_is_on_the_unpacked_workbook(tmp_path, monkeypatch):
    path = save(tmp_path / "book.xlsx", Points=POINTS)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", path.stat().st_size)
    with pytest.raises(InputError, match="unpacks to"):
        read_table(path)


def test_a_hidden_sheet_is_read_only_by_name(tmp_path):
    path = save(tmp_path / "book.xlsx", Old=[[n, n % 2] for n in range(9)], New=[[7, 0], [8, 1]])
    book = openpyxl.load_workbook(path)
    book["Old"].sheet_state = "hidden"
    book.save(path)
    assert read_table(path).sheet == "New"
    assert read_table(path, sheet="Old").row_count == 9


def test_a_sheet_of_words_is_data_but_a_list_of_definitions_is_not(tmp_path):
    about = [[f"name {n}", f"meaning {n}", "text"] for n in "abcdef"]
    answers = [[a, b] for a in ("red", "blue", "gray") for b in ("yes", "no")]
    path = save(tmp_path / "book.xlsx", About=about, Answers=[["color", "y"], *answers], Sums=[["yes", 3]])
    assert read_table(path).preview(9) == answers


@pytest.mark.parametrize("margin", [0, 2])
def test_a_merged_label_holds_for_each_of_its_rows(tmp_path, margin):
    rows = [["a", "y"], [1, "no"], [2], [3], [4], [5, "yes"], [6]]
    path = save(tmp_path / "book.xlsx", Points=[[]] * margin + [[None] * margin + row for row in rows])
    book = openpyxl.load_workbook(path)
    for top, bottom in (2, 4), (6, 7):
        book.active.merge_cells(None, top + margin, 2 + margin, bottom + margin, 2 + margin)
    book.save(path)
    assert [label for _, label in read_table(path).preview(9)] == ["no", "no", "no", "", "yes", "yes"]
