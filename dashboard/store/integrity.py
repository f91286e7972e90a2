"""Whether a file of scores is whole, and which of a folder's two is not."""

import operator
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import starmap, zip_longest
from pathlib import Path

import msgspec

from dashboard.store import checksum, database
from dashboard.store.database import Damaged, Database
from dashboard.store.migrations import APPLICATION_ID, MIGRATIONS

DAMAGED = "was damaged"
NEWER = "was damaged, or is from a newer release"
_FORMATS = (b"\1\1", b"\2\2")  # at byte 18. SQLite reads a file that has another, and never writes to it.


@contextmanager
def opened(path: Path) -> Iterator[Database]:
    """To be read with no change to it. Raises `Damaged` for whatever shows that it is."""
    if not path.exists():
        raise Damaged("was missing")
    if not path.stat().st_size:  # SQLite would take it as new, and empty its log
        raise Damaged("was empty")
    with path.open("rb") as file:
        if file.read(20)[18:] not in _FORMATS:
            raise Damaged(DAMAGED)
    # `immutable` can read from a write-protected stick, but it skips the log and takes no lock.
    options = "mode=ro" if Path(f"{path.resolve()}-wal").exists() else "immutable=1"
    try:
        with closing(database.open_file(path, options)) as db:
            if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID or version(db) < 1:
                raise Damaged(DAMAGED)
            if version(db) > len(MIGRATIONS):
                raise Damaged(NEWER)
            yield db
    except Damaged:
        raise
    except Exception as error:
        if database.is_damage(error) or isinstance(error, UnicodeDecodeError | TypeError):
            raise Damaged(DAMAGED) from error
        raise


def version(db: Database) -> int:
    number: int = db.execute("PRAGMA user_version").fetchone()[0]
    return number


def verify(db: Database) -> None:
    """Read all of an `opened` database. SQLite's own check does not look inside values."""
    _check_pages(db)
    for [record] in db.execute("SELECT record FROM records"):
        zlib.decompress(record)
    entries = ["SELECT entry FROM night_entries"] if version(db) >= 3 else []
    for [text] in db.execute(" UNION ALL ".join(["SELECT night FROM nights", *entries])):
        msgspec.json.decode(text)


def faults(first: Path, second: Path) -> dict[Path, str]:
    """What is wrong with each file that cannot stay. If both can, they hold the same."""
    with suppress(Damaged):
        if _are_alike(first, second):
            return {}
    found, reached = {}, {}
    for path in (second, first):
        try:
            with opened(path) as db:
                verify(db)
                reached[path] = _writes(db), checksum.is_right(db), version(db)
        except Damaged as damage:
            found[path] = str(damage)
    if found:
        return found
    worse = min(reached, key=reached.__getitem__)
    return {worse: DAMAGED if reached[first][0] == reached[second][0] else "lacked the latest changes"}


def _are_alike(*paths: Path) -> bool:
    """The quick way at a usual start: no damage would change a value in both files in the same way."""

    def check(path: Path) -> None:
        with opened(path) as db:
            _check_pages(db)

    with ThreadPoolExecutor() as threads, opened(paths[0]) as one, opened(paths[1]) as other:
        checks = threads.map(check, paths)
        are_alike = not any(starmap(operator.ne, zip_longest(_rows(one), _rows(other))))
        list(checks)
    return are_alike


def _rows(db: Database) -> Iterator[object]:
    db.row_factory, db.text_factory = None, bytes
    yield version(db)
    yield db.execute("SELECT sql FROM sqlite_schema ORDER BY name").fetchall()
    for [table] in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name").fetchall():
        rows = db.execute(f'SELECT * FROM "{table.decode()}"')
        while some := rows.fetchmany(100):
            yield some


def _check_pages(db: Database) -> None:
    if db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        raise Damaged(DAMAGED)


def _writes(db: Database) -> int:
    """An older schema did not count them."""
    count: int = dict(db.execute("SELECT * FROM revision").fetchone()).get("writes", 0)
    return count
