"""Turns templates into the user's language, and into the color words of their palette."""

import json
import re
import sys
from functools import cache

from lrgui.common.messages import Message, Phrase
from lrgui.files.resources import ASSETS
from lrgui.model.data.class_words import ColorWord, class_word
from lrgui.model.data.dataset import Dataset
from lrgui.ui import theme

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_BLUE_ORANGE = {"red": "orange", "Red": "Orange", "green": "blue", "Green": "Blue", "红": "橙", "绿": "蓝"}
_COLOR_WORDS = re.compile(r"\b(?:[Rr]ed|[Gg]reen)\b|红|绿")
_A_BEFORE_RED = re.compile(r"\b([Aa])(?= \**[Rr]ed\b)")  # but "an orange"

_language = "en"


def language() -> str:
    return _language


def use(code: str) -> None:
    global _language
    _language = code


def tr(template: str, /, **arguments: object) -> str:
    """The template, translated and filled in. Pass a literal, so that the translation test can find it."""
    nested = {
        name: words(value)
        for name, value in arguments.items()
        if isinstance(value, Message | Phrase | ColorWord)
    }
    return with_system_keys(catalog(_language).get(template, template)).format(**arguments | nested)


def words(text: Message | ColorWord | str) -> str:
    """A message in the user's language. A plain str is the user's own text, and stays as it is."""
    if isinstance(text, ColorWord):
        word = words(text.message(blue_orange=theme.current().is_blue_orange))
        return word.capitalize() if text.is_capitalized else word
    if isinstance(text, Phrase):
        text = text.message
    return tr(text.template, **text.arguments) if isinstance(text, Message) else text


def class_text(dataset: Dataset, label: int) -> str:
    """A class's name or color, for a label or a table's cell."""
    return words(class_word(dataset, label))


def short_class_text(dataset: Dataset, label: int, letters: int = 20) -> str:
    """Of a long "label = 1", it is the label that is cut."""
    name, equals, number = class_text(dataset, label).rpartition(" = ")
    is_numbered = bool(equals) and len(number) < letters - 5
    tail = equals + number if is_numbered else ""
    return short_name(name if is_numbered else name + equals + number, letters - len(tail)) + tail


def without_mnemonic(text: str) -> str:
    """The text for a button or a menu, where Qt would take an & to mark a key."""
    return text.replace("&", "&&")


def short_name(name: str, letters: int = 20) -> str:
    """One of the data's names, for the screen. Those of made-up data are translated."""
    name = words(name)
    return name if len(name) <= letters else name[: letters - 1] + "…"


def in_palette(prose: str) -> str:
    """A lesson's or the manual's text with the palette's words for "red" and "green".

    Messages take their colors as arguments, but teachers write their lessons as plain prose.
    """
    if not theme.current().is_blue_orange:
        return prose
    return _COLOR_WORDS.sub(lambda word: _BLUE_ORANGE[word[0]], _A_BEFORE_RED.sub(r"\1n", prose))


def lesson_text(texts: dict[str, str]) -> str:
    """A lesson's text in the user's language, or else in its first one."""
    return in_palette(texts.get(_language) or next(iter(texts.values())))


def with_system_keys(text: str) -> str:
    """Qt's Ctrl is the ⌘ key on macOS, where a Ctrl-click is a right-click. Ctrl+C in a terminal stays."""
    return re.sub(r"\bCtrl(?!\+C\b)", "⌘", text) if sys.platform == "darwin" else text


@cache
def catalog(code: str) -> dict[str, str]:
    if code == "en":
        return {}
    translations: dict[str, str] = json.loads((ASSETS / "translations" / f"{code}.json").read_bytes())
    return translations
