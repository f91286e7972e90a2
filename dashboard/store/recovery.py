"""Getting sound scores into place: new ones, those of an older release, or a backup.

Whatever replaces the scores is a new edition, so the tables send again each game that it lacks.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from dashboard import disk
from dashboard.store import backup, database, first_sign_in, keys, mishaps, soundness, tallies
from dashboard.store.database import FILE, Database, writing
from dashboard.store.migrations import MIGRATIONS
from dashboard.store.soundness import Damaged
from engine.errors import RatscrewError


def turn(data: Path, wait: bool = True) -> AbstractContextManager[None]:
    """Only one at a time may check, copy or replace the scores."""
    disk.make_folder(data / backup.FOLDER)
    return disk.locked(data / backup.FOLDER, wait)


def prepare(data: Path) -> Database:
    """Connect, having first made, mended or upgraded the scores. This does not read all of them."""
    with database.explained(data), turn(data):
        database.take_in(data)
        signs_of_use = (FILE, f"{FILE}-wal", database.WITNESS, keys.COOKIE_KEY_FILE)
        if not (backup.kept(data) or any((data / name).exists() for name in signs_of_use)):
            first_sign_in.expect(data)
            with _draft(data, FILE) as db:
                _migrate(db)
        try:
            _glance(data)
        except Damaged as damage:
            mend(data, damage)
        db = database.connect(data)
        db.execute("PRAGMA journal_mode = WAL")
        _migrate(db)
        return db


def mend(data: Path, damage: Damaged) -> None:
    """Make the best sound copy the incoming scores. It must be the caller's turn."""
    sound = [*_first_sound([data / FILE]), *_first_sound(backup.kept(data))]
    source, _ = max(sound, key=lambda copy: copy[1], default=(None, None))
    if source == data / FILE:
        cure = "All that was left of it is kept."
    elif source:
        taken = datetime.fromtimestamp(source.stat().st_mtime)
        cure = f"The backup of {taken:%-d %b %Y, %H:%M} took its place."
    else:
        cure = "There was no good backup, so a new one was begun."
    _stage(data, source, f"The file of scores {damage}. {cure}", "damaged")


def restore(data: Path, source: Path) -> Path | None:
    """Replace the scores with a backup's, and say where the old ones are kept, if there were any."""
    cure = "Give a downloaded backup."
    if source.resolve() == (data / FILE).resolve():
        raise RatscrewError(f"{source}: these are the scores in use. {cure}")
    try:
        source.open("rb").close()
        with soundness.opened(source) as db:
            soundness.verify(db)
    except OSError as error:
        raise RatscrewError(f"{source}: {error.strerror}. {cure}") from None
    except (Damaged, sqlite3.Error):
        raise RatscrewError(
            f"{source}: cannot restore this (it is damaged, or another program's). {cure}"
        ) from None
    with database.explained(data), turn(data):
        database.take_in(data)
        first_sign_in.note(data)  # these scores have had an operator
        set_aside = _stage(data, source, f"The scores were restored from {source.name}.", "before-restore")
        database.take_in(data)
    return set_aside if set_aside.exists() else None


def _glance(data: Path) -> None:
    """Look for the damage that is quick to see. Before a migration, look for any, and take a backup."""
    with soundness.scores(data) as db:
        if soundness.version(db) < len(MIGRATIONS):
            soundness.verify(db)
            _back_up_if_possible(db, data, "upgrade")


def _first_sound(paths: list[Path]) -> list[tuple[Path, database.Progress]]:
    for path in paths:
        with suppress(Damaged), soundness.opened(path) as db:
            return [(path, soundness.verify(db))]
    return []


def _stage(data: Path, source: Path | None, what: str, old_name: str) -> Path:
    """Returns where the old scores will be set aside."""
    names = (f"{old_name}-{number}.db" for number in count(1))
    set_aside = next(name for name in names if not any(data.glob(f"{name}*")))
    with _draft(data, database.INCOMING) as db:
        if source:
            with soundness.opened(source) as original:
                original.backup(db)
        _migrate(db)
        with writing(db):
            games_lost = max(0, database.witnessed(data).games - database.progress(db).games)
            mishaps.close_all(db)
            mishaps.note(db, what, set_aside, games_lost)
            db.execute("UPDATE revision SET edition = random()")
        _back_up_if_possible(db, data, "repair")  # or the latest backup would be of the old scores
    return data / set_aside


@contextmanager
def _draft(data: Path, name: str) -> Iterator[Database]:
    """An empty database, which gets its name once it is finished."""
    path = data / "draft.db"
    try:
        disk.discard(path)
        with closing(database.open_file(path, "mode=rwc")) as db:
            db.execute("PRAGMA synchronous = OFF")
            yield db
            db.execute("PRAGMA journal_mode = WAL")
        disk.publish(path, data / name)
    finally:
        disk.discard(path)


def _migrate(db: Database) -> None:
    if versions := range(soundness.version(db), len(MIGRATIONS)):
        with writing(db):
            for version in versions:
                MIGRATIONS[version](db)
            db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
            tallies.recount(db, [player for [player] in db.execute("SELECT id FROM players")])


def _back_up_if_possible(db: Database, data: Path, kind: backup.Kind) -> None:
    """A disk that is nearly full must not keep the dashboard from starting."""
    with suppress(OSError, sqlite3.OperationalError):
        backup.keep(db, data, kind)
