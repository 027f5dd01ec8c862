"""The command with the standard streams of Windows, of a double click, or of none at all."""

import io
import json
import sys

import pytest

import lrgui
from lrgui.cli import alert, main, windowed


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("年龄,y\n1,0\n2,1\n3,0\n4,1\nNA,1\n", encoding="utf-8")
    return str(path)


@pytest.fixture
def dialogs(monkeypatch):
    shown = []
    for module in (alert, windowed):
        monkeypatch.setattr(module, "show_alert", shown.append)
    return shown


def test_redirected_output_keeps_chinese_names(table, monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["fit", table]) == 0
    assert "年龄".encode() in sys.stdout.buffer.getvalue()


def test_with_no_stderr_the_json_stays_clean(table, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["fit", table, "--json"]) == 0
    sys.stderr.close()
    assert json.loads(capsys.readouterr().out)["skipped_rows"] == 1


def test_progress_needs_no_escape_codes_and_leaves_a_blank_line(table, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["fit", table, "--solver", "gd", "--tolerance", "0"])
    *shown, last, end = capsys.readouterr().err.split("\r")
    assert (last.strip(), end) == ("", "") and all(len(line) <= len(last) for line in shown)


def test_the_version_and_three_examples(capsys):
    for option in ("--version", "--help"):
        with pytest.raises(SystemExit, match="0"):
            main([option])
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == f"lrgui {lrgui.__version__}"
    assert [line.split()[0] for line in lines[-4:]] == ["examples:", "lrgui", "lrgui", "lrgui"]


def test_a_double_click_gets_a_dialog_and_a_script_does_not(dialogs, monkeypatch):
    monkeypatch.setattr("lrgui.ui.launch.launch", lambda *_, **__: 1 / 0)
    for words, status in ((["fit", "absent.csv"], 2), (["--solver", "magic"], 2), ([], 1)):
        monkeypatch.setattr(sys, "argv", ["lrgui-window", *words])
        assert windowed.main() == status
    assert len(dialogs) == 2 and "magic" in dialogs[0] and "ZeroDivisionError" in dialogs[1]
