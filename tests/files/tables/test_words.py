"""Columns of words, the spelling of missing values, and cells kept as they were written."""

import pytest

from lrgui.files.tables.reader import read_pasted, read_table

WORDS = [["red", "big", "yes"], ["blue", "big", "no"], ["red", "small", "no"], ["gray", "small", "yes"]]


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " "])
@pytest.mark.parametrize("header", [[], ["color", "size", "y"]])
def test_a_table_of_words_alone(delimiter, header):
    table = read_pasted("\n".join(delimiter.join(row) for row in [header, *WORDS]))
    assert (table.preview(9), table.faults) == (WORDS, ())
    assert table.written_header() == (header or [""] * 3)


@pytest.mark.parametrize("title", ["Survey", "Survey,,", "Survey,2020,,"])
def test_a_table_of_words_below_a_title(title):
    table = read_pasted(
        "\n".join([title, *map(",".join, [["a", "b", "c", "y"], *(["x", *r] for r in WORDS * 2)])])
    )
    assert (table.written_header(), table.row_count) == (["a", "b", "c", "y"], 8)


def test_a_row_whose_numbers_are_missing_is_data_but_a_footnote_is_not():
    rows = [
        "sex,age,y",
        "f,31,yes",
        "m,NA,no",
        "m,,no",
        "sex,age,y",
        *["f,40,no", "m,9,yes"] * 3,
        "From a book,,",
    ]
    table = read_pasted("\n".join(rows))
    assert table.preview(3)[1:] == [["m", "", "no"]] * 2
    assert [table.lines[rows].tolist() for _, rows in table.faults] == [[5, 12]]


@pytest.mark.parametrize("header", ["children,y\n", ""])
def test_a_word_that_recurs_among_numbers_is_no_header_or_unit(header):
    assert read_pasted(header + "3+,yes\n0,no\n3+,no\n1,yes\n2,no\n0,yes\n").row_count == 6
    assert not read_pasted(header + "3+,yes\n" + "0,no\n1,yes\n" * 9 + "3+,no\n").faults


@pytest.mark.parametrize(
    "rows",
    [
        ["group,dose,y", "Group 1,under 10 mg,yes", "Group 2,over 20 mg,no", "Group 1,over 20 mg,no"],
        [",class,sex", "0,1st,male", "1,2nd,male", "2,1st,female"],
        ["color,size,y", "#ff0000,big,yes", "#00ff00,big,no", "#ff0000,small,no"],
        ["age,sex,town", ",male,", "30,female,Ely"],
    ],
)
def test_words_that_resemble_something_else(rows):
    table = read_pasted("\n".join(rows))
    assert [table.written_header(), *table.preview(9)] == [row.split(",") for row in rows]


def test_ordinals_are_words():
    column = read_pasted("class,y\n" + "3rd,0\n" * 9 + "1st,1\n").columns[0]
    assert (column.number_count, set(column.classes)) == (0, {"1st", "3rd"})
    assert read_pasted("weight,y\n11st,0\n12st,1\n9st,1\n").preview(1) == [["11", "0"]]


def test_na_is_missing_until_it_is_named():
    column = read_pasted("a,region\n1,EU\n2,NA\n3,None\n4,?\n5, na\n").columns[1]
    assert column.filled().tolist() == [True, False, True, False, False]
    named = column.with_value("NA")
    assert [named.text(row) for row in range(5)] == ["EU", "NA", "None", "", "na"] and named.classes == (
        "EU",
        "NA",
        "None",
    )
    assert not column.holding("NA").any()


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        ([" 5.21 ", " -   ", " 12.00 ", "-"], ["5.21", "0", "12", "-"]),
        ([" $5 ", " $- ", " $12 ", " $ -   "], ["5", "0", "12", "0"]),
        (["5.21 ", "-    ", "12.5 ", "7    "], ["5.21", "-", "12.5", "7"]),  # merely aligned
    ],
)
def test_the_accounting_dash_is_zero(cells, read):
    table = read_pasted("a,b,y\n" + "".join(f"{n},{cell},{n % 2}\n" for n, cell in enumerate(cells)))
    assert [row[1] for row in table.preview(9)] == read
    assert any("dash" in str(note) for note in table.columns[1].notes) == ("0" in read)


