"""The Results page, and the report that it saves."""

import base64
import io
import re
import threading
from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QTextDocument, QTextTable
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QWidget
from scipy import stats
from sklearn import metrics

from lrgui.common.cancellation import check_cancelled
from lrgui.files.columns.options import Choice
from lrgui.files.request import FileRequest
from lrgui.model.results.report.refitting import Refitter
from lrgui.ui.launch import launch
from lrgui.ui.theme import LIGHT
from tests import oracles
from tests.driver import LEFT, wait_until
from tests.pupils import PUPILS
from tests.ui.test_scores import cells, counts
from tests.ui.test_views import Shot

X, y = oracles.clouds()
ADMIT = PUPILS[["hours", "school"]], PUPILS.y.rename("admit")


def logit(formula, table=PUPILS):
    return smf.logit(formula, table).fit(disp=False)


def results(show, *points, **options):
    ui = show(*points, **options)
    ui.press("Results")
    ui.settle()
    return ui


def column(ui, place, table="Coefficients"):
    ui.settle()
    return [row[place].replace("−", "-") for row in cells(ui, table)]


def click_line(ui, row):
    table = ui.find("coefficients")
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, 1)).center())
    ui.settle()


def test_the_best_fit_shows_with_no_run_and_follows_an_edit_and_undo(show):
    ui = results(show, X, y, solver="gd")

    def expected(rows):
        return [f"{value:#.4g}" for value in oracles.statsmodels_fit(X[rows], y[rows]).params]

    assert ui.frame.iteration == 0 and column(ui, 1) == expected(slice(None))
    ui.workspace.update_view(selection=np.arange(9))
    ui.action("delete").trigger()
    assert column(ui, 1) == expected(slice(9, None))
    ui.action("undo").trigger()
    assert column(ui, 1) == expected(slice(None))


def test_a_line_has_its_interval_its_bar_its_test_and_its_words(show):
    ui, fit = results(show, *ADMIT), logit("y ~ hours + school")
    lower, upper = np.exp(fit.conf_int().loc["hours"])
    assert column(ui, 5)[0] == f"{lower:.2f} to {upper:.2f}"
    dropped = stats.chi2.sf(2 * (fit.llf - logit("y ~ hours").llf), 2)
    assert float(column(ui, 6)[1]) == pytest.approx(dropped, abs=6e-4) and column(ui, 6)[2:] == ["", ""]
    table = ui.find("coefficients")
    shot, p = Shot(ui, table), fit.pvalues.iloc[[3, 1, 2]]
    colored = [
        shot.count(LIGHT.accent, table.visualRect(table.model().index(row, 5))) > 9 for row in range(3)
    ]
    assert colored == (p < 0.05).tolist() and not all(colored)
    click_line(ui, 1)
    odds = np.exp(fit.params["school[T.north]"])
    assert f"north instead of east multiplies the odds of admit = 1 by {odds:#.3g}" in ui.texts()
    tips = " ".join(each.toolTip() for each in ui.find("measures").findChildren(QWidget))
    assert f"{fit.aic:.2f}" in ui.texts() and "prefer the lower" in tips


def test_the_pictures_are_where_statsmodels_puts_them(show):
    ui = results(show, *ADMIT)
    fit = smf.glm("y ~ hours + school", PUPILS, family=sm.families.Binomial()).fit()
    ui.choose("for each", "none")
    shot = Shot(ui, ui.find("effect"))
    p, _, lower, upper = (
        fit.get_prediction(pd.DataFrame({"hours": [5], "school": ["east"]})).summary_frame().iloc[0]
    )
    assert shot.count(LIGHT.accent, (5, p)) and "With school = east." in ui.texts()
    tints = [
        255 - shot.around((5, at), 0).min() for at in (lower - 0.03, lower + 0.03, upper - 0.03, upper + 0.03)
    ]
    assert [tint > 10 for tint in tints] == [False, True, True, False]

    click_line(ui, 1)
    weight, error = fit.params.iloc[1], fit.bse.iloc[1]
    shot = Shot(ui, ui.find("profile"))
    assert shot.count(LIGHT.warning, (weight - 2.8 * error, 2.8**2), 4, tolerance=60)
    assert shot.count(LIGHT.accent, (weight, 3.84)) and not shot.count(LIGHT.accent, (weight, 2))

    ui.tab("Calibration", "results_tabs")
    shot, groups = (
        Shot(ui, ui.find("calibration")),
        PUPILS.assign(p=fit.mu).groupby(pd.qcut(fit.mu.round(12), 10)),
    )
    assert all(
        shot.count(LIGHT.accent, spot, 1) for spot in zip(groups.p.mean(), groups.y.mean(), strict=True)
    )

    ui.tab("ROC", "results_tabs")
    ui.type("Threshold value", "0.3")
    assert counts(ui) == metrics.confusion_matrix(PUPILS.y, fit.mu > 0.3).ravel().tolist()
    assert column(ui, 4, "Ratios") == [f"{metrics.recall_score(PUPILS.y, fit.mu > 0.3, pos_label=0):.3f}"]


