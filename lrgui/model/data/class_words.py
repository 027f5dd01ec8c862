"""What a message calls a class: its own name, or its number in a table, or else its color.

Pass these to a Message as arguments. A template never spells a color out, since the palette decides it.
"""

from dataclasses import dataclass

from lrgui.common.messages import Message
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.labels import label_key

_MOST_NUMBERED = 4  # of more classes, such as digits, the number alone is the name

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


def is_from_file(dataset: Dataset) -> bool:
    return dataset.query is not None and dataset.table.file_width > 0


def goes_by_color(dataset: Dataset) -> bool:
    """Whether the classes are those of made-up or hand-placed points, which nobody has named."""
    is_made_up = not is_from_file(dataset) and dataset.label_name == Dataset.label_name
    return is_made_up and not has_class_names(dataset)


def class_word(dataset: Dataset, label: int) -> str | ColorWord:
    """Such as "male", "low = 1" or green. A class that is still to get its first point has only a color."""
    if goes_by_color(dataset) or label >= len(dataset.class_names):
        return ColorWord(label)
    name = dataset.class_names[label]
    is_bare_number = isinstance(label_key(name), float) and len(dataset.class_names) <= _MOST_NUMBERED
    return f"{dataset.label_name} = {name}" if is_bare_number else name
