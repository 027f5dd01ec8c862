"""The label and its classes: what is guessed, what is asked, and what is said."""

import pytest

from lrgui.common.messages import InputError
from lrgui.files.columns.choice import select
from lrgui.files.columns.column_names import column_index, column_reference
from lrgui.files.columns.options import Choice
from lrgui.files.columns.roles import best_guess
from lrgui.files.tables.reader import read_pasted
from tests.files.columns.tables import chosen, columns, rows

FLOWERS = read_pasted("a,b,kind\n1,2,rose\n3,4,iris\n5,6,lily\n7,8,Iris\n9,1,rose\n2,3,")
TWO_LABELS = read_pasted("default,student,balance\nNo,No,1\nYes,No,2\nNo,Yes,3")


@pytest.mark.parametrize(
    ("red", "green", "names"),
    [
        ("0.0", "1e0", ("0", "1")),
        ("-1", "+1", ("-1", "1")),
        ("1", "2", ("1", "2")),
        ("9", "10", ("9", "10")),
        ("FALSE", "TRUE", None),
        ("否", "是", None),
        ("-", "+", None),
        ("cat", "Dog", None),
        ("None", "Severe", None),
        ("not admitted", "admitted", None),
        ("not_hired", "hired", None),
        ("Unsuccessful", "Successful", None),
        ("Rejected", "Admitted", None),
        ("Nein", "Ja", None),
        ("阴性", "阳性", None),
        ("✗", "✓", None),
        ("company", "union", None),
    ],
)
def test_which_class_is_green(red, green, names):
    dataset = select(read_pasted(f"a,y\n1,{green}\n2,{red}\n3, {green.swapcase()} \n4,{red}")).dataset
    assert dataset.y.tolist() == [True, False, True, False]
    assert dataset.class_names == (names or (red, green))


def test_a_label_in_front_and_no_header():
    dataset = select(read_pasted("1 5 6\n0 7 8\n1 9 3")).dataset
    assert (dataset.feature_names, dataset.label_name) == (("x1", "x2"), "y")
    assert dataset.x.tolist() == [[5, 6], [7, 8], [9, 3]]


@pytest.mark.parametrize("text", ["1.5,2,0", "1,2,0\n3,4,0", "1,2,no\n3,4,no\n1,5,no", "0,1,2\n0,3,4\n0,5,6"])
def test_a_single_class_opens(text):
    dataset = select(read_pasted(text)).dataset
    assert (dataset.class_counts, dataset.feature_count) == ((len(text.split()), 0), 2)


@pytest.mark.parametrize(
    ("choice", "y", "names", "skipped"),
    [
        (Choice(negative="ROSE", positive="iris"), [0, 1, 1, 0], ("rose", "iris"), 2),
        (Choice(positive="lily"), [0, 0, 1, 0, 0], ("not lily", "lily"), 1),
        (Choice(label="3", negative="rose"), [0, 1, 1, 1, 0], ("rose", "not rose"), 1),
    ],
)
def test_two_of_several_classes_or_one_against_the_rest(choice, y, names, skipped):
    for given in (choice, best_guess(FLOWERS, choice)):
        selection = select(FLOWERS, given)
        assert (selection.dataset.y.tolist(), selection.dataset.class_names) == (y, names)
        assert selection.skipped_rows == skipped


@pytest.mark.parametrize(
    ("table", "choice", "words"),
    [
        (TWO_LABELS, Choice(), r"default \(No, Yes\); student \(No, Yes\)"),
        (TWO_LABELS, Choice(), "Add --label default or --label student"),
        (FLOWERS, Choice(), "kind has stray values: lily beside iris, rose. Check line 4"),
        (read_pasted("a,y,notes\n1,0,\n2,1,late\n3,1,ill\n4,0,"), Choice(), r"Several.* y \(0, 1\); notes"),
        (FLOWERS, Choice("kind", positive="tulip"), "no value tulip.*rose"),
        (FLOWERS, Choice("kind", None, "rose", "Rose"), "Both classes"),
        (FLOWERS, Choice("4"), "no column 4.*a, b, kind"),
        (TWO_LABELS, Choice("1", numeric=("student",)), "student holds no numbers"),
        (TWO_LABELS, Choice("1", ("default",)), "default is given two roles"),
        (TWO_LABELS, Choice("1", ("3", "Balance")), "twice"),
        (TWO_LABELS, Choice("1", ()), "no feature"),
        (read_pasted("a,b,y\n1,,0\n,2,1\n3,,1\n,4,0"), Choice(), "No row can be used"),
    ],
)
def test_questions_name_the_columns_and_values(table, choice, words):
    with pytest.raises(InputError, match=words):
        select(table, choice)


def test_the_best_guess_settles_what_select_would_ask():
    assert best_guess(FLOWERS) == Choice("kind", None, "iris", "rose")
    assert best_guess(TWO_LABELS) == Choice("default")
    typo = read_pasted("a,kind\n" + rows("{a},{kind}") + "3,x")
    assert select(typo, best_guess(typo)).dataset.class_names == ("p", "q", "r")


def test_every_column_has_a_reference_of_its_own():
    table = read_pasted("a,a,#1,2,A,y\n1,2,3,4,5,0\n6,7,8,9,1,1")
    assert [column_index(table, column_reference(table, index)) for index in range(6)] == list(range(6))
    with pytest.raises(InputError, match="Columns 1, 2 are all named a"):
        column_index(table, "a")


def test_a_header_like_an_export_is_not_enough():
    dataset = select(read_pasted("a,b,P(x)\n1.5,2,0\n3.5,4,1\n5,6,1")).dataset
    assert (dataset.feature_names, dataset.label_name) == (("a", "b"), "P(x)")


