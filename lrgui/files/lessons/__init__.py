"""Lesson files: TOML that holds only texts, scenes and goals. The manual's page on lessons is the format."""

from pathlib import Path

from lrgui.files.resources import ASSETS

SUFFIX = ".toml"


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def shipped_lessons() -> list[Path]:
    return sorted((ASSETS / "lessons").glob(f"*{SUFFIX}"))
