"""Gathers the licenses of all that a bundle carries."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from bundle import ROOT
from bundle.contents import dependencies

_LICENSE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT_NOTICE = """
Qt, PySide6 and shiboken6 are used unchanged, under the LGPL 3.0 (see Qt/). They are separate files, which
you may replace. Their sources, with the licenses of the code that Qt includes, are at https://download.qt.io/.
"""


def gather(folder: Path, binaries: list[str]) -> None:
    """Fills `folder` with a subfolder for each package, and an index. `binaries` are source paths."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "bundle" / "qt-licenses", folder / "Qt")  # Qt's wheels hold no license text
    packages = [*dependencies(), metadata.distribution("pyinstaller")]
    texts = {package.name: _texts_of(package) for package in packages}
    python_folders = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    texts["Python"] = [text for place in python_folders for text in place.glob("LICENSE*")]
    texts["Sample data"] = [ROOT / "data" / "README.md"]
    texts |= _system_texts(binaries)
    if any("PySide6" in path and "libicu" in path for path in binaries):  # Qt's Linux wheel brings its own
        texts["ICU"] = [ROOT / "bundle" / "icu-license" / "LICENSE.txt"]
    for owner, paths in texts.items():
        for number, path in enumerate(paths, 1):
            (folder / owner).mkdir(exist_ok=True)
            shutil.copyfile(path, folder / owner / f"{number}-{path.name}")
    lines = [f"Python {sys.version.split()[0]}", *sorted(f"{each.name} {each.version}" for each in packages)]
    index = ["lrgui carries these packages, and the system libraries that have a folder here.", "", *lines]
    (folder / "README.txt").write_text("\n".join([*index, _QT_NOTICE]), encoding="utf-8")


def _texts_of(package: metadata.Distribution) -> list[Path]:
    files = (file for file in package.files or () if file.suffix not in (".py", ".pyc"))
    return [Path(file.locate()) for file in files if _LICENSE_FILE.search(file.as_posix())]


def _system_texts(binaries: Iterable[str]) -> dict[str, list[Path]]:
    """On Linux, PyInstaller copies libraries from the system. Debian keeps a copyright file for each."""
    if sys.platform != "linux":
        return {}
    if not shutil.which("dpkg-query"):
        print("Add the licenses of this system's libraries to the bundle before you pass it on.")
        return {}
    # /lib and /usr/lib are one folder, and a package lists its files under either.
    libraries = [
        f"*{path.removeprefix('/usr')}" for path in binaries if path.startswith(("/lib", "/usr/lib"))
    ]
    found = subprocess.run(["dpkg-query", "--search", *libraries], capture_output=True, text=True).stdout
    owners = {line.partition(":")[0] for line in found.splitlines()}
    texts = {owner: list(Path("/usr/share/doc", owner).glob("copyright")) for owner in owners}
    return texts | {"common-licenses": sorted(Path("/usr/share/common-licenses").iterdir())}