@pytest.mark.parametrize(
    ("header", "label"),
    [
        ("smoker,a,y", "y"),
        ("", "y"),
        ("smoker,a,passed", None),
        ("Class,a,smoker", None),
    ],
)
def test_among_several_only_a_last_column_with_a_labels_name_or_none_is_taken(header, label):
    text = f"{header}\n" + rows("{y},{a},{y}")
    if label:
        assert chosen(text).label == 2
    else:
        with pytest.raises(InputError, match="Several columns could be the label"):
            chosen(text)


@pytest.mark.parametrize(("nines", "words"), [(4, r"female \(0, 1\); passed \(0, 1, 9\)"), (5, None)])
def test_a_column_with_stray_codes_in_a_fifth_of_its_rows_is_a_candidate(nines, words):
    text = columns(female=[0, 0, 1, 1] * 5, a=range(20), passed=([9] * nines + [0, 1] * 10)[:20])
    if words:
        with pytest.raises(InputError, match=words):
            chosen(text)
    else:
        assert chosen(text).dataset.label_name == "female"


@pytest.mark.parametrize(
    ("text", "classes"),
    [
        ("a,mode\n" + rows("{a},{kind}"), ("p", "q", "r")),
        (columns(a=range(9), Class=[10, 2, 5] * 3), ("2", "5", "10")),
        ("\n".join(f"{n / 7},{n % 3}" for n in range(9)), ("0", "1", "2")),
        (columns(a=range(22), mode=["bus", "car"] * 10 + ["cab"] * 2), ("bus", "cab", "car")),
        ("@relation r\n@attribute a real\n@attribute k {r,p,q}\n@data\n" + rows("{a},{kind}"), tuple("rpq")),
    ],
)
def test_three_classes(text, classes):
    dataset = chosen(text).dataset
    assert dataset.class_names == classes
    written = [line.rpartition(",")[2] for line in text.split()][-len(dataset) :]
    assert [classes[label] for label in dataset.y] == written


@pytest.mark.parametrize(
    ("text", "choice", "words"),
    [
        (columns(a=range(9), rank=[1, 2, 3] * 3), {}, r"few values: rank \(1, 2, 3\).*--trials"),
        ("car,a,mode\n" + rows("{y},{a},{kind}"), {}, "--label car or --label mode"),
        ("\n".join(f"{n % 2},{n / 7},{n % 3}" for n in range(9)), {}, "Several"),
        (columns(a=range(22), y=[*range(11)] * 2), {}, "y has more than 10 values.*really a measurement"),
        (columns(a=range(22), b=[*range(11)] * 2), {"label": "b"}, "more than 10 values.*--trials"),
        (columns(a=range(5), b=[3, 8, 9, 14, 20]), {"label": "b"}, "occur once.*really a measurement"),
        (columns(a=range(9), y=[0, 1, 9] * 3), {}, "y has stray values: 9.*lines 4, 7, 10.*--missing 9 "),
        (columns(a=range(9, 18), y=[0, 1, 9] * 3), {}, "--missing y=9 .*--label y --categorical y"),
    ],
)
def test_what_may_not_be_classes_is_asked_about(text, choice, words):
    with pytest.raises(InputError, match=words):
        chosen(text, **choice)


def test_the_options_that_a_question_prints_settle_it():
    text = columns(a=range(9, 18), y=[0, 1, 9] * 3)
    assert chosen(text, missing=("y=9",)).dataset.x.ravel().tolist() == [9, 10, 12, 13, 15, 16]
    assert chosen(text, label="y", categorical=(("y", None),)).dataset.class_names == ("0", "1", "9")


def test_na_is_a_class_only_when_it_is_named():
    text = columns(a=range(6), region=["EU", "NA", "AS"] * 2)
    assert len(chosen(text).dataset) == 4
    assert chosen(text, positive="NA").dataset.y.tolist() == [0, 1, 0] * 2


def test_unquoted_thousands_do_not_become_columns():
    with pytest.raises(InputError, match="3 names, but the rows have 4"):
        read_pasted("age,salary,y\n31.5,20,000,0\n42.5,43,500,1\n53.5,76,000,0")


@pytest.mark.parametrize("notes", [("late", "ill"), (5.1, 2.2)])
def test_a_nearly_empty_last_column_is_neither_label_nor_feature(notes):
    remarks = "20,0,{}\n21,1,{}\n".format(*notes)
    selection = select(read_pasted("a,y,notes\n" + remarks + rows("{a},{y},")))
    assert (selection.dataset.label_name, len(selection.dataset)) == ("y", 14)
    assert list(map(str, selection.warnings)) == ["Columns left out (mostly empty): notes."]


def test_row_numbers_far_below_the_data_leave_its_columns_in_use():
    table = read_pasted("id,a,y\n" + rows("{n},{a},{y}") + rows("1{n}0,,", 90))
    assert select(table).dataset.feature_names == ("a",)


@pytest.mark.parametrize("choice", [Choice(), Choice("y")])
@pytest.mark.parametrize("stray", ["Source: Survey, 2020", "4,0 # check"])
def test_a_rare_third_value_is_named_by_its_line(stray, choice):
    with pytest.raises(InputError, match=r"y has stray values.*Check line 14"):
        select(read_pasted("a,y\n" + rows("{a},{y}") + stray), choice)


def test_the_dialog_prefers_a_column_named_like_a_label():
    assert best_guess(read_pasted("male,Target,smokes,a\n" + rows("{y},{y},{y},{a}"))).label == "Target"


def test_the_note_on_the_label_keeps_its_numbers_apart():
    assert str(select(read_pasted(rows("{a},{y}"))).notes[0]) == "Label: column 2 (1 against 0)."
