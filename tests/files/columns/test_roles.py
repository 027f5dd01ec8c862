"""Whatever roles are chosen for whatever table, the dialog gets a dataset that has them, or a message."""

import random

import pytest

from lrgui.common.messages import Message
from lrgui.files.columns.choice import select
from lrgui.files.columns.new_rows import rows_for, with_test_rows
from lrgui.files.columns.options import Choice
from lrgui.files.columns.roles import review, with_role
from lrgui.files.tables.reader import read_pasted
from lrgui.model.data.points import points_of
from lrgui.model.training.settings import Settings

HEADERS = ["a", "a", "y", "Freq", "trials", "n", "id", "Obs", "sex", "2", "b=c"]
VALUES = [
    "0 1",
    "0 1 9",
    "p q r",
    "yes no NA",
    "1 2 3 4 5 6",
    "1.5 -2 999 x",
    "7",
    "NA",
    "10 20",
    "u NA NA NA",
]


@pytest.mark.parametrize("seed", range(60))
def test_any_role_can_be_given(seed):
    chance = random.Random(seed)
    kinds = [chance.choice(VALUES).split() for _ in range(chance.randint(2, 5))] + [["1", "2.5", "4"]]
    rows = [[chance.choice(kind) for kind in kinds] for _ in range(chance.choice([1, 2, 5, 20]))]
    table = read_pasted("\n".join(map(",".join, [chance.sample(HEADERS, len(kinds)), *rows])))
    missing = chance.choice([(), ("9",), ("1",)])
    reviewed = review(table, Choice(missing=missing, fill=chance.random() < 0.3), Settings())
    for _ in range(4):
        if not isinstance(selection := reviewed.outcome, Message):
            dataset = selection.dataset
            assert select(table, reviewed.choice).dataset.features == dataset.features
            assert len(rows_for(dataset, table)[0]) >= selection.rows
            assert len(points_of(with_test_rows(dataset, table)[0])) == 2 * len(dataset)
        index = chance.randrange(len(table.columns))
        if reviewed.roles[index] != "label":
            role = chance.choice(reviewed.possible_roles[index])
            reviewed = review(table, with_role(table, reviewed.choice, index, role), Settings())
            assert reviewed.roles[index] == role and reviewed.roles.count("label") == 1
