"""Takes the dead weight out of a Linux bundle, with the tools of binutils."""

import re
import subprocess
from pathlib import Path

Entry = tuple[str, str, str]  # PyInstaller's: the place in the bundle, the source, and the kind


def without_orphans(binaries: list[Entry]) -> list[Entry]:
    """Drops the libraries that nothing links to, such as all of GTK once Qt's plugin for it is left out."""
    by_name = {Path(place).name: source for place, source, _ in binaries}
    waiting = [
        source
        for place, source, kind in binaries
        if kind == "EXTENSION" or "/plugins/" in place or place.startswith("libpython")
    ]
    needed = set()
    while waiting:
        if (source := waiting.pop()) not in needed:
            needed.add(source)
            headers = subprocess.check_output(["objdump", "-p", source], text=True)
            waiting += [by_name[name] for name in re.findall(r"NEEDED +(\S+)", headers) if name in by_name]
    return [entry for entry in binaries if entry[1] in needed]


def tidy(folder: Path) -> None:
    """Removes the links to what was dropped, and Python's debugging symbols."""
    for path in folder.iterdir():
        if not path.exists():
            path.unlink()
    pythons = [*folder.glob("libpython*"), *folder.glob("python3*/lib-dynload/*.so")]
    subprocess.run(["strip", "--strip-debug", *pythons], check=True)
