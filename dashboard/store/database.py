"""The SQLite file: connections, and transactions.

No file is moved while it is open. Each connection holds a shared lock on the data folder. A database that
is to replace the scores waits as `INCOMING`, and the first to find the folder unlocked puts it in place.
"""

import fcntl
import os
import sqlite3
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple

from dashboard import disk
from dashboard.store import mishaps
from engine.errors import RatscrewError

FILE = "scores.db"
INCOMING = "incoming.db"
WITNESS = "scores.count"
PATIENCE_S = 30


class Database(sqlite3.Connection):
    witness: Path | None = None
    unlock: Callable[[], object] | None = None

    def close(self) -> None:
        super().close()
        if self.unlock:
            self.unlock()


class Progress(NamedTuple):
    """How far a database has come. SQLite forgets in silence whatever a damaged log held, so a copy of
    this is written to `WITNESS` after each commit. That is never synced: it may lag, but it cannot lead."""

    writes: int = 0
    games: int = 0


def open_file(path: Path, options: str = "mode=rw") -> Database:
    """One thread at a time may use it."""
    uri = f"{path.resolve().as_uri()}?{options}"
    db = sqlite3.connect(
        uri, timeout=PATIENCE_S, isolation_level=None, check_same_thread=False, factory=Database, uri=True
    )
    db.row_factory = sqlite3.Row
    return db


def connect(data: Path) -> Database:
    """To the scores, which `recovery.prepare` has made."""
    take_in(data)
    lock = os.open(data, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_SH)
        db = open_file(data / FILE)
    except BaseException:
        os.close(lock)
        raise
    db.witness, db.unlock = data / WITNESS, weakref.finalize(db, os.close, lock)
    try:
        db.execute("PRAGMA synchronous = FULL")  # or a power cut can take back a commit
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA cache_size = -300")  # kB. There are several of us, and the kernel caches too.
    except sqlite3.Error:
        db.close()
        raise
    return db


def take_in(data: Path) -> None:
    """If a database is incoming, wait until it is in place."""
    deadline = monotonic() + PATIENCE_S
    while (data / INCOMING).exists():
        with suppress(BlockingIOError), disk.locked(data, wait=False):
            _swap(data)
            return
        if monotonic() > deadline:
            raise RatscrewError(
                f"{data}: the scores are replaced once nothing has them open. Restart the dashboard."
            )
        sleep(0.02)


def _swap(data: Path) -> None:
    """It can go on from wherever a power cut left it."""
    if not (data / INCOMING).exists():
        return
    with closing(open_file(data / INCOMING, "immutable=1")) as incoming:
        set_aside = mishaps.last_set_aside(incoming)
    for name in (WITNESS, f"{FILE}-shm"):
        (data / name).unlink(missing_ok=True)
    for suffix in ("-wal", ""):
        with suppress(FileNotFoundError):
            (data / f"{FILE}{suffix}").rename(data / f"{set_aside}{suffix}")
    disk.sync(data)
    disk.publish(data / INCOMING, data / FILE)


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
        raise RatscrewError(f"{data / FILE}: {error}. Start the dashboard, which will mend it.") from None


def is_busy(error: Exception) -> bool:
    """Another transaction outlasted our patience."""
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


@contextmanager
def writing(db: Database, patience_s: float = PATIENCE_S) -> Iterator[None]:
    """One transaction: all of it is stored, or none."""
    db.execute(f"PRAGMA busy_timeout = {round(1000 * patience_s)}")
    try:
        db.execute("BEGIN IMMEDIATE")
    finally:
        db.execute(f"PRAGMA busy_timeout = {1000 * PATIENCE_S}")
    with db:
        yield
        db.execute("UPDATE revision SET stamp = random(), writes = writes + 1")
        reached = progress(db)
    if db.witness:
        with suppress(OSError), os.fdopen(os.open(db.witness, os.O_WRONLY | os.O_CREAT, 0o644), "w") as file:
            print(f"{reached.writes:012} {reached.games:012}", file=file)


@contextmanager
def reading(db: Database) -> Iterator[None]:
    """Queries that all see the same moment."""
    db.execute("SAVEPOINT reading")  # unlike BEGIN, it may stand inside another
    try:
        yield
    finally:
        if db.in_transaction:  # some errors end it
            db.execute("RELEASE reading")


def revision(db: Database) -> int:
    """A number that changes with every write, by any process."""
    stamp: int = db.execute("SELECT stamp FROM revision").fetchone()[0]
    return stamp


def edition(db: Database) -> int:
    """A number that changes when the scores are replaced. It is 0 until they first are."""
    number: int = db.execute("SELECT edition FROM revision").fetchone()[0]
    return number


def progress(db: Database) -> Progress:
    """An older schema did not count its writes."""
    row = dict(db.execute("SELECT *, (SELECT max(id) FROM games) AS games FROM revision").fetchone())
    return Progress(row.get("writes", 0), row["games"] or 0)


def witnessed(data: Path) -> Progress:
    try:
        writes, games = map(int, (data / WITNESS).read_bytes().split())
    except (OSError, ValueError):
        return Progress()
    return Progress(writes, games)
