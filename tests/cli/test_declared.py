"""What a file declares counts for more than a guess, and where it settles nothing lrgui asks."""

import json
import struct
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import statsmodels.formula.api as smf
from scipy.io import savemat

from lrgui.cli import main
from tests.pupils import PUPILS

CODES = PUPILS.assign(school=PUPILS.school.map({"east": 1.0, "north": 2.0, "west": 3.0}))
SLOPE = smf.logit("y ~ hours", PUPILS).fit(disp=0).params.hours
MODEL = smf.logit("y ~ hours + school", PUPILS).fit(disp=0)


@pytest.fixture
def lrgui(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder. Gives its JSON, predictions or refusal; `.notes` is stderr."""
    monkeypatch.chdir(tmp_path)

    def run(command, *arguments):
        status = main([command, *arguments, *(["--json"] if command == "fit" else ["-o", "out.csv"])])
        printed, run.notes = capsys.readouterr()
        return run.notes if status else json.loads(printed) if command == "fit" else pd.read_csv("out.csv")

    return run


def written(frame, name="a.csv", **options):
    frame.to_csv(name, index=False, **options)
    return name


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
@pytest.mark.parametrize(
    ("labels", "sign"),
    [
        ({0: "survived", 1: "died"}, 1),
        ({0: "yes", 1: "no"}, 1),
        ({1: "yes", 2: "no"}, -1),
        ({1: "well", 2: "ill"}, 1),
    ],
)
def test_the_positive_class_is_code_1_or_the_affirmative_or_the_later(lrgui, write, labels, sign):
    write(PUPILS[["hours"]].assign(y=PUPILS.y + min(labels)), "a.dat", variable_value_labels={"y": labels})
    assert lrgui("fit", "a.dat")["coefficients"] == pytest.approx([sign * SLOPE])


def test_every_option_and_a_second_file_take_a_code_or_its_label(lrgui):
    labels = {"school": {1: "east", 2: "north", 3: "west"}, "y": {0: "fail", 1: "pass"}}
    pyreadstat.write_sav(CODES, "a.sav", variable_value_labels=labels)
    for school, label in (("3", "0"), ("west", "fail")):
        assert lrgui("fit", "a.sav", "--missing", f"school={school}")["rows"] == (CODES.school != 3).sum()
        found = lrgui("fit", "a.sav", "--categorical", f"school={school}", "--positive", label)
        assert (found["terms"][1:], found["classes"]) == (["school[east]", "school[north]"], ["pass", "fail"])
        assert lrgui("fit", "a.sav", "--where", f'school != "{school}"')["terms"] == [
            "hours",
            "school[north]",
        ]
        out = lrgui("predict", "a.sav", written(pd.DataFrame({"hours": [2], "school": school}), "new.csv"))
        assert out.probability[0] == pytest.approx(
            MODEL.predict(pd.DataFrame({"hours": [2], "school": ["west"]}))[0]
        )
    scale = smf.logit("y ~ hours + school", CODES).fit(disp=0).params.school
    assert lrgui("fit", "a.sav", "--numeric", "school")["coefficients"][1] == pytest.approx(scale)
    pyreadstat.write_sav(CODES[:5].assign(school=7), "new.sav", variable_value_labels={"school": {7: "west"}})
    out = lrgui("predict", "a.sav", "new.sav")
    assert out.probability.tolist() == pytest.approx(MODEL.predict(PUPILS[:5].assign(school="west")).tolist())


def test_weight_by_counts_the_rows(lrgui):
    frame = pd.DataFrame({"note": "x" * 300, "x": [0, 0, 1, 1], "w": [30, 10, 10, 20], "y": [0, 1, 0, 1]})
    pyreadstat.write_sav(frame, "a.sav")
    content = bytearray(Path("a.sav").read_bytes())
    struct.pack_into("<i", content, 76, struct.unpack_from("<i", content, 68)[0] - 1)  # the last slot but one
    Path("a.sav").write_bytes(content)
    assert lrgui("fit", "a.sav")["coefficients"] == pytest.approx([np.log(6)])


def test_a_portable_file_and_a_date_out_of_range_are_read(lrgui):
    pyreadstat.write_por(PUPILS[["hours", "y"]], "a.por")
    days = PUPILS[["hours", "y"]].assign(day=[9e6, *range(119)])
    pyreadstat.write_dta(days, "a.dta", variable_format={"day": "%td"})
    for name in ("a.por", "a.dta"):
        assert lrgui("fit", name)["coefficients"] == pytest.approx([SLOPE])
    assert "dates" in lrgui.notes and lrgui("predict", "a.dta", "a.dta").day[2] == "1960-01-02"


def test_levels_that_may_be_codes_are_asked_about_and_declared_ones_never_merge(lrgui):
    genes = PUPILS.assign(school=PUPILS.school.map({"east": "AA", "north": "Aa", "west": "aa"}))
    assert "school has AA, Aa, aa" in lrgui("fit", written(genes)) and "--case keep" in lrgui.notes
    head = "@relation r\n@attribute hours real\n@attribute school {AA,Aa,aa}\n@attribute y {0,1}\n@data\n"
    Path("a.arff").write_text(head + genes.to_csv(index=False, header=False))
    for arguments in (["a.csv", "--case", "keep"], ["a.arff"], ["a.arff", "--case", "ignore"]):
        assert lrgui("fit", *arguments)["aic"] == pytest.approx(MODEL.aic)
    assert lrgui("fit", "a.csv", "--case", "ignore")["terms"] == ["hours"]
    assert lrgui("fit", "a.csv", "--formula", "y ~ hours")["terms"] == ["hours"]
    out = lrgui("predict", "a.arff", "a.csv")
    assert out.probability.tolist() == pytest.approx(MODEL.predict(PUPILS).tolist())


def test_spellings_of_one_word_merge_with_a_note(lrgui):
    shouted = PUPILS.assign(school=PUPILS.school.where(PUPILS.index % 7 > 0, PUPILS.school.str.upper()))
    assert lrgui("fit", written(shouted))["aic"] == pytest.approx(MODEL.aic)
    assert "In school, WEST, west were taken as one" in lrgui.notes


def test_an_index_is_an_id_only_if_its_values_are(lrgui):
    frame = PUPILS.assign(
        **{"body mass index": 20 + PUPILS.index * 7 % 11, "price.idx": np.sqrt(PUPILS.index)}
    )
    found = lrgui(
        "fit", written(frame.assign(index=PUPILS.index, pupil_id=PUPILS.index // 9)), "--label", "y"
    )
    assert found["features"] == ["hours", "school", "body mass index", "price.idx"]


def test_hashes_are_missing_numbers_and_a_bound_is_asked_about(lrgui):
    whole = PUPILS.assign(hours=PUPILS.hours.round().astype(str))
    rest = smf.logit("y ~ hours + school", PUPILS[20:].assign(hours=PUPILS.hours.round())).fit(disp=0)
    assert lrgui("fit", written(whole.assign(hours=whole.hours.mask(whole.index < 20, "####"))))[
        "aic"
    ] == pytest.approx(rest.aic)
    bounded = PUPILS.assign(hours=PUPILS.hours.astype(str).mask(PUPILS.index < 20, "<1"))
    assert "hours is <1 in 20 rows" in lrgui("fit", written(bounded)) and "--numeric hours" in lrgui.notes
    assert lrgui("fit", "a.csv", "--numeric", "hours")["skipped_rows"] == 20


def test_a_comma_that_nothing_settles_is_asked_about(lrgui):
    pay = PUPILS[["y"]].assign(pay=[f"{10_007 + round(hours * 1000):,}" for hours in PUPILS.hours])
    assert "--decimal point" in lrgui("fit", written(pay, sep="\t"))
    assert lrgui("fit", "a.csv", "--decimal", "point")["coefficients"] == pytest.approx([SLOPE / 1000])
    assert lrgui("fit", "a.csv", "--decimal", "comma")["coefficients"] == pytest.approx([SLOPE])


@pytest.mark.parametrize(
    ("form", "new", "outcome"),
    [
        ("{:.0f} kg", "w\n60 KG\n70 KG\n", 60),
        ("{:.0f} kg", "w\n60 lb\n70 lb\n", "in lb here, but in kg"),
        ("{:.0f}%", "w\n60\n70\n", 60),
        ("{:.0f}%", [0.6, 0.7], "in % in one table"),
        ("{:,.0f}", "w\tid\n1,250\t1\n1,125\t2\n", 1250),
        ("{:.1f}", "w\tid\n1,250\t1\n1,125\t2\n", "two ways"),
    ],
)
def test_new_numbers_are_read_as_the_first_ones_were_or_refused(lrgui, form, new, outcome):
    numbers = (PUPILS.hours * 200).round()
    if isinstance(new, list):
        book = openpyxl.Workbook()
        for cell in ["w", *new]:
            book.active.append([cell])
        book.save("new")
    else:
        Path("new").write_text(new)
    out = lrgui("predict", written(pd.DataFrame({"w": numbers.map(form.format), "y": PUPILS.y})), "new")
    if isinstance(outcome, str):
        assert outcome in out and not Path("out.csv").exists()
    else:
        peer = smf.logit("y ~ w", PUPILS.assign(w=numbers)).fit(disp=0)
        assert out.probability[0] == pytest.approx(peer.predict(pd.DataFrame({"w": [outcome]}))[0])


def test_a_level_named_average_is_no_summary_and_keep_writes_only_an_id_and_the_class(lrgui):
    rated = PUPILS.assign(school=PUPILS.school.replace("west", "Average"))[["school", "hours", "y"]]
    Path("new.csv").write_text("school,hours,id\neast,1,007\nnorth,2,8\nAverage,9,9\n")
    assert lrgui("predict", written(rated), "new.csv").probability.notna().all()
    lrgui("predict", "a.csv", "new.csv", "--keep", "ID")
    assert Path("out.csv").read_text().split() == ["id,y", "007,0", "8,0", "9,1"]


def test_a_column_named_outcome_wins_and_all_other_candidates_are_listed(lrgui):
    flags = {f"q{n}": PUPILS.index // (n + 1) % 2 for n in range(14)}
    assert lrgui("fit", written(pd.DataFrame({"Outcome": PUPILS.y, **flags})))["label"] == "Outcome"
    assert all(
        f"--label {name}" in lrgui("fit", written(pd.DataFrame({"Class": PUPILS.y, **flags})))
        for name in ("Class", "q0")
    )
    many = pd.DataFrame({"died": PUPILS.y} | {f"q{n}": PUPILS.index // (n + 1) % 2 for n in range(50)})
    assert "--label died" in lrgui("fit", written(many)) and "and 21 more" in lrgui.notes


@pytest.mark.parametrize(
    "variables",
    [
        {"X": PUPILS[["hours"]].to_numpy(), "y": np.array([["no", "yes"][y] for y in PUPILS.y], object)},
        {"X": PUPILS[["hours"]].to_numpy(), "y": np.array([["no", "yes"][y] for y in PUPILS.y])},
        {
            "Xtrain": PUPILS[["hours"]].to_numpy(),
            "ytrain": PUPILS.y.to_numpy(),
            "Xtest": np.eye(3),
            "ytest": [0, 1, 0],
        },
    ],
)
@pytest.mark.parametrize("has_string", [False, True])
def test_matlab_labels_of_any_kind(lrgui, variables, has_string):
    savemat("a.mat", variables)
    if has_string:  # an object of class 17: its flags, three names, and a matrix that points to its insides
        names = b"".join(
            struct.pack("<II", 1, len(each)) + each.ljust(8, b"\0") for each in (b"title", b"MCOS", b"string")
        )
        inner = struct.pack("<14I", 6, 8, 13, 0, 5, 8, 1, 1, 1, 0, 6, 4, 7, 0)
        body = struct.pack("<4I", 6, 8, 17, 0) + names + struct.pack("<II", 14, len(inner)) + inner
        Path("a.mat").write_bytes(Path("a.mat").read_bytes() + struct.pack("<II", 14, len(body)) + body)
    assert lrgui("fit", "a.mat")["coefficients"] == pytest.approx([SLOPE])


def test_matlab_labels_that_cannot_be_read_are_not_replaced_by_a_feature(lrgui):
    savemat("a.mat", {"X": CODES[["hours", "y"]].to_numpy(), "y": {"field": 1}})
    assert "cellstr" in lrgui("fit", "a.mat")


def test_uneven_spaces_and_a_very_long_cell(lrgui):
    Path("a.dat").write_text(
        "   A     y   count\n white yes  53\n white no  414\n black yes  11\n black no   37\n"
    )
    found = lrgui("fit", "a.dat", "--counts", "count")
    assert found["coefficients"] == pytest.approx([np.log(53 / 414 / (11 / 37))])
    assert "line 3 is longer than the limit" in lrgui(
        "fit", written(PUPILS.assign(note=["", "x" * 200_000] * 60))
    )


def test_too_many_levels_are_refused_before_any_term_is_built(lrgui, monkeypatch):
    monkeypatch.setattr("lrgui.model.features.terms.Terms.of", None)
    wide = pd.DataFrame({f"c{n}": [f"v{row % 100}x" for row in range(300)] for n in range(30)})
    assert "weights; the limit is 1,000" in lrgui("fit", written(wide.assign(y=wide.index % 2)))
