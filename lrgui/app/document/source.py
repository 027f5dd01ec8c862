"""Where the points on screen came from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lrgui.common.messages import Message
from lrgui.files.columns.choice import Choice, Selection
from lrgui.files.columns.origin import Origin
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
    selection: Selection | None = None  # what `choice` gave, before any edit
    test: Path | None = None  # the file that the test rows came from
    earlier_tables: tuple[Path, ...] = ()  # for an experiment: the files that its points once came from
    earlier_origin: Origin | None = None  # and how their columns were read
    is_lesson: bool = False
    options: dict[str, Any] = field(default_factory=dict)  # settings to apply once its points are taken

    @property
    def tables(self) -> tuple[Path, ...]:
        """The user's files that these points came from, which must never be written over."""
        read = (self.request.path, self.request.labels) if self.request else self.earlier_tables
        return tuple(path.absolute() for path in (*read, self.test) if path)

    @property
    def encoding(self) -> str | None:
        """The one that the user chose, which is taken for a second table too."""
        return self.request.encoding if self.request else None

    @property
    def table_origin(self) -> Origin | None:
        """How the table that gave these points was read, if there was one."""
        if self.selection:
            return self.selection.origin._replace(classes=self.selection.dataset.class_names)
        return self.earlier_origin

    def origin(self, dataset: Dataset) -> Origin:
        """How a second table's columns match those of `dataset`, which is this source's points."""
        return self.table_origin or Origin.of(dataset)

    def is_variation_of(self, other: "Source") -> bool:
        """Whether this is the other's generator at another size or noise, or its table with other columns."""
        if self.generated and other.generated:
            return self.generated.name == other.generated.name
        return self.table is not None and self.table is other.table


OWN_POINTS = Source(Message("My points"))
