"""What a check found: plain values, and the words for them."""

import math
from dataclasses import dataclass, field
from functools import reduce

from lrgui.common.messages import Message
from lrgui.explain.check.conventions import SCALINGS
from lrgui.explain.check.rules import ADVICE
from lrgui.model.solvers import SOLVERS

_CONVENTIONS = {
    "zeros": Message("a start at zeros"),
    "ones": Message("a start at ones"),
    "given": Message("the start that you gave"),
    "inferred": Message("a start one step before your first row"),
    "first-row": Message("a start at your first row"),
    "first": Message("the intercept first"),
    "last": Message("the intercept last"),
    "none": Message("no intercept"),
    "mean": Message("the mean loss as the cost"),
    "sum": Message("the summed loss as the cost"),
    "mean-likelihood": Message("the mean log-likelihood as the cost"),
    "sum-likelihood": Message("the log-likelihood as the cost"),
}
_PRINT_LINES = {
    "python": "print(i, *np.append(w, b))",
    "pytorch": "print(i, *torch.nn.utils.parameters_to_vector(model.parameters()).tolist())",
    "r": 'cat(i, sprintf("%.15g", w), "\\n")',
    "octave": "disp([num2str(i), sprintf(' %.15g', theta)])",
}
FAULTS = {  # why a run differs, where no cause is known
    "step": Message("No known slip gives your numbers."),
    "other-rate": Message("A right run gives your numbers, but not at the rate that you stated."),
}
DOUBTS = {  # why the verdict is undecided
    "no-steps": Message("To replay the run, give its learning rate and its number of iterations."),
    "no-start": Message("No run from zeros or ones gives them. If yours is one, state its start and method."),
    "no-replay": Message("No known run gives them, but a random start or another method might."),
    "no-intercept": Message("No known run without an intercept gives them. If you have one, print it."),
    "no-or-stuck-intercept": Message("The costs fit a model with no intercept, or one where it never moves."),
    "few-digits": Message("A right run gives them, but to so few digits a wrong one may too."),
    "chaotic": Message("At this rate rounding errors grow too fast for any replay to follow."),
    "other-weights": Message("The costs are those of a right run, but the weights are not."),
    "other-costs": Message("The weights are those of a right run, but the costs are not its loss."),
    "other-method": Message(
        "Momentum, Adam, batches or a varying rate could do that. If you use none of them, state your method."
    ),
    "damped": Message("Each step is 1/n of Newton's. Unless you meant that, divide both g and H by n."),
}
_WHATEVER_IS_PRINTED = ("other-costs", "other-method", "damped")


