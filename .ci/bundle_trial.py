"""Unpacks a bundle and uses it from outside, as a person would, with no Python on its path.

    xvfb-run python .ci/bundle_trial.py ZIP [FOLDER FOR SCREENSHOTS]

A Windows bundle runs under Wine. The same window, opened unseen from the source, tells where things are.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import scipy.io
from PIL import Image, ImageGrab
from PySide6.QtWidgets import QMenu, QTabBar

import lrgui
from tests.driver import drive

WORK = Path(tempfile.mkdtemp())
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_CONFIG_HOME=str(WORK / "unseen"), LANGUAGE="en")

ARCHIVE = Path(sys.argv[1])
SCREENSHOTS = Path(sys.argv[2]) if sys.argv[2:] else WORK
IS_WINDOWS = "windows" in ARCHIVE.name
FOLDER = WORK / "课程 é" / "lrgui"
SIZE = 1280, 720
WRITTEN = {
    "export_all": "week.png",
    "export_animation": "week.gif",
    "export_points": "week.csv",
    "export_script": "week.py",
    "save_report": "week.html",
    "save_as": "week.lrgui",
}

random = np.random.default_rng(0)
X = random.normal(size=(80, 2)).round(3)
y = (X @ [1, -2] + random.logistic(size=80) > 0).astype(int)
TABLE = pd.DataFrame({"age": X[:, 0], "dose": X[:, 1], "label": y})
BEST_LOSS = lrgui.fit(X, y).loss


def wait_until(condition, what):
    deadline = time.monotonic() + 45
    while not (result := condition()):
        if time.monotonic() > deadline:
            screenshot("failure")
            sys.exit(f"Never happened: {what}. The active window is {title()!r}. See {SCREENSHOTS}.")
        time.sleep(0.02)
    return result


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True).stdout.strip()


def title():
    return xdotool("getactivewindow", "getwindowname")


def screenshot(name):
    """Taken once the screen has stood still for a second."""
    earlier, picture = None, ImageGrab.grab()
    for _ in range(30):
        time.sleep(1)
        earlier, picture = picture, ImageGrab.grab()
        if picture == earlier:
            break
    picture.save(SCREENSHOTS / f"{name}.png")
    return picture


def shows_red_points():
    red, green, blue = np.asarray(ImageGrab.grab()).T[:3]
    return np.count_nonzero((red > 190) & (green < 90) & (blue < 90)) > 500


@contextmanager
def started(*arguments):
    """The window's program, or with arguments the terminal's."""
    program = ["wine", FOLDER / ("lrgui-cli.exe" if arguments else "lrgui.exe")] if IS_WINDOWS else []
    # Under Wine, Python needs pipes for all three streams, and the path is Windows' own.
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = ENVIRONMENT | {"XDG_CONFIG_HOME": str(WORK / "preferences"), "LANGUAGE": "en"}
    environment |= {"WINEPATH": ""} if IS_WINDOWS else {"PATH": str(WORK / "bin")}
    if arguments and not IS_WINDOWS:
        del environment["DISPLAY"]
    command = [*(program or [FOLDER / "lrgui"]), *arguments]
    with subprocess.Popen(command, cwd=WORK, env=environment, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def output_of(*arguments):
    with started(*arguments) as process:
        output, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    return output


def write_tables():
    TABLE.to_excel(WORK / "book.xlsx", index=False)
    pyreadstat.write_sav(TABLE, WORK / "survey.sav")
    pyreadstat.write_dta(TABLE, WORK / "panel.dta")
    scipy.io.savemat(WORK / "ex2.mat", {"X": X, "y": y[:, None]})
    TABLE.set_axis(["学生的年龄", "每天的剂量", "标签"], axis=1).to_csv(
        WORK / "gbk.csv", index=False, encoding="gbk"
    )
    rows = TABLE.to_csv(index=False, header=False)
    attributes = "@attribute age real\n@attribute dose real\n@attribute class {0,1}\n"
    (WORK / "weka.arff").write_text(f"@relation r\n{attributes}@data\n{rows}")
    (WORK / "sparse.svm").write_text("".join(f"{c} 1:{a} 2:{b}\n" for (a, b), c in zip(X, y, strict=True)))
    TABLE.assign(label=(X[:, 0] > 0).astype(int)).to_csv(WORK / "separable.csv", index=False)


def try_the_command_line():
    assert lrgui.__version__ in output_of("--version")
    for name in ("book.xlsx", "survey.sav", "panel.dta", "ex2.mat", "gbk.csv", "weka.arff", "sparse.svm"):
        assert np.isclose(json.loads(output_of("fit", name, "--json"))["loss"], BEST_LOSS), name
    assert "学生的年龄" in output_of("fit", "gbk.csv")
    assert json.loads(output_of("fit", "separable.csv", "--json"))["status"] == "separable"
    for name in ("drawn.pdf", "drawn.svg"):
        output_of("render", "book.xlsx", "-o", name)
        assert (WORK / name).stat().st_size > 10_000


def choose_from_menu(unseen, name):
    """By the keyboard, which skips what is disabled."""
    action = unseen.action(name)
    menu = next(each for each in unseen.window.findChildren(QMenu) if action in each.actions())
    text, keys = action.text(), []
    while isinstance(menu, QMenu):
        usable = [each.text() for each in menu.actions() if each.isEnabled() and each.isVisible()]
        keys = ["Down"] * list(filter(None, usable)).index(text) + ["Return", *keys]
        text, menu = menu.title(), menu.parent()
    xdotool("key", "--delay", 150, "alt+" + text.partition("&")[2][0].lower(), *keys)


def name_file(name):
    """Answers the file dialog that is about to open."""
    window = xdotool("search", "--onlyvisible", "--name", " lrgui$")
    wait_until(lambda: xdotool("getactivewindow") not in ("", window), f"a dialog for {name}")
    screenshot("dialog")
    dialog = xdotool("getactivewindow")
    xdotool("key", "ctrl+a")
    xdotool("type", f"Z:{WORK / name}".replace("/", "\\") if IS_WINDOWS else WORK / name)
    xdotool("key", "Return")
    wait_until(lambda: dialog not in xdotool("search", "--onlyvisible", "."), f"the dialog takes {name}")
    wait_until(takes_the_keyboard, "the window is active again")


def takes_the_keyboard():
    """Wine does not hand it back after a dialog, so click on the empty end of the menu bar."""
    xdotool("mousemove", SIZE[0] - 200, 12, "click", 1, "sleep", 0.5)
    return title().endswith(" lrgui")


def underline_below(place):
    """How high the tabs stand depends on the fonts and on the open tab, so it is found from its line."""
    red, _, blue = np.asarray(ImageGrab.grab())[:, place - 20 : place + 15].T[:3]
    is_blue = ((red < 90) & (blue > 190)).all(axis=0)
    is_line = is_blue[:-1] & is_blue[1:] & ((red[:, :-1] == red[:, 1:]).all(axis=0))
    return int(np.flatnonzero(is_line)[0])


def show_every_tab(unseen):
    bar, pictures = unseen.find("tabs", QTabBar), set()
    places = [bar.mapTo(unseen.window, bar.tabRect(index).center()).x() for index in range(bar.count())]
    underline = underline_below(places[0])
    for number, place in enumerate(places, 1):
        # Low on the tab, because Wine allows for a title bar that is not there.
        xdotool("mousemove", place, underline - 2, "sleep", 0.2, "click", 1, "sleep", 0.2)
        xdotool("mousemove", 0, SIZE[1])  # away from any tooltip
        picture, underline = screenshot(f"tab-{number}"), underline_below(place)
        pictures.add(picture.crop((places[0], underline + 10, SIZE[0], underline + 200)).tobytes())
    assert len(pictures) == bar.count()


def try_the_window():
    unseen = drive(lrgui.show(block=False), SIZE)
    unseen.drop(WORK / "survey.sav")
    unseen.run_to_end()
    output_of("--version")  # so that Wine is up, as Windows would be
    start = time.monotonic()
    with started() as process:
        wait_until(shows_red_points, "the first picture")
        print(f"The first picture came after {time.monotonic() - start:.1f} s.")
        screenshot("first")
        for name in ("book.xlsx", "survey.sav"):
            xdotool("key", "ctrl+o")
            name_file(name)
            wait_until(lambda name=name: name in title(), f"{name} opens")
            xdotool("key", "space")
            screenshot(name)
        show_every_tab(unseen)
        for action, name in WRITTEN.items():
            choose_from_menu(unseen, action)
            name_file(name)
            wait_until((WORK / name).exists, f"{name} is written")
        xdotool("key", "ctrl+2")
        screenshot("results")
        choose_from_menu(unseen, "quit")
        errors = process.communicate(timeout=60)[1]
    unseen.close()
    assert process.returncode == 0 and "Traceback" not in errors, errors


def check_what_was_written():
    assert Image.open(WORK / "week.png").width > 1000
    assert Image.open(WORK / "week.gif").n_frames > 1
    assert f"{2 * len(y) * BEST_LOSS:.2f}" in (WORK / "week.html").read_text(encoding="utf-8")
    np.testing.assert_allclose(pd.read_csv(WORK / "week.csv").iloc[:, :2], X)
    assert f"{BEST_LOSS:.7f}"[:5] in subprocess.check_output([sys.executable, WORK / "week.py"], text=True)
    saved = subprocess.check_output([sys.executable, "-m", "lrgui", "fit", WORK / "week.lrgui", "--json"])
    assert np.isclose(json.loads(saved)["loss"], BEST_LOSS, atol=1e-5)


def try_a_damaged_bundle():
    for package in ("PySide6", "numpy"):
        shutil.rmtree(FOLDER / "_internal" / package)
        with started() as process:
            wait_until(lambda: title() == "lrgui", f"a dialog about the missing {package}")
            screenshot(f"without-{package}")
            xdotool("key", "alt+F4")
            assert process.wait(60) == 1


SCREENSHOTS.mkdir(exist_ok=True)
subprocess.run(["unzip", "-q", ARCHIVE, "-d", FOLDER.parent], check=True)
assert all(any(FOLDER.glob(f"licenses/{name}/*")) for name in ("Qt", "Python", "numpy", "pyreadstat"))
assert any(FOLDER.glob("licenses/ICU/*")) or not any(FOLDER.rglob("libicu*"))
(WORK / "bin").mkdir()
(WORK / "bin" / "xmessage").symlink_to(shutil.which("xmessage"))
# A window manager passes the keyboard from dialog to dialog. This one makes the window fill the screen.
(WORK / "openbox.xml").write_text("""<openbox_config xmlns="http://openbox.org/3.4/rc">
<keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
<applications>
<application title="* lrgui"><decor>no</decor><maximized>yes</maximized></application>
</applications>
</openbox_config>""")
with subprocess.Popen(
    ["openbox", "--config-file", WORK / "openbox.xml"], stderr=subprocess.DEVNULL
) as manager:
    try:
        write_tables()
        try_the_command_line()
        try_the_window()
        check_what_was_written()
        try_a_damaged_bundle()
    finally:
        manager.terminate()
shutil.rmtree(WORK)
print(f"{ARCHIVE.name} ({ARCHIVE.stat().st_size / 1e6:.0f} MB) opened, trained, exported and saved.")
