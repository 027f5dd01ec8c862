"""What run.py decides to do. The commands themselves run for real in .ci/run."""

import importlib.util
import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture
def run(tmp_path, monkeypatch):
    """run.py in a folder of its own, noting its commands instead of running them."""
    folder = tmp_path / "作业"
    folder.mkdir()
    copy = shutil.copy(Path(__file__).parents[1] / "run.py", folder)
    (folder / "pyproject.toml").write_text("one")
    spec = importlib.util.spec_from_file_location("run", copy)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.commands, module.status = [], 0

    def call(command, stdout=None):
        module.commands.append(" ".join(map(str, command)))
        module.PYTHON.parent.mkdir(parents=True, exist_ok=True)
        module.PYTHON.touch()
        return module.status if "pip" in command else 0

    monkeypatch.setattr(module.subprocess, "call", call)
    return module


def installs(run, is_test):
    run.commands.clear()
    run.install_project("test" if is_test else "")
    return [command.rpartition(str(run.ROOT))[2] for command in run.commands if " pip " in command]


def test_it_installs_once_and_again_only_when_something_is_new(run):
    assert [installs(run, is_test) for is_test in (False, False, True, True, False)] == [
        [""],
        [],
        ["[test]"],
        [],
        [],
    ]
    (run.ROOT / "pyproject.toml").write_text("two")
    assert installs(run, False) == [""]


def test_a_failed_install_is_tried_again(run):
    run.status = 1
    with pytest.raises(SystemExit, match="pip could not"):
        installs(run, False)
    run.status = 0
    assert installs(run, False) == [""]


@pytest.mark.parametrize(("user", "program"), [(0, "apt-get"), (1000, "sudo apt-get")])
def test_system_packages_take_sudo_unless_root(run, monkeypatch, capsys, user, program):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    run.install_system_packages(["libegl1"])
    assert run.commands[-1] == f"{program} install -y --no-install-recommends libegl1"
    assert run.commands[-1] in capsys.readouterr().err


def test_the_tests_run_on_all_cores_unless_the_arguments_say_otherwise(run, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda program: None)
    monkeypatch.setattr(os, "execv", lambda python, command: run.commands.append(" ".join(command)))
    monkeypatch.chdir(run.ROOT)
    with suppress(SystemExit):  # on Windows
        run.main(["test", "-n0"])
    assert re.search("-m pytest --numprocesses=auto .*-n0$", run.commands[-1])


def test_an_old_python_is_told_so(run, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"3\.11 or newer"):
        patch.setattr(sys, "version_info", (3, 10, 9))
        run.main([])
    assert not run.commands


@pytest.mark.parametrize(
    ("variable", "locale", "fonts", "is_installed"),
    [
        ("LANG", "zh_CN.UTF-8", b"", True),
        ("LANGUAGE", "zh_CN:en", b"", True),
        ("LANG", "zh_CN.UTF-8", b"NotoSansCJK-Regular.ttc", False),
        ("LANG", "en_US.UTF-8", b"", False),
    ],
)
def test_a_chinese_locale_gets_a_font_if_it_has_none(run, monkeypatch, variable, locale, fonts, is_installed):
    monkeypatch.setattr(os, "environ", {variable: locale})
    monkeypatch.setattr(run.runpy, "run_path", lambda path: {"missing_libraries": lambda platform: {}})
    monkeypatch.setattr(shutil, "which", lambda program: program)
    monkeypatch.setattr(run.subprocess, "run", lambda *_, **__: SimpleNamespace(stdout=fonts))
    assert ("fonts-wqy-microhei" in run.missing_system_packages(needs_qt=True)) == is_installed
    assert "fonts-wqy-microhei" not in run.missing_system_packages(needs_qt=False)


def test_the_link_to_the_project_reads_the_same_in_any_encoding(run):
    link = run.VENV / "Lib" / "site-packages" / "_editable_impl_lrgui.pth"
    link.parent.mkdir(parents=True)
    link.write_text(str(run.ROOT), encoding="utf-8")
    installs(run, False)
    assert (link.parent / link.read_text(encoding="ascii").strip()).samefile(run.ROOT)
