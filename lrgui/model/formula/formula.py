"""A model's label and its terms, multiplied out and in R's order."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from lrgui.model.formula.expression import (
    Call,
    Expression,
    Name,
    call,
    is_operation,
    names_in,
    with_names,
    written,
)

Product = tuple[Expression, ...]  # one term of a formula: a variable, or the variables of an interaction


@dataclass(frozen=True)
class Formula:
    outcome: Expression  # a column, a condition, or cbind of counts
    terms: tuple[Product, ...]
    # Of the weights for a:b, R runs through the levels of a first. `--interaction` runs through those of b.
    is_last_fastest: bool = False

    @classmethod
    def of(cls, outcome: Expression, terms: Iterable[Product]) -> "Formula":
        """Each term once, the lower orders first, and each interaction's variables as they first appear."""
        distinct: dict[frozenset[Expression], Product] = {}
        for term in terms:
            distinct.setdefault(frozenset(term), term)
        ordered = sorted(distinct.values(), key=len)
        ranks = {each: rank for rank, each in enumerate(dict.fromkeys(v for term in ordered for v in term))}
        return cls(outcome, tuple(tuple(sorted(term, key=ranks.__getitem__)) for term in ordered))

    @classmethod
    def of_columns(cls, outcome: Expression, features: Iterable[str]) -> "Formula":
        return cls(outcome, tuple((Name(name),) for name in features))

    @cached_property
    def variables(self) -> tuple[Expression, ...]:
        return tuple(dict.fromkeys(each for term in self.terms for each in term))

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        """The columns that the terms use."""
        return tuple(dict.fromkeys(name for each in self.variables for name in names_in(each)))

    @property
    def curved_terms(self) -> list[Product]:
        """Those that are more than a column: functions and interactions."""
        return [term for term in self.terms if term[1:] or column_name(term[0]) is None]

    @property
    def functions(self) -> list[Expression]:
        """The variables that are more than a column, such as log(x)."""
        return [each for each in self.variables if column_name(each) is None]

    @property
    def count_parts(self) -> tuple[Expression, ...]:
        """The arguments of a cbind on the left; none for any other label."""
        match self.outcome:
            case Call("cbind", parts):
                return parts
        return ()

    def with_terms(self, *terms: Product) -> "Formula":
        return Formula.of(self.outcome, (*self.terms, *terms))

    def with_crossing(self, term: Product) -> "Formula":
        """With this interaction and all those below it, as a*b*c gives them."""
        return self.with_terms(
            *(part for size in range(1, len(term) + 1) for part in combinations(term, size))
        )

    def with_variable(self, old: Expression, new: Expression) -> "Formula":
        """With `new` wherever `old` is, and as a term of its own."""
        terms = (tuple(new if each == old else each for each in term) for term in self.terms)
        return Formula.of(self.outcome, (*terms, (new,)))

    def without(self, *columns: str) -> "Formula":
        """Without each term that uses one of these columns."""
        kept = (term for term in self.terms if all(set(columns).isdisjoint(names_in(each)) for each in term))
        return Formula.of(self.outcome, kept)

    def with_names(self, names: Mapping[str, str]) -> "Formula":
        terms = tuple(tuple(with_names(each, names) for each in term) for term in self.terms)
        return replace(self, outcome=with_names(self.outcome, names), terms=terms)

    @property
    def right_side(self) -> str:
        return " + ".join(map(term_text, self.terms)) or "1"

    def __str__(self) -> str:
        return f"{term_text((self.outcome,))} ~ {self.right_side}"


def term_text(term: Product) -> str:
    return ":".join(f"I({written(each)})" if is_operation(each) else written(each) for each in term)


def events_of(label: str, kind: str, sizes: str, scale: int = 0) -> Expression:
    """cbind(events, failures), from a column of "trials" or "failures".

    `scale` is 1 if the label is a proportion of the trials, and 100 if it is a percentage.
    """
    events: Expression = Name(label)
    if scale:
        events = call("round", call("*", events if scale == 1 else call("/", events, 100.0), Name(sizes)))
    return call("cbind", events, Name(sizes) if kind == "failures" else call("-", Name(sizes), events))


def column_name(variable: Expression) -> str | None:
    """The x of `x` or of `factor(x)`; None for a function."""
    return variable.name if isinstance(variable, Name) else factor_column(variable)


def factor_column(variable: Expression) -> str | None:
    """The x of `factor(x)`."""
    match variable:
        case Call("factor", (Name(name),)):
            return name
    return None
