"""Backups: the few that the dashboard keeps in DATA/backups, and one to download."""

import errno
import os
import re
import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Literal

from dashboard import disk
from dashboard.store.database import Database

FOLDER = "backups"
EACH_KIND = 2
MOST_BYTES = 1_000_000_000  # in all, but the latest two are kept whatever their size
SPARE_BYTES = 20_000_000  # that a backup must leave free, for the games

Kind = Literal["routine", "night", "upgrade", "repair"]


def kept(data: Path) -> list[Path]:
    """Newest first. They are numbered, since the date may be wrong."""
    found = (path for path in (data / FOLDER).glob("*.db") if re.fullmatch(r"[0-9]+-[a-z]+", path.stem))
    return sorted(found, key=_number, reverse=True)


def times_s(data: Path) -> list[float]:
    """When each was taken, by the wall clock."""
    times = []
    for path in kept(data):
        with suppress(FileNotFoundError):  # it has just made way for a newer one
            times.append(path.stat().st_mtime)
    return times


def keep(db: Database, data: Path, kind: Kind) -> None:
    """The caller has verified `db`, and holds the folder's lock."""
    draft = data / FOLDER / "draft"
    try:
        _copy(db, draft)
        number = 1 + max(map(_number, kept(data)), default=0)
        disk.publish(draft, draft.with_name(f"{number:06}-{kind}.db"))
    finally:
        draft.unlink(missing_ok=True)
    _prune(kept(data))


def for_download(db: Database, data: Path) -> BinaryIO:
    """A copy of one moment, which is gone from the disk once it is closed."""
    with TemporaryDirectory(dir=data) as folder:
        _copy(db, copy := Path(folder, "backup"))
        return copy.open("rb")


def size_bytes(db: Database) -> int:
    size: int = db.execute(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    ).fetchone()[0]
    return size


def _copy(db: Database, path: Path) -> None:
    disk.discard(path)  # a power cut may have left one
    if shutil.disk_usage(path.parent).free < size_bytes(db) + SPARE_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    db.execute("VACUUM INTO ?", [str(path.absolute())])


def _prune(newest_first: list[Path]) -> None:
    kinds, total_bytes = Counter[str](), 0
    for path in newest_first:
        kind, size = path.stem.partition("-")[2], path.stat().st_size
        if kinds[kind] >= EACH_KIND or (kinds.total() >= 2 and total_bytes + size > MOST_BYTES):
            path.unlink()
        else:
            kinds[kind] += 1
            total_bytes += size


def _number(path: Path) -> int:
    return int(path.stem.partition("-")[0])
