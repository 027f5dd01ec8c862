"""Counted and grouped rows, against statsmodels on the same rows."""

import numpy as np
import pytest
import statsmodels.api as sm

from lrgui.common.messages import InputError
from lrgui.files.columns.choice import select
from lrgui.files.columns.new_rows import with_test_rows
from lrgui.files.columns.roles import best_guess
from lrgui.files.tables.reader import read_pasted
from lrgui.model.data.points import points_of
from lrgui.model.results.result import Result
from lrgui.model.training.settings import Settings
from tests.files.columns.tables import chosen, columns, rows, said
from tests.runs import train

DOSE, DEAD, ALIVE = np.array([[1.5, 2.5, 3.5, 4.5, 5.5], [0, 4, 9, 13, 20], [10, 16, 11, 7, 2]])
GROUPS = columns(
    dose=DOSE, dead=DEAD, alive=ALIVE, trials=DEAD + ALIVE, share=(DEAD / (DEAD + ALIVE)).round(2)
)
PERCENTAGES = columns(dose=DOSE, dead=[f"{each:.0%}" for each in DEAD / (DEAD + ALIVE)], n=DEAD + ALIVE)
COUNTED = columns(dose=[*DOSE, *DOSE], y=[1] * 5 + [0] * 5, Freq=[*DEAD, *ALIVE])


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        (GROUPS, {"label": "dead", "trials": "trials"}),
        (GROUPS, {"label": "dead", "failures": "alive"}),
        (GROUPS, {"label": "share", "trials": "trials"}),
        (PERCENTAGES, {"label": "dead", "trials": "n"}),
        (COUNTED, {"counts": "freq"}),
    ],
)
def test_each_form_gives_the_binomial_fit(text, choice):
    selection = chosen(text, **choice)
    recording = train(selection.dataset, Settings())
    result = Result(recording, recording.last)
    expected = sm.GLM(np.c_[DEAD, ALIVE], np.c_[DOSE, np.ones(5)], sm.families.Binomial()).fit()
    assert [*result.coefficients, result.intercept] == pytest.approx(expected.params)
    assert result.standard_errors == pytest.approx(expected.bse, rel=1e-5)
    assert ("another form of the outcome" in said(selection)) == (text is GROUPS)


def test_the_weights_of_an_arff_file_are_counts():
    text = "@relation r\n@attribute a real\n@attribute y {n,y}\n@data\n1,n,{5}\n2,y\n3,n,{0.5}"
    assert chosen(text).dataset.counts.tolist() == [5, 1, 0.5]


@pytest.mark.parametrize(
    ("text", "words", "proposal"),
    [
        (COUNTED, "Freq seems.*--counts Freq", {"label": "y", "counts": "Freq"}),
        (
            columns(吸烟=[1, 1, 0, 0], 患病=[1, 0, 1, 0], 频数=[4, 2, 1, 6]),
            "--label 患病.*--counts 频数",
            {"counts": "频数"},
        ),
        (columns(sex="mmff", y=[1, 0, 1, 0], n=[4, 2, 1, 6]), "--counts n", {"counts": "n"}),
        (GROUPS, "--label dead --trials trials", {"label": "dead", "trials": "trials"}),
        (
            columns(dose=DOSE, hits=DEAD // 2, trials=[10, 20] * 2 + [10]),
            "--trials trials",
            {"label": "hits"},
        ),
        (columns(dose=[*DOSE, 7], y=[0, 0, 1, 1, 2, 2], n=[5] * 6), "--label y --trials n", {"trials": "n"}),
    ],
)
def test_a_column_named_like_counts_stops_the_fit_and_is_proposed(text, words, proposal):
    with pytest.raises(InputError, match=words) as refusal:
        chosen(text)
    assert "--" not in str(refusal.value.message)  # which is what the window shows
    assert vars(best_guess(read_pasted(text))).items() >= proposal.items()


def test_a_role_settles_it_but_leaving_it_out_of_the_features_does_not():
    assert chosen(COUNTED, features=("dose", "Freq")).dataset.counts is None
    assert chosen(COUNTED, numeric=("Freq",)).dataset.feature_names == ("dose", "Freq")
    assert chosen(COUNTED, unused=("Freq",)).dataset.feature_names == ("dose",)
    with pytest.raises(InputError, match="--counts Freq"):
        chosen(COUNTED, features=("dose",))


@pytest.mark.parametrize("text", ["total,a,y\n" + rows("{n},{a},{y}"), "freq,b,y\n" + rows("{a},{b},{y}")])
def test_features_with_such_names_are_left_alone(text):
    assert chosen(text).dataset.feature_count == 2


@pytest.mark.parametrize(
    ("text", "choice", "words"),
    [
        (COUNTED + "\n9,1,-2", {"counts": "Freq"}, "cannot be -2: line 12"),
        (GROUPS, {"label": "dead", "trials": "alive"}, "dead is more than alive: lines 5-6"),
        (GROUPS, {"label": "share", "failures": "alive"}, "share holds counts, so it cannot be 0.2"),
        (GROUPS, {"label": "dose", "trials": "trials"}, "dose holds counts, so it cannot be 1.5"),
        (
            GROUPS + "\n6,1,2,3,0.5",
            {"label": "share", "trials": "trials"},
            "no whole number of events: line 7",
        ),
        (GROUPS, {"trials": "trials"}, "Add --label dead"),
        (GROUPS, {"label": "dead", "trials": "trials", "failures": "alive"}, "just one"),
        (GROUPS, {"label": "dead", "trials": "trials", "positive": "4"}, "no classes"),
    ],
)
def test_counts_that_cannot_be_are_named(text, choice, words):
    with pytest.raises(InputError, match=words):
        chosen(text, **choice)


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        ({"Deaths": DEAD, "N": [20] * 5}, "--label Deaths --trials N"),
        ({"agree": DEAD, "disagree": ALIVE}, "--label agree --failures disagree"),
        ({"ncases": DEAD, "ncontrols": ALIVE}, "--label ncases --failures ncontrols"),
        ({"死亡数": DEAD, "存活数": ALIVE}, "--label 死亡数 --failures 存活数"),
    ],
)
def test_a_feature_of_two_values_is_not_taken_for_the_label_of_grouped_rows(cells, options):
    text = columns(species="ababa", dose=DOSE, **cells)
    with pytest.raises(InputError, match=options):
        chosen(text)
    _, label, kind, column = options.split()
    assert vars(best_guess(read_pasted(text))).items() >= {"label": label, kind[2:]: column}.items()
    assert chosen(text, label="species").dataset.counts is None
    assert chosen(text.replace("species", "outcome")).dataset.counts is None


