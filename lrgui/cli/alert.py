"""A dialog for a failure at start-up, which someone who double-clicked would otherwise never see.

The failure may be Qt's own, so the system shows the dialog. A bundle loads this file by its path when
lrgui cannot be imported, so it imports only the standard library.
"""

import ctypes
import shutil
import subprocess
import sys

_ERROR_ICON = 0x10
# For macOS and the Linux desktops, commands that show their last argument as plain text.
_DIALOG_COMMANDS = (
    (
        "osascript",
        "-e",
        "on run argv",
        "-e",
        'display alert "lrgui" message (item 1 of argv)',
        "-e",
        "end run",
    ),
    ("zenity", "--error", "--no-markup", "--title=lrgui", "--text"),
    ("kdialog", "--title", "lrgui", "--error"),
    ("xmessage", "-title", "lrgui", "-center"),
)


def show_alert(text: str) -> None:
    """Prints it too, and only prints it for someone at a terminal."""
    if sys.__stderr__:
        print(text, file=sys.__stderr__, flush=True)
        if sys.__stderr__.isatty():
            return
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, "lrgui", _ERROR_ICON)
    elif command := next((each for each in _DIALOG_COMMANDS if shutil.which(each[0])), None):
        subprocess.run([*command, text], check=False)


def show_crash(trace: str) -> None:
    ending = "\n".join(trace.strip().splitlines()[-12:])  # a longer dialog may not fit on the screen
    show_alert(f"lrgui could not start. If it came in a zip, unpack all of it first.\n\n{ending}")
