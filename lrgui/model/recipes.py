"""Settings that reproduce well-known tutorials to the digit."""

from dataclasses import dataclass, replace
from typing import Any

from lrgui.model.settings import Settings


@dataclass(frozen=True)
class Recipe:
    title: str
    description: str
    choices: dict[str, Any]

    def applied_to(self, settings: Settings) -> Settings:
        return replace(settings, standardize=False, tolerance=0.0, **self.choices)


RECIPES = {
    "descent": Recipe(
        "Gradient descent recipe",
        "Gradient descent recipe: rate 0.01 for 10,000 iterations, from zeros, on your raw features.",
        {"solver": "gd", "learning_rate": 0.01, "iterations": 10_000, "start": "zeros"},
    ),
    "newton": Recipe(
        "Normalized Newton recipe",
        "Normalized Newton recipe: 30 iterations, from ones, on your raw features. Hovering is expected: "
        "its steps never get small.",
        {"solver": "newton-normalized", "iterations": 30, "start": "ones"},
    ),
}
