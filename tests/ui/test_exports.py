import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from lrgui.cli import main
from lrgui.files.resources import DATA
from tests import oracles
from tests.driver import wait_until

X, y = oracles.clouds()
TABLE = str(DATA / "newton_recipe.csv")


@pytest.fixture
def trained(show):
    ui = show(X, np.where(y, "<b>yes", "no"), solver="newton")
    ui.run_to_end()
    return ui


def export(ui, action, path):
    ui.action(action).trigger()
    ui.name_file(path)
    return path


def svg_words(path):
    return " ".join(ElementTree.parse(path).getroot().itertext())


def share_of(image, is_color):
    red, green, blue = np.asarray(image.convert("RGB"), dtype=int).transpose(2, 0, 1)
    return is_color(red, green, blue).mean()


def test_an_svg_is_all_vectors_with_legend_axis_names_and_equation(trained, tmp_path):
    path = export(trained, "export_all", tmp_path / "figure.svg")
    assert "<image" not in path.read_text(encoding="utf-8")
    intercept = f"{abs(oracles.statsmodels_fit(X, y).params[-1]):#.4g}"
    assert all(word in svg_words(path) for word in ("<b>yes", "iteration", "optimum", intercept))


def test_a_pdf_of_a_curved_boundary_holds_no_image(trained, tmp_path):
    trained.workspace.update_settings(degree=3)
    trained.run_to_end()
    content = export(trained, "export_canvas", tmp_path / "figure.pdf").read_bytes()
    assert content.startswith(b"%PDF") and b"/Subtype /Image" not in content and b"/Font" in content


