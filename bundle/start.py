"""What a bundle runs when it is double-clicked."""

import os
import runpy
import sys
import traceback
from pathlib import Path

# PyInstaller points this at the bundle's libraries, which other programs, such as a browser, must not load.
os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")

try:
    from lrgui.cli.windowed import main
except Exception:  # even `import lrgui` may fail, since it needs NumPy, so the dialog is loaded by its path
    alert = runpy.run_path(str(Path(__file__).parent / "lrgui" / "cli" / "alert.py"))
    alert["show_crash"](traceback.format_exc())
    sys.exit(1)
sys.exit(main())
