"""How exported tables spell text, so that a spreadsheet runs none of it and lrgui reads it back."""

import re
from collections.abc import Sequence

# Apostrophes already in front count too, or unescape could not tell them from its own.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-]([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_FORMULA_LINE = re.compile(rf"\n(?={_FORMULA.pattern})(?!{_SIGNED_NUMBER.pattern}\n)")


def escape(text: str) -> str:
    return f"'{text}" if _needs_escape(text) else text


def may_need_escapes(texts: Sequence[str]) -> bool:
    """False if `escape` would change none of them. One search of them all is far quicker."""
    joined = "\n".join(["", *texts, ""])
    return joined.count("\n") > len(texts) + 1 or bool(_FORMULA_LINE.search(joined))


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _needs_escape(text[1:]) else text


def _needs_escape(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _SIGNED_NUMBER.fullmatch(text)
