import errno
import os
import stat

import pytest

from logreg_gui.core.messages import InputError
from logreg_gui.core.progress import Cancelled
from logreg_gui.files.atomic import atomic_write

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "work.txt"
    path.write_bytes(b"old")
    return path


def write(path):
    with atomic_write(path) as file:
        file.write(b"new")


def assert_untouched(old):
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_the_old_file_stays_until_the_new_one_is_complete(old):
    with atomic_write(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert old.read_bytes() == b"new"
    assert list(old.parent.iterdir()) == [old]


def test_an_interruption_leaves_no_trace(old):
    with pytest.raises(Cancelled), atomic_write(old) as file:
        file.write(b"half")
        raise Cancelled
    assert_untouched(old)


def test_a_full_disk_is_named(old, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=r"work\.txt.*No space left"):
        write(old)
    assert_untouched(old)


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    # Permission bits would not stop a test that runs as root.
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(InputError, match="read-only"):
        write(old)
    assert_untouched(old)


def test_a_missing_folder_or_a_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="folder does not exist"):
        write(tmp_path / "nowhere" / "work.txt")
    with pytest.raises(InputError, match="Could not write"):
        write(tmp_path)


@posix_only
def test_links_and_permissions_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link.txt")
    link.symlink_to(old)
    write(link)
    assert link.is_symlink()
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", 0o640)


@posix_only
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe)
        assert reader.read() == b"new"
    assert pipe.is_fifo()