def test_a_click_on_a_residual_shows_its_row_here_and_on_the_canvas(show):
    ui = results(show, X, y)
    fit = sm.GLM(y, oracles.with_ones(X), sm.families.Binomial()).fit()
    influence = fit.get_influence()
    row = influence.cooks_distance[0].argmax()
    ui.tab("Residuals", "results_tabs")
    ui.click((influence.hat_matrix_diag[row], fit.resid_deviance[row]), plot=ui.find("residuals"))
    assert ui.frame.view.selection.tolist() == [row] and f"x1 = {X[row, 0]:g}" in ui.texts()
    ui.press("Train")
    assert Shot(ui, ui.canvas).count(LIGHT.accent, X[row], 16) > 50


def test_a_pinned_model_is_tested_against_one_that_contains_it(show):
    ui = results(show, *ADMIT)
    ui.press("Pin this model")
    ui.workspace.update_settings(interactions=["hours:school"])
    larger, smaller = logit("y ~ hours * school"), logit("y ~ hours + school")
    chi2 = 2 * (larger.llf - smaller.llf)
    assert column(ui, 3, "Models") == [f"{larger.aic:.2f}", f"{smaller.aic:.2f}"]
    assert column(ui, 4, "Models") == ["", f"p = {stats.chi2.sf(chi2, 2):#.2g}"]
    assert f"hours:school lowers the deviance by {chi2:#.4g} on 2 df" in ui.texts()
    ui.workspace.update_settings(interactions=[], degree=2)
    assert column(ui, 4, "Models")[1].startswith("p = ")
    ui.press("Pin this model")
    ui.workspace.update_settings(interactions=["hours:school"], degree=1)
    assert column(ui, 4, "Models")[2] == "–" and "Neither model" in ui.texts()
    ui.press("Remove model 2")
    assert len(column(ui, 0, "Models")) == 2 and ui.frame.pinned_models[0].settings.degree == 2


def test_removing_a_model_removes_each_run_of_it_in_one_undo_step(show):
    ui = results(show, X, y)
    own = ui.frame.settings
    ui.workspace.runs.race([own.updated(solver="gd"), own.updated(degree=2), own.updated(solver="sgd")])
    ui.workspace.runs.pause()
    assert len(column(ui, 0, "Models")) == 3
    ui.press("Remove model 2")
    assert len(column(ui, 0, "Models")) == 2
    assert [run.settings.degree for run in ui.frame.pinned_models] == [2]
    ui.workspace.undo()
    assert len(ui.frame.pinned_models) == 3


@pytest.mark.parametrize(
    ("points", "options", "reason"),
    [((X, y), {"l2": 1}, "A penalty"), ((X, X[:, 0] > 3.4), {}, "separable")],
)
def test_one_sentence_says_why_there_are_no_tests(show, points, options, reason):
    ui = results(show, *points, **options)
    assert reason in ui.texts() and "p =" not in ui.texts() and "p" not in ui.find("coefficients").lines[0]
    assert len(column(ui, 1)) == 3 and Shot(ui, ui.find("effect")).count(LIGHT.accent, (3.4, 0.5), 40)


