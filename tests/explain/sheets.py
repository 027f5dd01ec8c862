"""Reads the worksheet as a student would."""

import re

import numpy as np

from lrgui.explain.worksheet import worksheet
from lrgui.explain.worksheet.writing import as_text
from lrgui.model.training.problem import Problem

NUMBER = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"


def blocks(recording, iteration, selection=()):
    problem = Problem(recording.dataset, recording.settings)
    return worksheet(problem, recording, iteration, np.array(selection, dtype=np.intp))


class Sheet:
    def __init__(self, recording, iteration, selection=(), digits=6):
        self.text = as_text(blocks(recording, iteration, selection), digits=digits)
        self.tables = []
        for part in self.text.split("\n\n"):
            head, *lines = (re.split(r" {3,}", line.strip()) for line in part.splitlines())
            if lines and all(re.fullmatch(f"({NUMBER} )+", " ".join([*line[1:], ""])) for line in lines):
                self.tables.append((head, {line[0]: np.array(line[1:], float) for line in lines}))

    def __getitem__(self, name):
        return next(lines[name] for _, lines in self.tables if name in lines)

    def table(self, column):
        return next(lines for head, lines in self.tables if column in head)

    def all(self, line):
        """That line of each table that has it, as with a table for each class."""
        return np.array([lines[line] for _, lines in self.tables if line in lines])

    def points(self, column):
        return np.array([values for name, values in self.table(column).items() if name.isdigit()])

    def value(self, name):
        return float(re.search(rf"(?<!\w){re.escape(name)} = (?:.* = )?({NUMBER})", self.text)[1])


def close(shown, expected):
    np.testing.assert_allclose(shown, expected, rtol=1e-8, atol=1e-10)
