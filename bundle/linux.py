"""Takes the dead weight out of a Linux bundle, with the tools of binutils."""

import re
import subprocess
from pathlib import Path

Entry = tuple[str, str, str]  # PyInstaller's: the place in the bundle, the source, and the kind


def without_orphans(binaries: list[Entry]) -> list[Entry]:
    """Drops the libraries that nothing links to, such as all of GTK once Qt's plugin for it is left out."""
    kept = [(place, source, kind) for place, source, kind in binaries if _is_loaded_by_name(place, kind)]
    for _, source, _ in kept:  # which grows meanwhile
        headers = subprocess.check_output(["objdump", "-p", source], text=True)
        needed = re.findall(r"NEEDED +(\S+)", headers)
        kept += [entry for entry in binaries if Path(entry[0]).name in needed and entry not in kept]
    return kept


def _is_loaded_by_name(place: str, kind: str) -> bool:
    return kind == "EXTENSION" or "/plugins/" in place or place.startswith("libpython")


def tidy(folder: Path) -> None:
    """Removes the links to what was dropped, and Python's debugging symbols."""
    for path in folder.iterdir():
        if not path.exists():
            path.unlink()
    pythons = [*folder.glob("libpython*"), *folder.glob("python3*/lib-dynload/*.so")]
    subprocess.run(["strip", "--strip-debug", *pythons], check=True)
