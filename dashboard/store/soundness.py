"""Whether a database file is whole."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from dashboard.store import database
from dashboard.store.database import Database, Progress
from dashboard.store.migrations import APPLICATION_ID, MIGRATIONS
from engine.errors import RatscrewError

# These say nothing of the file, and must never have it set aside.
_NOT_DAMAGE = ("BUSY", "LOCKED", "CANTOPEN", "READONLY", "PERM", "FULL", "NOMEM", "IOERR", "PROTOCOL")


class Damaged(Exception):
    """Its message ends the sentence "The file ..."."""


@contextmanager
def opened(path: Path) -> Iterator[Database]:
    """To be read with no change to it. Raises `Damaged` for whatever shows that it is."""
    if not path.exists():
        raise Damaged("was missing")
    if not path.stat().st_size:  # SQLite would take it as new, and empty its log
        raise Damaged("was empty")
    # `immutable` can read from a write-protected stick, but it skips the log and takes no lock.
    may_be_in_use = Path(f"{path.resolve()}-wal").exists() or (
        path.name == database.FILE and os.access(path.parent, os.W_OK)
    )
    options = "mode=ro" if may_be_in_use else "immutable=1"
    try:
        with closing(database.open_file(path, options)) as db:
            db.execute("PRAGMA cache_size = -300")
            if version(db) > len(MIGRATIONS):
                raise RatscrewError(
                    f"{path}: the schema is version {version(db)}, and we read up to {len(MIGRATIONS)}. "
                    "Upgrade ratscrew."
                )
            if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise Damaged("was damaged, or another program's")
            yield db
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").startswith(_NOT_DAMAGE):
            raise
        raise Damaged("was damaged") from error
    except (zlib.error, msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
        raise Damaged("was damaged") from error


@contextmanager
def scores(data: Path) -> Iterator[Database]:
    """A folder's own, `opened`."""
    witnessed = database.witnessed(data)  # first, or a commit in between would put it ahead
    with opened(data / database.FILE) as db:
        if database.progress(db).writes < witnessed.writes:
            raise Damaged("had lost its latest changes")
        yield db


def version(db: Database) -> int:
    number: int = db.execute("PRAGMA user_version").fetchone()[0]
    return number


def verify(db: Database) -> Progress:
    """Read all of an `opened` database. SQLite's own check does not look inside values."""
    if db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        raise Damaged("was damaged")
    for [record] in db.execute("SELECT record FROM records"):
        zlib.decompress(record)
    entries = ["SELECT entry FROM night_entries"] if version(db) >= 3 else []
    for [text] in db.execute(" UNION ALL ".join(["SELECT night FROM nights", *entries])):
        msgspec.json.decode(text)
    return database.progress(db)
