"""The `lrgui` command."""

import os
import sys
from collections.abc import Callable, Sequence

from lrgui.cli.arguments import parse
from lrgui.cli.streams import prepare_streams, warn
from lrgui.common.messages import InputError


def main(argv: Sequence[str] | None = None, complain: Callable[[str], None] = warn) -> int:
    prepare_streams()
    try:
        command = parse(sys.argv[1:] if argv is None else list(argv))
        if command.name == "fit":
            from lrgui.cli.fit import run_fit

            return run_fit(command)
        if command.name == "predict":
            from lrgui.cli.predict import run_predict

            return run_predict(command)
        if command.name == "check":
            from lrgui.cli.check import run_check

            return run_check(command)
        if command.name == "render":
            from lrgui.cli.render import run_render

            return run_render(command)

        from lrgui.ui.launch import launch

        launch(command.source, command.training, block=True)
    except InputError as error:
        complain(f"lrgui: {error}")
        return 2
    except MemoryError:
        complain("lrgui: There is not enough memory. Use fewer rows or features, or a lower degree.")
        return 2
    except BrokenPipeError:  # a reader such as `head` has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
