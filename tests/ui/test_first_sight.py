"""What a newcomer sees first: nothing covers the data, nothing is cut off and nothing is said twice."""

import numpy as np
from PySide6.QtWidgets import QTableView
from sklearn.datasets import load_iris

from lrgui.model.data.generators import GENERATORS
from lrgui.ui.canvas.plot import CanvasPlot

IRIS = load_iris()
SPECIES = ["Iris-" + name for name in IRIS.target_names[IRIS.target]]


def test_the_invitation_stands_above_run_until_the_first_step(ui):
    assert ui.find("verdict").text().startswith("Press Run") and not ui.canvas.hint
    ui.press("Step")
    ui.settle()
    assert "Press Run" not in ui.find("verdict").text()


def test_iris_opens_on_its_petals_where_the_shading_is_true_and_no_heading_is_cut(show):
    ui = show(IRIS.data, SPECIES, l2=1, solver="newton")
    ui.run_to_end()
    assert ui.frame.view.axes == (2, 3) and "disagrees" not in ui.canvas.accessibleDescription()
    ui.tab("Scores")
    table = ui.control("Ratios", QTableView)
    for column, heading in enumerate(table.lines[0]):
        assert (
            table.columnWidth(column) >= table.horizontalHeader().fontMetrics().horizontalAdvance(heading) + 4
        )


def test_the_import_dialog_lists_plain_features_once_and_its_preview_has_room(ui, tmp_path):
    rows = [",".join(map(str, [*row, name])) for row, name in zip(IRIS.data, SPECIES, strict=True)]
    (tmp_path / "iris.csv").write_text(
        "\n".join(["a,b,petal length (cm),petal width in centimeters as measured,species", *rows]), "utf-8"
    )
    ui.drop(tmp_path / "iris.csv")
    assert ui.find("notes").toPlainText().count("petal width") == 1
    preview = ui.find("preview", CanvasPlot)
    for side in ("left", "bottom"):
        assert (
            preview.sceneRect()
            .adjusted(-6, 0, 0, 6)
            .contains(preview.getAxis(side).label.sceneBoundingRect())
        )


def test_no_number_of_a_compared_run_is_cut_short(ui):
    ui.run_to_end()
    ui.tab("Compare")
    table = ui.find("runs_table", QTableView)
    shown = [column for column in range(1, table.columnCount()) if not table.isColumnHidden(column)]
    assert shown and all(table.columnWidth(each) >= table.sizeHintForColumn(each) for each in shown)


def test_ten_classes_leave_room_for_the_tabs_and_for_every_count(show):
    y = np.arange(1500) % 10
    ui = show(np.column_stack([np.cos(0.6 * y), np.sin(0.6 * y)]), y, l2=1, solver="newton")
    ui.run_to_end()
    ui.tab("Scores")
    assert "1,500 points in 10 classes" in ui.texts()
    bar, matrix = ui.find("tabs"), ui.control("Confusion matrix", QTableView)
    assert bar.tabRect(0).width() >= bar.fontMetrics().horizontalAdvance(bar.tabText(0)) + 8
    assert matrix.lines[1][1] == "150"
    assert all(matrix.columnWidth(each) >= matrix.sizeHintForColumn(each) for each in range(1, 11))


def test_the_six_points_first_step_shows_no_rounding_noise(ui):
    ui.choose("Data", str(GENERATORS["six-points"].title))
    ui.workspace.update_settings(standardize=False, start="zeros", learning_rate=0.1)
    ui.tab("This step")
    text = ui.find("step_page").toPlainText()
    assert "0.0111111" in text and "×10" not in text
