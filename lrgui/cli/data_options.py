"""The options that say how to read a table."""

import argparse
from dataclasses import fields
from pathlib import Path

from lrgui.files.columns.cell_choice import DECIMAL_MARKS
from lrgui.files.columns.options import Choice
from lrgui.model.data.letter_case import CASES
from lrgui.model.data.names import with_reference


def add_data_options(parser: argparse.ArgumentParser) -> None:
    data = parser.add_argument_group("data (a column is a name or a 1-based number)").add_argument

    def columns(option: str, metavar: str, meaning: str) -> None:
        data(option, metavar=metavar, type=comma_separated, action="extend", help=meaning)

    data("--formula", metavar='"Y ~ A + B"', help="the label and the terms, as in R")
    data("--where", metavar="CONDITION", help='use only these rows, such as "age >= 18"')
    data("--test-where", metavar="CONDITION", help="hold out these rows for testing")
    data("--label", metavar="COL", help="the column of classes, or of events with --trials or --failures")
    data("--negative", metavar="VALUE", help="the label of class 0, red")
    data("--positive", metavar="VALUE", help="the label of class 1, green")
    data(
        "--features",
        metavar="COL,COL",
        type=comma_separated,
        help="default: the other columns, less IDs and names",
    )
    columns("--categorical", "COL[=REF],...", "treat these as categories, with this reference level")
    columns("--numeric", "COL,COL", "treat these as numbers, and keep them as features")
    columns("--unused", "COL,COL", "leave these out")
    data("--counts", metavar="COL", help="each row stands for this many")
    data("--trials", metavar="COL", help="the label counts events out of this many")
    data("--failures", metavar="COL", help="the label counts events beside this many failures")
    data("--missing", metavar="[COL=]VALUE", action="append", help="this code means missing; may be repeated")
    data("--fill", action="store_true", help="fill a missing feature with the median or the commonest level")
    data("--case", choices=CASES, help="whether levels that differ only in case are different")
    data("--decimal", choices=DECIMAL_MARKS, help="the decimal mark, where 1,234 can be read in two ways")
    data("--test", metavar="FILE", type=Path, help="score on this file's rows")
    data("--labels", metavar="FILE", type=Path, help="a second file that holds the labels")
    data("--sheet", help="the workbook's sheet")
    data("--encoding", help="the text's encoding, such as gbk")


def choice_of(given: argparse.Namespace) -> Choice:
    values = {field.name: getattr(given, field.name) for field in fields(Choice)}
    values["categorical"] = [with_reference(each) for each in given.categorical or ()]
    values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
    return Choice(**{name: value for name, value in values.items() if value is not None})


def comma_separated(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]
