import numpy as np
import pytest

from lrgui.common.messages import InputError
from tests.files.columns.tables import chosen, columns, said

AGES, Y = [23, 61, 45, 38, 70, 52, 29, 44], [0, 1] * 5


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ([*AGES, 999, 999], ["999"]),
        ([*AGES, 998, 999], ["999", "998"]),
        ([*AGES, -9, 30], ["-9"]),
        ([1, 2, 3, 2, 1, 3, 2, 1, 9, 9], ["9"]),
        ([*"mfmfmfmf.m"], ["."]),
        ([*AGES, 99, 30], []),
        ([-1, 0, 1, 2, 3] * 2, []),
        (range(10), []),
        ([9, 14, 16, 17, 16] * 2, []),
    ],
)
def test_likely_codes_are_named_with_their_lines(cells, codes):
    selection = chosen(columns(c=cells, y=Y))
    assert [code.value for code in selection.likely_codes] == codes
    assert ("10" in said(selection)) == bool(codes)


def test_a_code_is_missing_in_every_column_or_in_one():
    text = columns(age=[*AGES, 999, 30], pay=[999, *range(800, 1700, 100)], y=Y)
    assert chosen(text, missing=("999",)).skipped_rows == 2
    assert "Skipped 1 row (age is missing): line 10" in said(chosen(text, missing=("Age=999.0",)))
    with pytest.raises(InputError, match="no column size"):
        chosen(text, missing=("size=999",))


def test_filling_keeps_gaps_for_the_model_but_not_typos_or_missing_labels():
    text = "a,kind,y\n1,p,0\n,q,1\n3,,0\n4x,p,1\n5,q,\n-,p,0\n7,q,1\n8,p,1"
    selection = chosen(text, fill=True)
    np.testing.assert_array_equal(
        selection.dataset.x.T, [[1, np.nan, 3, np.nan, 7, 8], [0, 1, np.nan, 0, 1, 0]]
    )
    assert "a is missing in 2 rows, and is filled" in said(selection) and '"4x"' in said(selection)
