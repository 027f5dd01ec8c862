"""Takes checked values out of a TOML table, and names the key of any that cannot be used."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from lrgui.common.messages import InputError, Message
from lrgui.common.ranges import Range
from lrgui.files.lessons.lesson import Text

LANGUAGES = ("en", "zh_CN")
_MOST_LETTERS = 400  # so that the strip stays slim


class Keys:
    def __init__(self, table: dict[str, Any], allowed: Collection[str], prefix: str = "") -> None:
        self.values, self._prefix = table, prefix
        for key in table:
            if key not in allowed:
                raise InputError(
                    "There is no key {key}. The keys here are {names}.",
                    key=prefix + key,
                    names=", ".join(allowed),
                )

    def __contains__(self, key: str) -> bool:
        return key in self.values

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(
                "Check {key}. {problem}", key=self._prefix + key, problem=error.message
            ) from None

    def require(self, key: str) -> None:
        if key not in self:
            raise InputError("The key {key} is missing.", key=self._prefix + key)

    def table(self, key: str, allowed: Collection[str]) -> "Keys":
        table = self.values.get(key, {})
        if not isinstance(table, dict):
            raise InputError("{key} must be a table, in curly brackets.", key=self._prefix + key)
        return Keys(table, allowed, f"{self._prefix}{key}.")

    def flag(self, key: str) -> bool:
        value = self.values.get(key, False)
        if not isinstance(value, bool):
            raise InputError("{key} must be true or false.", key=self._prefix + key)
        return value

    def choice(self, key: str, choices: Collection[object], default: Any = None) -> Any:
        if key in self and self.values[key] not in list(choices):
            raise InputError(
                "{key} must be one of {names}, not {value}.",
                key=self._prefix + key,
                names=", ".join(map(str, choices)),
                value=self.values[key],
            )
        return self.values.get(key, default)

    def name(self, key: str) -> str | None:
        """The name of a file, a column or a value. It may be written as a number."""
        if key in self and type(self.values[key]) not in (str, int, float):
            raise InputError("{key} must be a name in quotes.", key=self._prefix + key)
        return str(self.values[key]) if key in self else None

    def names(self, key: str) -> tuple[str, ...]:
        items = self.items(key)
        return tuple(items.name(each) or "" for each in items.values)

    def items(self, key: str) -> "Keys":
        """A list, as a table whose keys count from 1."""
        items = self.values.get(key, [])
        if not isinstance(items, list):
            raise InputError("{key} must be a list, in square brackets.", key=self._prefix + key)
        table = {str(number): item for number, item in enumerate(items, 1)}
        return Keys(table, table, f"{self._prefix}{key}.")

    def number(self, key: str, default: float, lowest: float, highest: float) -> Any:
        """A number within these bounds, which must be whole if the default is."""
        allowed = Range(Message("The value"), type(default), lowest, highest)
        with self.blaming(key):
            return allowed.parse(self.values[key]) if key in self else default

    def text(self, key: str, most: int = _MOST_LETTERS) -> Text:
        self.require(key)
        value = self.values[key]
        texts = self.table(key, LANGUAGES).values if isinstance(value, dict) else {LANGUAGES[0]: value}
        if not texts or not all(
            isinstance(text, str) and 0 < len(text.strip()) <= most for text in texts.values()
        ):
            raise InputError(
                "{key} must be a text in quotes, of at most {most} characters.",
                key=self._prefix + key,
                most=most,
            )
        return {language: " ".join(text.split()) for language, text in texts.items()}
