"""Writing files so that a power cut leaves the old one or the new, and never a part."""

import errno
import fcntl
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

SPARE_BYTES = 5_000_000  # that the dashboard leaves free, for the table's journals


def has_room(folder: Path, size_bytes: int = 0) -> bool:
    return shutil.disk_usage(folder).free >= size_bytes + SPARE_BYTES


def need_room(folder: Path, size_bytes: int = 0) -> None:
    if not has_room(folder, size_bytes):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def sync(path: Path) -> None:
    """Force a file, or the names in a folder, to the disk."""
    fileno = os.open(path, os.O_RDONLY)
    try:
        os.fsync(fileno)
    finally:
        os.close(fileno)


def make_folder(folder: Path) -> None:
    """With any that are missing above it."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync(folder.parent)


@contextmanager
def locked(folder: Path, wait: bool = True) -> Iterator[None]:
    """Keep out any other thread or process that asks for the folder's lock."""
    fileno = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(fileno, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(fileno)


def publish(draft: Path, path: Path) -> None:
    """Give a finished draft its name."""
    sync(draft)
    draft.replace(path)
    sync(path.parent)


def discard(draft: Path) -> None:
    """With the files that SQLite keeps beside it."""
    for suffix in ("", "-wal", "-shm", "-journal"):
        Path(f"{draft}{suffix}").unlink(missing_ok=True)


def write_whole(path: Path, text: bytes, mode: int = 0o600) -> None:
    with NamedTemporaryFile(dir=path.parent, prefix=f"{path.name}.", delete=False) as file:
        draft = Path(file.name)
    try:
        draft.write_bytes(text)
        draft.chmod(mode)
        publish(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def read_secret(path: Path) -> str:
    """Empty if the file is missing or damaged. One that is cut short has lost its line's end."""
    text = path.read_text("utf-8-sig", "replace") if path.exists() else ""
    return text.strip() if re.fullmatch(r"\s*([!-~]+\s+|[!-~]{32,})", text) else ""


def kept_secret(path: Path) -> str:
    """The secret in this file, which is made anew if need be."""
    if not (secret := read_secret(path)):
        secret = secrets.token_hex(16)
        write_whole(path, f"{secret}\n".encode())
    return secret
