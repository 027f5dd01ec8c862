"""Settings that reproduce well-known tutorials to the digit."""

from dataclasses import dataclass

from lrgui.common.messages import Message
from lrgui.model.training.settings import Settings


@dataclass(frozen=True)
class Recipe:
    title: Message
    description: Message
    settings: Settings


RECIPES = {
    "descent": Recipe(
        Message("Gradient descent recipe"),
        Message("Recipe: rate 0.01, 10,000 iterations, from zeros. Standardize and early stopping are off."),
        Settings(
            "gd", learning_rate=0.01, iterations=10_000, start="zeros", standardize=False, early_stop=False
        ),
    ),
    "newton": Recipe(
        Message("Normalized Newton recipe"),
        Message(
            "Recipe: 30 iterations, from ones. Standardize and early stopping are off. "
            "Hovering is expected: these steps never get small."
        ),
        Settings("newton-normalized", iterations=30, start="ones", standardize=False, early_stop=False),
    ),
}
