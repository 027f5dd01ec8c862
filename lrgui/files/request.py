"""A file with the user's choices for it: what the command line and the window both open."""

from dataclasses import dataclass
from pathlib import Path

from lrgui.common.messages import InputError
from lrgui.files.columns.options import NO_CHOICE, Choice
from lrgui.files.experiment.saved import is_experiment, saved_window, source_tables
from lrgui.files.tables.table import FileTable


@dataclass(frozen=True)
class FileRequest:
    path: Path
    choice: Choice = NO_CHOICE
    sheet: str | None = None
    encoding: str | None = None
    labels: Path | None = None
    test: Path | None = None  # a second table, whose rows are for testing

    @property
    def missing_in_new_rows(self) -> tuple[str, ...]:
        """The missing codes given with an experiment. Those given with a table become part of its columns."""
        return self.choice.missing if is_experiment(self.path) else ()

    def read(self) -> FileTable:
        from lrgui.files.tables.reader import read_table

        return read_table(self.path, sheet=self.sheet, encoding=self.encoding, labels=self.labels)

    def refuse_overwriting(self, target: Path) -> None:
        earlier = source_tables(saved_window(self.path), self.path.parent) if is_experiment(self.path) else ()
        for table in (self.path, self.labels, self.test, *earlier):
            if table and table.exists() and target.exists() and target.samefile(table):
                raise InputError(
                    "{file} is where these points came from. Choose another name.", file=target.name
                )
