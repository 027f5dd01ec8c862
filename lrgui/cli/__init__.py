"""The `lrgui` command."""

import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module

from lrgui.cli.arguments import parse
from lrgui.cli.streams import prepare_streams, warn
from lrgui.common.messages import InputError


def main(argv: Sequence[str] | None = None, complain: Callable[[str], None] = warn) -> int:
    prepare_streams()
    try:
        name, source, training, own_options = parse(sys.argv[1:] if argv is None else list(argv))
        if name:  # each command is a module, so that none waits for the imports of another
            return int(import_module(f"lrgui.cli.{name}").main(source, training, **own_options))

        from lrgui.ui.launch import launch

        launch(source, training, block=True)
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
