"""The `lrgui-window` command, which a double click starts: `lrgui` with no console."""

import sys
import traceback

from lrgui import cli
from lrgui.cli.alert import show_alert, show_crash
from lrgui.cli.arguments import command_name


def main() -> int:
    if command_name(sys.argv[1:]):  # a script may be waiting for it, with nobody there to close a dialog
        return cli.main()
    try:
        return cli.main(complain=show_alert)
    except Exception:
        show_crash(traceback.format_exc())
        return 1
