"""`lrgui check`: compare a user's own run with the right one."""

import json
from dataclasses import asdict
from functools import partial

from lrgui.cli.arguments import Command
from lrgui.cli.streams import warn
from lrgui.explain.check import check_run
from lrgui.files.runs import points_of
from lrgui.files.weights import read_weights


def run_check(command: Command) -> int:
    assert command.source is not None and command.weights is not None
    dataset, given, warnings = points_of(command.source, command.training)
    warn(*warnings)
    report = check_run(dataset, partial(read_weights, command.weights), given).report
    values = asdict(report) | {"diagnosis": report.diagnosis}
    print(json.dumps(values, allow_nan=False) if command.json else report)
    return int(report.verdict == "differs")
