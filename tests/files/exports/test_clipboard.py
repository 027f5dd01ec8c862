import io
import re

import pandas as pd
import pytest
from PySide6.QtGui import QTextDocument

from lrgui.common.text_tables import Number
from lrgui.explain.equation import TEXT
from lrgui.files.exports.clipboard import latex, markdown, tab_separated


@pytest.mark.parametrize(
    ("name", "pasted"),
    [
        ("=1+1", "'=1+1"),
        (" \n@SUM(A1)", "'@SUM(A1)"),
        ("height\r\n(cm)", "height (cm)"),
        ("a\t=b", "a =b"),
        ('"open', '"open'),
        ("年龄", "年龄"),
    ],
)
def test_a_name_is_one_cell_of_text_and_a_number_stays_a_number(name, pasted):
    text = tab_separated([["", "estimate"], [name, "-1.5e-07"], ["intercept", "2"]])
    table = pd.read_csv(io.StringIO(text), sep="\t", index_col=0)
    assert table["estimate"].to_dict() == {pasted: -1.5e-07, "intercept": 2}
    assert text.count("\n") == 2


ODD_TABLE = [["term", "p"], ["[a]_1 & <b>|50%\n", Number.rounded(-1.23456e-7)]]


def test_markdown_renders_names_as_they_are(qapp):
    page = QTextDocument()
    page.setMarkdown(markdown(ODD_TABLE))
    assert page.toPlainText().split("\n")[1:5] == ["term", "p", "[a]_1 & <b>|50%", "-1.235e-7"]


def test_latex_escapes_names_and_sets_numbers_as_math():
    name = r"{[a]\_1 \& \textless{}b\textgreater{}\textbar{}50\%}"
    assert latex(ODD_TABLE).splitlines()[::4] == [
        r"\begin{tabular}{lr}",
        name + r" & $-1.235\times 10^{-7}$ \\",
    ]


def test_a_wide_table_is_set_in_pieces_that_each_repeat_the_names():
    numbers = [Number.rounded(-1.2345 * 10**-power) for power in range(7)]
    text = latex([["term", *(f"column {place}" for place in range(7))], ["flipper_length_mm", *numbers]])
    assert re.findall(r"tabular}{(\w+)}", text) == ["lrrrr", "lrrr"] and "footnotesize" in text
    assert text.count(r"flipper\_length\_mm") == 2 and text.count("$-") == 7


def test_a_name_starts_no_new_line_in_a_copied_equation():
    assert TEXT.name("a\r\n=1+1") == "a =1+1"
