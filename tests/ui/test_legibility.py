"""What is drawn can be read: nothing is hidden, cut off, tiny or out of date."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QAbstractButton, QListWidget, QTextBrowser

from tests import oracles

X, y = oracles.clouds()
SVG = "{http://www.w3.org/2000/svg}"


def exported_svg(ui, view, folder):
    ui.action(f"export_{view}").trigger()
    ui.name_file(folder / "figure.svg")
    return ElementTree.parse(folder / "figure.svg").getroot()


def numbers(text):
    return np.array(re.findall(r"-?[\d.]+(?:e-?\d+)?", text.removeprefix("matrix")), dtype=float)


def placed_texts(node, clip=None, matrix=(1, 0, 0, 1, 0, 0)):
    """Each text of an SVG, with where it starts and the name of its clip."""
    clip = node.get("clip-path", clip)
    matrix = numbers(node.get("transform")) if node.get("transform") else matrix
    if node.tag == f"{SVG}text":
        yield node.text, [float(node.get("x")), float(node.get("y")), 1] @ np.reshape(matrix, (3, 2)), clip
    for child in node:
        yield from placed_texts(child, clip, matrix)


def ticks(plot, side):
    image = QImage(1, 1, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        return {text: rect for rect, _, text in plot.getAxis(side).generateDrawSpecs(painter)[2]}


def test_no_text_of_an_svg_lies_outside_its_clip(ui, tmp_path):
    root = exported_svg(ui, "all", tmp_path)
    clips = {
        f"url(#{clip.get('id')})": numbers(clip[0].get("d")).reshape(-1, 2)
        for clip in root.iter(f"{SVG}clipPath")
    }
    clipped = [(text, spot, clips[clip]) for text, spot, clip in placed_texts(root) if clip]
    assert any("σ" in text for text, _, _ in clipped)
    for text, spot, corners in clipped:
        assert (corners.min(axis=0) - 1 <= spot).all() and (spot <= corners.max(axis=0) + 1).all(), text


@pytest.mark.parametrize("view", ["all", "landscape"])
def test_a_figure_of_a_race_names_each_run_once_under_the_plots(ui, tmp_path, view):
    ui.choose("Speed", "Max")
    ui.tab("Compare")
    ui.press("Race solvers")
    ui.settle()
    texts = list(placed_texts(exported_svg(ui, view, tmp_path)))
    (height,) = [spot[1] for text, spot, _ in texts if text == "Adam"]
    assert height > max(spot[1] for text, spot, _ in texts if "standardized" in text)


def test_a_moved_threshold_is_named_on_the_canvas(ui, tmp_path):
    assert "threshold" not in "".join(exported_svg(ui, "canvas", tmp_path).itertext())
    ui.workspace.update_view(threshold=0.71)
    assert "threshold 0.71" in "".join(exported_svg(ui, "canvas", tmp_path).itertext())


def test_an_equation_with_long_names_drops_terms_rather_than_shrink(ui, tmp_path):
    table = np.column_stack([np.random.default_rng(0).normal(size=(len(y), 6)), y])
    header = ",".join(f"measurement_no_{number}" for number in range(6)) + ",label"
    np.savetxt(tmp_path / "wide.csv", table, "%g", ",", header=header, comments="")
    ui.drop(tmp_path / "wide.csv")
    ui.find("import").accept()
    ui.settle()
    assert ui.canvas.accessibleDescription().count("measurement") == 2
    ui.window.resize(2400, 900)
    ui.settle()
    assert ui.canvas.accessibleDescription().count("measurement") == 5


def test_a_short_loss_plot_has_a_scale_and_room_under_the_best_loss(ui):
    plot, best = ui.find("loss_plot"), ui.frame.recording.optimum.loss
    ui.window.resize(1280, 540)
    ui.settle()
    bottom = plot.getViewBox().viewRange()[1][0]
    assert ui.pixel((0, bottom), plot).y() - ui.pixel((0, best), plot).y() >= 15
    assert len(ticks(plot, "left")) >= 2


def test_the_last_iteration_is_not_cut_off(show):
    ui = show(X, y, learning_rate=1e-4, iterations=10_000)
    ui.run_to_end()
    plot = ui.find("loss_plot")
    assert plot.getAxis("bottom").mapRectToScene(ticks(plot, "bottom")["10,000"]).right() <= plot.width()


def test_the_manual_suits_the_dark_theme_and_the_palette(ui):
    ui.action("theme_dark").trigger()
    ui.settle()
    ui.action("blue_orange").trigger()
    ui.settle()
    ui.key(Qt.Key.Key_F1)
    text, titles = ui.control("Manual", QTextBrowser), ui.control("Pages", QListWidget)
    assert text.document().find("your own table").charFormat().foreground().color().lightness() > 160
    assert "an orange one" in text.toPlainText()
    assert titles.horizontalScrollBar().maximum() == 0
    titles.setCurrentRow(1)
    assert "PgDown" in text.toPlainText() and not re.search("F14|, Save", text.toPlainText())


def test_the_question_about_labels_goes_once_they_are_given(ui, tmp_path):
    np.savetxt(tmp_path / "x.dat", X)
    np.savetxt(tmp_path / "y.dat", y)
    ui.drop(tmp_path / "x.dat")
    assert "No column holds" in ui.texts()
    ui.control("Labels in another file…", QAbstractButton).click()
    ui.name_file(tmp_path / "y.dat")
    assert "No column holds" not in ui.texts() and "Check that" in ui.texts()


def test_a_log_axis_calls_the_start_0(show):
    ui = show(X, y, solver="newton")
    ui.press("log x")
    ui.run_to_end()
    assert list(ticks(ui.find("loss_plot"), "bottom"))[:2] == ["0", "1"]


def test_ticks_far_zoomed_in_are_plain_decimals(show):
    ui = show(1.5 + 1e-5 * X, y)
    assert all(text.startswith("1.5000") and "e" not in text for text in ticks(ui.canvas, "bottom"))


def test_huge_weights_leave_the_landscapes_title_clear(show):
    ui = show(X, y, learning_rate=1e6, iterations=50)
    ui.run_to_end()
    axis = (plot := ui.find("landscape")).getAxis("left")
    title = axis.label.mapRectToParent(axis.label.boundingRect().adjusted(4, 4, -4, -4))
    assert min(rect.left() for rect in ticks(plot, "left").values()) >= title.right()
