"""Checks for what makes Qt abort on Linux, where Python could not catch it.

run.py reads this file before anything is installed, so it imports only the standard library at the top.
"""

import ctypes
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

_DRAWING = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
# For each of Qt's platforms, the libraries that it links to and the Debian package that holds each.
LIBRARIES = {
    "offscreen": _DRAWING,
    "wayland": _DRAWING
    | {"libwayland-client.so.0": "libwayland-client0", "libwayland-cursor.so.0": "libwayland-cursor0"},
    "xcb": _DRAWING
    | {
        "libX11-xcb.so.1": "libx11-xcb1",
        "libxcb-cursor.so.0": "libxcb-cursor0",
        "libxcb-icccm.so.4": "libxcb-icccm4",
        "libxcb-keysyms.so.1": "libxcb-keysyms1",
        "libxcb-randr.so.0": "libxcb-randr0",
        "libxcb-shape.so.0": "libxcb-shape0",
        "libxcb-sync.so.1": "libxcb-sync1",
        "libxcb-xfixes.so.0": "libxcb-xfixes0",
        "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    },
}


def check_can_open_window() -> None:
    """Raises InputError unless one of the platforms that Qt would try can start."""
    *earlier, last = _platforms()
    for platform in earlier:
        with suppress(ValueError):
            return check_platform(platform)
    return check_platform(last)


def check_platform(platform: str) -> None:
    """Raises InputError unless this platform of Qt has its libraries, and its display answers."""
    from lrgui.common.messages import InputError

    if sys.platform != "linux":
        return
    if missing := missing_libraries(platform):
        raise InputError(
            "Qt needs system libraries that are missing: {libraries}. "
            "On Debian or Ubuntu, install them with: sudo apt-get install {packages}",
            libraries=", ".join(missing),
            packages=" ".join(missing.values()),
        )
    if platform == "xcb":
        display, answers = os.environ.get("DISPLAY", ""), _x_answers
    elif platform == "wayland":
        display, answers = os.environ.get("WAYLAND_DISPLAY") or "wayland-0", _wayland_answers
    else:
        return
    if not display:
        raise InputError(
            "There is no display for the window. Start lrgui from a desktop or through 'ssh -X', "
            "or train without a window: lrgui fit FILE"
        )
    if not answers(display):
        raise InputError(
            "The display {display} does not answer. Start lrgui from a desktop or through 'ssh -X', "
            "or train without a window: lrgui fit FILE",
            display=display,
        )


def missing_libraries(platform: str) -> dict[str, str]:
    """The libraries of this platform that do not load, each with its Debian package."""
    return {name: package for name, package in LIBRARIES.get(platform, _DRAWING).items() if not _loads(name)}


def _platforms() -> list[str]:
    """Those that Qt would try, in its order."""
    if chosen := list(filter(None, os.environ.get("QT_QPA_PLATFORM", "").lower().split(";"))):
        return ["wayland" if name.startswith("wayland") else name.partition(":")[0] for name in chosen]
    if not os.environ.get("WAYLAND_DISPLAY") and os.environ.get("XDG_SESSION_TYPE") != "wayland":
        return ["xcb"]
    return ["wayland", "xcb"] if os.environ.get("DISPLAY") else ["wayland"]


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _x_answers(display: str) -> bool:
    """Connects as Qt will, so that a forwarded display and a refused key are judged alike."""
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server resets when its last client leaves, and would turn Qt away meanwhile.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(os.fsencode(display), None)))


def _wayland_answers(display: str) -> bool:
    if "WAYLAND_SOCKET" in os.environ:  # the compositor has handed over a connection
        return True
    with socket.socket(socket.AF_UNIX) as connection:
        return connection.connect_ex(str(Path(os.environ.get("XDG_RUNTIME_DIR", ""), display))) == 0
