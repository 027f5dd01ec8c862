"""The documents name only what exists, and their examples run."""

import re
import shlex
from pathlib import Path

import pytest

from lrgui.cli import main

ROOT = Path(__file__).parent.parent
MANUAL = ROOT / "assets" / "manual"
PAGES = [ROOT / "README.md", *ROOT.glob("[a-z]*/README.md"), *MANUAL.iterdir()]
OPTION = r"--[a-z][a-z0-9-]+"


def read(path):
    return path.read_text(encoding="utf-8")


def test_every_link_leads_to_a_file_and_a_heading():
    for page in PAGES:
        for link in re.findall(r'(?:\]\(|src=")(?!https:)([^)"]+)', read(page)):
            name, _, anchor = link.partition("#")
            assert (target := page.parent / (name or page.name)).exists(), (page.name, link)
            if anchor:
                assert f"# {anchor.replace('-', ' ')}\n" in read(target).lower(), (page.name, link)


def test_the_manual_names_every_option_and_no_other(capsys):
    for command in ("fit", "predict", "check", "render", "report"):
        with pytest.raises(SystemExit):
            main([command, "--help"])
    options = set(re.findall(OPTION, capsys.readouterr().out))
    assert set(re.findall(OPTION, read(MANUAL / "scripting.md"))) == options
    assert {option for page in MANUAL.iterdir() for option in re.findall(OPTION, read(page))} == options


def test_the_readmes_fit_runs(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert main(shlex.split(re.search("^lrgui (fit .*)", read(ROOT / "README.md"), re.M)[1])) == 0
    assert "species[Gentoo]" in capsys.readouterr().out


def test_the_manuals_python_example_runs(capsys):
    exec(re.search("```python\n(.*?)```", read(MANUAL / "scripting.md"), re.S)[1], {})
    assert "intercept" in capsys.readouterr().out
