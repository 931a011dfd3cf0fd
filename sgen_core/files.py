"""Writing a file whole or not at all, and otherwise as if it were written in place."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

PRIVATE, ORDINARY = 0o600, 0o666  # permissions, before the umask


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete, so a failure loses nothing.

    A symbolic link stays, and its target is replaced. The permissions stay too. A path that cannot
    be written is refused on entry, so long work belongs inside the block.
    """
    if path.is_fifo() or path.is_char_device():  # it holds nothing that could be lost
        with path.open("wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    file = _open_draft(draft, target, path)
    try:
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    try:
        draft.replace(target)
    except OSError as error:  # on Windows, because a spreadsheet has opened it meanwhile
        kept = draft.rename(target.with_stem(f"{target.stem[:40]}-{secrets.token_hex(4)}"))
        raise OSError(f"cannot replace {path}: {error.strerror}. The new file is {kept}") from error


def require_writable(path: Path) -> None:
    """Refuse now what `replacing` would refuse later."""

    class Untouched(Exception):
        pass

    with suppress(Untouched), replacing(path):
        raise Untouched


def _open_draft(draft: Path, target: Path, path: Path) -> BinaryIO:
    if not target.parent.is_dir():
        missing = target.parent if path.is_symlink() else path.parent
        raise FileNotFoundError(f"cannot write {path}: there is no folder {missing}")
    try:
        exists = os.path.lexists(target)
        if exists:
            target.open("r+b").close()  # a rename alone would override its being read-only
        mode = PRIVATE if exists else ORDINARY
        file = open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    except OSError as error:
        raise type(error)(f"cannot write {path}: {error.strerror}") from error
    if exists:
        _copy_access(target, draft)
    return file


def _copy_access(source: Path, destination: Path) -> None:
    """As far as this user and this file system allow."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            status = source.stat()
            os.chown(destination, -1, status.st_gid)
            os.chown(destination, status.st_uid, -1)
    with suppress(OSError):
        shutil.copystat(source, destination)
