"""The `lrgui` command."""

import io
import os
import sys
from collections.abc import Sequence

from lrgui.cli.arguments import parse
from lrgui.common.messages import InputError


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A column's name may not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        command = parse(sys.argv[1:] if argv is None else list(argv))
        if command.name == "fit":
            from lrgui.cli.fit import run_fit

            return run_fit(command)
        if command.name == "render":
            from lrgui.cli.render import run_render

            return run_render(command)

        from lrgui.ui.launch import launch

        launch(command.source, command.training, block=True)
    except InputError as error:
        print(f"lrgui: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print(
            "lrgui: There is not enough memory. Use fewer rows or features, or a lower degree.",
            file=sys.stderr,
        )
        return 2
    except BrokenPipeError:  # a reader such as `head` has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
