"""What a check found: plain values, and the words for them."""

from dataclasses import dataclass
from functools import reduce

from lrgui.common.messages import Message
from lrgui.explain.check.conventions import SCALINGS
from lrgui.explain.check.rules import ADVICE
from lrgui.model.solvers import SOLVERS

_STARTS = {
    "zeros": Message("a start at zeros"),
    "ones": Message("a start at ones"),
    "given": Message("the start that you gave"),
    "inferred": Message("a start one step before your first row"),
    "first-row": Message("a start at your first row"),
}


@dataclass(frozen=True, kw_only=True)
class Check:
    """The result of `lrgui.check`. Print it to read the whole report."""

    verdict: str  # "matches" or "differs"
    cause: str | None
    first_difference: int | None = None  # the start is iteration 0
    solver: str | None = None  # None for one row alone
    learning_rate: float | None = None  # on the mean loss
    is_rate_sure: bool = True  # False if a run at another rate fits the rows as well
    l2: float
    scaling: str
    intercept: str  # "first" or "last"
    positive: str | None  # the class that was taken as 1, if that is not lrgui's choice
    start: str | None = None
    is_start_printed: bool = False
    every: int = 1  # iterations from one row to the next
    rows: int
    points: float
    names: list[str]  # of the user's columns
    yours: list[float]  # at the first difference, or else in the last row
    right: list[float]  # the same of the right run; empty if there is no best fit

    @property
    def diagnosis(self) -> str:
        return str(self.message)

    @property
    def message(self) -> Message:
        if self.verdict == "matches":
            return self.headline
        return Message("{difference} {advice}", difference=self.headline, advice=self.advice)

    @property
    def headline(self) -> Message:
        if self.verdict == "matches" and self.solver:
            return Message("Your run is right: all {rows:,} rows match.", rows=self.rows)
        if self.verdict == "matches":
            return Message("Your weights are the best fit.")
        if self.first_difference is not None:
            return Message("Your run first differs at step {step:,}.", step=self.first_difference)
        if self.right:
            return Message("Your weights are not the best fit.")
        return Message("These points have no best fit to compare with.")

    @property
    def advice(self) -> Message:
        if self.cause:
            return ADVICE[self.cause]
        if self.solver is None:
            return Message(
                "To check the steps, give the weights of every iteration. In a list, keep w.copy()."
            )
        return Message(
            "No known slip gives your numbers. The check knows descent on all points at one rate, and "
            "Newton's method. If you printed only some iterations, print them all."
        )

    @property
    def conventions(self) -> Message:
        parts = [
            *self._method(),
            SCALINGS[self.scaling][1],
            Message("the intercept first") if self.intercept == "first" else Message("the intercept last"),
        ]
        if self.l2:
            parts.append(
                Message("L2 = {l2:.4g} ({mean:.4g} on the mean loss)", l2=self.l2, mean=self.l2 / self.points)
            )
        if self.positive:
            parts.append(Message("{name} as the positive class", name=self.positive))
        if self.start:
            start = _STARTS[self.start]
            parts.append(start if self.is_start_printed else Message("{start}, not printed", start=start))
        if self.every > 1:
            parts.append(Message("a row every {count:,} iterations", count=self.every))
        found = reduce(lambda first, second: Message("{first}; {second}", first=first, second=second), parts)
        if not self.is_rate_sure:
            return Message(
                "Found: {conventions}. The rate cannot be told from these rows, since another fits them too: "
                "print every iteration, with its number and more digits.",
                conventions=found,
            )
        if self.verdict == "matches" or self.cause:
            return Message("Found: {conventions}.", conventions=found)
        return Message("Closest: {conventions}.", conventions=found)

    @property
    def table(self) -> list[tuple[str, str, str]]:
        """Each weight's name, the user's value and the right one."""
        rows = zip(self.names, self.yours, self.right, strict=False)
        return [(name, f"{yours:.8g}", f"{right:.8g}") for name, yours, right in rows]

    def __str__(self) -> str:
        lines = [self.diagnosis, str(self.conventions)]
        if self.verdict == "differs" and self.right:
            rows = [("", "yours", "right"), *self.table]
            lines += ["", *(f"{yours:>16}{right:>16}  {name}".rstrip() for name, yours, right in rows)]
        return "\n".join(lines)

    def _method(self) -> list[Message]:
        if self.solver is None:
            return []
        title, rate = SOLVERS[self.solver].title, self.learning_rate
        if rate is None:
            return [title]
        if self.solver != "gd":
            return [title, Message("{rate:.4g} of each step", rate=rate)]
        summed = rate / self.points
        return [
            title,
            Message("rate {rate:.4g} on the mean loss, or {summed:.4g} on the sum", rate=rate, summed=summed),
        ]
