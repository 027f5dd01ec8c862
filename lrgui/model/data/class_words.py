"""What a message calls a class: its own name if it has one, else its color.

Pass these to a Message as arguments. A template never spells a color out, since the palette decides it.
"""

from dataclasses import dataclass

from lrgui.common.messages import Message
from lrgui.model.data.dataset import Dataset

# For each class, its color in the standard palette and in the blue and orange one.
_COLORS = (
    (Message("red"), Message("orange")),
    (Message("green"), Message("blue")),
    (Message("purple"), Message("green")),
    (Message("orange"), Message("red")),
    (Message("blue"), Message("purple")),
    *((word, word) for word in (Message("pink"), Message("cyan"))),
    *((word, word) for word in (Message("brown"), Message("olive"), Message("gray"))),
)


@dataclass(frozen=True)
class ColorWord:
    """A class's color. The window puts it in the user's palette; anywhere else it is the standard one."""

    label: int
    is_capitalized: bool = False

    def message(self, *, blue_orange: bool) -> Message:
        return _COLORS[self.label][blue_orange]

    def __str__(self) -> str:
        word = str(self.message(blue_orange=False))
        return word.capitalize() if self.is_capitalized else word


def has_class_names(dataset: Dataset) -> bool:
    """False for classes that are only numbered 0, 1 and so on.

    Many classes with many features were not drawn by hand, and their numbers mean something, as digits do.
    """
    is_wide = len(dataset.class_names) > 3 and dataset.feature_count > 2
    return is_wide or any(name != str(label) for label, name in enumerate(dataset.class_names))


def class_word(dataset: Dataset, label: int) -> str | ColorWord:
    """The class's name, or else its color. One that is still to get its first point has no name yet."""
    is_named = has_class_names(dataset) and label < len(dataset.class_names)
    return dataset.class_names[label] if is_named else ColorWord(label)