def test_a_png_is_light_in_a_dark_window_and_equals_the_clipboard(trained, tmp_path):
    trained.action("theme_dark").trigger()
    trained.settle()
    with Image.open(export(trained, "export_canvas", tmp_path / "figure.png")) as image:
        assert image.getpixel((2, 2)) == (255, 255, 255)
        assert share_of(image, lambda r, g, b: r > g + 20) > 0.1 < share_of(image, lambda r, g, b: g > r + 20)
        trained.key(Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
        trained.settle()
        copied = QGuiApplication.clipboard().image()
        assert copied.pixelColor(400, 900).getRgb()[:3] == image.getpixel((400, 900))


def test_render_draws_a_file_saved_under_live_fit_as_the_window_did(show, tmp_path):
    ui = show(X, X[:, 0] > X[:, 0].mean(), iterations=3)
    ui.press("Live fit")
    ui.settle()
    saved, shown = export(ui, "save", tmp_path / "live.lrgui"), export(ui, "export_all", tmp_path / "a.png")
    assert main(["render", str(saved), "-o", str(tmp_path / "b.png")]) == 0
    assert (tmp_path / "b.png").read_bytes() == shown.read_bytes()


def test_a_gif_plays_the_whole_run_in_about_six_seconds(show, tmp_path):
    with Image.open(
        export(show(X, y, solver="newton"), "export_animation", tmp_path / "run.gif")
    ) as animation:
        frames = [
            (frame.info["duration"], frame.convert("RGB")) for frame in ImageSequence.Iterator(animation)
        ]
    assert 4000 < sum(duration for duration, _ in frames) < 9000
    shaded = [share_of(frame, lambda r, g, b: r > g + 20) for _, frame in frames]
    assert shaded[0] < 0.02 < 0.08 < shaded[-1] and frames[0][1].getpixel((2, 2)) == (255, 255, 255)


def test_a_gif_of_the_confusion_matrix_follows_the_run(qapp, tmp_path):
    path = tmp_path / "matrix.gif"
    assert main(["render", TABLE, "-o", str(path), "--view", "matrix", "--solver", "newton"]) == 0
    with Image.open(path) as animation:
        under_the_caption = [np.array(frame.convert("L"))[40:] for frame in ImageSequence.Iterator(animation)]
    assert (under_the_caption[0] != under_the_caption[-1]).mean() > 0.2


def test_a_cancelled_gif_leaves_no_file(ui, tmp_path):
    ui.action("export_animation").trigger()
    ui.name_file(tmp_path / "run.gif", settle=False)
    wait_until(lambda: "Writing run.gif" in ui.texts())
    ui.press("Cancel")
    ui.settle()
    assert not list(tmp_path.iterdir())


def test_the_exported_script_gives_the_weights_on_screen(trained, tmp_path):
    import runpy

    trained.press("Back")
    found = runpy.run_path(str(export(trained, "export_script", tmp_path / "run.py")))
    np.testing.assert_allclose(found["coefficients"], trained.window.result().coefficients, rtol=1e-9)


def test_the_copied_equation_computes_the_probability(trained):
    trained.action("copy_equation").trigger()
    formula = QGuiApplication.clipboard().text().split(" = ")[1]
    value = eval(formula, {"sigmoid": lambda z: 1 / (1 + np.exp(-z)), "x1": 4, "x2": 3})
    assert value == pytest.approx(oracles.statsmodels_fit(X, y).predict([4, 3, 1])[0], rel=1e-4)
    trained.action("copy_latex").trigger()
    assert re.match(
        r"P\(\\text\{\\textless\{\}b\\textgreater\{\}yes\}\) = \\sigma\(.*x_\{2\}",
        QGuiApplication.clipboard().text(),
    )


def test_render_needs_no_display(tmp_path):
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "lrgui", "render", TABLE, "-o", tmp_path / "run.gif"]
    done = subprocess.run(command, env=bare, capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")
    with Image.open(tmp_path / "run.gif") as animation:
        assert animation.n_frames > 5


def test_render_draws_an_experiment_as_it_was_saved(trained, tmp_path):
    trained.find("timeline").setValue(2)
    saved = export(trained, "save", tmp_path / "work.lrgui")
    assert main(["render", str(saved), "-o", str(tmp_path / "figure.svg"), "--view", "loss"]) == 0
    assert f"iteration 2: loss {trained.window.result().loss:#.4g}" in svg_words(tmp_path / "figure.svg")


@pytest.mark.parametrize(("name", "words"), [("figure.bmp", ".svg"), ("missing/figure.png", "figure.png")])
def test_render_names_a_bad_target(qapp, tmp_path, capsys, name, words):
    assert main(["render", TABLE, "-o", str(tmp_path / name)]) == 2
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(("action", "name"), [("export_all", "figure.pdf"), ("export_animation", "run.gif")])
def test_closing_in_the_middle_of_an_export_frees_its_plots(trained, tmp_path, action, name):
    def figures():
        return [each for each in QApplication.topLevelWidgets() if each.objectName().endswith("_figure")]

    trained.action(action).trigger()
    trained.name_file(tmp_path / name, settle=False)
    wait_until(figures)
    trained.close()
    assert not figures() and not list(tmp_path.iterdir())


def test_render_says_that_a_run_diverged(qapp, tmp_path, capsys):
    options = ["--solver", "gd", "--learning-rate", "1e6", "--iterations", "5"]
    assert main(["render", TABLE, "-o", str(tmp_path / "figure.svg"), *options]) == 1
    assert "Diverged" in capsys.readouterr().err and "diverged" in (tmp_path / "figure.svg").read_text()


def test_an_svg_opens_anywhere_whatever_the_names(show, tmp_path):
    ui = show(X, np.where(y, "be\x07ll\x1b", 'font-family="no"'))
    path = export(ui, "export_canvas", tmp_path / "figure.svg")
    assert "be ll" in svg_words(path) and 'font-family="no"' in svg_words(path)
    texts = ElementTree.parse(path).iterfind(".//{*}text")
    assert {text.get("font-family").split(", ")[-1] for text in texts} == {"sans-serif"}


def test_a_name_with_a_dot_gets_its_ending_and_replaces_nothing_unasked(trained, tmp_path):
    whole = tmp_path / "week.3.csv"
    export(trained, "export_points", tmp_path / "week.3")
    assert list(tmp_path.iterdir()) == [whole]
    for answer, start in (("Cancel", "x1"), ("Yes", "iteration")):
        export(trained, "export_history", tmp_path / "week.3")
        button = trained.window.findChild(QMessageBox).button(QMessageBox.StandardButton[answer])
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        trained.settle()
        assert whole.read_text(encoding="utf-8-sig").startswith(start)