def test_a_column_that_separates_the_classes_is_named(show):
    ui = results(show, PUPILS.assign(grade=50 * PUPILS.y + PUPILS.hours), formula="y ~ hours + grade")
    notes = [each.text() for each in ui.find("results").findChildren(QLabel) if each.isVisible()]
    assert any(note.startswith("grade ") for note in notes), notes


def test_three_classes_are_contrasted_with_a_chosen_reference(show):
    points, labels = PUPILS[["hours", "y"]].rename(columns={"y": "passed"}), PUPILS.school
    ui = results(show, points, labels)
    ui.choose("Reference class", "west")
    fit = sm.MNLogit(labels.map({"west": 0, "east": 1, "north": 2}), points.assign(one=1)).fit(disp=False)
    assert [text for text in column(ui, 1) if text] == [f"{w:#.4g}" for w in fit.params.to_numpy().T.ravel()]
    assert column(ui, 0)[4] == "Odds of north against west" and "the same model" in ui.texts()


def test_long_names_give_way_to_the_numbers_and_a_short_window_scrolls(show):
    ui = results(show, ADMIT[0].rename(columns={"school": "the school that they came from"}), ADMIT[1])
    ui.press("Pin this model")
    ui.workspace.update_settings(formula="admit ~ hours * `the school that they came from`")
    table = ui.find("coefficients")
    wait_until(
        lambda: table.rowCount() == 6 and table.horizontalHeader().length() <= table.viewport().width()
    )
    ui.window.resize(1024, 540)
    wait_until(lambda: table.width() < 500)
    assert table.viewport().height() >= 6 * table.rowHeight(0)
    assert ui.find("measures").height() >= ui.find("measures").sizeHint().height()


