"""Builds lrgui as a program that needs no Python: `python3 run.py bundle`."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "bundle"
