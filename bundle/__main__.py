"""Runs PyInstaller, and packs its folder into dist/ as one zip."""

import platform
import sys
import zipfile
from pathlib import Path

import PyInstaller.__main__

import lrgui
from bundle import ROOT, WORK

SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)


def main() -> None:
    folders = ["--workpath", str(WORK / "work"), "--distpath", str(WORK / "dist")]
    PyInstaller.__main__.run(
        [str(ROOT / "bundle" / "lrgui.spec"), "-y", "--clean", "--log-level=WARN", *folders]
    )
    archive = ROOT / "dist" / f"lrgui-{lrgui.__version__}-{SYSTEM}-{platform.machine().lower()}.zip"
    pack(WORK / "dist" / ("lrgui.app" if SYSTEM == "macos" else "lrgui"), archive)
    print(f"{archive.relative_to(ROOT)} ({archive.stat().st_size / 1e6:.0f} MB)")


def pack(folder: Path, archive: Path) -> None:
    """Links stay links. As copies they would double Qt's size, and spoil a macOS signature."""
    archive.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder.parent).as_posix()
            if path.is_symlink():
                link = zipfile.ZipInfo(name)
                link.external_attr = path.lstat().st_mode << 16
                packed.writestr(link, str(path.readlink()))
            else:
                packed.write(path, name)


main()
