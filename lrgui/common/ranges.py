"""Numbers that users give, checked."""

from typing import Any, NamedTuple

from lrgui.common.messages import InputError, Message


class Range(NamedTuple):
    name: Message
    kind: type[float] | type[int]
    lowest: float
    highest: float

    def parse(self, value: Any) -> float:
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            raise InputError("{name} must be a number, not {value!r}.", name=self.name, value=value) from None
        if self.kind is float and number <= 0 < self.lowest:
            raise InputError("{name} must be above 0, not {value}.", name=self.name, value=value)
        if not self.lowest <= number <= self.highest:
            raise InputError(
                "{name} must be from {lowest:,.10g} to {highest:,.10g}, not {value}.",
                name=self.name,
                lowest=self.lowest,
                highest=self.highest,
                value=value,
            )
        if self.kind is int and not number.is_integer():
            raise InputError("{name} must be a whole number, not {value}.", name=self.name, value=value)
        return self.kind(number)
