"""`lrgui check`: compare a user's own run with the right one."""

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from lrgui.cli.streams import warn
from lrgui.explain.check import check_run
from lrgui.files.request import FileRequest
from lrgui.files.runs import untrained_points
from lrgui.files.weights import read_weights


def main(source: FileRequest, training: dict[str, Any], *, weights: Path, as_json: bool) -> int:
    dataset, given, warnings = untrained_points(source, training)
    warn(*warnings)
    report = check_run(dataset, partial(read_weights, weights), given).report
    values = asdict(report) | {"diagnosis": report.diagnosis}
    print(json.dumps(values, allow_nan=False) if as_json else report)
    return int(report.verdict != "matches")
