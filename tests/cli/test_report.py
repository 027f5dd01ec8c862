import html
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

import lrgui
from lrgui.cli import main
from tests.pupils import PUPILS

TABLE = PUPILS.assign(
    sleep=np.random.default_rng(0).normal(7, 1, len(PUPILS)).round(1),
    year=PUPILS.index % 3,
    passed=PUPILS.y.map({0: "no", 1: "yes"}),
)
TABLE.loc[::9, "sleep"] = np.nan


@pytest.fixture(autouse=True)
def pupils(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("pupils.csv", index=False)


def glm(formula, table=TABLE):
    return smf.glm(formula, table, family=sm.families.Binomial()).fit()


def printed(capsys, *words):
    capsys.readouterr()
    assert main(["report", *words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_both_models_are_fitted_on_the_rows_that_both_can_use(capsys):
    words = "pupils.csv", "--formula", "y ~ hours", "--against", "y ~ hours + sleep + school"
    report, known = printed(capsys, *words), TABLE.dropna()
    chi2 = glm("y ~ hours", known).deviance - glm("y ~ hours + sleep + school").deviance
    expected = {"rows": len(known), "df": 3, "chi2": chi2, "p": stats.chi2.sf(chi2, 3)}
    assert report["comparison"] == pytest.approx(expected) and report["rows"] == len(TABLE)
    assert lrgui.fit(TABLE, formula=words[2]).report(against=words[4]).comparison == pytest.approx(expected)
    main(["report", *words])
    assert f"fitted on the {len(known)} that they share" in capsys.readouterr().out


def test_a_model_contains_another_by_its_numbers_and_not_by_its_names():
    result = lrgui.fit(TABLE, formula="y ~ hours + factor(year)")
    chi2 = glm("y ~ hours + year").deviance - glm("y ~ hours + C(year)").deviance
    assert result.report("y ~ I(2 * hours) + year").comparison["chi2"] == pytest.approx(chi2)
    assert result.report("y ~ sqrt(hours)").comparison == {"rows": 120, "df": 2, "chi2": None, "p": None}
    with pytest.raises(ValueError, match="same left side"):
        result.report("school ~ hours")


def test_trials_are_tested_by_their_deviance_and_influence_names_lines(capsys):
    groups = TABLE.groupby(TABLE.hours.round()).y.agg(events="sum", trials="size").reset_index()
    groups.to_csv("groups.csv", index=False)
    report = printed(capsys, "groups.csv", "--formula", "cbind(events, trials - events) ~ hours")
    fit = glm("events + failures ~ hours", groups.assign(failures=groups.trials - groups.events))
    test = {"test": "deviance", "chi2": fit.deviance, "df": 9, "p": stats.chi2.sf(fit.deviance, 9)}
    assert report["goodness_of_fit"] == pytest.approx(test) and report["df_residual"] == 9
    rows = np.subtract(report["influence"]["lines"], 2)
    assert report["influence"]["residual"] == pytest.approx(fit.resid_deviance[rows].tolist())


def saved_code(*words):
    assert main(["report", "pupils.csv", *words, "-o", "report.html"]) == 0
    page = Path("report.html").read_text(encoding="utf-8")
    return page, *map(html.unescape, re.findall("<pre>(.*?)</pre>", page, re.S)[1:])


def test_a_saved_report_names_the_skipped_rows_and_its_command_and_r_call_repeat_it(capsys, qapp):
    words = "--label", "passed", "--positive", "no", "--features", "sleep,year", "--categorical", "year=2"
    words += "--interaction", "sleep:year", "--test-where", "school == 'west'"
    page, r_code, command = saved_code(*words)
    assert "sleep is missing" in page and "held out for testing" in page
    first, again = printed(capsys, "pupils.csv", *words), printed(capsys, *shlex.split(command)[2:])
    assert again["coefficients"] == pytest.approx(first["coefficients"]) and again["terms"] == first["terms"]
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    script = r_code.rpartition("\n")[0] + "\ncat(coef(fit))"
    in_r = subprocess.run(["Rscript", "-"], input=script, capture_output=True, text=True, check=True).stdout
    assert list(map(float, in_r.split())) == pytest.approx([first["intercept"], *first["coefficients"]], 1e-4)


def test_a_pdf_has_pages_with_pictures_and_another_ending_is_refused(capsys, qapp, tmp_path):
    assert main(["report", "pupils.csv", "--formula", "y ~ hours", "-o", "report.pdf"]) == 0
    content = (tmp_path / "report.pdf").read_bytes()
    assert content.count(b"/Subtype /Image") == 5 and content.count(b"/Type /Page\n") > 1
    assert main(["report", "pupils.csv", "-o", "report.docx"]) == 2
    assert ".html, .pdf" in capsys.readouterr().err


def test_the_notes_call_a_repeated_column_what_the_formula_does(capsys):
    TABLE[["hours", "year", "y"]].to_csv("twice.csv", index=False, header=["x", "x", "y"])
    assert main(["report", "twice.csv", "--formula", "y ~ x.1"]) == 0
    assert "Features: x.1.\nColumns left out (unticked): x.\n" in capsys.readouterr().out