def test_ctrl_c_copies_the_table_for_a_spreadsheet_and_for_a_word_processor(show):
    ui = results(show, pd.DataFrame(X, columns=["<b>size", "=age"]), y)
    ui.key(Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    ui.settle()
    data, fit = QGuiApplication.clipboard().mimeData(), oracles.statsmodels_fit(X, y)
    np.testing.assert_allclose(pd.read_csv(io.StringIO(data.text()), sep="\t")["std. error"], fit.bse, 1e-6)
    page = QTextDocument()
    page.setHtml(data.html())
    (table,) = (frame for frame in page.rootFrame().childFrames() if isinstance(frame, QTextTable))
    pasted = [table.cellAt(*at).firstCursorPosition().block().text() for at in ((1, 0), (2, 0), (1, 1))]
    assert pasted == ["<b>size", "'=age", f"{fit.params[0]:#.4g}"]


def test_on_large_data_the_coefficients_come_first_and_the_rest_can_be_cancelled_and_resumed(
    show, monkeypatch
):
    gate, refit = threading.Event(), Refitter.rise_without

    def wait_then_refit(*arguments):
        while not gate.wait(0.005):
            check_cancelled()
        return refit(*arguments)

    monkeypatch.setattr(Refitter, "rise_without", wait_then_refit)
    ui = show(*oracles.clouds(3_000))
    ui.press("Results")
    wait_until(lambda: cells(ui, "Coefficients") and len(ui.workspace.jobs.shown) == 1)
    assert all(row[1] and not row[6] for row in cells(ui, "Coefficients"))
    ui.press("Cancel")
    ui.settle()
    gate.set()
    ui.press("Resume")
    assert all(column(ui, 6)[:2])


def test_save_report_writes_one_file_with_the_tables_and_the_pictures(show, tmp_path):
    ui = results(show, ADMIT[0].rename(columns={"hours": "<i>hours"}), ADMIT[1])
    ui.press("Save report…")
    ui.name_file(tmp_path / "work.html")
    page, fit = (tmp_path / "work.html").read_text(encoding="utf-8"), logit("y ~ hours + school")
    assert f">{fit.params['hours']:#.4g}<" in page and f">{fit.aic:.2f}<" in page and "<i>" not in page
    pictures = dict(re.findall(r'<img alt="(.*?)".*?src="data:image/png;base64,(.*?)"', page))
    assert len(pictures) == page.count("src=") == 6 and "href" not in page
    assert f"ROC curve: AUC {metrics.roc_auc_score(PUPILS.y, fit.predict()):.3f}" in pictures
    for data in pictures.values():
        assert (
            np.ptp(np.array(Image.open(io.BytesIO(base64.b64decode(data))), int), axis=2).max() > 100
        )  # color


def test_a_report_of_edited_points_does_not_claim_that_their_file_repeats_it(show, tmp_path):
    PUPILS.to_csv(tmp_path / "pupils.csv", index=False)
    ui = show.adopt(
        launch(FileRequest(tmp_path / "pupils.csv", Choice(formula="y ~ hours")), {}, block=False)
    )
    for is_edited in (False, True):
        ui.action("save_report").trigger()
        ui.name_file(tmp_path / "work.html")
        page = (tmp_path / "work.html").read_text(encoding="utf-8")
        assert ["lrgui report pupils.csv" in page, "read.csv" in page] == [not is_edited] * 2
        ui.workspace.update_view(selection=np.array([3]))
        ui.action("delete").trigger()
    ui.action("save_report").trigger()
    ui.name_file(tmp_path / "work.pdf")
    assert (tmp_path / "work.pdf").read_bytes().count(b"/Subtype /Image") == 5


def test_new_rows_are_predicted_with_no_run(show, tmp_path):
    ui = results(show, *ADMIT)
    PUPILS[["hours", "school"]].to_csv(tmp_path / "new.csv", index=False)
    ui.action("predict_file").trigger()
    ui.name_file(tmp_path / "new.csv")
    ui.name_file(tmp_path / "out.csv")
    expected = logit("y ~ hours + school").predict()
    np.testing.assert_allclose(pd.read_csv(tmp_path / "out.csv").probability, expected, rtol=1e-6)


def test_other_samples_fan_out_narrow_with_more_points_and_follow_a_drag(show):
    def fan(ui):
        ui.workspace.update_view(other_samples=False, extent=ui.frame.view.extent._make((0.0, 7.0, 0.0, 7.0)))
        plain = Shot(ui, ui.canvas).rgb
        ui.action("other_samples").trigger()
        return (abs(Shot(ui, ui.canvas).rgb - plain).max(axis=2) > 12)[60:]

    few = fan(ui := show(*oracles.clouds(30)))
    assert (fan(ui) == few).all()  # it is seeded
    ui.drag(ui.window.data()[0][0], (6.5, 6.5), release=False)
    before_release = Shot(ui, ui.canvas).rgb
    dragged = fan(ui)
    assert (dragged != few).mean() > 0.02 and (Shot(ui, ui.canvas).rgb == before_release).all()
    assert 0 < fan(show(*oracles.clouds(1_500))).sum() < 0.7 * few.sum()


def test_a_column_that_repeats_another_is_named(show):
    ui = results(show, PUPILS.assign(minutes=60 * PUPILS.hours), formula="y ~ hours + minutes")
    assert ui.find("cause").isVisible() and ui.find("cause").text().startswith("minutes repeats")


def test_a_level_that_only_test_rows_have_is_named(show):
    ui = results(show, PUPILS, formula="y ~ hours + school", test_where='school == "west"')
    assert f"school = west ({(PUPILS.school == 'west').sum()} of them)" in ui.texts()


@pytest.mark.parametrize("terms", ["hours", "hours + school"])
def test_no_table_or_code_of_a_pdf_is_cut_by_the_end_of_a_page(show, tmp_path, terms):
    ui = results(show, PUPILS, formula=f"y ~ {terms}")
    for suffix in ("html", "pdf"):
        ui.press("Save report…")
        ui.name_file(tmp_path / f"work.{suffix}")
    headings = re.findall("<h[12]>(.*?)<", (tmp_path / "work.html").read_text(encoding="utf-8"))
    pages = [normalize("NFKC", page.extract_text()) for page in PdfReader(tmp_path / "work.pdf").pages]
    tops = [" ".join(page.splitlines()[0].split()) for page in pages]  # empty where it starts with a picture
    assert len(tops) > 1 and all(top.startswith(tuple(headings)) for top in tops if top)
    assert "".join("".join(pages).split()).endswith("lrguireportNAME.lrgui")
