import io

import pandas as pd
import pytest

from lrgui.files.exports.clipboard import tab_separated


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
