"""What goes into a bundle. It is found by rule, so a new tab or library needs no line here."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from bundle import ROOT

_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
_SOURCES = sorted((ROOT / "lrgui").rglob("*.py"))

# What PyInstaller's hooks add, and lrgui never uses: networking, OpenGL, other displays and formats.
_UNUSED_MODULES = ["PySide6.QtNetwork", "PySide6.QtTest", "PIL._avif", "PIL._webp", "PIL._imagingft"]
_UNUSED_MODULES += ["PIL._imagingcms", "PIL._imagingtk", "ssl", "_hashlib", "readline", "tkinter"]
_UNUSED_QT_FILES = re.compile(
    r"opengl32sw|qgtk3|qeglfs|qminimalegl|egldeviceintegrations|qvnc|qlinuxfb|qvkkhr|qdirect2d"
    r"|plugins/generic/|imageformats/(?!(lib)?qsvg)|translations/(?!qtbase_zh_CN)"
)


def own_modules() -> list[str]:
    """All of them, since PyInstaller cannot see those that are imported by name, such as the tabs."""
    paths = (source.relative_to(ROOT).with_suffix("") for source in _SOURCES if source.stem != "__main__")
    return [".".join(path.parts).removesuffix(".__init__") for path in paths]


def shipped_files() -> list[tuple[str, str]]:
    """The assets and samples that a wheel holds, as (source, folder in the bundle)."""
    included = _PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    return [
        (str(ROOT / source), target if (ROOT / source).is_dir() else str(Path(target).parent))
        for source, target in included.items()
    ]


def dependencies() -> list[metadata.Distribution]:
    """The packages that lrgui needs, and those that they need."""
    found, waiting = {}, list(_PROJECT["project"]["dependencies"])
    while waiting:
        requirement = Requirement(waiting.pop())
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            package = metadata.distribution(requirement.name)
            if package.name not in found:
                found[package.name] = package
                waiting += package.requires or []
    return list(found.values())


def excluded_modules() -> list[str]:
    """Libraries make optional imports of whatever else is installed, such as pandas for the tests."""
    needed = {"lrgui", *(package.name for package in dependencies())}
    others = [name for name, owners in metadata.packages_distributions().items() if needed.isdisjoint(owners)]
    return [*others, *_unused_parts_of_scipy(), *_UNUSED_MODULES]


def is_used_by_qt(path: str) -> bool:
    """False for Qt's plugins and translations that lrgui has no use for."""
    return not ("PySide6" in path and _UNUSED_QT_FILES.search(Path(path).as_posix()))


def _unused_parts_of_scipy() -> list[str]:
    """The subpackages that stay unloaded once each of lrgui's imports from SciPy has run."""
    import scipy

    nodes = (node for source in _SOURCES for node in ast.walk(ast.parse(source.read_bytes())))
    imports = {ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)}
    program = [line for line in imports if line.split()[1].startswith("scipy")]
    program.append("import sys; print(*sys.modules)")
    loaded = subprocess.check_output([sys.executable, "-c", "\n".join(program)], text=True).split()
    site = Path(scipy.__path__[0]).parent
    parts = (".".join(path.parent.relative_to(site).parts) for path in site.glob("scipy/**/__init__.py"))
    # Private parts may be imported later by the public ones, and are small.
    return [part for part in parts if part not in loaded and "._" not in part]
