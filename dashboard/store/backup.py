"""Taking a backup, and putting one back."""

import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from dashboard.store import database
from dashboard.store.migrations import APPLICATION_ID
from engine.errors import RatscrewError


def take(data: Path) -> BinaryIO:
    """A copy of one moment, which is gone from the disk once it is closed."""
    with TemporaryDirectory(dir=data) as folder, closing(database.connect(data)) as db:
        copy = Path(folder, database.FILE)
        db.execute("VACUUM INTO ?", [str(copy)])
        return copy.open("rb")


def restore(data: Path, backup: Path) -> Path:
    """Replace the scores with a backup's, and say where the old ones are kept."""
    try:
        backup.open("rb").close()  # or SQLite would make the file
    except OSError as error:
        raise RatscrewError(f"{backup}: {error.strerror}. Give a downloaded backup.") from None
    if backup.resolve() == (data / database.FILE).resolve():
        raise RatscrewError(f"{backup}: these are the scores in use. Give a downloaded backup.")
    # A copied data folder has its latest games in the write-ahead log, which `immutable` would skip.
    mode = "mode=ro" if Path(f"{backup.resolve()}-wal").exists() else "immutable=1"
    try:
        source = sqlite3.connect(f"{backup.resolve().as_uri()}?{mode}", uri=True)
        ours = source.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
        if not ours or source.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            raise sqlite3.DatabaseError("it is damaged, or another program's")
    except sqlite3.DatabaseError as error:
        raise RatscrewError(f"{backup}: cannot restore this ({error}). Give a downloaded backup.") from None
    with closing(source), database.explained(data):
        database.check_version(source, backup)
        kept = next(path for n in count(1) if not (path := data / f"before-restore-{n}.db").exists())
        data.mkdir(parents=True, exist_ok=True)
        try:
            with closing(database.connect(data)) as db:
                db.execute("VACUUM INTO ?", [str(kept)])
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:  # damaged, which is why it is being restored
            (data / database.FILE).replace(kept)
        with closing(database.connect(data)) as db:
            source.backup(db)
    database.prepare(data).close()
    return kept
