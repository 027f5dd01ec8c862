"""The import dialog, and the File menu's commands for a second table."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox
from sklearn.metrics import log_loss

from lrgui.files.columns.options import Choice
from lrgui.files.request import FileRequest
from lrgui.model.data.edits import Insert, Remove, Update
from tests.files.columns.tables import columns, rows
from tests.pupils import PUPILS


@pytest.fixture
def open_table(ui, tmp_path):
    def open_table(text):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        ui.drop(tmp_path / "table.csv")

    return open_table


def notes(ui):
    return ui.find("notes").toPlainText()


def shown(ui, *names):
    return [ui.control(name).currentText() for name in names]


def confirm(ui):
    ui.press("Open")
    ui.settle()
    return ui.frame.dataset


def test_each_column_has_one_role_and_the_terms_follow(ui, open_table):
    open_table(
        "id,a,rank,kind,y\n"
        + "".join(f"{n},{n * 7 % 13},{n % 4},{'pqr'[n % 3]},{n // 5 % 2}\n" for n in range(24))
    )
    roles = [f"Role of {name}" for name in ("id", "a", "rank", "kind", "y")]
    assert shown(ui, *roles) == ["Unused", "Number", "Number", "Category", "Label"]
    assert "Terms: a, rank, kind[q], kind[r]." in notes(ui)
    ui.choose("Role of rank", "Category")
    ui.choose("Reference of rank", "vs. 3")
    ui.choose("Role of kind", "Unused")
    assert "Terms: a, rank[0], rank[1], rank[2]." in notes(ui)
    assert confirm(ui).features[1].reference == 3

    before = ui.frame.dataset
    ui.press("Choose columns…")
    assert confirm(ui) is before
    ui.press("Choose columns…")
    assert shown(ui, *roles[2:4], "Reference of rank") == ["Category", "Unused", "vs. 3"]
    ui.choose("Role of kind", "Label")
    assert shown(ui, "Label", "Role of y") == ["kind", "Unticked"]


def test_the_preview_keeps_an_ids_zeros_and_many_terms_leave_the_notes_in_sight(ui, open_table):
    open_table(
        "id,a,town,y\n7000,,t0,0\n"
        + "".join(f"{n:04},{n * 7 % 13},t{n % 60},{n // 7 % 2}\n" for n in range(7, 400))
    )
    ui.choose("Role of town", "Category")
    assert ui.control("Preview").item(1, 0).text() == "0007"
    text = ui.find("notes")
    in_sight = text.toPlainText()[: text.cursorForPosition(text.viewport().rect().bottomRight()).position()]
    assert "Skipped 1 row" in in_sight and "town[t59]" in notes(ui)


def test_edited_points_survive_other_roles(ui, open_table):
    open_table("a,rank,b,y\n" + "".join(f"{n},{n % 3 * 10},{n * n % 7},{n % 2}\n" for n in range(8)))
    ui.choose("Role of b", "Unused")
    confirm(ui)
    ui.workspace.edit(Update(np.array([1]), np.array([[1.5, 20.0]]), np.array([0])))
    ui.workspace.edit(Remove(np.arange(3, 8)))
    ui.workspace.edit(Insert(np.array([[9.0, 10], [9, 15]]), np.array([1, 1])))
    ui.settle()
    ui.press("Choose columns…")
    ui.choose("Role of rank", "Category")
    ui.choose("Role of b", "Number")
    assert confirm(ui).features[1].levels == ("0", "20")
    assert np.column_stack(ui.window.data()).tolist() == [[0, 0, 0, 0], [1.5, 20, 1, 0], [2, 20, 4, 0]]
    assert "Skipped 2 rows (b is missing): points added by hand." in ui.find("model_notes").text()
    ui.workspace.update_settings(formula="y ~ a + rank")
    assert ui.window.data()[0][3:].tolist() == [[9, 10], [9, 15]] and ui.window.isWindowModified()


def test_tab_goes_from_the_classes_through_the_roles(ui, open_table):
    open_table("id,a,kind,y\n" + rows("{n},{a},{kind},{y}"))
    ui.control("Green", QComboBox).setFocus()
    reached = []
    for _ in range(6):
        QTest.keyClick(ui.find("import").focusWidget(), Qt.Key.Key_Tab)
        reached.append(ui.find("import").focusWidget().accessibleName())
    assert reached == [
        "Role of id",
        "Role of a",
        "Role of kind",
        "Reference of kind",
        "Role of y",
        "Missing codes",
    ]


def test_a_code_in_a_file_that_opens_at_once_is_offered_as_missing(ui, tmp_path):
    (tmp_path / "a.csv").write_text(columns(age=[*range(20, 29), 999], y=[0, 1] * 5), encoding="utf-8")
    ui.window.files.open_request(FileRequest(tmp_path / "a.csv", Choice("y")))
    ui.settle()
    ui.press("Treat it as missing")
    ui.settle()
    assert ui.window.data()[0].ravel().tolist() == list(range(20, 29))


def test_counts_and_trials_are_proposed(ui, open_table):
    open_table(columns(smokes=[1, 1, 0, 0], y=[1, 0, 1, 0], Freq=[48, 22, 19, 61]))
    assert shown(ui, "Role of Freq") == ["Row count"] and "--counts" not in ui.texts()
    assert confirm(ui).class_counts == (83, 67)
    open_table(columns(dose=[1.5, 2, 3], dead=[1, 4, 8], trials=[10, 20, 10]))
    assert shown(ui, "Label", "Role of trials") == ["dead", "Trials"]
    ui.choose("Role of trials", "Failures")
    assert confirm(ui).class_counts == (40, 13)


def test_each_way_with_missing_values_says_how_many_rows_it_keeps(ui, open_table):
    open_table(
        columns(
            age=[23, 61, 45, 999, 70, 52, 999, 44, "", 30], b=[3, 1, 4, 1, 5, 9, 2, 6, 5, 3], y=[0, 1] * 5
        )
    )
    assert (
        "lines 5, 8" in notes(ui)
        and "999 in age as missing: keeps 7 rows" in ui.control("Treat it as missing").text()
    )
    ui.press("Treat it as missing")
    assert ui.control("Missing codes").text() == "age=999"
    ui.type("Missing codes", "999, b=9")
    assert shown(ui, "Rows with gaps") == ["skip them: keeps 6 rows"]
    ui.choose("Rows with gaps", "fill them in: keeps 10 rows")
    assert np.isnan(confirm(ui).x).sum(axis=0).tolist() == [3, 1]


def test_all_classes_two_of_them_or_one_against_the_rest(ui, open_table):
    open_table("id,a,b,kind\n" + rows("{n},{a},{b},{kind}"))
    assert shown(ui, "Classes") == ["all of them"] and not ui.control("Green", QComboBox).isVisible()
    ui.choose("Classes", "two of them")
    ui.choose("Green", "r")
    assert confirm(ui).class_names == ("p", "r")
    ui.press("Choose columns…")
    ui.choose("Classes", "one against the rest")
    assert confirm(ui).class_names == ("not r", "r")
    ui.press("Choose columns…")
    ui.choose("Classes", "all of them")
    assert "12 points: 4 p, 4 q, 4 r" in notes(ui) and confirm(ui).class_names == ("p", "q", "r")


@pytest.mark.parametrize(
    ("title", "counts", "terms"),
    [
        ("Iris, three species", (50, 50, 50), ("petal_length_cm", "petal_width_cm")),
        ("Penguins, three species", (151, 68, 123), ("bill_length_mm", "flipper_length_mm")),
        (
            "Penguins, with categories",
            (165, 168),
            ("body_mass_g", "species[Chinstrap]", "species[Gentoo]", "bill_depth_mm"),
        ),
    ],
)
def test_the_samples_with_three_classes_or_a_category(ui, title, counts, terms):
    ui.choose("Data", title)
    ui.settle()
    assert (ui.frame.dataset.class_counts, ui.window.result().terms) == (counts, terms)


def test_a_second_file_is_tested_on_and_predicted(show, tmp_path):
    train, test = PUPILS[:90], PUPILS[90:]
    test.iloc[:, ::-1].to_csv(tmp_path / "test.csv", index=False)
    expected = smf.logit("y ~ hours + school", train).fit(disp=0).predict(test).to_numpy()
    ui = show(train[["hours", "school"]], train.y, solver="newton")
    ui.action("test_file").trigger()
    ui.name_file(tmp_path / "test.csv")
    assert "Testing on 30 rows of test.csv" in ui.texts() and "a second file" in ui.texts()
    ui.run_to_end()
    assert ui.window.result().history.test_loss[-1] == pytest.approx(log_loss(test.y, expected))

    ui.action("predict_file").trigger()
    ui.name_file(tmp_path / "test.csv")
    ui.name_file(tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv").probability.to_numpy() == pytest.approx(expected)
    ui.press("Test split")
    for control, count in (("Remove the test file", 90), ("Undo", 120), ("Undo", 90)):
        ui.press(control)
        assert len(ui.window.data()[1]) == count and ("a second file" in ui.texts()) == (count > 90)


def test_other_columns_are_taken_even_if_the_test_file_lacks_one(ui, open_table, tmp_path):
    open_table("id,a,b,y\n" + rows("{n},{a},{b},{y}"))
    confirm(ui)
    (tmp_path / "test.csv").write_text("y,b,a\n0,1,2\n1,3,4\n", encoding="utf-8")
    ui.action("test_file").trigger()
    ui.name_file(tmp_path / "test.csv")
    for name, role, shape in (("b", "Unused", (14, 1)), ("id", "Number", (12, 2))):
        ui.press("Choose columns…")
        ui.choose(f"Role of {name}", role)
        assert confirm(ui).x.shape == shape
    assert "There are no test rows. test.csv: It has no column id" in ui.texts()


def test_letter_case_and_the_decimal_mark_are_proposed_and_can_be_changed(ui, open_table):
    lines = (f"{['AA', 'Aa', 'aa'][n % 3]}\t{n + 10},{n * 37 + 101}\t{n // 2 % 2}\n" for n in range(12))
    open_table("gene\tpay\ty\n" + "".join(lines))
    assert "differ only in case" in notes(ui) and "thousands or decimals" in notes(ui)
    assert "gene[Aa], gene[aa]" in notes(ui)
    ui.choose("Decimal mark", "comma: 1,234 is 1.234")
    assert confirm(ui).x[0].tolist() == [0, 10.101]


def test_a_stata_file_in_gbk_is_offered_an_encoding(ui, tmp_path):
    PUPILS.assign(school=PUPILS.school.map({"east": "AAAA", "north": "BBBB", "west": "CCCC"})).to_stata(
        path := tmp_path / "a.dta", write_index=False
    )
    path.write_bytes(path.read_bytes().replace(b"AAAA", "东城".encode("gbk")))
    ui.drop(path)
    ui.choose("Encoding", "gb18030")
    ui.settle()
    assert "东城" in confirm(ui).features[1].levels
