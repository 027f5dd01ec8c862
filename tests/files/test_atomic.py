import errno
import os
import stat

import pytest

from lrgui.common.messages import InputError
from lrgui.files.atomic import replacing
from lrgui.files.request import FileRequest


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "work.csv"
    path.write_bytes(b"old")
    return path


@pytest.mark.skipif(os.name == "nt", reason="links and permissions differ on Windows")
def test_it_follows_a_link_and_keeps_the_permissions(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    with replacing(link) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert link.is_symlink()
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", 0o640)
    assert set(old.parent.iterdir()) == {old, link}


def test_an_interruption_leaves_the_old_file_and_no_litter(old):
    with pytest.raises(KeyboardInterrupt), replacing(old) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_full_disk_is_named(old, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"work\.csv.*No space"), replacing(old) as file:
        file.write(b"new")
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize(
    ("name", "cause"), [("work.csv", "read-only"), ("", "folder"), ("absent/a.csv", "cannot be written")]
)
def test_refusals(old, name, cause):
    old.chmod(0o444)
    with pytest.raises(InputError, match=cause), replacing(old.parent / name) as file:
        file.write(b"new")
    assert old.read_bytes() == b"old"


@pytest.mark.skipif(os.name != "nt", reason="only Windows keeps others out of an open file")
def test_a_file_that_excel_holds_is_said_to_be_open(old):
    import _winapi

    shared_with_nobody = _winapi.CreateFile(str(old), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        with pytest.raises(InputError, match=r"work\.csv.*open in another program"), replacing(old) as file:
            file.write(b"new")
        with pytest.raises(InputError, match=r"work\.csv.*open in another program"):
            FileRequest(old).read()
    finally:
        _winapi.CloseHandle(shared_with_nobody)
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]