def test_classes_named_like_events_stay_classes():
    assert chosen(columns(size=ALIVE, failures=DEAD, died=[0, 1, 0, 1, 1])).dataset.label_name == "died"


@pytest.mark.parametrize(
    ("header", "label"),
    [("Smoker,Sex,Cancer", "Cancer"), ("Class,Survived,Age", "Survived"), ("Admit,Gender,Dept", "Admit")],
)
def test_the_guess_at_the_label_of_a_table_of_counts(header, label):
    text = "".join(f"{a},{b},{c},7\n" for a in "pqr" for b in "st" for c in "uv")
    assert best_guess(read_pasted(f"{header},Freq\n{text}")).label == label


def test_a_feature_of_exported_points_stays_one_whatever_its_name():
    assert chosen("Freq,y,P(1)\n3,0,\n5,1,\n4,1,").dataset.feature_names == ("Freq",)


@pytest.mark.parametrize(
    ("events", "other", "kind"),
    [("yes", "no", "failures"), ("healed", "not_healed", "failures"), ("dead", "total", "trials")],
)
def test_a_two_by_two_table_as_a_book_prints_it(events, other, kind):
    with pytest.raises(InputError, match=f"--label {events} --{kind} {other}"):
        chosen(f"group,{events},{other}\ndrug,30,40\nplacebo,10,50")


@pytest.mark.parametrize("cells", [{"sex": "mf" * 6, "grade": "abc" * 4}, {"grade": "345" * 4}])
def test_a_refusal_for_want_of_a_label_has_options_to_paste(cells):
    with pytest.raises(InputError, match=r"--label grade.*--trials"):
        chosen(columns(hours=range(12), **cells))


@pytest.mark.parametrize(
    ("cells", "options", "label"),
    [
        ({"prop": DEAD / 20, "dose": range(5)}, "Add --label prop --trials n;", "prop"),
        ({"dose": range(5), "hit (%)": DEAD * 5}, "--trials n or --label dose --trials n;", "hit (%)"),
        ({"dose": range(5), "q": DEAD / 20}, "Add --label q --trials n or --label dose --trials n;", "q"),
        ({"hits": DEAD, "prop": DEAD / 20, "dose": range(5)}, "Add --label hits --trials n;", "hits"),
        ({"hits": DEAD, "dose": DOSE / 7}, "Add --label hits --trials n;", "hits"),
    ],
)
def test_proportions_beside_trials_are_proposed_as_the_label(cells, options, label):
    text = columns(**cells, n=[20] * 5)
    with pytest.raises(InputError, match=options):
        chosen(text)
    table = read_pasted(text)
    dataset = select(table, best_guess(table)).dataset
    assert (dataset.label_name, dataset.feature_names) == (label, ("dose",))
    assert dataset.counts.tolist() == np.c_[20 - DEAD, DEAD].ravel().tolist()


def test_a_test_table_holds_proportions_if_the_first_did():
    first = chosen(GROUPS, label="share", trials="trials")
    tested = points_of(with_test_rows(first.dataset, read_pasted("dose,share,trials\n1,0,5\n6,1,8"))[0])
    assert tested.counts[tested.is_test].tolist() == [5, 0, 0, 8]


@pytest.mark.parametrize(
    "cells", [{"dose": range(5), "p": DEAD / 20}, {"sex": "mfmfm", "dose": range(5), "proportion": DEAD / 20}]
)
def test_neither_two_sizes_of_trials_nor_a_feature_is_taken_for_the_label_of_proportions(cells):
    with pytest.raises(InputError, match=f"Add --label {list(cells)[-1]} --trials n;"):
        chosen(columns(**cells, n=[20, 20, 40, 40, 20]))
