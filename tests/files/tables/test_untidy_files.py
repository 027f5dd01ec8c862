"""Files as people type, paste and print them give the clean file's points, or say what is wrong."""

from unittest.mock import patch

import numpy as np
import pytest

from lrgui.cli import main
from lrgui.common.messages import InputError
from lrgui.files.columns.choice import select
from lrgui.files.columns.options import Choice
from lrgui.files.tables.reader import read_pasted, read_table
from lrgui.files.tables.text import line_source

POINTS = [(1.5, 16272, 1), (6.5, 22801, 0), (3.5, 30135, 1), (2.5, 9663, 0), (7.5, 41751, 1), (4.5, 34041, 1)]


def lines(form, **odd):
    """`odd` has other forms for single rows, as in row2="..."."""
    return "".join(
        odd.get(f"row{n}", form).format(n=n, a=a, b=b, y=y, word="not " * (not y) + "admitted") + "\n"
        for n, (a, b, y) in enumerate(POINTS)
    )


def opened(text):
    """Only if it gives the clean points."""
    selection = select(read_pasted(text))
    assert np.column_stack([selection.dataset.x, selection.dataset.y]).tolist() == list(map(list, POINTS))
    return selection


def warned(selection):
    return " ".join(map(str, selection.warnings))


PLAIN = lines("{a},{b},{y}")
NAMED = "name,a,b,y\n" + lines("s{n},{a},{b},{y}")


@pytest.mark.parametrize("block", [40, 10_000])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ('",{a},{b},{y},x', '",{a},{b},{y},x'),
        ('"Bob,{a},{b},{y},x', 'Al",{a},{b},{y},x'),
        ('x,{a},{b},{y},"', '",{a},{b},{y},x'),
        ('"two\nlines, 1",{a},{b},{y},x', 'x,{a},{b},{y},"1\n2\n3"'),
    ],
)
def test_only_real_cells_run_over_several_lines(first, second, block):
    text = "name,a,b,y,note\n" + lines("s{n},{a},{b},{y},t{n}", row2=first, row4=second)
    with patch.object(line_source, "BLOCK_CHARACTERS", block):
        assert opened(text).skipped_rows == 0


@pytest.mark.parametrize(
    "text",
    [
        *(("a,b,y\n" + PLAIN).replace(",", mark) for mark in "；、\u3000\u00a0"),
        "a，b，y\n" + lines("{a},{b},{y}", row2="{a}，{b},{y}"),
        "a,b,y\n" + lines("{a}，{b},{y}"),
        '"a,b,y"\n' + lines('"{a},{b},{y}"'),
        "a b y\n" + lines("{a} {b} {word}"),
        "a b y\n" + lines("{a} {b:,} {y}").replace(",", "\u00a0"),
        "a,b,y\n" + lines("[{a}, {b}, {y}],"),
        "[['a', 'b', 'y'],\n" + lines(" [{a}, {b}, '{word}'],") + "]",
    ],
)
def test_separators(text):
    selection = opened(text)
    assert selection.is_clean and selection.dataset.feature_names == ("a", "b")


def test_a_chinese_comma_in_a_name_stays():
    opened("name,a,b,y\n" + lines("甲，乙{n},{a},{b},{y}"))


@pytest.mark.parametrize(
    "text",
    [
        lines("({a}, {b}, {y})"),
        lines("({a}, {b}), {y}"),
        "data = np.array([\n" + lines("    [{a}, {b}, {y}],  # a point") + "])\n",
        str(POINTS),
        str([tuple(row) for row in np.array(POINTS)]),
        str(np.array(POINTS)),
        repr(np.array(POINTS, np.float32)),
        np.array2string(np.array(POINTS), max_line_width=30),
    ],
)
def test_lists(text, tmp_path):
    (tmp_path / "list.txt").write_text(text)
    assert opened(text).is_clean
    assert read_table(tmp_path / "list.txt").row_count == len(POINTS)


def test_negative_amounts_are_no_list():
    table = read_pasted("(1,234.5)\t2\t0\n(2,000.5)\t3\t1")
    assert table.preview(1) == [["-1234.5", "2", "0"]]


@pytest.mark.parametrize(
    "cell",
    ["₹{b}", "USD {b}", "R$ {b}", "{b} ₽", "{b}％", "{b} m2", "{b} dollars", "'{b}", '="{b}"'],
)
def test_units_and_numbers_kept_as_text(cell):
    opened("a,b,y\n" + lines("{a}," + cell + ",{y}"))


def test_a_unit_may_be_singular():
    opened(lines("{a} hours,{b},{y}", row0="{a} hour,{b},{y}", row1="{a} hour,{b},{y}"))


@pytest.mark.parametrize("name", ["P{n}", "row {n}", "ROW {n}"])
def test_numbered_names_are_no_feature(name):
    assert "(names, dates or free text): name" in warned(
        opened("name,a,b,y\n" + lines(name + ",{a},{b},{y}"))
    )


