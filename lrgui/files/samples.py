"""The real datasets that ship with lrgui. data/README.md credits their authors."""

from dataclasses import dataclass
from pathlib import Path

from lrgui.common.messages import Message
from lrgui.files.columns.options import Choice
from lrgui.files.resources import DATA


@dataclass(frozen=True)
class Sample:
    title: Message
    path: Path
    choice: Choice


SAMPLES = (
    Sample(
        Message("Palmer penguins"),
        DATA / "penguins.csv",
        Choice("species", ("bill_length_mm", "flipper_length_mm"), "Adelie", "Chinstrap"),
    ),
    Sample(
        Message("Iris"),
        DATA / "iris.csv",
        Choice("species", ("petal_length_cm", "petal_width_cm"), "versicolor", "virginica"),
    ),
    Sample(
        Message("Wisconsin breast cancer"),
        DATA / "breast_cancer.csv",
        Choice(
            "diagnosis",
            ("mean_radius", "mean_texture", "mean_smoothness", "mean_concavity"),
            "malignant",
            "benign",
        ),
    ),
    Sample(
        Message("Penguins, with categories"),
        DATA / "penguins.csv",
        Choice("sex", ("body_mass_g", "species", "bill_depth_mm")),
    ),
    Sample(
        Message("Penguins, three species"),
        DATA / "penguins.csv",
        Choice("species", ("bill_length_mm", "flipper_length_mm")),
    ),
    Sample(
        Message("Iris, three species"),
        DATA / "iris.csv",
        Choice("species", ("petal_length_cm", "petal_width_cm")),
    ),
)
