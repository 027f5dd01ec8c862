"""The submenus that copy and export tables."""

from functools import partial

from lrgui.common.messages import Message
from lrgui.ui.commands.command import Command, Menu, Window
from lrgui.ui.commands.table_exports import COPY_FORMATS, TABLES


def _copy(table: str, form: str, window: Window) -> None:
    window.exports.copy_table(table, form)


def _export(table: str, window: Window) -> None:
    window.exports.table(table)


def _copy_commands(table: str) -> tuple[Command, ...]:
    return tuple(
        Command(
            f"copy_table_{table}_{form}",
            title,
            Message("Put the table on the clipboard"),
            partial(_copy, table, form),
            enabled=TABLES[table].is_available,
        )
        for form, (title, _) in COPY_FORMATS.items()
    )


COPY_TABLE = Menu(
    Message("Copy table"), tuple(Menu(table.title, _copy_commands(name)) for name, table in TABLES.items())
)
EXPORT_TABLE = Menu(
    Message("Export table"),
    tuple(
        Command(
            f"export_table_{name}",
            table.title,
            Message("As CSV, Markdown or LaTeX"),
            partial(_export, name),
            enabled=table.is_available,
            short_title=Message("Export…"),
        )
        for name, table in TABLES.items()
    ),
)
