"""How exported tables spell text, so that a spreadsheet runs none of it and lrgui reads it back."""

import re

# Apostrophes already in front count too, or unescape could not tell them from its own.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-]([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


def escape(text: str) -> str:
    return f"'{text}" if _needs_escape(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _needs_escape(text[1:]) else text


def _needs_escape(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _SIGNED_NUMBER.fullmatch(text)
