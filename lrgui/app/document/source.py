"""Where the points on screen came from."""

from dataclasses import dataclass, field
from pathlib import Path

from lrgui.common.messages import Message
from lrgui.files.columns.choice import Choice
from lrgui.files.request import FileRequest
from lrgui.files.tables.table import Table
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.generators import GENERATORS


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
    earlier_tables: tuple[Path, ...] = ()  # for an experiment: the files that its points once came from
    is_lesson: bool = False

    @property
    def tables(self) -> tuple[Path, ...]:
        """The user's files that these points came from, which must never be written over."""
        if self.request is None:
            return self.earlier_tables
        return tuple(path.absolute() for path in (self.request.path, self.request.labels) if path)

    def is_variation_of(self, other: "Source") -> bool:
        """Whether this is the other's generator at another size or noise, or its table with other columns."""
        if self.generated and other.generated:
            return self.generated.name == other.generated.name
        return self.table is not None and self.table is other.table


OWN_POINTS = Source(Message("My points"))
