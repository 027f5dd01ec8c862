"""What is remembered between launches, apart from the user's work."""

from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QByteArray, QSettings

T = TypeVar("T", str, bool, QByteArray)

_MOST_RECENT = 8


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "lrgui", "lrgui")

    @property
    def folder(self) -> Path:
        return Path(self._store.fileName()).parent

    def get(self, name: str, default: T) -> T:
        value = (
            self._store.value(name, default, bool) if isinstance(default, bool) else self._store.value(name)
        )
        return value if isinstance(value, type(default)) else default

    def set(self, name: str, value: str | bool | QByteArray) -> None:
        self._store.setValue(name, value)

    @property
    def recent_files(self) -> list[Path]:
        return [Path(line) for line in self.get("recent", "").splitlines()]

    def remember_file(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent_files])
        self.set("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))
