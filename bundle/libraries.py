"""Takes the unused libraries out of a Linux or Windows bundle."""

import re
import subprocess
import sys
from pathlib import Path

Entry = tuple[str, str, str]  # PyInstaller's: the place in the bundle, the source, and the kind


def without_orphans(binaries: list[Entry]) -> list[Entry]:
    """Drops the libraries that nothing links to, such as all of GTK once Qt's plugin for it is left out."""
    kept = [entry for entry in binaries if _is_loaded_by_name(entry)]
    for _, source, _ in kept:  # which grows meanwhile
        needed = {name.lower() for name in _linked_names(source)}
        kept += [entry for entry in binaries if Path(entry[0]).name.lower() in needed and entry not in kept]
    return kept


def tidy_linux(folder: Path) -> None:
    """Removes the links to what was dropped, and Python's debugging symbols."""
    for path in folder.iterdir():
        if not path.exists():
            path.unlink()
    pythons = [*folder.glob("libpython*"), *folder.glob("python3*/lib-dynload/*.so")]
    subprocess.run(["strip", "--strip-debug", *pythons], check=True)


def _is_loaded_by_name(entry: Entry) -> bool:
    place, _, kind = entry
    is_python = place.startswith(("libpython", "python3", "ucrtbase"))
    return kind == "EXTENSION" or "plugins" in Path(place).parts or is_python


def _linked_names(binary: str) -> list[str]:
    if sys.platform == "linux":
        return re.findall(r"NEEDED +(\S+)", subprocess.check_output(["objdump", "-p", binary], text=True))
    import pefile  # PyInstaller brings it on Windows

    with pefile.PE(binary, fast_load=True) as file:
        imports = pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]
        file.parse_data_directories([imports], import_dllnames_only=True)
        return [entry.dll.decode() for entry in getattr(file, "DIRECTORY_ENTRY_IMPORT", [])]
