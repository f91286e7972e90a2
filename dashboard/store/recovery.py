"""Getting two sound files of scores into place. It is done at a start, when nothing has them open.

A power cut at any step leaves files from which the next start goes on.
"""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from time import monotonic, sleep

from dashboard.store import (
    backup,
    checksum,
    cursors,
    database,
    disk,
    first_sign_in,
    incidents,
    integrity,
    keys,
    tallies,
)
from dashboard.store.database import COPY, FILE, FILES, Damaged, Database, writing
from dashboard.store.migrations import MIGRATIONS
from engine.contracts.messages import TOKEN_FILE, token_id
from engine.errors import RatscrewError

RESTORING = "restoring.db"  # a backup that the next start is to put in place
_NOT_RESTORED = "not-restored.db"  # one that was damaged meanwhile
_TABLES_SEND = "Each table sends its later games again"


def prepare(data: Path) -> Database:
    """Connect. If nothing else is using the scores, first make, check, mend or upgrade them."""
    with database.explained(data):
        disk.make_folder(data)
        _mend_if_alone(data)
        db = database.connect(data)
        if integrity.version(db) != len(MIGRATIONS):
            db.close()
            raise RatscrewError(f"{data}: a dashboard of another release is using the scores. Restart it.")
        return db


def is_used(data: Path) -> bool:
    signs = (*FILES, f"{FILE}-wal", keys.COOKIE_KEY_FILE)
    return bool(backup.kept(data)) or any((data / name).exists() for name in signs)


def restore(data: Path, source: Path) -> Path | None:
    """Replace the scores with a backup's, and say where the old ones are kept, if there were any."""
    cure = "Give a downloaded backup."
    if source.resolve() in [(data / name).resolve() for name in FILES]:
        raise RatscrewError(f"{source}: these are the scores in use. {cure}")
    try:
        source.open("rb").close()
        with integrity.opened(source):
            pass
        with database.explained(data):
            disk.make_folder(data / backup.FOLDER)
            with disk.locked(data / backup.FOLDER):  # against another restore
                return _restore(data, source)
    except OSError as error:
        raise RatscrewError(f"{source}: {error.strerror}. {cure}") from None
    except sqlite3.Error as error:
        raise _refusal(source, error) from None


def _restore(data: Path, source: Path) -> Path | None:
    old, deadline_s = _unused(data, "before-restore"), monotonic() + database.PATIENCE_S
    disk.discard(data / _NOT_RESTORED)
    try:
        _draft_from(source, data / RESTORING, f"The scores were restored from {source.name}. {_TABLES_SEND}.")
    except Damaged as damage:
        raise _refusal(source, damage) from None
    first_sign_in.note(data)  # these scores have had an operator
    while (data / RESTORING).exists():  # a running dashboard sees it, and starts again
        if monotonic() > deadline_s:
            raise RatscrewError(
                f"{data}: the scores are in use. Restart the dashboard to finish the restore."
            )
        sleep(0.02)
        _mend_if_alone(data)
    if (data / _NOT_RESTORED).exists():
        raise RatscrewError(
            f"{data}: the backup was damaged on its way here, so nothing has changed. Try again."
        )
    return min(data.glob(f"{old.stem}[.-]*db"), key=lambda path: len(path.name), default=None)


def _refusal(source: Path, error: sqlite3.Error) -> RatscrewError:
    cause = "from a newer release" if str(error) == integrity.NEWER else "another program's"
    return RatscrewError(
        f"{source}: cannot restore this (it is damaged, or {cause}). Give another downloaded backup."
    )


def _mend_if_alone(data: Path) -> None:
    with suppress(BlockingIOError), disk.locked(data, wait=False):
        if _can_restore(data):
            _set_aside(data, FILES, "before-restore")
            disk.publish(data / RESTORING, data / FILE)
            _complete(data, FILE)
        elif not is_used(data):
            first_sign_in.expect(data)
            _draft_from(None, data / FILE, "")
            _complete(data, FILE)
        else:
            _mend(data)


def _can_restore(data: Path) -> bool:
    if not (data / RESTORING).exists():
        return False
    try:
        with integrity.opened(data / RESTORING) as db:
            integrity.verify(db)
    except Damaged:
        (data / RESTORING).replace(data / _NOT_RESTORED)
        return False
    return True