def test_a_lone_comma_between_spaces_sets_off_thousands():
    assert read_pasted("59 21,436 1\n25 73,172 0\n").preview(1) == [["59", "21436", "1"]]
    assert read_pasted("5,9 21,436 1\n2,5 73,172 0\n").preview(1) == [["5.9", "21.436", "1"]]


def test_a_decimal_comma_before_a_class_is_no_delimiter():
    assert read_pasted("1,5 no\n2,25 yes\n3,5 no\n").preview(1) == [["1.5", "no"]]
    assert read_pasted("1,5 mg\n0,25 mg\n1,10 mg\n").preview(1) == [["1", "5"]]


def test_libsvm_labels_may_be_written_as_floats():
    assert read_pasted("1.0e+00 1:5 2:4\n0.0e+00 2:3\n").preview(9) == [["5", "4", "1"], ["0", "3", "0"]]


def test_every_row_comes_back_as_written(tmp_path):
    rows = ["0007,ten,NA", '0008,1.50,"a, b"', ",,", "0009,1e3,'=x", "0010,2", "0011,3,c,d", "Total,9,"]
    (tmp_path / "new.csv").write_text("\n".join(["id,a,note", *rows, "", ""]))
    columns = read_table(tmp_path / "new.csv", as_written=True).written_columns(slice(None))
    assert list(zip(*columns, strict=True)) == [
        ("0007", "ten", "NA"),
        ("0008", "1.50", "a, b"),
        ("", "", ""),
        ("0009", "1e3", "'=x"),
        ("0010", "2", ""),
        ("0011", "3", "c,d"),
        ("Total", "9", ""),
    ]


def test_a_long_column_of_ids_keeps_its_gaps_and_its_neighbors():
    ids = [f"C{row:07}" if row % 7 else "NA" for row in range(40_000)]
    table = read_pasted("id,town\n" + "".join(f"{each},{'Ely' if each < 'D' else 'Rye'}\n" for each in ids))
    assert table.columns[0].filled().tolist() == [each != "NA" for each in ids]
    assert table.columns[1].holding("Rye").tolist() == [each == "NA" for each in ids]


@pytest.mark.parametrize("mark", [" ", ",", "\t"])
def test_single_quotes_around_names_and_levels_are_quotes(mark):
    lines = [["'mean GPA'", "'sex'", "'y'"], ["2.5", "'f'", "0"], ["3.5", "'m'", "1"], ["3", "'m'", "1"]]
    table = read_pasted("\n".join(map(mark.join, lines)))
    assert (table.written_header(), table.columns[1].classes) == (["mean GPA", "sex", "y"], ("f", "m"))


@pytest.mark.parametrize("header", ["weight,group,y", "body weight,group,y"])
def test_the_space_before_a_unit_is_no_separator(header):
    table = read_pasted(f"{header}\n70.5 kg,a,1\n82.5 kg,b,0\n64.5 kg,b,1")
    assert [table.written_header(), *table.preview(1)] == [header.split(","), ["70.5", "a", "1"]]


@pytest.mark.parametrize("as_written", [False, True])
def test_blocks_of_words_and_of_numbers_keep_their_rows(tmp_path, monkeypatch, as_written):
    monkeypatch.setattr("lrgui.files.tables.text.line_source.BLOCK_CHARACTERS", 60)
    cells = ["low"] * 20 + ["7"] * 20 + ["high"] * 20
    ids = [f"{row:04}" for row in range(60)]
    (tmp_path / "a.csv").write_text("id,kind\n" + "\n".join(map("{},{}".format, ids, cells)), "utf-8")
    table = read_table(tmp_path / "a.csv", as_written=as_written)
    assert table.written_columns(slice(None)) == [ids if as_written else list(map(str, range(60))), cells]


def test_the_preview_keeps_the_zeros_of_an_id():
    table = read_pasted("id,dose,y\n0007,0.50,0\n0120,10,1\n")
    assert table.preview(2) == [["0007", "0.5", "0"], ["0120", "10", "1"]]
