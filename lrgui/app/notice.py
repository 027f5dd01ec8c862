"""Something to tell the user without stopping them."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass

from lrgui.common.messages import InputError, Message

Offer = tuple[Message, Callable[[], object]]  # a button's words, and what it does


@dataclass(frozen=True, eq=False)
class Notice:
    lines: tuple[Message, ...]
    offers: tuple[Offer, ...] = ()
    is_error: bool = False
    topic: str = "news"  # a notice takes the place of the one before it on the same topic
    details: str | None = None  # for a bug report

    @classmethod
    def of_error(cls, error: BaseException) -> "Notice":
        if isinstance(error, InputError):
            return cls((error.message,), is_error=True)
        if isinstance(error, MemoryError):
            line = Message("There is not enough memory for that. Your points are safe.")
            return cls((line,), is_error=True)
        line = Message("Something went wrong ({error}). Your points are safe.", error=type(error).__name__)
        return cls((line,), is_error=True, details="".join(traceback.format_exception(error)))
