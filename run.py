"""Sets lrgui up in .venv, then starts it.

    python3 run.py [lrgui arguments]
    python3 run.py test [pytest arguments]
    python3 run.py benchmark [--only PART] [--points N]
    python3 run.py screenshots
    python3 run.py bundle

Python 3.5 can parse this file, so that an old one gets a message and not a syntax error.
"""

import importlib.util
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "lrgui-installed"
FONT_PACKAGE = "fonts-dejavu-core"
CHINESE_FONT_PACKAGE = "fonts-wqy-microhei"  # under 2 MB, where Noto takes 56
# For each chore, the extras that it needs and what it runs.
CHORES = {
    "test": ("test", ["-m", "pytest", "--numprocesses=auto", "--dist=worksteal"]),
    "benchmark": ("test,benchmark", ["-m", "tests.benchmarks"]),
    "screenshots": ("", ["-m", "tests.screenshots"]),
    "bundle": ("bundle", ["-m", "bundle"]),
}


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("lrgui needs Python 3.11 or newer, and this is " + sys.version.split()[0] + ".")
    extras, chore = CHORES.get("".join(arguments[:1]), ("", None))
    if sys.platform == "linux" and shutil.which("apt-get"):
        packages = missing_system_packages(needs_qt=arguments[:1] != ["fit"])
        if extras == "bundle" and not shutil.which("objdump"):
            packages.append("binutils")
        install_system_packages(packages)
    install_project(extras)
    if os.name == "nt" and not arguments:  # as after a double click, whose console closes when this returns
        subprocess.Popen([VENV / "Scripts/lrgui-window.exe"])
        return
    if chore:
        os.chdir(ROOT)
        command = [str(PYTHON), *chore, *arguments[1:]]
    else:
        command = [str(PYTHON), "-P", "-m", "lrgui", *arguments]
    if os.name == "nt":  # where exec would hand the prompt back at once
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def missing_system_packages(needs_qt):
    packages = []
    if not STAMP.exists() and not importlib.util.find_spec("ensurepip"):
        packages.append("python" + ".".join(map(str, sys.version_info[:2])) + "-venv")
    if needs_qt:
        preflight = runpy.run_path(str(ROOT / "lrgui/ui/startup/preflight.py"))
        packages += preflight["missing_libraries"]("xcb").values()
        if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
            packages.append(FONT_PACKAGE)
        if lacks_chinese_font():
            packages.append(CHINESE_FONT_PACKAGE)
    return packages


def lacks_chinese_font():
    locales = (os.environ.get(name, "") for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    if not any(locale.startswith("zh") for locale in locales):
        return False
    if shutil.which("fc-list"):
        return not subprocess.run(["fc-list", ":lang=zh-cn"], capture_output=True).stdout
    return not any(Path("/usr/share/fonts").rglob("*.ttc"))  # the usual Chinese fonts are collections


def install_system_packages(packages):
    """A failure is not the end: the app may not need them all, and says so if it does."""
    if not packages:
        return
    sudo = ["sudo"] if os.geteuid() else []
    install = [*sudo, "apt-get", "install", "-y", "--no-install-recommends", *packages]
    say("Installing system packages: " + " ".join(install))
    succeeds([*sudo, "apt-get", "update", "-qq"])  # one dead source fails this, yet the others serve
    if not succeeds(install):
        say("That failed. An administrator can run the command above.")


def install_project(extras):
    """A stamp holds what was installed, so a later start only compares it."""
    wanted = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes() + b"\0" + extras.encode()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_bytes().startswith(wanted):
        return
    say("Installing lrgui into " + str(VENV) + ". This takes a minute or two, once.")
    if not (PYTHON.exists() and STAMP.exists()) and not succeeds([sys.executable, "-m", "venv", VENV]):
        sys.exit("The virtual environment could not be made; see the message above.")
    project = str(ROOT) + ("[" + extras + "]" if extras else "")
    link_relatively()
    if not succeeds([PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e", project]):
        sys.exit("pip could not install lrgui; see its message above. Is the network up?")
    link_relatively()
    STAMP.write_bytes(wanted)


def link_relatively():
    """Makes the .pth file that leads to this folder plain ASCII.

    pip writes it in UTF-8, but Python 3.11 reads it in the locale's encoding, and may then not even start.
    """
    for link in VENV.glob("**/site-packages/*lrgui.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent) + "\n")


def succeeds(command):
    """Its output goes to stderr, which keeps `fit --json` clean."""
    try:
        return subprocess.call(command, stdout=sys.stderr) == 0
    except OSError as error:
        say(error)
        return False


def say(words):
    print(words, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
