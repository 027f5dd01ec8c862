# PyInstaller's recipe: one folder, which starts far sooner than one file that unpacks itself each time.

import shutil
import sys
from pathlib import Path

import lrgui
from bundle import ROOT, WORK, contents, libraries, licenses
from bundle.icon import write_icon

analysis = Analysis(
    [ROOT / "bundle" / "start.py", ROOT / "lrgui" / "__main__.py"],
    pathex=[ROOT],
    datas=contents.shipped_files(),
    hiddenimports=contents.own_modules(),
    excludes=contents.excluded_modules(),
    module_collection_mode={"lrgui": "pyz+py"},  # exported scripts quote lrgui's own source
)
binaries, datas = (
    [entry for entry in entries if contents.is_used_by_qt(entry[0])]
    for entries in (analysis.binaries, analysis.datas)
)
if sys.platform != "darwin":
    binaries = libraries.without_orphans(binaries)
licenses.gather(WORK / "licenses", [source for _, source, _ in binaries])

*hooks, window_script, terminal_script = analysis.scripts
modules = PYZ(analysis.pure)
icon = write_icon(WORK / ("lrgui.icns" if sys.platform == "darwin" else "lrgui.ico"))


def program(name, script, console):
    picture = None if sys.platform == "linux" else icon  # a Linux executable cannot hold one
    return EXE(modules, [*hooks, script], exclude_binaries=True, name=name, console=console, icon=picture)


programs = [program("lrgui", window_script, console=False)]
if sys.platform == "win32":  # where a program with no console cannot print to a terminal
    programs.append(program("lrgui-cli", terminal_script, console=True))

if sys.platform == "darwin":  # all that is added to an app after it is signed spoils the signature
    folder = COLLECT(*programs, binaries, datas, Tree(WORK / "licenses", "licenses"), name="lrgui")
    kinds = [  # Finder opens experiments in the app, and offers it for any other file, which may be a table
        {"CFBundleTypeExtensions": ["lrgui"], "CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner"},
        {"LSItemContentTypes": ["public.data"], "CFBundleTypeRole": "Viewer", "LSHandlerRank": "Alternate"},
    ]
    plist = {"CFBundleDocumentTypes": kinds}
    BUNDLE(folder, name="lrgui.app", icon=icon, version=lrgui.__version__, info_plist=plist)
else:
    COLLECT(*programs, binaries, datas, name="lrgui")
    shutil.copytree(WORK / "licenses", Path(DISTPATH, "lrgui", "licenses"))
if sys.platform == "linux":
    libraries.tidy_linux(Path(DISTPATH, "lrgui", "_internal"))
