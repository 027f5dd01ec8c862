"""The parts of a saved report that need no Qt. ui/figures/report.py adds the pictures, and writes it."""

from pathlib import Path

from lrgui.common.messages import InputError

_SUFFIXES = (".html", ".pdf")


def check_report_name(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError("A report's name must end in {suffixes}.", suffixes=", ".join(_SUFFIXES))
