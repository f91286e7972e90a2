"""Backups: the few that the dashboard keeps in DATA/backups against mistakes, and one to download."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Literal

from dashboard.store import disk
from dashboard.store.database import Database, size_bytes

FOLDER = "backups"
MOST = 4


def kept(data: Path) -> list[Path]:
    """Newest first. They are numbered, since the date may be wrong."""
    found = (path for path in (data / FOLDER).glob("*.db") if re.fullmatch(r"[0-9]+-[a-z]+", path.stem))
    return sorted(found, key=_number, reverse=True)


def keep(db: Database, data: Path, kind: Literal["night", "upgrade"]) -> None:
    draft = data / FOLDER / "draft"
    disk.make_folder(draft.parent)
    try:
        _copy(db, draft)
        number = 1 + max(map(_number, kept(data)), default=0)
        disk.publish(draft, draft.with_name(f"{number:06}-{kind}.db"))
    finally:
        disk.discard(draft)
    for path in kept(data)[MOST:]:
        path.unlink()


def for_download(db: Database, data: Path) -> BinaryIO:
    """A copy of one moment, which is gone from the disk once it is closed."""
    with TemporaryDirectory(dir=data) as folder:
        _copy(db, copy := Path(folder, "backup"))
        return copy.open("rb")


def _copy(db: Database, path: Path) -> None:
    disk.discard(path)  # a power cut may have left one
    disk.need_room(path.parent, size_bytes(db))
    db.cursor().execute("VACUUM INTO ?", [str(path.absolute())])


def _number(path: Path) -> int:
    return int(path.stem.partition("-")[0])
