"""The commands and their options, most of which they share."""

import argparse
import textwrap
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from lrgui import __version__
from lrgui.cli.data_options import add_data_options, choice_of, comma_separated
from lrgui.common.messages import InputError
from lrgui.files.request import FileRequest
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.settings import Settings
from lrgui.ui.figures.views import VIEWS

_DESCRIPTIONS = {
    "": "Watch logistic regression learn. Without a window: "
    "'lrgui fit FILE', 'lrgui report FILE', 'lrgui predict FILE NEW -o OUT', 'lrgui check FILE WEIGHTS', "
    "'lrgui render FILE -o OUT'.",
    "check": "Compare the weights or costs that your own code printed with the right run. It works out what "
    "you do not state. For final weights alone, give --learning-rate and --iterations. Exit status: 0 if "
    "they match; 1 if they differ, or cannot settle it; 2 for bad input.",
    "predict": "Train on FILE, and write the rows of NEW with their probabilities and predicted classes.",
    "render": "Train without a display and draw the result, or the whole run as a GIF.",
    "report": "Find the best fit, and print its coefficients, tests and checks, or write them with pictures.",
    "fit": "Train without a window and print the result. Exit status: 0; 1 if diverged; 2 for bad input.",
}
_EXAMPLES = """examples:
  lrgui scores.csv                                  open a table in the window
  lrgui report scores.csv --label passed            print the coefficients and their tests
  lrgui render scores.csv -o run.gif --solver gd    film gradient descent"""
_OWN_OPTIONS = ("as_json", "new", "weights", "output", "view", "keep", "against")
_MAY_START_WITH_MINUS = (
    "--start",
    "--negative",
    "--positive",
    "--missing",
    "--reference",
    "--learning-rate",
    "--tolerance",
)


class Arguments(NamedTuple):
    name: str  # empty for the window
    source: FileRequest | None
    training: dict[str, Any]  # only the Settings fields that were given
    own_options: dict[str, Any]  # those that only some commands have, such as the output


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError("{problem}. See '{program} --help'.", problem=message, program=self.prog)


def command_name(words: list[str]) -> str:
    """Empty for the window."""
    return words[0] if words and words[0] in _DESCRIPTIONS else ""


def parse(words: list[str]) -> Arguments:
    name = command_name(words)
    given = _parser(name).parse_args(_joined(words[1:] if name else words))
    values = {key: value for key, value in vars(given).items() if value is not None}
    training = {field.name: values[field.name] for field in fields(Settings) if field.name in values}
    source = given.file and FileRequest(
        given.file, choice_of(given), given.sheet, given.encoding, given.labels, given.test
    )
    return Arguments(name, source, training, {key: values[key] for key in _OWN_OPTIONS if key in values})


def _joined(words: list[str]) -> list[str]:
    """argparse would take the value in `--start -1,2,0` for an option."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] in _MAY_START_WITH_MINUS and not word.startswith("--"):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _parser(name: str) -> _Parser:
    parser = _Parser(
        prog=f"lrgui {name}".strip(),
        description=textwrap.fill(_DESCRIPTIONS[name], 78),
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,  # which leaves the examples on their lines
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--version", action="version", version=f"lrgui {__version__}")
    add("file", metavar="FILE", type=Path, nargs=None if name else "?", help="a table of points")
    if name == "check":
        add("weights", metavar="WEIGHTS", type=Path, help="what your loop printed: text, CSV or .npy")
    if name in ("fit", "check", "report"):
        add("--json", dest="as_json", action="store_true", help="print one JSON object")
    if name == "predict":
        add("new", metavar="NEW", type=Path, help="a table with the same features")
        add("-o", "--output", metavar="OUT", type=Path, required=True, help="a CSV file")
        keep = "write only these columns of NEW, and then the class under the label's name"
        add("--keep", metavar="COL,COL", type=comma_separated, help=keep)
    if name == "report":
        add("--against", metavar="FORMULA", help="test the model against this other one")
        add(
            "-o", "--output", metavar="OUT", type=Path, help="write one .html or .pdf file, with the pictures"
        )
    if name == "render":
        add("-o", "--output", metavar="OUT", type=Path, required=True, help=".png, .svg, .pdf or .gif")
        views = [*VIEWS, "probabilities"]  # the name of "sigmoid" for more than two classes
        add("--view", choices=views, default="all", help="what to draw; default: all")
    add_data_options(parser)
    _add_settings(parser, name)
    return parser


def _add_settings(parser: _Parser, name: str) -> None:
    rates = ", ".join(
        f"{key} {solver.default_rate}" for key, solver in SOLVERS.items() if solver.default_rate
    )
    training = parser.add_argument_group("training").add_argument
    switch_off = partial(training, action="store_false", default=None)

    def default(value: object) -> str:
        return f"default: {'worked out' if name == 'check' else value}"

    training("--solver", choices=SOLVERS, help=default(Settings.solver if name else "gd"))
    as_in_code = "as in your code, on the mean loss or the sum; " * (name == "check")
    training("--learning-rate", metavar="RATE", help=as_in_code + default(rates))
    training("--start", metavar="zeros|ones|random|W1,W2,B", help=default(Settings.start))
    switch_off("--no-standardize", dest="standardize", help="use raw features")
    training("--seed", metavar="N", help=f"for everything random; default: {Settings.seed}")
    if name == "check":
        training("--iterations", metavar="N", help="how many steps led to the last row")
    else:
        training("--iterations", metavar="N", help=f"the most to take; default: {Settings.iterations}")
        training(
            "--tolerance", metavar="GAP", help="converge by the loss, not by the weights; 0: never stop early"
        )
        switch_off("--no-early-stop", dest="early_stop", help="take all iterations")
        training("--batch-size", metavar="N", help=f"for sgd; default: {Settings.batch_size}")

    model = parser.add_argument_group("model").add_argument
    model("--degree", metavar="N", help="of the polynomial, 1 to 8; default: 1")
    model(
        "--interaction",
        dest="interactions",
        metavar="A:B",
        action="append",
        help="add their product; may be repeated",
    )
    model(
        "--reference",
        metavar="CLASS",
        help="of three or more, the one that contrasts are against; default: the first",
    )
    model("--l2", metavar="STRENGTH", help=f"scikit-learn's 1/C; {default(0)}")
    model("--l1", metavar="STRENGTH", help="for gd, sgd and newton; default: 0")
    model("--test-fraction", metavar="SHARE", help="of the rows, to hold out; default: 0")
