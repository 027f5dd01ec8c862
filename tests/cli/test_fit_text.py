import pytest
import statsmodels.api as sm

from lrgui.cli import main
from tests.pupils import PUPILS


def test_three_classes_are_printed_as_contrasts(tmp_path, capsys):
    PUPILS.to_csv(path := tmp_path / "a.csv", index=False)
    assert main(["fit", str(path), "--label", "school", "--features", "hours", "--reference", "west"]) == 0
    line = capsys.readouterr().out.partition("north against west")[2].splitlines()[1].split()
    codes = PUPILS.school.map({"west": 0, "east": 1, "north": 2})
    fit = sm.MNLogit(codes, PUPILS[["hours"]].assign(one=1)).fit(disp=False)
    assert line[0] == "hours"
    assert list(map(float, line[1:3])) == pytest.approx([fit.params[1].hours, fit.bse[1].hours], rel=1e-3)


def test_test_rows_with_no_prediction_are_named(tmp_path, capsys):
    PUPILS.to_csv(train := tmp_path / "a.csv", index=False)
    PUPILS[:5].assign(school=["south"] * 2 + ["east"] * 3).to_csv(test := tmp_path / "b.csv", index=False)
    for form in ([], ["--json"]):
        assert main(["fit", str(train), "--test", str(test), *form]) == 0
        assert capsys.readouterr().err.count("south") == 1
