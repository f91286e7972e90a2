"""The SQLite file: opening it, and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dashboard.store import tallies
from dashboard.store.migrations import MIGRATIONS
from engine.errors import RatscrewError

Database = sqlite3.Connection

FILE = "scores.db"


def connect(data: Path) -> Database:
    db = sqlite3.connect(data / FILE, timeout=30, isolation_level=None)
    db.row_factory = sqlite3.Row
    db.execute("PRAGMA synchronous = FULL")  # or a power cut can take back a commit
    db.execute("PRAGMA foreign_keys = ON")
    return db


def prepare(data: Path) -> Database:
    """Connect, first making the folder and the database or bringing its schema up to date."""
    with explained(data):
        data.mkdir(parents=True, exist_ok=True)
        db = connect(data)
        check_version(db, data / FILE)
        db.execute("PRAGMA journal_mode = WAL")
        with writing(db):
            versions = range(check_version(db, data / FILE), len(MIGRATIONS))
            for version in versions:
                MIGRATIONS[version](db)
                db.execute(f"PRAGMA user_version = {version + 1}")
            if versions:
                tallies.recount(db, [player for [player] in db.execute("SELECT id FROM players")])
        return db


def check_version(db: Database, path: Path) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise RatscrewError(
            f"{path}: the schema is version {version}, and we read up to {len(MIGRATIONS)}. Upgrade ratscrew."
        )
    return version


@contextmanager
def explained(data: Path) -> Iterator[None]:
    """Turn a fault of the disk into one line."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise RatscrewError(
            f"{data}: cannot keep scores here ({cause}). Give --data a folder that you can write to."
        ) from None
    except sqlite3.DatabaseError as error:
        raise RatscrewError(
            f"{data / FILE}: {error}. Restore a backup with `ratscrew dashboard --restore FILE`."
        ) from None


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """One transaction: all of it is stored, or none."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield
        db.execute("UPDATE revision SET stamp = random()")


@contextmanager
def reading(db: Database) -> Iterator[None]:
    """Queries that all see the same moment."""
    db.execute("SAVEPOINT reading")  # unlike BEGIN, it may stand inside another
    try:
        yield
    finally:
        db.execute("RELEASE reading")


def revision(db: Database) -> int:
    """A number that changes with every write, by any process."""
    stamp: int = db.execute("SELECT stamp FROM revision").fetchone()[0]
    return stamp
