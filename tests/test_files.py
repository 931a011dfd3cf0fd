import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sgen_core.files import replacing, require_writable

pytestmark = pytest.mark.skipif(os.name != "posix", reason="about POSIX modes, links and pipes")


def write(path, data=b"new"):
    with replacing(path) as file:
        file.write(data)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(b"old")
    return path


@pytest.mark.parametrize("permissions", [0o600, 0o640, 0o666])
def test_permissions_stay_and_the_draft_has_them_too(old, permissions):
    old.chmod(permissions)
    with replacing(old) as file:
        assert [mode(path) for path in old.parent.iterdir()] == [permissions] * 2
        file.write(b"new")
    assert (old.read_bytes(), mode(old)) == (b"new", permissions)


def test_a_new_file_is_like_any_other_whatever_the_length_of_its_name(old):
    write(new := old.with_name("n" * 251 + ".csv"))
    assert mode(new) == mode(old)


@pytest.mark.parametrize("dangling", [False, True])
def test_a_link_stays_and_its_target_is_written(old, dangling):
    (link := old.with_name("link.csv")).symlink_to(old.name)
    if dangling:
        old.unlink()
    write(link)
    assert link.is_symlink()
    assert old.read_bytes() == b"new"


def test_a_named_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "a.csv")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(pipe.read_bytes)
        write(pipe)
    assert (read.result(), pipe.is_fifo()) == (b"new", True)


def test_a_failure_or_a_mere_check_leaves_all_as_it_was(old):
    require_writable(old)
    with pytest.raises(TypeError):
        write(old, "not bytes")
    assert [path.read_bytes() for path in old.parent.iterdir()] == [b"old"]


def test_what_cannot_be_written_is_refused_by_its_own_name(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "loop").symlink_to("loop")
    for name, cause in [("folder", "directory"), ("no/a.csv", "no folder"), ("loop", "links")]:
        with pytest.raises(OSError, match=f"cannot write .*{name}: .*{cause}"):
            require_writable(tmp_path / name)


def test_a_read_only_file_is_refused(old, monkeypatch):
    old.chmod(0o444)
    old.parent.chmod(0o777)
    monkeypatch.setattr(os.path, "realpath", str)  # another user cannot pass the folders above
    monkeypatch.chdir(old.parent)
    user = os.geteuid()
    os.seteuid(user or 65534)  # root may write anything
    try:
        with pytest.raises(PermissionError, match=r"cannot write a\.csv"):
            write(Path(old.name))
        write(Path("b.csv"))
    finally:
        os.seteuid(user)
    assert old.read_bytes() == b"old"


def test_finished_work_is_kept_if_windows_has_locked_the_file_meanwhile(old, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "replace", locked)
    with pytest.raises(OSError, match="The new file is") as refusal:
        write(old)
    kept = Path(str(refusal.value).partition("The new file is ")[2])
    assert (old.read_bytes(), kept.read_bytes(), kept.suffix) == (b"old", b"new", ".csv")
