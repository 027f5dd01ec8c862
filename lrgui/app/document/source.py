"""Where the points on screen came from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lrgui.common.messages import Message
from lrgui.files.columns.options import Choice
from lrgui.files.request import FileRequest
from lrgui.files.tables.table import FileTable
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
    table: FileTable | None = None  # as it was read, so that a column that was dropped can be brought back
    test: Path | None = None  # the file that the test rows came from
    earlier_tables: tuple[Path, ...] = ()  # for an experiment: the files that its points once came from
    is_lesson: bool = False
    options: dict[str, Any] = field(default_factory=dict)  # settings to apply once its points are taken
    is_revision: bool = False  # `table` is that of the work on screen, to choose its columns again

    @property
    def tables(self) -> tuple[Path, ...]:
        """The user's files that these points came from, which must never be written over."""
        read = (self.request.path, self.request.labels) if self.request else self.earlier_tables
        return tuple(path.absolute() for path in (*read, self.test) if path)

    @property
    def encoding(self) -> str | None:
        """The one that the user chose, which is taken for a second table too."""
        return self.request.encoding if self.request else None

    def is_variation_of(self, other: "Source") -> bool:
        """Whether this is the other's generator at another size or noise."""
        return bool(self.generated and other.generated and self.generated.name == other.generated.name)


OWN_POINTS = Source(Message("My points"))
