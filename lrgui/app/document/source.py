"""Where the points on screen came from."""

from dataclasses import dataclass, field
from pathlib import Path

from lrgui.common.messages import Message
from lrgui.files.columns.choice import Choice
from lrgui.files.request import FileRequest
from lrgui.files.tables.table import Table
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.generators import GENERATORS

WRONG_LINE = (-1.0, 1.5, 0.0)  # the first start; from zeros, one step would already be nearly right


@dataclass(frozen=True)
class Generated:
    name: str = "two-clouds"
    count: int = 100
    noise: float = 0.5
    seed: int = 0

    def make(self) -> Dataset:
        return GENERATORS[self.name].make(self.count, self.noise, self.seed)

    def source(self) -> "Source":
        return Source(GENERATORS[self.name].title, generated=self)


@dataclass(frozen=True, eq=False)
class Source:
    title: Message | str  # a str is the user's own text, such as a file's name
    generated: Generated | None = None
    request: FileRequest | None = None
    choice: Choice = field(default_factory=Choice)
    table: Table | None = None  # kept so that other columns can be chosen without reading again
    experiment: Path | None = None  # where Save writes


OWN_POINTS = Source(Message("My points"))
