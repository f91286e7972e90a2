"""The journals' files in a data folder.

DATA/games/000042-GAME.jsonl  a journal, never moved
DATA/last-game                the name of the latest that was finished, so that its loss is noticed
"""

import fcntl
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from time import monotonic

from dashboard.store import disk
from dashboard.store.disk import make_folder
from engine.errors import RatscrewError
from ratscrew.cabinet.threads import start_thread

_NAME = re.compile(r"[0-9]{1,15}-[!-.0-~]*\.jsonl")
SHOWN_S = 600


class JournalFolder:
    def __init__(self, data: Path) -> None:
        self.data, self.games = data, data / "games"
        self.finished = ""
        self._finished_path = data / "last-game"
        self._lock: int | None = None

    def lock(self) -> None:
        """Make the folder, and keep other tables out of it."""
        make_folder(self.games)
        self._lock = os.open(self.games, os.O_RDONLY)
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.unlock()
            cure = "Stop that one, or give this one its own folder with --data."
            raise RatscrewError(f"Another table is using {self.data}. {cure}") from None
        with suppress(OSError):
            noted = self._finished_path.read_text("ascii", "replace").partition("\n")[0]
            self.finished = noted if _NAME.fullmatch(noted) else ""
        self.note_finished(self.finished)  # the file then has its room, should the disk fill

    def unlock(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def names(self) -> list[str]:
        """Oldest first."""
        with os.scandir(self.games) as entries:
            found = {self.finished, *(entry.name for entry in entries)}
        return sorted(filter(_NAME.fullmatch, found), key=order_of)

    def write(self, name: str, offset: int, text: bytearray) -> list[Path]:
        """Replace a journal from `offset` on. Returns the files and folders that need a sync."""
        path = self.games / name
        if new := offset == 0:
            make_folder(self.games)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o644), "wb") as file:
            file.seek(offset)
            file.write(text)
            file.truncate()
        return [self.games, path] if new else [path]

    def note_finished(self, name: str) -> None:
        """In place, which works on a full disk. It may lag behind the journal's sync, but must not lead."""
        self.finished = max(self.finished, name, key=order_of)
        with (
            suppress(OSError),
            os.fdopen(os.open(self._finished_path, os.O_WRONLY | os.O_CREAT, 0o644), "w") as file,
        ):
            print(self.finished, file=file)


def number_of(name: str) -> int:
    return int(name.partition("-")[0]) if _NAME.fullmatch(name) else 0


def order_of(name: str) -> tuple[int, str]:
    return number_of(name), name


def game_of(name: str) -> str:
    """The game's id."""
    return name.partition("-")[2].removesuffix(".jsonl")


class Syncer:
    """The journal's thread queues paths, and the loop reads `error`."""

    def __init__(self) -> None:
        self._failed: tuple[OSError, float] | None = None
        self._queue: SimpleQueue[Path | Callable[[], None] | None] = SimpleQueue()
        self._thread = start_thread("sync", self._run)

    @property
    def error(self) -> OSError | None:
        """A later sync does not clear it: the kernel reports a lost write only once."""
        return self._failed[0] if self._failed and monotonic() - self._failed[1] < SHOWN_S else None

    def sync(self, path: Path) -> None:
        """A file or a folder."""
        self._queue.put(path)

    def then(self, step: Callable[[], None]) -> None:
        """Once all that was queued before it has been synced."""
        self._queue.put(step)

    def close(self) -> None:
        self._queue.put(None)
        self._thread.join(timeout=10)

    def _run(self) -> None:
        while True:
            waiting = [self._queue.get() for _ in range(max(1, self._queue.qsize()))]
            for job in dict.fromkeys(waiting):
                if job is None:
                    return
                if callable(job):
                    job()
                    continue
                try:
                    with suppress(FileNotFoundError):
                        disk.sync(job)
                except OSError as error:
                    self._failed = error, monotonic()