@pytest.mark.parametrize(
    ("form", "value", "is_guess"),
    [
        ("7\t{}.272 €", 16272, True),
        ("7\t${},272", 16272, True),
        ("7\t{},272 €", 16.272, True),
        ("7\t{}.272", 16.272, True),
        ("7.125\t{}.272", 16.272, False),
        ("7.5\t{}.272", 16.272, False),
        ("7.5\t${}.272", 16.272, False),
    ],
)
def test_three_digits_after_a_mark_in_pasted_cells(form, value, is_guess):
    selection = select(read_pasted("\n".join(f"{form.format(n)}\t{n % 2}" for n in range(16, 20))))
    assert selection.dataset.x[0, -1] == value
    assert ("two ways" in warned(selection)) == is_guess


@pytest.mark.parametrize(
    ("text", "where"),
    [
        (NAMED + "\nMax,7.5,41751,1\nMin,1.5,9663,0\n", "lines 9-10"),
        (NAMED + "Total,26,154663,4\nMean,4.3,25777,0.7\nSource: a survey\n", "lines 8-9"),
        (PLAIN + "26,154663,4\n", "line 7"),
    ],
)
def test_summary_rows_are_skipped(text, where):
    assert f"summaries): {where}." in warned(opened(text))


def test_max_may_be_a_student():
    assert opened(NAMED.replace("s5", "Max")).skipped_rows == 0


@pytest.mark.parametrize(
    "text",
    [
        "Features,,passed\nstudy hours,income,\n" + PLAIN,
        "Author,Jane Doe,Biology\nstudy hours,income,passed\n" + PLAIN,
        "Survey,Spring,Biology\nstudy hours,income,label\n" + PLAIN,
        "study hours,income,passed\nh,EUR,flag\n" + PLAIN,
        "My data,,,\n,study hours,income,passed\n" + lines("{n},{a},{b},{y}"),
        "   study hours  income  passed\n" + lines("{n}{a:13}{b:8}{y:8}"),
    ],
)
def test_headers(text):
    assert opened(text).dataset.feature_names == ("study hours", "income")


@pytest.fixture
def paired(tmp_path):
    def paired(table, labels):
        (tmp_path / "x.csv").write_text("a,b\n" + table.replace(" ", "\n"))
        (tmp_path / "y.txt").write_text(labels.replace(" ", "\n"))
        return select(read_table(tmp_path / "x.csv", labels=tmp_path / "y.txt"))

    return paired


@pytest.mark.parametrize(
    ("table", "labels", "kept", "words"),
    [
        ("1,5 , 3,5 4,5 5,5 6,5", "1 0 1 0  0", [1, 3, 4, 6], "empty: line 2. Skipped 1 row"),
        ("1,5 , 3,5 4,5", "1 0 1 0", [1, 3, 4], "y.txt: Left out, as the table's row is empty: line 2."),
        (", 2,5 3,5 4,5 5,5", "1 0 1  1", [2, 3, 5], "is missing): line 5."),
        ("1,5  2,5  3,5  4,5", "1 0 1 0", [1, 2, 3, 4], ""),
        ("1,5 # 2,5 3,5 4,5", "1 0 1 # 0", [1, 2, 3, 4], "comments"),
    ],
)
def test_labels_stay_with_their_rows_past_empty_lines(paired, table, labels, kept, words):
    selection = paired(table, labels)
    assert selection.dataset.x[:, 0].tolist() == kept
    assert selection.dataset.y.tolist() == [number % 2 for number in kept]
    assert words in warned(selection)


def test_empty_lines_that_leave_the_pairs_unclear(paired):
    with pytest.raises(InputError, match=r"empty lines in different places.* line 4 "):
        paired("1,5 2,5 3,5 4,5 ,", "1 0  0 1")


def test_what_was_left_out_or_guessed_is_a_warning_unless_asked_for(tmp_path, capsys):
    path = tmp_path / "a.csv"
    path.write_bytes(("序号,学习时间,家庭收入,是否通过\n" + lines("{n},{a},{b},{y}")).encode("gbk"))
    main(["fit", str(path), "--json"])
    assert capsys.readouterr().err.splitlines() == [
        "The text was read as gb18030.",
        "Columns left out (row numbers or IDs): 序号.",
    ]
    assert not select(read_table(path, encoding="gbk"), Choice(features=("2",))).warnings
    path.write_bytes(("学习时间,家庭收入,是否通过\n" + PLAIN).encode("gbk"))
    assert select(read_table(path)).is_clean


def test_one_class_beside_blank_labels_names_the_skipped_rows(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("a,b,y\n" + PLAIN.replace(",0\n", ",\n"))
    assert main(["fit", str(tmp_path / "a.csv")]) == 2
    assert "Skipped 2 rows (y is missing): lines 3, 5." in capsys.readouterr().err