@dataclass(frozen=True, kw_only=True)
class Check:
    """The result of `lrgui.check`. Print it to read the whole report."""

    verdict: str  # "matches", "differs" or "undecided"
    reason: str = "step"  # "replayed", "best-loss", the cause, or a key of FAULTS or DOUBTS
    cause: str | None
    first_difference: int | None = None  # the start is iteration 0
    solver: str | None = None  # None if nothing was replayed
    learning_rate: float | None = None  # on the mean loss
    is_rate_sure: bool = True  # False if a run at another rate fits the rows as well
    other_rate: float | None = None  # that gives the numbers, where the stated one does not
    l2: float
    scaling: str
    intercept: str
    positive: str | None  # the class that was taken as 1, if that is not lrgui's choice
    start: str | None = None
    is_start_printed: bool = False
    every: int = 1  # iterations from one row to the next
    iterations: int | None = None  # that led to the last row
    cost: str | None = None  # what the costs were taken for, if the verdict rests on them
    rows: int
    costs: int = 0
    points: float
    names: list[str]  # of the user's columns
    yours: list[float]  # in the first row that is missed, or else in the last
    right: list[float]  # the same of the right run; empty if there is no best fit
    factors: list[float | None] = field(default_factory=list)  # see departure.factors
    loss: float | None = None  # of the last row, unless a replay explains the run
    best_loss: float | None = None
    language: str = "python"

    @property
    def diagnosis(self) -> str:
        return str(self.message)

    @property
    def message(self) -> Message:
        if self.verdict == "matches":
            return self.headline
        parts, line = [self.headline, *self._moves(), self.advice], _PRINT_LINES[self.language]
        if self.best_loss is not None and not self.cause:
            own, best = self.loss, self.best_loss
            parts.append(Message("Your last loss is {own:.6g}; the best is {best:.6g}.", own=own, best=best))
        if self.other_rate:
            parts.append(Message("Its rate is {rate:.4g} on the mean loss.", rate=self.other_rate))
        if self.verdict == "undecided" and self.reason not in _WHATEVER_IS_PRINTED:
            parts.append(Message("Add this line at the top of your loop: {line}", line=line))
        return reduce(lambda first, second: Message("{first} {second}", first=first, second=second), parts)

    @property
    def headline(self) -> Message:
        step, rows = self.first_difference, max(self.rows, self.costs)
        if self.verdict == "undecided":
            return Message("These numbers do not show whether your run is right.")
        if self.verdict == "differs" and step is None:
            return Message("Your weights are not the best fit.")
        if self.verdict == "differs" and (self.every > 1 or (self.rows < 3 and not self.cost)):
            return Message("By step {step:,}, your run differs from the closest right one.", step=step)
        if self.verdict == "differs":
            return Message("Your run first differs at step {step:,}.", step=step)
        if self.solver is None:
            return Message("Your result is right: it reaches the best loss.")
        if rows == 1:
            return Message("Your run is right: {count:,} steps lead to your result.", count=self.iterations)
        return Message("Your run is right to its digits: all {rows:,} rows match.", rows=rows)

    @property
    def advice(self) -> Message:
        return (ADVICE | FAULTS | DOUBTS)[self.cause or self.reason]

    @property
    def conventions(self) -> Message:
        hides_scaling = self.cost and self.solver == "newton-plain" and not self.l2  # its costs are the same
        parts = self._method() + [SCALINGS[self.scaling][1]] * (not hides_scaling)
        parts += [_CONVENTIONS[self.cost]] if self.cost else []
        parts += [_CONVENTIONS[self.intercept]] * (not self.cost or self.intercept == "none")
        if self.l2:
            mean = self.l2 / self.points
            parts.append(Message("L2 = {l2:.4g} ({mean:.4g} on the mean loss)", l2=self.l2, mean=mean))
        if self.positive:
            parts.append(Message("{name} as the positive class", name=self.positive))
        if self.start:
            start = _CONVENTIONS[self.start]
            parts.append(start if self.is_start_printed else Message("{start}, not printed", start=start))
        if self.every > 1:
            parts.append(Message("a row every {count:,} iterations", count=self.every))
        found = _listed(parts)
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
        """Each weight's name, the user's value and the right one. Empty where they tell nothing."""
        is_shown = self.verdict == "differs" or self.reason == "no-start"
        rows = zip(self.names, self.yours, self.right * is_shown, strict=False)
        return [(name, f"{yours:z.8g}", f"{right:z.8g}") for name, yours, right in rows]

    def __str__(self) -> str:
        rows = [("", "", ""), ("", "yours", "right"), *self.table] * bool(self.table)
        table = (f"{yours:>16}{right:>16}  {name}".rstrip() for name, yours, right in rows)
        return "\n".join([self.diagnosis, str(self.conventions), *table])

    def _moves(self) -> list[Message]:
        """What the first wrong step shows."""
        groups: dict[float | None, list[str]] = {1: []}
        for name, factor in zip(self.names, self.factors, strict=False):
            decimals = 2 - int(math.log10(min(abs(factor), abs(factor - 1)) or 1)) if factor else 0
            groups.setdefault(factor and round(factor, decimals), []).append(name)
        moves = [_move(", ".join(names), factor) for factor, names in groups.items() if names][:6]
        return [Message("At the first step that is off, {moves}.", moves=_listed(moves))] if moves else []

    def _method(self) -> list[Message]:
        title, rate = SOLVERS[self.solver or "gd"].title, self.learning_rate
        if rate is None:
            return [title] * bool(self.solver)
        if self.solver == "sgd":
            return [Message("One point at a time, in the file's order, at rate {rate:.4g}", rate=rate)]
        if self.solver != "gd":
            return [title, Message("{rate:.4g} of each step", rate=rate)]
        both = {"rate": rate, "summed": rate / self.points}
        return [title, Message("rate {rate:.4g} on the mean loss, or {summed:.4g} on the sum", **both)]


def _move(names: str, factor: float | None) -> Message:
    if factor is None:
        return Message("{names} moved where no move was due", names=names)
    if factor == 1:
        return Message("{names} moved rightly", names=names)
    return Message("{names} moved {factor:.9g} times as far", names=names, factor=factor)


def _listed(parts: list[Message]) -> Message:
    return reduce(lambda first, second: Message("{first}; {second}", first=first, second=second), parts)
