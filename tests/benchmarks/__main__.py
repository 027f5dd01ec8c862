"""Times every feature and prints one table. Run it on a quiet machine: python3 run.py benchmark"""

import argparse
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

PARTS = ("grid", "fitting", "processes", "window", "formulas", "results")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--points", nargs="+", type=int, default=[100, 10_000, 1_000_000])
    given = parser.parse_args()
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    print("| feature | interface | points | lrgui | peer or baseline | its figure | ratio | longest hold |")
    print("|---|---|--:|--:|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_CONFIG_HOME=folder, LANGUAGE="en")
        for part in given.only:
            for row in import_module(f"tests.benchmarks.{part}").rows(given.points, Path(folder)):
                ours, peer = (figure(value, row.unit) for value in (row.ours, row.peer))
                ratio = "" if row.peer is None else f"{row.peer / row.ours:.3g}"
                cells = row.feature, row.interface, f"{row.points:,}", ours, row.peer_name, peer
                print("|", " | ".join([*cells, ratio, figure(row.stall, "ms")]), "|", flush=True)


def figure(value, unit):
    if value is None:
        return ""
    value *= 1000 if unit == "ms" else 1e-6
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


main()
