"""The ticks and the answers of each lesson, kept between launches."""

import json
from contextlib import suppress
from typing import NamedTuple

from lrgui.app.persistence.preferences import Preferences


class StepRecord(NamedTuple):
    is_done: bool = False
    tries: tuple[str, ...] = ()  # each answer as it was typed, or the number of its choice


class Progress:
    """Each lesson goes by a name that is safe as a key of the preferences."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences
        self._known: dict[str, list[StepRecord]] = {}

    def of(self, lesson: str) -> list[StepRecord]:
        """A record for each step, or none if the lesson was never begun."""
        if lesson not in self._known:
            self._known[lesson] = []
            with suppress(ValueError, TypeError):  # the file may have been edited
                saved = json.loads(self._preferences.get(f"lessons/{lesson}", "[]"))
                self._known[lesson] = [
                    StepRecord(bool(done), tuple(map(str, tries))) for done, tries in saved
                ]
        return self._known[lesson]

    def is_done(self, lesson: str) -> bool:
        records = self.of(lesson)
        return bool(records) and all(record.is_done for record in records)

    def keep(self, lesson: str, records: list[StepRecord]) -> None:
        self._known[lesson] = records
        self._preferences.set(f"lessons/{lesson}", json.dumps(records))