def _mend(data: Path) -> None:
    faults = {path.name: fault for path, fault in integrity.faults(data / FILE, data / COPY).items()}
    sound = next((name for name in FILES if name not in faults), None)
    if not sound and integrity.NEWER in faults.values():
        raise RatscrewError(f"{data / FILE}: these scores are from a newer release. Upgrade ratscrew.")
    old = _set_aside(data, tuple(faults), "damaged")
    what = ", and ".join(f"{name} {faults[name]}" for name in FILES if name in faults)
    kept = f" What was left is kept as {old}." if old else ""
    if not sound:
        print(_fall_back(data, f"{what}.{kept}"), file=sys.stderr, flush=True)
    elif faults and _version(data / sound) == len(MIGRATIONS):  # an older release had no copy to lose
        _tell(data / sound, f"{what}, so it is made again from {sound}. Nothing was lost.{kept}")
    _complete(data, sound or FILE)


def _fall_back(data: Path, what: str) -> str:
    """With neither file, take the latest backup that is sound. Returns what the operator is told."""
    loss = f"{_TABLES_SEND}, but what was done at the dashboard"
    for source in backup.kept(data):
        taken = f"{datetime.fromtimestamp(source.stat().st_mtime):%-d %b %Y, %H:%M}"
        told = f"{what} The backup of {taken} took their place. {loss} since then is lost."
        with suppress(Damaged):
            _draft_from(source, data / FILE, told)
            return told
    told = f"{what} There was no good backup, so the scores begin anew. {loss} is lost."
    _draft_from(None, data / FILE, told)
    return told


def _complete(data: Path, sound: str) -> None:
    """Upgrade the one file, and make the other from it if that is missing and there is room."""
    other = data / (COPY if sound == FILE else FILE)
    is_old = _version(data / sound) < len(MIGRATIONS)
    if other.exists() and not is_old:
        return
    with closing(database.open_file(data / sound)) as db:
        disk.discard(other)
        if is_old:
            with suppress(OSError):  # a disk that is nearly full must not keep the dashboard from starting
                backup.keep(db, data, "upgrade")
            db.execute("PRAGMA journal_mode = WAL")
            _migrate(db)
            (data / "scores.count").unlink(missing_ok=True)
        if disk.has_room(data, database.size_bytes(db)):
            checksum.reset(db)
            with _draft(other) as copy:
                db.backup(copy)


def _set_aside(data: Path, names: tuple[str, ...], why: str) -> str:
    """Returns the new name of the first of them, if any was there."""
    stem, moved = _unused(data, why).stem, []
    for name in sorted(names, key=FILES.index):
        new_name = name.replace("scores", stem)
        moved += [new_name] * (data / name).exists()
        # The file before its log: on its own it would pass for sound scores with no latest changes.
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                (data / f"{name}{suffix}").rename(data / f"{new_name}{suffix}")
        disk.discard(data / name)
        disk.sync(data)
    return " and ".join(moved)


def _unused(data: Path, why: str) -> Path:
    stems = (f"{why}-{number}" for number in count(1))
    return next(data / f"{stem}.db" for stem in stems if not any(data.glob(f"{stem}[.-]*")))


def _tell(path: Path, what: str) -> None:
    print(what, file=sys.stderr, flush=True)
    if disk.has_room(path.parent):
        with closing(database.open_file(path)) as db, writing(db):
            incidents.note(db, what)


def _draft_from(source: Path | None, path: Path, what: str) -> None:
    """Make a database of today's version, from a backup or from nothing. `what` is for the operator."""
    with _draft(path) as db:
        if source:
            with integrity.opened(source) as original:
                integrity.verify(original)
                disk.need_room(path.parent, 2 * database.size_bytes(original))
                original.backup(db)
                _migrate(db)
        _migrate(db)
        if what:
            with writing(db):
                incidents.mark_seen(db)  # in a backup, they are as they stood long ago
                incidents.note(db, what)
                cursors.adopt_if_empty(db, token_id(disk.read_secret(path.with_name(TOKEN_FILE))))


@contextmanager
def _draft(path: Path) -> Iterator[Database]:
    """An empty database, which gets its name once it is finished."""
    draft = path.with_name(f"draft-{path.name}")
    try:
        disk.discard(draft)
        with closing(database.open_file(draft, "mode=rwc")) as db:
            db.execute("PRAGMA synchronous = OFF")
            yield db
            db.execute("PRAGMA journal_mode = WAL")
        disk.publish(draft, path)
    finally:
        disk.discard(draft)


def _version(path: Path) -> int:
    with integrity.opened(path) as db:
        return integrity.version(db)


def _migrate(db: Database) -> None:
    if versions := range(integrity.version(db), len(MIGRATIONS)):
        with writing(db):
            for version in versions:
                MIGRATIONS[version](db)
            db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
            tallies.recount(db, [player for [player] in db.execute("SELECT id FROM players")])
